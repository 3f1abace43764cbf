// Placing nodes, routing wires and moving the view.

import { expect, test } from "vitest";
import { type Box, freePlace, overlaps, panTo, route } from "./geometry";

const box = (x: number, y: number, width = 200, height = 100): Box => ({ x, y, width, height });

test("a new node stays where it is wanted if that place is free", () => {
  expect(freePlace(box(500, 0), [box(0, 0)])).toEqual(box(500, 0));
});

test("nodes that all want one place never land on each other", () => {
  const taken: Box[] = [];
  for (let i = 0; i < 80; i++) {
    const placed = freePlace(box(0, 0, 280 + ((i * 97) % 400), 140 + ((i * 61) % 300)), taken);
    expect(taken.filter((other) => overlaps(placed, other))).toEqual([]);
    taken.push(placed);
  }
});

test("a wire joins the sides that face each other, straight where it can", () => {
  expect(route(box(0, 0), box(400, 20))).toMatchObject({ start: { x: 200, y: 60 }, end: { x: 400, y: 60 } });
  expect(route(box(0, 400), box(0, 0))).toMatchObject({ start: { x: 100, y: 400 }, end: { x: 100, y: 100 } });
  expect(route(box(900, 300), box(0, 0))).toMatchObject({ start: { x: 900, y: 350 }, end: { x: 200, y: 50 } });
});

test("the view pans only as far as it must", () => {
  const area = box(0, 0, 1000, 800);
  const view = { x: 0, y: 0, zoom: 0.5 };
  expect(panTo(box(100, 100), area, view)).toEqual(view);
  expect(panTo(box(2000, -100), area, view)).toEqual({ x: -100, y: 50, zoom: 0.5 });
  expect(panTo(box(400, 0, 4000), area, view).x).toBe(-200);
});
