// Puts a block on the canvas: in a free place, selected, and as one step to undo.

import { type Change, core, type NewNode, type Node } from "../../ipc";
import { untilMirrored, useCore } from "../../ipc/store";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { focusFrameSoon } from "../../nodes/focus";
import { defaultSize } from "../../nodes/kinds";
import { bringIntoView, viewCenter } from "../camera";
import { type Box, contains, dot, freePlaceAmong, type Point } from "../geometry";
import { inOrder } from "../order";
import { boxOf, selectMany, useView } from "../view";
import { newId } from "../ids";
import {
  batchesOf,
  type Block,
  boundsOf,
  isEmpty,
  movedTo,
  placeUnder,
  withMonitorsPaused,
  withUniqueLabels,
} from "./block";
import { canvasHasKeyboard } from "../keyboard";

/** A node for a block. What is not given has its default. */
export function draft(node: NewNode): Node {
  const name = "path" in node ? baseName(node.path).replace(/\p{Cc}/gu, "") : "";
  const size = defaultSize(node);
  return {
    ...node,
    id: node.id ?? newId("node"),
    label: node.label ?? ([...name.trim()].slice(0, 192).join("") || t(`kinds.${node.kind}`)),
    x: node.x ?? 0,
    y: node.y ?? 0,
    width: node.width ?? size.width,
    height: node.height ?? size.height,
  };
}

/** Under a point, beside where the block was, or by default in the middle of the view. */
export type Destination = { at?: Point } | "beside";

function placeFor(block: Block, destination: Destination): Box {
  const bounds = boundsOf(block);
  const { nodes, groups } = useView.getState();
  // Loose nodes may land in a group, but a group that overlapped another would claim its nodes.
  const taken = [...nodes.map(boxOf), ...(block.groups.length > 0 ? groups : [])];
  if (destination === "beside") return freePlaceAmong({ ...bounds, x: bounds.x + bounds.width }, taken, groups);
  return placeUnder(destination.at ?? viewCenter(), bounds, taken, groups);
}

/** If a batch is refused, or an agent cannot be given its rules, what was added is taken back. */
async function applyAll(batches: Change[][], ownRules: Block["rules"] = []) {
  const gesture = newId("gesture");
  const removals: Change[][] = [];
  try {
    for (const changes of batches) {
      await core.call("canvas_apply", { changes, gesture });
      removals.push(changes.flatMap(removalOf));
    }
    for (const [agent, rules] of ownRules) await core.call("policy_set", { agent, rules });
  } catch (error) {
    for (const changes of removals) await core.call("canvas_apply", { changes, gesture });
    throw error;
  }
}

function removalOf(change: Change): Change[] {
  if (change.op === "add_node") return [{ op: "remove_node", id: change.id! }];
  return change.op === "put_group" ? [{ op: "remove_group", id: change.id }] : [];
}

/** It waits its turn among the edits, so that two quick pastes see each other and an undo follows it. */
export function land(block: Block | (() => Promise<Block>), destination: Destination = {}): Promise<void> {
  return inOrder(async () => landNow(typeof block === "function" ? await block() : block, destination));
}

async function landNow(block: Block, destination: Destination) {
  if (isEmpty(block)) return;
  const place = placeFor(block, destination);
  const { nodes, groups, wires } = movedTo(withMonitorsPaused(block), place);
  const present = useCore.getState();
  await applyAll(
    batchesOf({
      nodes: withUniqueLabels(nodes, present.nodes.values()),
      groups: withUniqueLabels(groups, present.groups.values()),
      wires,
    }),
    block.rules,
  );
  const [nodeIds, groupIds] = [nodes.map(({ id }) => id), groups.map(({ id }) => id)];
  await untilMirrored(() => {
    const mirror = useCore.getState();
    return nodeIds.every((id) => mirror.nodes.has(id)) && groupIds.every((id) => mirror.groups.has(id));
  });
  selectMany(nodeIds, groupIds);

  // What was dropped stays under the pointer, even if part of it is then out of view.
  const at = destination !== "beside" && destination.at;
  bringIntoView(place, { onlyIfUnseen: !!at && groups.length === 0 && contains(place, dot(at)) });
  if (!canvasHasKeyboard()) return;
  // The keyboard must not stay on a node that is no longer selected.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (nodes.length === 1) focusFrameSoon(nodeIds[0]!);
}
