// Decides which Terminal a Specification's checks should run in.

import { reach, touches } from "../../canvas/graph";
import type { Connection, Node, NodeId, Spec } from "../../ipc/generated";

/** The Terminals that have run its checks, latest first. */
function usedBy({ verification, criteria }: Pick<Spec, "verification" | "criteria">): NodeId[] {
  const evidence = criteria.flatMap((it) => it.evidence ?? []).sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return [...new Set([verification?.terminal, ...evidence.map(({ terminal }) => terminal)])].flatMap((id) => id ?? []);
}

/**
 * Every Terminal, best first: those it has used, those wired to it, those in its component, and then the nearest.
 * `isGuess` says that nothing but nearness speaks for the first among several.
 */
export function rankTerminals(
  node: Node,
  spec: Pick<Spec, "verification" | "criteria">,
  nodes: Iterable<Node>,
  connections: Connection[],
): { terminals: Node[]; isGuess: boolean } {
  const used = usedBy(spec);
  const wired = new Set(connections.filter((wire) => touches(wire, node.id)).flatMap(({ a, b }) => [a, b]));
  const component = reach([node.id], connections);
  const unrelated = used.length + 2;
  function rank({ id }: Node) {
    if (used.includes(id)) return used.indexOf(id);
    return wired.has(id) ? used.length : component.has(id) ? used.length + 1 : unrelated;
  }
  const distance = ({ x, y }: Node) => Math.hypot(x - node.x, y - node.y);
  const terminals = [...nodes]
    .filter(({ kind }) => kind === "terminal")
    .sort((a, b) => rank(a) - rank(b) || distance(a) - distance(b));
  return { terminals, isGuess: terminals.length > 1 && rank(terminals[0]!) === unrelated };
}
