// The canvas's view state: React Flow's copy of each node's box, the selection, and the gesture in progress.

import { type Node as FlowNode, type NodeHandle, Position } from "@xyflow/react";
import { create } from "zustand";
import { shallow } from "zustand/shallow";
import type { ConnectionId, Group, GroupId, Node, NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import type { Box, Point } from "./geometry";
import { reach } from "./graph";

export type ViewNode = FlowNode<Record<string, never>, "node">;

interface View {
  nodes: ViewNode[];
  groups: Group[];
  selectedGroups: ReadonlySet<GroupId>;
  /** What the selected Agents reach; absent while none is selected. */
  reached?: ReadonlySet<NodeId>;
  /** The way to the node whose row is pointed at, in the card of an Agent's reach. */
  litWires?: ConnectionId[];
  /** The node that a wire is being dragged from. */
  wiringFrom?: NodeId;
  /** The node under that wire's end. WebKit does not update `:hover` while a button is down. */
  wiringOver?: NodeId;
  /** The agents that would gain access by that wire, and what they would gain. */
  gaining?: ReadonlySet<NodeId>;
  /** The wire whose settings are shown. */
  openWire?: ConnectionId;
  renaming?: NodeId;
  renamingGroup?: GroupId;
  /** The node that fills the window in focus mode, and where its corner is drawn. */
  filled?: Point & { id: NodeId };
  /** Space is held, so that a drag pans. */
  isPanning?: boolean;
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

export const useView = create<View>(() => ({ nodes: [], groups: [], selectedGroups: new Set() }));

/** Boxes that are drawn ahead of the core's: during a gesture, and until the core has reported its end. */
export const ahead = { nodes: new Map<NodeId, Box>(), groups: new Map<GroupId, Box>() };

/** Nodes that were selected before the core reported them. */
let awaited = new Set<NodeId>();

export function boxOf({ position, width = 0, height = 0 }: Pick<ViewNode, "position" | "width" | "height">): Box {
  return { ...position, width, height };
}

export const itemOf = (node: ViewNode) => ({ id: node.id, ...boxOf(node) });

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
  const groups = new Set(groupIds);
  const next = nodes.map((node) =>
    !node.selected === !wanted.has(node.id) ? node : { ...node, selected: !node.selected },
  );
  // A marquee calls this at every frame.
  if (shallow(next, nodes) && shallow(groups, useView.getState().selectedGroups)) return;
  useView.setState({ nodes: next, selectedGroups: groups });
  updateReach();
}

/** Selects one node. It need not have arrived from the core yet. */
export function select(id: NodeId, { focus = false } = {}) {
  selectMany([id]);
  if (focus) useView.setState({ wantsFocus: id });
}

function updateReach() {
  const agents = selectedNodes().flatMap((node) => (node.kind === "agent" ? node.id : []));
  const reached = reach(agents, agents.length > 0 ? useCore.getState().connections.values() : []);
  // An unwired Agent dims nothing: its next step is to be wired to one of the others.
  useView.setState({ reached: reached.size > agents.length ? reached : undefined });
}

const NEW_NODE = { type: "node", className: "nopan", handles: HANDLES, data: {} } as const;

/** Takes over the core's nodes and groups. What has not changed stays the same object. */
export function syncView() {
  const { nodes, groups } = useCore.getState();
  const before = useView.getState();
  const drawn = new Map(before.nodes.map((node) => [node.id, node]));
  const next = {
    nodes: [...nodes.values()].map((node): ViewNode => {
      const { id, label } = node;
      const box = ahead.nodes.get(id) ?? node;
      const old = drawn.get(id);
      if (old && old.ariaLabel === label && sameBox(boxOf(old), box)) return old;
      const { x, y, width, height } = box;
      // A node out of view has no element to measure.
      const placed = { position: { x, y }, width, height, measured: { width, height } };
      return { ...(old ?? { ...NEW_NODE, id, selected: awaited.delete(id) }), ariaLabel: label, ...placed };
    }),
    groups: [...groups.values()].map((group) => {
      const box = ahead.groups.get(group.id);
      return box ? { ...group, ...box, label: group.label } : group;
    }),
  };
  // Typing in a Note changes no box, and must not have the canvas culled and painted again.
  if (!shallow(next.nodes, before.nodes) || !shallow(next.groups, before.groups)) useView.setState(next);
}

/** What has gone must not be selected, or be renamed, when an undo brings it back. */
function forgetGroups(gone: GroupId[]) {
  if (gone.length === 0) return;
  useView.setState(({ selectedGroups, renamingGroup }) => ({
    selectedGroups: new Set([...selectedGroups].filter((id) => !gone.includes(id))),
    renamingGroup: gone.some((id) => id === renamingGroup) ? undefined : renamingGroup,
  }));
}

useCore.subscribe((state, before) => {
  if (state.groups !== before.groups) forgetGroups([...before.groups.keys()].filter((id) => !state.groups.has(id)));
  if (state.nodes !== before.nodes || state.groups !== before.groups) syncView();
  if (state.nodes !== before.nodes || state.connections !== before.connections) updateReach();
});
