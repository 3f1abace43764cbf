// Calls the human back to a desktop window that is in the background.

import { desktop, isDesktop } from "../ipc";
import { attempt } from "./toasts";

/** What has been said since the window last had the keyboard. A file that keeps changing is worth one notification. */
const said = new Set<string>();
window.addEventListener("focus", () => said.clear());

/**
 * A notification may show on a locked screen and stay in a log, so it must never hold a command's text. `subject` tells
 * apart two that have the same words.
 */
export function notifyDesktop(title: string, body: string, subject = body) {
  if (!isDesktop || said.has(subject)) return;
  if (!document.hasFocus()) said.add(subject);
  attempt(desktop.requestAttention(title, body));
}
