// Moves a node to another working tree, and finds a place for the Terminal that an Agent gets there.

import { reveal } from "../../canvas/camera";
import { freePlaceAmong } from "../../canvas/geometry";
import { inOrder } from "../../canvas/order";
import { boxOf, useView } from "../../canvas/view";
import { core, type Node, type NodeId, type TreeTerminal } from "../../ipc";
import { untilMirrored, useCore } from "../../ipc/store";
import { confirm, listLosses } from "../../kit/Dialog";
import { t } from "../../locales";
import { confinedByDefault } from "../../nodes/confinement/byDefault";
import { defaultSize } from "../../nodes/kinds";
import { workIn } from "../../nodes/terminal/work";
import { nameOf, type Worker } from "./store";

export const placeName = (path?: string) =>
  path ? t("common.quoted", { name: nameOf(path) }) : t("worktrees.move.workspace");

/** For a dialog that already says that the node restarts, which is all that an Agent would add. */
export const commandsIn = (node: Node) => (node.kind === "terminal" ? workIn(node) : []);

/** As with any Terminal that is made for an agent, it is confined unless that cannot be done. */
export function withTerminal(node: Worker, work: (terminal?: TreeTerminal) => Promise<unknown>) {
  if (node.kind !== "agent") return work();
  const { nodes, groups } = useView.getState();
  const wanted = { x: node.x + node.width, y: node.y, ...defaultSize({ kind: "terminal" }) };
  const { x, y } = freePlaceAmong(wanted, nodes.map(boxOf), groups);
  return confinedByDefault("terminal", (confined) => work({ x, y, confined }));
}

export async function showBeside(node: Worker, terminal: NodeId) {
  await untilMirrored(() => useCore.getState().nodes.has(terminal));
  reveal(useCore.getState().nodes.get(terminal) ?? node, node);
}

/** Asks first if that would end work in progress. Without a path, it goes back to the workspace. */
export function moveTo(node: Worker, worktree?: string) {
  const move = (terminal?: TreeTerminal) =>
    inOrder(() => core.call("worktrees_move", { node: node.id, worktree, terminal }));
  const submit = () => (worktree ? withTerminal(node, move) : move());
  const work = workIn(node);
  if (work.length === 0) return submit();
  return confirm({
    title: t("worktrees.move.title", { label: node.label, place: placeName(worktree) }),
    description: listLosses(work),
    action: t("worktrees.move.submit"),
    submit,
  });
}
