// A block is nodes, groups and wires that arrive on the canvas together. This is its arithmetic.

import type { Canvas, Change, Connection, Group, Node, NodeId, Rule } from "../../ipc/generated";
import { type Box, contains, freePlaceAmong, overlaps, type Point, type Size, union } from "../geometry";
import { reach } from "../graph";
import { newId } from "../ids";

export type Wire = Pick<Connection, "a" | "b" | "env" | "guardrail">;

export interface Block {
  nodes: Node[];
  groups: Group[];
  wires: Wire[];
  /** Agents' own rules, without which a copy could do more than its original. */
  rules?: [NodeId, Rule[]][];
}

const MAX_LABEL = 200;
const MAX_CHANGES = 1000;
/** Of JSON, where a character may take three bytes of a request's 16 MiB. */
const MAX_CHARACTERS = 5_000_000;
const CLEARANCE = 16;

export const boundsOf = ({ nodes, groups }: Block) => union([...nodes, ...groups]);

export const isEmpty = ({ nodes, groups }: Block) => nodes.length + groups.length === 0;

/** The named nodes and groups, with the wires among them. */
export function excerpt(canvas: Canvas, part: { nodes: string[]; groups: string[] }): Block {
  const [nodes, groups] = [new Set(part.nodes), new Set(part.groups)];
  return {
    nodes: canvas.nodes.filter(({ id }) => nodes.has(id)),
    groups: (canvas.groups ?? []).filter(({ id }) => groups.has(id)),
    wires: canvas.connections
      .filter(({ a, b }) => nodes.has(a) && nodes.has(b))
      .map(({ a, b, env, guardrail }) => ({ a, b, env, guardrail })),
  };
}

export function withNewIds({ nodes, groups, wires, rules }: Block): Block {
  const ids = new Map(nodes.map(({ id }) => [id, newId("node")]));
  return {
    nodes: nodes.map((node) => ({ ...node, id: ids.get(node.id)! })),
    groups: groups.map((group) => ({ ...group, id: newId("group") })),
    wires: wires.map((wire) => ({ ...wire, a: ids.get(wire.a)!, b: ids.get(wire.b)! })),
    rules: rules?.map(([agent, own]) => [ids.get(agent)!, own]),
  };
}

/** Numbers each label that is taken: `Build` and `Build 2` both become the first free one of `Build 2`, `Build 3`… */
export function withUniqueLabels<T extends { label: string }>(items: T[], others: Iterable<{ label: string }>): T[] {
  const used = new Set([...others].map(({ label }) => label));
  // A label that is free keeps its owner, even one that comes later.
  const keepers = new Set(items.filter(({ label }) => !used.has(label) && used.add(label)));
  const tried = new Map<string, number>();
  return items.map((item) => {
    if (keepers.has(item)) return item;
    const [, whole = "", count = "1"] = /^(.*?)(?: ([1-9]\d{0,5}))?$/su.exec(item.label)!;
    const stem = [...whole].slice(0, MAX_LABEL - 8).join("");
    let number = Math.max(Number(count), tried.get(stem) ?? 0) + 1;
    while (used.has(`${stem} ${number}`)) number++;
    tried.set(stem, number);
    used.add(`${stem} ${number}`);
    return { ...item, label: `${stem} ${number}` };
  });
}

/** Adding a Monitor that runs would trust its file unread, as it is now. */
export const withMonitorsPaused = (block: Block): Block => ({
  ...block,
  nodes: block.nodes.map((node) => (node.kind === "monitor" ? { ...node, paused: true } : node)),
});

export function movedTo(block: Block, corner: Point): Block {
  const { x, y } = boundsOf(block);
  const move = <T extends Point>(it: T): T => ({ ...it, x: it.x - x + corner.x, y: it.y - y + corner.y });
  return { ...block, nodes: block.nodes.map(move), groups: block.groups.map(move) };
}

/** A free place that is centred on `at`, or else still under it, or else the nearest. It crosses no frame. */
export function placeUnder(at: Point, { width, height }: Size, taken: Box[], frames: Box[] = []): Box {
  const holding = (across: number, down: number) => ({
    x: Math.round(at.x - width * across),
    y: Math.round(at.y - height * down),
    width,
    height,
  });
  const parts = [0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95];
  const free = parts
    .flatMap((across) => parts.map((down) => ({ across, down, shift: Math.hypot(across - 0.5, down - 0.5) })))
    .sort((a, b) => a.shift - b.shift)
    .map(({ across, down }) => holding(across, down))
    .find(
      (box) =>
        !taken.some((other) => overlaps(box, other, CLEARANCE)) &&
        frames.every((frame) => contains(frame, box) || !overlaps(box, frame, CLEARANCE)),
    );
  return free ?? freePlaceAmong(holding(0.5, 0.5), taken, frames);
}

/** What is wired together, as changes. A shell gets its variables only from wires in the batch that starts it. */
function components({ nodes, wires }: Block): Change[][] {
  const whole = wires.map((wire) => ({ ...wire, id: "" }));
  const wired = new Set(wires.flatMap(({ a, b }) => [a, b]));
  const homes = new Map<NodeId, Change[]>();
  for (const node of nodes) {
    if (!homes.has(node.id)) {
      const home: Change[] = [];
      for (const id of wired.has(node.id) ? reach([node.id], whole) : [node.id]) homes.set(id, home);
    }
    homes.get(node.id)!.push({ op: "add_node", ...node });
  }
  // If even this must be split, no agent may reach a node before its guardrail is there.
  const guardedFirst = wires.toSorted((a, b) => Number(!a.guardrail) - Number(!b.guardrail));
  for (const wire of guardedFirst) homes.get(wire.a)!.push({ op: "connect", ...wire });
  return [...new Set(homes.values())];
}

/** The changes that add a block, in as few batches as the core's limits allow. */
export function batchesOf(block: Block): Change[][] {
  const groups = block.groups.map((group): Change[] => [{ op: "put_group", ...group }]);
  const batches: Change[][] = [[]];
  let characters = 0;
  function put(changes: Change[]) {
    const last = batches.at(-1)!;
    const length = changes.reduce((sum, change) => sum + JSON.stringify(change).length, 0);
    const fits = (count: number, size: number) =>
      count + changes.length <= MAX_CHANGES && size + length <= MAX_CHARACTERS;
    if (changes.length > 1 && !fits(0, 0)) return changes.forEach((change) => put([change]));
    if (last.length > 0 && !fits(last.length, characters)) {
      batches.push([]);
      characters = 0;
    }
    batches.at(-1)!.push(...changes);
    characters += length;
  }
  [...components(block), ...groups].forEach(put);
  return batches;
}
