// Calls the human back to a desktop window that is in the background.

import { desktop, isDesktop } from "../ipc";
import { attempt } from "./toasts";

/** What has been said since the window last had the keyboard. A file that keeps changing is worth one notification. */
const said = new Set<string>();
window.addEventListener("focus", () => said.clear());

/** A notification may show on a locked screen and stay in a log, so it must never hold a command's text. */
export function notifyDesktop(title: string, body: string) {
  if (!isDesktop || said.has(body)) return;
  if (!document.hasFocus()) said.add(body);
  attempt(desktop.requestAttention(title, body));
}
