// Sends files that are dragged over the window to the terminal or the chat under the pointer, or else to the canvas.

import { create } from "zustand";
import { attempt, toast } from "../../kit/toasts";
import { t } from "../../locales";
import { attachFiles, chatAt, takePaths, useDropChat } from "../../nodes/chat/composer/intake";
import { pastePaths, showDropTarget, terminalAt } from "../../nodes/terminal/drop";
import type { Point } from "../geometry";
import { dropContents, dropPaths } from "./files";
import { canvasPointAt } from "./pointer";

/** Whether the canvas would take the files that are being dragged. */
export const useIsDropTarget = create(() => false);

/** Without a point, the drag is over. */
export function dragOver(point?: Point) {
  showDropTarget(point);
  useDropChat.setState(point && chatAt(point), true);
  useIsDropTarget.setState(!!point && !terminalAt(point) && !chatAt(point) && !!canvasPointAt(point), true);
}

export function dropFromSystem(point: Point, paths: string[]) {
  dragOver(undefined);
  if (paths.length === 0) return;
  const [terminal, chat, at] = [terminalAt(point), chatAt(point), canvasPointAt(point)];
  if (terminal) pastePaths(terminal, paths);
  else if (chat) attempt(takePaths(chat, paths));
  else if (at) attempt(dropPaths(paths, at));
}

/** Left alone, a browser would replace the page with the file, and an editor would take in its text. */
export function onBrowserDrag(event: DragEvent) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  const isOver = event.type === "dragenter" || event.type === "dragover";
  const chat = chatAt(event);
  const at = chat || terminalAt(event) ? undefined : canvasPointAt(event);
  useDropChat.setState(isOver ? chat : undefined, true);
  useIsDropTarget.setState(isOver && !!at, true);
  if (event.type !== "drop") return;
  if (chat) attempt(attachFiles(chat, [...event.dataTransfer.files]));
  else if (at) attempt(dropContents([...event.dataTransfer.files], at));
  else if (terminalAt(event)) toast(t("terminal.drop.browser"), true);
}
