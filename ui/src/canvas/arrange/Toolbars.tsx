// The floating buttons that undo and redo, and those that arrange a selection.

import { type MouseEvent, useEffect } from "react";
import { useShallow } from "zustand/shallow";
import { IconButton } from "../../kit/Button";
import type { Action } from "../../kit/Menu";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { useView } from "../view";
import { countSelection, historyActions, selectionTools } from "./actions";
import { followHistory, useHistory } from "./history";
import { useGesture } from "./pointer";

/** A click leaves the keyboard on the canvas, where its shortcuts work. */
const keepKeyboard = (event: MouseEvent) => event.preventDefault();

function Tool({ action, disabled }: { action: Action; disabled?: boolean }) {
  const { label, icon } = action;
  return (
    <IconButton
      {...{ label, icon, action, disabled }}
      onMouseDown={keepKeyboard}
      onClick={() => attempt(action.run())}
    />
  );
}

export function HistoryToolbar() {
  useEffect(followHistory, []);
  const history = useHistory();
  const { undo, redo } = historyActions();
  return (
    <div role="toolbar" aria-label={t("arrange.history")} className="floating absolute bottom-4 start-4 flex p-1">
      <Tool action={undo} disabled={!history.undo} />
      <Tool action={redo} disabled={!history.redo} />
    </div>
  );
}

export function SelectionToolbar() {
  const counts = useView(useShallow(countSelection));
  const isSelecting = useGesture((gesture) => gesture.marquee !== undefined);
  if (isSelecting || (counts.units < 2 && counts.groups === 0)) return null;
  return (
    <div
      role="toolbar"
      aria-label={t("arrange.selection")}
      className="floating absolute inset-x-0 top-4 mx-auto flex w-fit items-center p-1"
    >
      <span role="status" className="px-2 text-sm whitespace-nowrap text-muted tabular-nums">
        {t("arrange.selected", { count: counts.nodes })}
      </span>
      {selectionTools(counts).map((section) => (
        <div key={section[0]!.id} className="ms-1 flex border-s ps-1">
          {section.map((action) => (
            <Tool key={action.id} action={action} />
          ))}
        </div>
      ))}
    </div>
  );
}
