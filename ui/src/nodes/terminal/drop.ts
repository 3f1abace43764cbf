// Pastes the paths of files that are dropped on a terminal.

import type { Point } from "../../canvas/geometry";
import { select } from "../../canvas/view";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { quotePath } from "./quote";
import { screenAround, useViewers } from "./screen/viewers";

export const terminalAt = ({ x, y }: Point) => screenAround(document.elementFromPoint(x, y));

/** Without a point, the drag is over. */
export function showDropTarget(at?: Point) {
  const target = at && terminalAt(at);
  for (const [node, viewer] of useViewers.getState()) {
    viewer.state.setState({ isDropTarget: node === target });
  }
}

export function pastePaths(node: NodeId, paths: string[]) {
  const words = paths.map((path) => quotePath(path, useCore.getState().ptys.get(node)?.program ?? ""));
  if (words.includes(undefined)) return toast(t("terminal.drop.control"), true);
  useViewers.get(node)?.paste(`${words.join(" ")} `);
  select(node, { focus: true });
}
