// Decides what would close each gap in a wire's guardrail.

import { updateNode } from "../../ipc/changes";
import type { Change, Connection, Gap, NodeId } from "../../ipc/generated";
import type { Mirror } from "../../ipc/mirror";
import { setSandbox } from "../../nodes/confinement/settings";
import { touches } from "../graph";

/** Its steps are taken in this order, since a sandbox protects only what is there when it starts. */
export interface Remedy {
  /** The button's name. */
  name: "check" | "create" | "hold" | "point" | "confine" | "restart";
  create?: NodeId;
  change?: Change;
  restart?: NodeId;
}

type Graph = Pick<Mirror, "nodes" | "connections">;

/** A guarded wire's agent, and what it is kept from changing. */
export function endsOf({ a, b }: Connection, { nodes }: Graph) {
  return nodes.get(a)?.kind === "agent" ? { agent: a, target: b } : { agent: b, target: a };
}

/** Absent where only the human can act. */
export function remedyFor(gap: Gap, wire: Connection, graph: Graph): Remedy | undefined {
  const { agent, target } = endsOf(wire, graph);
  switch (gap.reason) {
    case "no_sandbox":
      return { name: "check" };
    case "file_missing":
      return { name: "create", create: target };
    case "agent_may_write": {
      const guardrail = "messages_held";
      const id = [...graph.connections.values()].find((it) => touches(it, agent) && touches(it, gap.node))?.id;
      return {
        name: "hold",
        change: id ? { op: "set_guardrail", id, guardrail } : { op: "connect", a: agent, b: gap.node, guardrail },
      };
    }
    case "agent_unconfined":
    case "terminal_unconfined":
      return { name: "confine", change: setSandbox(gap.node, { confined: true }), restart: gap.node };
    case "restart_pending":
    case "file_replaced":
      return { name: "restart", restart: gap.node };
    case "symbolic_link":
      return { name: "point", change: updateNode(target, { path: gap.real }) };
    case "external_agent":
    case "hard_link":
      return undefined;
  }
}
