// Joins an open workspace to what happens around the page: closing, dropped files, alerts and the theme.

import { dragOver, dropFromSystem, onBrowserDrag } from "../canvas/transfer/dropping";
import { desktop, isDesktop, type WindowNotice } from "../ipc";
import { attempt } from "../kit/toasts";
import { reportColors } from "../nodes/terminal/screen/colors";
import { alertOnPasswords } from "../nodes/terminal/sharing/passwords";
import { answerCloseRequest } from "./closing";
import { reportRelinkFailure } from "./workspaces";

function onNotice(notice: WindowNotice) {
  switch (notice.type) {
    case "close_requested":
      return attempt(answerCloseRequest());
    case "drag_over":
      return dragOver(notice.at);
    case "drag_left":
      return dragOver(undefined);
    case "dropped":
      return dropFromSystem(notice.at, notice.paths);
  }
}

/** Lasts as long as the page. */
export function joinSystem() {
  alertOnPasswords();
  reportColors();
  reportRelinkFailure();
  if (isDesktop) attempt(desktop.listen(onNotice));
  else
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, onBrowserDrag, true);
}
