// The command palette: every action with its shortcut, and a way to each node.

import { useState } from "react";
import { goTo } from "../canvas/camera";
import { selectedNodes } from "../canvas/view";
import { useCore } from "../ipc/store";
import { type Action, ActionRow } from "../kit/Menu";
import { closeOverlay, openOverlay } from "../kit/overlay";
import { Picker, PickerGroup, PickerItem } from "../kit/Picker";
import { search } from "../kit/search";
import type { Shortcut } from "../kit/shortcuts";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { addActions } from "../nodes/adding";
import { KINDS } from "../nodes/kinds";
import { appActions, selectionActions, viewActions, wireActions } from "./actions";

export const PALETTE_SHORTCUT: Shortcut = { code: "KeyK" };
const MAX_ROWS = 50;

export const openPalette = () => openOverlay(<Palette />);

function listGroups(): [heading: string, actions: Action[]][] {
  const [only, ...more] = selectedNodes();
  const single = more.length === 0 ? only : undefined;
  const places = [...useCore.getState().nodes.values()].map((node) => ({
    ...KINDS[node.kind],
    id: `go-${node.id}`,
    label: t("actions.goTo", { label: node.label }),
    run: () => goTo(node),
  }));
  return [
    [t("palette.add"), addActions()],
    [single?.label ?? t("palette.selection"), [...selectionActions(), ...(single ? wireActions(single) : [])]],
    [t("palette.nodes"), places],
    [t("palette.view"), Object.values(viewActions())],
    [t("palette.app"), appActions()],
  ];
}

function Palette() {
  const [groups] = useState(listGroups);
  const [query, setQuery] = useState("");

  const rows = (actions: Action[]) =>
    actions.slice(0, MAX_ROWS).map((action) => (
      <PickerItem
        key={action.id}
        value={action.id}
        onSelect={() => {
          closeOverlay();
          // The palette traps the keyboard until it has closed, and the action may need it.
          setTimeout(() => attempt(action.run()));
        }}
      >
        <ActionRow action={action} />
      </PickerItem>
    ));

  return (
    <Picker
      title={t("palette.title")}
      placeholder={t("palette.placeholder")}
      query={query}
      onQuery={setQuery}
      empty={t("common.noMatch")}
    >
      {query.trim() === ""
        ? groups.map(([heading, actions], index) => (
            <PickerGroup key={index} heading={heading}>
              {rows(actions)}
            </PickerGroup>
          ))
        : rows(
            search(
              groups.flatMap(([, actions]) => actions),
              query,
            ),
          )}
    </Picker>
  );
}
