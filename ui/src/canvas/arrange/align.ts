// The arithmetic of aligning, spacing and resizing.

import { type Box, type Point, type Size, union } from "../geometry";
import { along, type Axis, LENGTH } from "./snap";
import { type Items, merge, shift, type Unit } from "./units";

const move = (unit: Unit, axis: Axis, by: number) => shift(unit, { x: 0, y: 0, [axis]: Math.round(by) });

/** Lines up the units' starts (`part` 0), centres (0.5) or ends (1). */
export function align(units: Unit[], axis: Axis, part: number): Items {
  const line = along(union(units.map((unit) => unit.box)), axis, part);
  return merge(units.map((unit) => move(unit, axis, line - along(unit.box, axis, part))));
}

const MIN_SPACE = 32;

/** Makes the gaps equal. The outermost two stay, unless the rest do not fit between them. */
export function distribute(units: Unit[], axis: Axis): Items {
  const length = LENGTH[axis];
  const all = union(units.map((unit) => unit.box));
  const room = all[length] - units.reduce((sum, unit) => sum + unit.box[length], 0);
  const gap = room > 0 ? room / (units.length - 1) : MIN_SPACE;
  let next = all[axis];
  return merge(
    units
      .toSorted((a, b) => along(a.box, axis, 0.5) - along(b.box, axis, 0.5))
      .map((unit) => {
        const moved = move(unit, axis, next - unit.box[axis]);
        next += unit.box[length] + gap;
        return moved;
      }),
  );
}

/** Which edge moves on each axis: 0 is the first, 1 the last. */
export type Grip = Partial<Record<Axis, 0 | 1>>;

export const MIN_NODE: Size = { width: 280, height: 140 };
export const MIN_GROUP: Size = { width: 120, height: 80 };
/** The core's limit. */
const MAX_LENGTH = 20_000;

export function resize<T extends Box>(box: T, grip: Grip, by: Point, min: Size): T {
  const next: Box = { x: box.x, y: box.y, width: box.width, height: box.height };
  for (const axis of ["x", "y"] as const) {
    if (grip[axis] === undefined) continue;
    const length = LENGTH[axis];
    const wanted = Math.round(box[length] + (grip[axis] ? by[axis] : -by[axis]));
    // One that was made smaller by other means does not jump to the minimum.
    next[length] = Math.min(MAX_LENGTH, Math.max(Math.min(min[length], box[length]), wanted));
    if (grip[axis] === 0) next[axis] += box[length] - next[length];
  }
  return { ...box, ...next };
}
