// The canvas's view state: React Flow's copy of each node's box, the selection, and the gesture in progress.

import { type Node as FlowNode, type NodeHandle, Position } from "@xyflow/react";
import { create } from "zustand";
import type { ConnectionId, Group, GroupId, Node, NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import type { Box } from "./geometry";
import { reach } from "./graph";

/** `saved` is the box that the core last reported, which differs from the drawn one during a gesture. */
export type ViewNode = FlowNode<{ saved: Box }, "node">;

interface View {
  nodes: ViewNode[];
  selectedGroups: ReadonlySet<GroupId>;
  /** What the selected Agents reach; absent while none is selected. */
  reached?: ReadonlySet<NodeId>;
  /** The node that a wire is being dragged from. */
  wiringFrom?: NodeId;
  /** The node under that wire's end. WebKit does not update `:hover` while a button is down. */
  wiringOver?: NodeId;
  /** The wire whose settings are shown. */
  openWire?: ConnectionId;
  renaming?: NodeId;
  /** The node that takes the keyboard as soon as its content is there. */
  wantsFocus?: NodeId;
  /** The node that last had the keyboard. */
  focused?: NodeId;
  /** The node that the pointer last entered with no button down. */
  pointedAt?: NodeId;
}

export const SIDES = [Position.Top, Position.Right, Position.Bottom, Position.Left];

/** React Flow draws no wire to a node until it knows its handles. Their places are unused: wires find their own. */
const HANDLES = SIDES.map((side): NodeHandle => ({ id: side, type: "source", position: side, x: 0, y: 0 }));

export const useView = create<View>(() => ({ nodes: [], selectedGroups: new Set() }));

/** Nodes that were selected before the core reported them. */
let awaited = new Set<NodeId>();

export function boxOf({ position, width = 0, height = 0 }: Pick<ViewNode, "position" | "width" | "height">): Box {
  return { ...position, width, height };
}

export const sameBox = (a: Box, b: Box) => a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

export function selectedNodes(): Node[] {
  const { nodes } = useCore.getState();
  return useView.getState().nodes.flatMap(({ id, selected }) => (selected && nodes.get(id)) || []);
}

/** The nodes inside a selected group are selected too. */
export function selectedGroups(): Group[] {
  const { groups } = useCore.getState();
  return [...useView.getState().selectedGroups].flatMap((id) => groups.get(id) ?? []);
}

/** Selects just these. They need not have arrived from the core yet. */
export function selectMany(nodeIds: Iterable<NodeId>, groupIds: Iterable<GroupId> = []) {
  const wanted = new Set(nodeIds);
  const { nodes } = useView.getState();
  awaited = new Set(wanted);
  for (const { id } of nodes) awaited.delete(id);
  useView.setState({
    nodes: nodes.map((node) =>
      !node.selected === !wanted.has(node.id) ? node : { ...node, selected: !node.selected },
    ),
    selectedGroups: new Set(groupIds),
  });
  updateReach();
}

/** Selects one node. It need not have arrived from the core yet. */
export function select(id: NodeId, { focus = false } = {}) {
  selectMany([id]);
  if (focus) useView.setState({ wantsFocus: id });
}

export function updateReach() {
  const agents = selectedNodes().flatMap((node) => (node.kind === "agent" ? node.id : []));
  const reached = reach(agents, useCore.getState().connections.values());
  // An unwired Agent dims nothing: its next step is to be wired to one of the others.
  useView.setState({ reached: reached.size > agents.length ? reached : undefined });
}

/** Takes over the core's nodes. With `revert`, boxes that were moved but not saved go back too. */
export function syncNodes({ revert = false } = {}) {
  const { nodes } = useView.getState();
  const drawn = new Map(nodes.map((node) => [node.id, node]));
  const next = [...useCore.getState().nodes.values()].map(({ id, label, x, y, width, height }): ViewNode => {
    const saved = { x, y, width, height };
    // A node out of view has no element to measure.
    const placed = { position: { x, y }, width, height, measured: { width, height }, data: { saved } };
    const old = drawn.get(id) ?? { id, type: "node", handles: HANDLES, selected: awaited.delete(id), ...placed };
    const keepsBox = old.dragging || old.resizing || (!revert && sameBox(old.data.saved, saved));
    if (keepsBox) return old.ariaLabel === label ? old : { ...old, ariaLabel: label };
    return { ...old, ariaLabel: label, ...placed };
  });
  useView.setState({ nodes: next });
  updateReach();
}

useCore.subscribe((state, before) => {
  if (state.nodes !== before.nodes) syncNodes();
  else if (state.connections !== before.connections) updateReach();
});
