// Pastes the paths of files that are dropped on a terminal.

import type { Point } from "../../canvas/geometry";
import { select } from "../../canvas/view";
import { useCore } from "../../ipc/store";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { quotePath } from "./quote";
import { screenAround, useViewers } from "./screen/viewers";

const terminalAt = ({ x, y }: Point) => screenAround(document.elementFromPoint(x, y));

/** Without a point, the drag is over. */
export function showDropTarget(at?: Point) {
  const target = at && terminalAt(at);
  for (const [node, viewer] of useViewers.getState()) {
    viewer.state.setState({ isDropTarget: node === target });
  }
}

export function dropPaths(at: Point, paths: string[]) {
  showDropTarget(undefined);
  const node = terminalAt(at);
  if (!node || paths.length === 0) return;
  const words = paths.map((path) => quotePath(path, useCore.getState().ptys.get(node)?.program ?? ""));
  if (words.includes(undefined)) return toast(t("terminal.drop.control"), true);
  useViewers.get(node)?.paste(`${words.join(" ")} `);
  select(node, { focus: true });
}

/** A browser keeps a file's path from the page, and left alone would replace the page with the file. */
export function refuseBrowserDrop(event: DragEvent) {
  if (!event.dataTransfer?.types.includes("Files") || !terminalAt(event)) return;
  event.preventDefault();
  if (event.type === "drop") toast(t("terminal.drop.browser"), true);
}
