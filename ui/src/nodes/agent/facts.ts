// Gathers from the core's state what an agent's status is made of.

import { touches } from "../../canvas/graph";
import type { NodeId } from "../../ipc";
import type { Mirror } from "../../ipc/mirror";
import { isChat } from "../chat/drivers";
import type { NodeOf } from "../kinds";
import type { AgentFacts } from "./status";

export function terminalOf(id: NodeId, { ptys, nodes }: Mirror): string | undefined {
  const terminal = [...ptys.values()].find(({ run }) => run?.actor === id);
  return terminal && nodes.get(terminal.node)?.label;
}

export const awaitsApproval = (id: NodeId, { approvals }: Mirror) =>
  [...approvals.values()].some(({ agent }) => agent === id);

/** All at once. A component selects each by itself, so that it is drawn only when one changes. */
export function factsOf(node: NodeOf<"agent">, state: Mirror): AgentFacts {
  const { id } = node;
  return {
    status: state.agents.get(id),
    pty: state.ptys.get(id),
    isExternal: node.driver === "external",
    chat: isChat(node) ? { process: state.chats.get(id)?.process } : undefined,
    isWired: [...state.connections.values()].some((wire) => touches(wire, id)),
    isAsking: awaitsApproval(id, state),
    runsIn: terminalOf(id, state),
    hasConnected: state.activity.has(id),
  };
}
