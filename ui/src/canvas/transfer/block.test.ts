import { expect, test } from "vitest";
import type { Node } from "../../ipc/generated";
import { contains, overlaps } from "../geometry";
import { batchesOf, excerpt, placeUnder, withMonitorsPaused, withNewIds, withUniqueLabels } from "./block";

const BOX = { x: 0, y: 0, width: 400, height: 320 };
const note = (id: string, text = ""): Node => ({ id, label: id, kind: "note", text, ...BOX });
const notes = (count: number) => Array.from({ length: count }, (_, index) => note(`n${index}`));
const labelled = (...labels: string[]) => labels.map((label) => ({ label }));

test("a copy has the wires among its nodes, without what is derived, and shares no id with the original", () => {
  const connections = [
    { id: "1", a: "n0", b: "n1", guardrail: "note_read_only", enforcement: "enforced" } as const,
    { id: "2", a: "n1", b: "n2" },
  ];
  const { nodes, wires } = withNewIds(excerpt({ nodes: notes(3), connections }, { nodes: ["n0", "n1"], groups: [] }));
  expect(nodes.map(({ id }) => id)).toEqual([expect.stringMatching(/^node-/), expect.stringMatching(/^node-/)]);
  expect(wires).toEqual([{ a: nodes[0]!.id, b: nodes[1]!.id, guardrail: "note_read_only" }]);
});

test("a Monitor arrives paused, so that adding it trusts nothing", () => {
  const nodes: Node[] = [note("n"), { id: "m", label: "m", kind: "monitor", path: "cpu.sh", ...BOX }];
  expect(withMonitorsPaused({ nodes, groups: [], wires: [] }).nodes).toEqual([nodes[0], { ...nodes[1], paused: true }]);
});

test("a taken label gets the next free number, and a free one is kept", () => {
  const result = withUniqueLabels(
    labelled("A", "A 2", "A 3", "B", "B", "Port 8080"),
    labelled("A", "A 2", "Port 8080"),
  );
  expect(result).toEqual(labelled("A 4", "A 5", "A 3", "B", "B 2", "Port 8081"));
});

test("the longest label still fits with its number", () => {
  const longest = labelled("😀".repeat(200));
  expect(withUniqueLabels(longest, longest)).toEqual(labelled(`${"😀".repeat(192)} 2`));
});

test("a box stays under the pointer beside a neighbour, and leaves it only if the pointer is on one", () => {
  const at = { x: 460, y: 160 };
  expect(placeUnder(at, BOX, [])).toEqual({ ...BOX, x: 260 });
  const beside = placeUnder(at, BOX, [BOX]);
  expect([overlaps(beside, BOX), contains(beside, { ...at, width: 0, height: 0 })]).toEqual([false, true]);
  expect(overlaps(placeUnder({ x: 200, y: 160 }, BOX, [BOX]), BOX)).toBe(false);
});

test("a large block is split between what is wired together, never through it", () => {
  const batches = batchesOf({ nodes: notes(1500), groups: [], wires: [{ a: "n998", b: "n1499" }] });
  expect(batches.map((batch) => batch.length)).toEqual([998, 503]);
  expect(batches[1]!.slice(0, 3)).toMatchObject([{ id: "n998" }, { id: "n1499" }, { op: "connect" }]);
});

test("what is too large for one batch gets its guardrails before its other wires", () => {
  const wires = notes(600).map(({ id }) => ({
    a: "hub",
    b: id,
    guardrail: id === "n599" ? ("note_read_only" as const) : undefined,
  }));
  const batches = batchesOf({ nodes: [note("hub"), ...notes(600)], groups: [], wires });
  expect(batches.map((batch) => batch.length)).toEqual([1000, 201]);
  expect(batches[0]!.find(({ op }) => op === "connect")).toMatchObject({ b: "n599" });
});

test("long Notes are spread over several requests", () => {
  const nodes = notes(9).map(({ id }) => note(id, "x".repeat(1 << 20)));
  expect(batchesOf({ nodes, groups: [], wires: [] }).map((batch) => batch.length)).toEqual([4, 4, 1]);
});
