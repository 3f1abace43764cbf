// Draws the groups that are near the view: a frame behind the nodes and wires, with its name above it.

import { ViewportPortal } from "@xyflow/react";
import type { Group } from "../../ipc";
import { memo } from "../../kit/memo";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { bringIntoView } from "../camera";
import { area, overlaps } from "../geometry";
import { useSight } from "../sight";
import { useView } from "../view";
import { Grips } from "./Grips";
import { finishRenaming, startRenaming } from "./groups";

/** The height of the largest name. */
const NAME_ROOM = 160;

export function GroupFrames() {
  const groups = useView((view) => view.groups);
  const renaming = useView((view) => view.renamingGroup);
  const region = useSight((sight) => sight.region);
  const near = groups.filter((group) => group.id === renaming || (region && overlaps(group, region, NAME_ROOM)));
  return (
    <ViewportPortal>
      {near
        .sort((a, b) => area(b) - area(a))
        .map((group) => (
          <Frame key={group.id} group={group} isRenaming={group.id === renaming} />
        ))}
    </ViewportPortal>
  );
}

const Frame = memo(function Frame({ group, isRenaming }: { group: Group; isRenaming: boolean }) {
  const { id, label, x, y, width, height } = group;
  const isSelected = useView((view) => view.selectedGroups.has(id));
  return (
    <div
      role="group"
      aria-roledescription={t("arrange.group.role")}
      aria-label={label}
      tabIndex={0}
      data-group-frame={id}
      data-selected={isSelected || undefined}
      style={{ left: x, top: y, width, height }}
      onFocus={({ target }) =>
        target.matches("[data-group-frame]:focus-visible") && bringIntoView(group, { onlyIfUnseen: true })
      }
    >
      <Grips />
      {isRenaming ? (
        <NameField group={group} />
      ) : (
        <span data-name className="nopan" title={t("node.renameHint")} onDoubleClick={() => startRenaming(group)}>
          {label}
        </span>
      )}
    </div>
  );
});

/** After the palette has let go of the keyboard. */
function startEditing(input: HTMLInputElement | null) {
  setTimeout(() => {
    input?.focus({ preventScroll: true });
    input?.select();
  });
}

function NameField({ group: { id, label } }: { group: Group }) {
  return (
    <input
      ref={startEditing}
      data-name
      aria-label={t("arrange.group.name")}
      defaultValue={label}
      spellCheck={false}
      className="nodrag nopan"
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        if (nativeEvent.isComposing) return;
        if (key === "Escape") currentTarget.value = label;
        if (key === "Escape" || key === "Enter") currentTarget.parentElement?.focus({ preventScroll: true });
      }}
      onBlur={({ currentTarget }) => attempt(finishRenaming(id, currentTarget.value.trim()))}
    />
  );
}
