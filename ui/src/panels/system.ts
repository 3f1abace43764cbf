// Joins an open workspace to what happens around the page: closing, dropped files, alerts and the theme.

import { desktop, isDesktop, type WindowNotice } from "../ipc";
import { attempt } from "../kit/toasts";
import { dropPaths, refuseBrowserDrop, showDropTarget } from "../nodes/terminal/drop";
import { reportColors } from "../nodes/terminal/screen/colors";
import { alertOnPasswords } from "../nodes/terminal/sharing/passwords";
import { answerCloseRequest } from "./closing";

function onNotice(notice: WindowNotice) {
  switch (notice.type) {
    case "close_requested":
      return attempt(answerCloseRequest());
    case "drag_over":
      return showDropTarget(notice.at);
    case "drag_left":
      return showDropTarget(undefined);
    case "dropped":
      return dropPaths(notice.at, notice.paths);
  }
}

/** Lasts as long as the page. */
export function joinSystem() {
  alertOnPasswords();
  reportColors();
  if (isDesktop) attempt(desktop.listen(onNotice));
  else for (const type of ["dragover", "drop"] as const) window.addEventListener(type, refuseBrowserDrop);
}
