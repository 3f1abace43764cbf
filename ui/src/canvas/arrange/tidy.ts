// Lays out nodes afresh: what is wired together runs from left to right, and these clusters are packed into rows.

import { Graph, layout } from "@dagrejs/dagre";
import { type Box, grow, union } from "../geometry";
import { byReadingOrder, GROUP_PADDING, type Items, merge, shift, type Unit, unitsOf } from "./units";

/** From the node that should stand on the left. */
export type Link = [from: string, to: string];

/** Leaves room for a wire's label. */
const WIRE_GAP = 128;
/** Leaves room for a group's name. */
const GAP = 64;
/** A larger cluster would keep the layered layout busy for seconds, so it is packed instead. */
const MAX_LAYERED = { units: 120, links: 240 };
const WINDOW_SHAPE = 16 / 9;

function moveTo(unit: Unit, x: number, y: number): Unit {
  const by = { x: Math.round(x - unit.box.x), y: Math.round(y - unit.box.y) };
  return { ...shift(unit, by), box: { ...unit.box, x: unit.box.x + by.x, y: unit.box.y + by.y } };
}

const boundsOf = (units: Unit[]): Box => union(units.map((unit) => unit.box));
const join = (units: Unit[]): Unit => ({ ...merge(units), box: boundsOf(units) });

function pack(units: Unit[]): Unit {
  const room = units.reduce((sum, { box }) => sum + (box.width + GAP) * (box.height + GAP), 0);
  const rowWidth = Math.sqrt(room * WINDOW_SHAPE);
  let [x, y, bottom] = [0, 0, 0];
  return join(
    units.map((unit) => {
      if (x > 0 && x + unit.box.width / 2 > rowWidth) [x, y] = [0, bottom + GAP];
      const placed = moveTo(unit, x, y);
      x += unit.box.width + GAP;
      bottom = Math.max(bottom, y + unit.box.height);
      return placed;
    }),
  );
}

function layer(cluster: Unit[], next: Map<Unit, Set<Unit>>): Unit {
  const links = cluster.flatMap((from) => [...next.get(from)!].map((to) => [from, to] as const));
  if (cluster.length > MAX_LAYERED.units || links.length > MAX_LAYERED.links) return pack(cluster);
  const name = (unit: Unit) => String(cluster.indexOf(unit));
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: WIRE_GAP, nodesep: GAP });
  for (const unit of cluster) graph.setNode(name(unit), { width: unit.box.width, height: unit.box.height });
  for (const [from, to] of links) graph.setEdge(name(from), name(to), {});
  layout(graph);
  return join(
    cluster.map((unit) => {
      const middle: Box = graph.node(name(unit));
      return moveTo(unit, middle.x - unit.box.width / 2, middle.y - unit.box.height / 2);
    }),
  );
}

function tidyGroup(unit: Unit, links: Link[]): Unit {
  const [frame, ...groups] = unit.groups;
  if (!frame || unit.nodes.length + groups.length === 0) return unit;
  const content = tidy({ nodes: unit.nodes, groups }, links);
  const box = grow(content.box, groups.length > 0 ? GAP : GROUP_PADDING);
  return { box, nodes: content.nodes, groups: [{ ...frame, ...box }, ...content.groups] };
}

/** The new boxes of `items`, which must not be empty, from the same top left corner. Groups keep what they hold. */
export function tidy(items: Items, links: Link[]): Unit {
  const before = unitsOf(items).sort((a, b) => byReadingOrder(a.box, b.box));
  const units = before.map((unit) => tidyGroup(unit, links));
  const unitOf = new Map(units.flatMap((unit) => unit.nodes.map(({ id }) => [id, unit] as const)));
  const [next, neighbours] = [0, 1].map(() => new Map(units.map((unit) => [unit, new Set<Unit>()])));
  for (const link of links) {
    const [from, to] = [unitOf.get(link[0]), unitOf.get(link[1])];
    if (!from || !to || from === to) continue;
    next!.get(from)!.add(to);
    neighbours!.get(from)!.add(to);
    neighbours!.get(to)!.add(from);
  }

  const left = new Set(units);
  const clusters: Unit[] = [];
  for (const first of left) {
    const cluster = new Set([first]);
    for (const unit of cluster) {
      left.delete(unit);
      for (const other of neighbours!.get(unit)!) cluster.add(other);
    }
    clusters.push(cluster.size > 1 ? layer([...cluster], next!) : first);
  }
  const { x, y } = boundsOf(before);
  return moveTo(pack(clusters), x, y);
}
