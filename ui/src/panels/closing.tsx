// Answers a request to close the desktop window: saves, and asks first if anything would still be lost.

import { useEffect } from "react";
import { desktop } from "../ipc";
import { useCore } from "../ipc/store";
import { FormDialog, listLosses } from "../kit/Dialog";
import { openOverlay } from "../kit/overlay";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { textAtRisk } from "../nodes/document/sessions";
import { workIn } from "../nodes/terminal/work";
import { saveBeforeLeaving } from "./saving";

/** Well inside the time after which the app closes a window that has not answered. */
const SAVE_PATIENCE_MS = 2000;

export async function answerCloseRequest() {
  await Promise.race([saveBeforeLeaving(), new Promise((resolve) => setTimeout(resolve, SAVE_PATIENCE_MS))]);
  const nodes = [...useCore.getState().nodes.values()];
  const losses = [...textAtRisk().map((label) => t("remove.loses.unsaved", { label })), ...nodes.flatMap(workIn)];
  if (losses.length === 0) await desktop.close();
  else openOverlay(<CloseDialog losses={losses} />);
}

function CloseDialog({ losses }: { losses: string[] }) {
  // Only a question that really got drawn may keep the window open.
  useEffect(() => attempt(desktop.holdOpen()), []);
  return (
    <FormDialog
      isDestructive
      title={t("workspace.close.title")}
      description={listLosses(losses)}
      action={t("workspace.close.action")}
      submit={desktop.close}
    />
  );
}
