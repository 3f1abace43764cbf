// The arithmetic of arranging: what moves together, snapping, aligning, resizing and tidying.

import { expect, test } from "vitest";
import { contains, freePlaceAmong, overlaps } from "../geometry";
import { align, distribute, MIN_NODE, resize } from "./align";
import { EDGES_AND_CENTRE, guidesOf, snap } from "./snap";
import { type Link, tidy } from "./tidy";
import { type Item, type Items, unitsOf } from "./units";

const item = (id: string, x: number, y: number, width = 100, height = 100): Item => ({ id, x, y, width, height });
const loose = (...nodes: Item[]) => unitsOf({ nodes, groups: [] });
const ids = (items: Item[]) => items.map(({ id }) => id).sort();
const xs = ({ nodes }: Items) => Object.fromEntries(nodes.map(({ id, x }) => [id, x]));
const ALL = { x: EDGES_AND_CENTRE, y: EDGES_AND_CENTRE };

test("a group holds what is wholly inside it, inner groups included", () => {
  const units = unitsOf({
    nodes: [item("in", 20, 20), item("astride", 450, 20)],
    groups: [item("inner", 10, 10, 200, 200), item("outer", 0, 0, 500, 500)],
  });
  expect(units.map(({ nodes, groups }) => [ids(nodes), groups.map(({ id }) => id)])).toEqual([
    [["in"], ["outer", "inner"]],
    [["astride"], []],
  ]);
});

test("a box snaps to the nearest edge or centre within reach, on each axis apart", () => {
  const neighbours = [item("a", 0, 0, 200, 200), item("b", 305, 900)];
  expect(snap(item("", 203, 400), ALL, neighbours, 6)).toEqual({ x: 2, y: 0 });
  expect(snap(item("", 600, 54), ALL, neighbours, 6)).toEqual({ x: 0, y: -4 });
  expect(snap(item("", 203, 54), { x: [0], y: [] }, neighbours, 6)).toEqual({ x: -3, y: 0 });
});

test("a guide runs through everything that is in line", () => {
  const neighbours = [item("a", 0, 0, 300), item("b", 0, 800, 300), item("c", 7, 2000, 300)];
  expect(guidesOf(item("", 0, 400), ALL, neighbours)).toEqual([{ axis: "x", at: 0, from: 0, to: 900 }]);
});

test("aligning moves a group as one", () => {
  const units = unitsOf({ nodes: [item("in", 340, 40), item("out", 0, 500)], groups: [item("g", 300, 0, 200, 200)] });
  expect(xs(align(units, "x", 0))).toEqual({ in: 40, out: 0 });
  expect(xs(align(units, "x", 1))).toEqual({ in: 340, out: 400 });
});

test("distributing makes the gaps equal, and spreads what does not fit", () => {
  const spread = loose(item("c", 900, 0), item("a", 0, 0), item("b", 120, 0, 300));
  expect(xs(distribute(spread, "x"))).toEqual({ a: 0, b: 350, c: 900 });
  const heap = loose(item("a", 0, 0), item("b", 10, 0), item("c", 20, 0));
  expect(xs(distribute(heap, "x"))).toEqual({ a: 0, b: 132, c: 264 });
});

test("resizing keeps the opposite edge still, even at the smallest size", () => {
  const box = item("a", 100, 100, 400, 300);
  expect(resize(box, { x: 0 }, { x: 900, y: 50 }, MIN_NODE)).toEqual(item("a", 220, 100, 280, 300));
  expect(resize(box, { x: 1, y: 0 }, { x: 10, y: -20 }, MIN_NODE)).toEqual(item("a", 100, 80, 410, 320));
});

test("a new node lands inside a group or clear of it, never across its frame", () => {
  const frame = item("g", 0, 0, 500, 500);
  expect(freePlaceAmong(item("", 50, 50), [], [frame])).toMatchObject({ x: 50, y: 50 });
  expect(overlaps(freePlaceAmong(item("", 450, 50), [], [frame]), frame)).toBe(false);
});

test("tidying puts what is wired in order from left to right, from the same corner", () => {
  const nodes = [item("file", 50, 70), item("shell", 60, 80), item("agent", 70, 90)];
  const links: Link[] = [
    ["agent", "shell"],
    ["shell", "file"],
  ];
  const tidied = tidy({ nodes, groups: [] }, links);
  expect(xs(tidied)).toEqual({ agent: 50, shell: 278, file: 506 });
  expect(tidied.box.y).toBe(70);
});

test.each([5, 60, 2000])("tidying a heap of %i nodes leaves no overlap, and each group with its own nodes", (count) => {
  let seed = count;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  const nodes = Array.from({ length: count }, (_, at) =>
    item(`n${at}`, random(3000), random(3000), 280 + random(400), 140 + random(400)),
  );
  const groups = [item("outer", 0, 0, 1800, 1800), item("inner", 0, 0, 1200, 1200), item("empty", -900, 0, 300, 200)];
  const links = nodes.map(({ id }): Link => [id, `n${random(count * 1.2)}`]);
  const tidied = tidy({ nodes, groups }, links);

  expect([ids(tidied.nodes), ids(tidied.groups)]).toEqual([ids(nodes), ids(groups)]);
  expect(tidied.nodes.filter((a) => tidied.nodes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
  for (const before of groups) {
    const after = tidied.groups.find(({ id }) => id === before.id)!;
    const held = ids(nodes.filter((node) => contains(before, node)));
    expect(ids(tidied.nodes.filter((node) => contains(after, node)))).toEqual(held);
    expect(ids(tidied.nodes.filter((node) => overlaps(after, node)))).toEqual(held);
  }
});
