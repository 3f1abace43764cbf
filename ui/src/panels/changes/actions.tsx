// The ways into an agent's changes, for its menu and for the palette.

import { FileDiff, Undo2 } from "lucide-react";
import type { Node } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { ChangesDialog } from "./ChangesDialog";

export function changesActions({ id, kind }: Node): Action[] {
  if (kind !== "agent") return [];
  return [
    {
      id: "agent-changes",
      label: t("changes.open"),
      icon: FileDiff,
      shortcut: { code: "KeyI" },
      run: () => openOverlay(<ChangesDialog agent={id} />),
    },
    {
      id: "undo-turn",
      label: t("changes.undoLast"),
      icon: Undo2,
      run: () => openOverlay(<ChangesDialog agent={id} startsUndo />),
    },
  ];
}
