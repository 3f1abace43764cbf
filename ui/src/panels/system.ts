// Joins an open workspace to what happens around the page: closing, the tray, dropped files, alerts and the theme.

import { goTo } from "../canvas/camera";
import { dragOver, dropFromSystem, onBrowserDrag } from "../canvas/transfer/dropping";
import { desktop, isDesktop, type NodeId, type WindowNotice } from "../ipc";
import { untilMirrored, useCore } from "../ipc/store";
import { attempt } from "../kit/toasts";
import { reportColors } from "../nodes/terminal/screen/colors";
import { alertOnPasswords } from "../nodes/terminal/sharing/passwords";
import { answerCloseRequest, quit } from "./closing";
import { openInbox } from "./inbox/Inbox";
import { feedTray } from "./tray";
import { reportRelinkFailure } from "./workspaces";

/** A plugin's click may only just have made the node. */
async function goToNode(id: NodeId) {
  await untilMirrored(() => useCore.getState().nodes.has(id));
  const node = useCore.getState().nodes.get(id);
  if (node) goTo(node);
}

function onNotice(notice: WindowNotice) {
  switch (notice.type) {
    case "close_requested":
      return attempt(answerCloseRequest());
    case "quit_requested":
      return attempt(quit());
    case "go_to":
      return attempt(goToNode(notice.node));
    case "open_inbox":
      return openInbox();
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
  if (isDesktop) {
    attempt(desktop.listen(onNotice));
    feedTray();
  } else
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, onBrowserDrag, true);
}
