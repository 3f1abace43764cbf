// A second Terminal for an agent that found this one busy.

import { addNode } from "../../../canvas/edits";
import { touches } from "../../../canvas/graph";
import type { Actor, Change, NodeId, PtyStatus } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { createMapStore } from "../../../kit/mapStore";
import { confinedByDefault } from "../../confinement/byDefault";
import type { NodeOf } from "../../kinds";

/** By Terminal, the agents whose offer was taken or dismissed. */
const useAnswered = createMapStore<Actor[]>();

// An agent that is turned away again later gets a new offer.
useCore.subscribe(({ ptys }) => {
  for (const [node, agents] of useAnswered.getState()) {
    const still = agents.filter((agent) => ptys.get(node)?.turned_away.includes(agent));
    if (still.length < agents.length) useAnswered.set(node, still);
  }
});

export function useTurnedAway({ node, turned_away }: PtyStatus): Actor | undefined {
  const answered = useAnswered((all) => all.get(node));
  return useCore(({ nodes }) => turned_away.find((id) => nodes.get(id)?.kind === "agent" && !answered?.includes(id)));
}

export function closeOffer(node: NodeId, agent: Actor) {
  useAnswered.set(node, [...(useAnswered.get(node) ?? []), agent]);
}

export async function addSibling(terminal: NodeOf<"terminal">, cwd: string, agent: NodeId) {
  const { shell, network, paths, worktree } = terminal;
  // Guardrails are copied too: an agent that may only read this Terminal will reach the new one.
  const copied = [...useCore.getState().connections.values()]
    .filter((wire) => touches(wire, terminal.id) && !touches(wire, agent) && (wire.env ?? wire.guardrail))
    .map(({ a, b, env, guardrail }) => ({ b: a === terminal.id ? b : a, env, guardrail }));
  const wires = (a: NodeId) => [{ b: agent }, ...copied].map((wire): Change => ({ op: "connect", a, ...wire }));
  async function add(confined: boolean) {
    await addNode(
      { kind: "terminal", shell, cwd, confined, network, paths, worktree },
      { beside: terminal, wires, staysBehind: true },
    );
    closeOffer(terminal.id, agent);
  }
  // The copy of a confined Terminal is never less so.
  await (terminal.confined ? add(true) : confinedByDefault("terminal", add));
}
