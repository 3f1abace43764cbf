// The canvas's arithmetic: where a wire attaches, where a new node fits, and how to bring a box into view.

import type { Viewport } from "../ipc/generated";

export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
export type Box = Point & Size;

/** Leaves room for a wire's label. */
const GAP = 128;
const MIN_GAP = 32;

export const center = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const area = ({ width, height }: Size) => width * height;

export const dot = ({ x, y }: Point): Box => ({ x, y, width: 0, height: 0 });

export function overlaps(a: Box, b: Box, margin = 0): boolean {
  const { x, y } = gaps(a, b);
  return x < margin && y < margin;
}

export const contains = (outer: Box, inner: Box) =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

export function grow({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** The clear distance between two boxes along each axis; negative where they overlap. */
function gaps(a: Box, b: Box): Point {
  return {
    x: Math.max(b.x - a.x - a.width, a.x - b.x - b.width),
    y: Math.max(b.y - a.y - a.height, a.y - b.y - b.height),
  };
}

export function union(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** Tells whether a box is too close to one of `taken`. It looks only at those in the same stretch of the x axis. */
function blockedBy(taken: Box[]): (box: Box) => boolean {
  const sorted = taken.toSorted((a, b) => a.x - b.x);
  const widest = Math.max(...taken.map((box) => box.width));
  return (box) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle]!.x + widest + MIN_GAP <= box.x) low = middle + 1;
      else high = middle;
    }
    for (let other; (other = sorted[low++]) && other.x < box.x + box.width + MIN_GAP;) {
      if (overlaps(box, other, MIN_GAP)) return true;
    }
    return false;
  };
}

/** The place nearest to `wanted` where a box of its size touches no other. */
export function freePlace(wanted: Box, taken: Box[]): Box {
  const { width, height } = wanted;
  const beside = taken.flatMap((box) => [
    { x: box.x + box.width + GAP, y: box.y },
    { x: box.x, y: box.y + box.height + GAP },
    { x: box.x - width - GAP, y: box.y },
    { x: box.x, y: box.y - height - GAP },
  ]);
  // Windows are wide, so a step sideways counts for less than a step up or down.
  const distance = ({ x, y }: Point) => Math.hypot(x - wanted.x, (y - wanted.y) * 1.6);
  const isBlocked = blockedBy(taken);
  const place = [wanted, ...beside]
    .map(({ x, y }) => ({ x, y, width, height, distance: distance({ x, y }) }))
    .sort((a, b) => a.distance - b.distance)
    .find((box) => !isBlocked(box));
  // The place to the right of the rightmost box is always free.
  return { x: Math.round(place!.x), y: Math.round(place!.y), width, height };
}

/** Like `freePlace`, and either wholly inside a group's frame or clear of it. */
export function freePlaceAmong(wanted: Box, nodes: Box[], frames: Box[]): Box {
  const place = freePlace(wanted, nodes);
  const straddles = frames.some((frame) => overlaps(frame, place, MIN_GAP) && !contains(frame, place));
  return straddles ? freePlace(wanted, [...nodes, ...frames]) : place;
}

export interface Route {
  start: Point;
  end: Point;
  middle: Point;
  /** SVG path data. */
  path: string;
}

/** A curve between the sides of two boxes that face each other. A box may be a mere point. */
export function route(a: Box, b: Box): Route {
  const gap = gaps(a, b);
  const [along, across, length, breadth] =
    gap.x >= gap.y ? (["x", "y", "width", "height"] as const) : (["y", "x", "height", "width"] as const);
  const direction = center(b)[along] >= center(a)[along] ? 1 : -1;

  // Boxes that stand side by side get a straight wire through the middle of the stretch that they share.
  const low = Math.max(a[across], b[across]);
  const high = Math.min(a[across] + a[breadth], b[across] + b[breadth]);
  const anchor = (box: Box, outward: number): Point => {
    const point = center(box);
    point[along] += (outward * box[length]) / 2;
    if (high - low >= 2 * MIN_GAP) point[across] = (low + high) / 2;
    return point;
  };

  const start = anchor(a, direction);
  const end = anchor(b, -direction);
  const pull = direction * Math.max(Math.abs(end[along] - start[along]) / 2, 16);
  const bend = (point: Point, by: number): Point => ({ ...point, [along]: point[along] + by });
  const [from, ...curve] = [start, bend(start, pull), bend(end, -pull), end].map(({ x, y }) => `${x},${y}`);
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  return { start, end, middle, path: `M${from} C${curve.join(" ")}` };
}

/** The zoom at which `box` just fills `space`, a part of the screen. */
export const zoomToFit = (box: Box, space: Size) => Math.min(space.width / box.width, space.height / box.height);

export function centerOn(box: Box, space: Box, zoom: number): Viewport {
  const [from, to] = [center(box), center(space)];
  // Whole pixels keep text sharp.
  return { x: Math.round(to.x - from.x * zoom), y: Math.round(to.y - from.y * zoom), zoom };
}

/** The smallest pan that puts `box` inside `space`. Of a box that is too large, the top left corner shows. */
export function panTo(box: Box, space: Box, { x, y, zoom }: Viewport): Viewport {
  const shift = (offset: number, start: number, size: number, spaceStart: number, spaceSize: number) =>
    Math.round(Math.max(spaceStart - start * zoom, Math.min(offset, spaceStart + spaceSize - (start + size) * zoom)));
  return {
    x: shift(x, box.x, box.width, space.x, space.width),
    y: shift(y, box.y, box.height, space.y, space.height),
    zoom,
  };
}
