// Offers the kinds that fit a wire which was dropped on empty canvas.

import type { Node } from "../../ipc";
import { Menu } from "../../kit/Menu";
import { closeOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { addActions } from "../../nodes/adding";
import type { Point } from "../geometry";
import { pairOf } from "../graph";

export function DropMenu({ from, at, onScreen }: { from: Node; at: Point; onScreen: Point }) {
  const actions = () =>
    addActions({ wireTo: from, at })
      .filter(({ kind }) => pairOf(from.kind, kind))
      .map((action) => ({ ...action, label: t(`kinds.${action.kind}`), shortcut: undefined }));
  return (
    <Menu
      defaultOpen
      onOpenChange={closeOverlay}
      align="start"
      heading={t("wire.dropHeading", { label: from.label })}
      actions={actions}
    >
      <span className="fixed" style={{ left: onScreen.x, top: onScreen.y }} />
    </Menu>
  );
}
