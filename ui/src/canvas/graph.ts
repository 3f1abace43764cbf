// The graph's rules as the UI needs them ahead of the core's answer: which nodes connect, and what an agent reaches.

import { type Connection, type Kind, type Node, type NodeId, PAIRS } from "../ipc/generated";
import { baseName } from "../kit/paths";
import { t } from "../locales";

export function pairOf(a: Kind, b: Kind) {
  return PAIRS.find(({ kinds }) => (kinds[0] === a && kinds[1] === b) || (kinds[0] === b && kinds[1] === a));
}

export const touches = (wire: Connection, node: NodeId) => wire.a === node || wire.b === node;

/** Why two nodes cannot be wired, if they cannot. */
export function refusal(a: Node, b: Node, connections: Iterable<Connection>): string | undefined {
  if (a.id === b.id) return t("wire.refusal.self");
  if (!pairOf(a.kind, b.kind)) return t("wire.refusal.pair", { a: t(`kinds.${a.kind}`), b: t(`kinds.${b.kind}`) });
  const wires = [...connections];
  if (wires.some((wire) => touches(wire, a.id) && touches(wire, b.id))) return t("wire.refusal.duplicate");
  return whyFull(a, wires) ?? whyFull(b, wires);
}

/** Why a node can take no further wire, if it cannot. */
export function whyFull({ id, kind, label }: Node, wires: Connection[]): string | undefined {
  const isFull = kind === "schedule" && wires.some((wire) => touches(wire, id));
  return isFull ? t("schedules.oneTarget", { label }) : undefined;
}

/** The connected components of `starts`, themselves included. */
export function reach(starts: NodeId[], connections: Iterable<Connection>): Set<NodeId> {
  const neighbours = new Map<NodeId, NodeId[]>();
  const link = (from: NodeId, to: NodeId) => neighbours.get(from)?.push(to) ?? neighbours.set(from, [to]);
  for (const { a, b } of connections) {
    link(a, b);
    link(b, a);
  }
  const found = new Set(starts);
  // A set's iterator also visits what is added on the way.
  for (const node of found) neighbours.get(node)?.forEach((next) => found.add(next));
  return found;
}

/** `db/check.sql` gives `CHECK_SQL`. */
export function suggestVariable(path: string): string {
  const words: string[] =
    baseName(path)
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? [];
  // One word alone, such as ENV for `.env`, is too likely to be a name that the shell already uses.
  if (words.length < 2 || /^\d/.test(words[0]!)) words.unshift("FILE");
  return words.join("_");
}
