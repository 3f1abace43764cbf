// Draws a moving box to its neighbours' edges and centres, and finds the guide lines that show it.

import type { Box, Point } from "../geometry";

export type Axis = "x" | "y";
export const LENGTH = { x: "width", y: "height" } as const;
const ACROSS = { x: "y", y: "x" } as const;

/** Places along a box, as parts of its length, on each axis. */
export type Marks = Record<Axis, number[]>;
export const EDGES_AND_CENTRE = [0, 0.5, 1];

/** A line at `at` on `axis`, which runs along the other axis. */
export interface Guide {
  axis: Axis;
  at: number;
  from: number;
  to: number;
}

export const along = (box: Box, axis: Axis, part: number) => box[axis] + box[LENGTH[axis]] * part;

/** The smallest move, of at most `reach` on each axis, that puts one of the box's `marks` in line with a neighbour. */
export function snap(box: Box, marks: Marks, neighbours: Box[], reach: number): Point {
  function nearest(axis: Axis) {
    let best = Infinity;
    for (const mark of marks[axis]) {
      for (const other of neighbours) {
        for (const part of EDGES_AND_CENTRE) {
          const distance = along(other, axis, part) - along(box, axis, mark);
          if (Math.abs(distance) < Math.abs(best)) best = distance;
        }
      }
    }
    return Math.abs(best) <= reach ? best : 0;
  }
  return { x: nearest("x"), y: nearest("y") };
}

export function guidesOf(box: Box, marks: Marks, neighbours: Box[]): Guide[] {
  return (["x", "y"] as const).flatMap((axis) =>
    marks[axis].flatMap((mark) => {
      const at = along(box, axis, mark);
      // Boxes are whole pixels, so two centres may be half a pixel apart at best.
      const isInLine = (other: Box) => EDGES_AND_CENTRE.some((part) => Math.abs(along(other, axis, part) - at) <= 0.5);
      const inLine = neighbours.filter(isInLine);
      const ends = [box, ...inLine].flatMap((it) => [along(it, ACROSS[axis], 0), along(it, ACROSS[axis], 1)]);
      return inLine.length > 0 ? [{ axis, at, from: Math.min(...ends), to: Math.max(...ends) }] : [];
    }),
  );
}
