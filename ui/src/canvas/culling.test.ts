import { expect, test } from "vitest";
import { cull } from "./culling";

const at = (x: number, y = 0) => ({ x, y, width: 100, height: 100 });
const region = { x: 0, y: 0, width: 1000, height: 1000 };
const places = { first: at(-9000), west: at(-500), near: at(950), east: at(2000), far: at(5000), last: at(9000) };
const boxes = new Map(Object.entries(places));
const wire = (a: string, b: string) => ({ id: `${a}-${b}`, a, b });

test("nodes in the region are drawn, and so are the first and the last, where Tab enters the canvas", () => {
  expect(cull({ boxes, wires: [], region }).drawn).toEqual(new Set(["first", "near", "last"]));
});

test("the node with the keyboard is drawn wherever it is, with those that Tab leads to", () => {
  const { drawn } = cull({ boxes, wires: [], region: at(0, 5000), focused: "east" });
  expect(drawn).toEqual(new Set(["first", "near", "east", "far", "last"]));
});

test("a wire is drawn if it may cross the region, or if its settings are open", () => {
  const wires = [wire("west", "east"), wire("near", "far"), wire("east", "far"), wire("far", "last")];
  const drawn = cull({ boxes, wires, region, openWire: "far-last" }).wires;
  expect(drawn.map(({ id }) => id)).toEqual(["west-east", "near-far", "far-last"]);
});
