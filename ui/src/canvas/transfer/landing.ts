// Puts a block on the canvas: in a free place, selected, and as one step to undo.

import { type Change, core, type NewNode, type Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { focusFrame } from "../../nodes/focus";
import { defaultSize } from "../../nodes/kinds";
import { reveal, viewCenter } from "../camera";
import { type Box, contains, freePlace, type Point } from "../geometry";
import { boxOf, selectMany, useView } from "../view";
import { batchesOf, type Block, boundsOf, movedTo, newId, placeUnder, withUniqueLabels } from "./block";
import { canvasHasKeyboard } from "./pointer";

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
  // Loose nodes may land in a group, but a group that overlapped another would claim its nodes.
  const groups = block.groups.length > 0 ? useCore.getState().groups.values() : [];
  const taken = [...useView.getState().nodes.map(boxOf), ...groups];
  if (destination === "beside") return freePlace({ ...bounds, x: bounds.x + bounds.width }, taken);
  return placeUnder(destination.at ?? viewCenter(), bounds, taken);
}

/** If a batch is refused, what the earlier ones added is taken back. */
async function applyAll(batches: Change[][]) {
  const gesture = newId("gesture");
  const removals: Change[][] = [];
  try {
    for (const changes of batches) {
      await core.call("canvas_apply", { changes, gesture });
      removals.push(changes.flatMap(removalOf));
    }
  } catch (error) {
    for (const changes of removals) await core.call("canvas_apply", { changes, gesture });
    throw error;
  }
}

function removalOf(change: Change): Change[] {
  if (change.op === "add_node") return [{ op: "remove_node", id: change.id! }];
  return change.op === "put_group" ? [{ op: "remove_group", id: change.id }] : [];
}

let previous: Promise<unknown> = Promise.resolve();

/** Blocks land one after another, so that two quick pastes do not choose the same place and labels. */
export function land(block: Block, destination: Destination = {}): Promise<void> {
  const landing = previous.then(() => landNow(block, destination));
  previous = landing.catch(() => {});
  return landing;
}

async function landNow(block: Block, destination: Destination) {
  const place = placeFor(block, destination);
  const { nodes, groups, wires } = movedTo(block, place);
  const present = useCore.getState();
  await applyAll(
    batchesOf({
      nodes: withUniqueLabels(nodes, present.nodes.values()),
      groups: withUniqueLabels(groups, present.groups.values()),
      wires,
    }),
  );
  const ids = (items: { id: string }[]) => items.map(({ id }) => id);
  selectMany(ids(nodes), ids(groups));
  await arrivalOf([...nodes, ...groups][0]!.id);

  const at = destination !== "beside" && destination.at;
  if (destination === "beside") reveal(place, boundsOf(block));
  else if (!at || groups.length > 0 || !contains(place, { ...at, width: 0, height: 0 })) reveal(place);
  // The arrow keys must not go on moving the node that was selected before.
  if (canvasHasKeyboard() && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (nodes.length === 1) requestAnimationFrame(() => canvasHasKeyboard() && focusFrame(nodes[0]!.id));
}

/** For a node that is removed again before its event is heard. */
const ARRIVAL_PATIENCE_MS = 2000;

/** A command's reply can come before its event. */
function arrivalOf(id: string): Promise<void> {
  return new Promise((resolve) => {
    const stop = useCore.subscribe(check);
    const timer = setTimeout(finish, ARRIVAL_PATIENCE_MS);
    function finish() {
      stop();
      clearTimeout(timer);
      resolve();
    }
    function check() {
      const { nodes, groups } = useCore.getState();
      if (nodes.has(id) || groups.has(id)) finish();
    }
    check();
  });
}
