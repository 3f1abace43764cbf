// What agents would reach, and do not yet, if two nodes were wired.

import type { Connection, Node, NodeId } from "../../ipc/generated";
import { reach } from "../graph";

export type Access = "run" | "write" | "read" | "message" | "see";

export interface Gain {
  agent: Node;
  /** Only the kinds of access that it gains, the strongest first. */
  grants: { access: Access; nodes: Node[] }[];
}

const STRONGEST_FIRST: Access[] = ["run", "write", "message", "read", "see"];

const pathOf = (node?: Node) => (node?.kind === "file" || node?.kind === "specification" ? node.path : undefined);

/** A guardrail on a file follows its path, so a second node for it is read-only too. */
function guardedPaths(agent: NodeId, nodes: ReadonlyMap<NodeId, Node>, wires: Connection[]) {
  const guarded = wires.filter(({ guardrail, a, b }) => guardrail && (a === agent || b === agent));
  return new Set(guarded.flatMap(({ a, b }) => pathOf(nodes.get(a === agent ? b : a)) ?? []));
}

function accessTo(node: Node, isReviewer: boolean, guarded: ReadonlySet<string>): Access {
  switch (node.kind) {
    case "terminal":
      return isReviewer ? "read" : "run";
    case "file":
    case "specification":
      return isReviewer || guarded.has(node.path) ? "read" : "write";
    case "note":
      return "write";
    case "agent":
      return "message";
    case "monitor":
      return "read";
    case "schedule":
      return "see";
  }
}

/** The agents nearest to the new wire come first, and so do the nodes that each gains. */
export function gains(a: NodeId, b: NodeId, nodes: ReadonlyMap<NodeId, Node>, wires: Connection[]): Gain[] {
  const sideOf = (end: NodeId) => [...reach([end], wires)].flatMap((id) => nodes.get(id) ?? []);
  const [near, far] = [sideOf(a), sideOf(b)];
  if (near.some(({ id }) => id === b)) return [];
  const across = (side: Node[], other: Node[]) =>
    side.flatMap((agent): Gain[] => {
      if (agent.kind !== "agent") return [];
      const guarded = guardedPaths(agent.id, nodes, wires);
      const grants = STRONGEST_FIRST.map((access) => ({
        access,
        nodes: other.filter((node) => accessTo(node, agent.role === "reviewer", guarded) === access),
      }));
      return [{ agent, grants: grants.filter((grant) => grant.nodes.length > 0) }];
    });
  return [...across(near, far), ...across(far, near)];
}
