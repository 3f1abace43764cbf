// The actions that carry nodes in and out of the canvas.

import { ClipboardPaste, Copy, CopyPlus, FileInput, FileOutput, LayoutTemplate, Scissors } from "lucide-react";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import type { Shortcut } from "../../kit/shortcuts";
import { t } from "../../locales";
import { windowActions } from "../../panels/WorkspacePicker";
import { selectedGroups, selectedNodes } from "../view";
import { copySelection, cutSelection, duplicate, paste, readClipboard } from "./copying";
import { ExportDialog } from "./ExportDialog";
import { ImportPicker } from "./ImportPicker";
import { TemplatePicker } from "./TemplatePicker";
import { diagnoseRunningApp, implementAndReview, scheduledCheck, type Template } from "./templates";

const onCanvas = (code: string): Shortcut => ({ code, onCanvas: true });

function selectionActions(): Action[] {
  return [
    { id: "duplicate", label: t("transfer.duplicate"), icon: CopyPlus, shortcut: onCanvas("KeyD"), run: duplicate },
    { id: "copy", label: t("transfer.copy"), icon: Copy, shortcut: onCanvas("KeyC"), run: copySelection },
    { id: "cut", label: t("transfer.cut"), icon: Scissors, shortcut: onCanvas("KeyX"), run: cutSelection },
  ];
}

const template = (name: Template, run: Action["run"]): Action => ({
  id: `template-${name}`,
  label: t("transfer.template.action", { name: t(`transfer.template.${name}.name`) }),
  icon: LayoutTemplate,
  run,
});

function otherActions(): Action[] {
  return [
    {
      id: "paste",
      label: t("transfer.paste.action"),
      icon: ClipboardPaste,
      // The key makes a paste event, which needs no permission to read the clipboard.
      shortcut: { ...onCanvas("KeyV"), native: true },
      run: () => readClipboard().then(paste),
    },
    template("review", () => openOverlay(<TemplatePicker template="review" add={implementAndReview} />)),
    template("diagnose", () => openOverlay(<TemplatePicker template="diagnose" add={diagnoseRunningApp} />)),
    template("schedule", scheduledCheck),
    {
      id: "import-layout",
      label: t("transfer.import.action"),
      icon: FileInput,
      run: () => openOverlay(<ImportPicker />),
    },
    {
      id: "export-layout",
      label: t("transfer.export.action"),
      icon: FileOutput,
      run: () => openOverlay(<ExportDialog />),
    },
    ...windowActions(),
  ];
}

/** Whatever is selected, for rebinding. */
export const allTransferActions = () => [...selectionActions(), ...otherActions()];

export const transferActions = () =>
  selectedNodes().length + selectedGroups().length > 0 ? allTransferActions() : otherActions();
