// What moves together. A group has no list of members: it holds whatever lies inside its frame.

import { area, type Box, contains, type Point } from "../geometry";

export type Item = Box & { id: string };

/** Nodes and groups, whose ids are separate. */
export interface Items {
  nodes: Item[];
  groups: Item[];
}

/** A node on its own, or a group with all that it holds. */
export type Unit = Items & { box: Box };

export const everyItem = ({ nodes, groups }: Items) => [...nodes, ...groups];

export const merge = (all: Items[]): Items => ({
  nodes: all.flatMap((it) => it.nodes),
  groups: all.flatMap((it) => it.groups),
});

function mapItems({ nodes, groups }: Items, change: (item: Item) => Item): Items {
  return { nodes: nodes.map(change), groups: groups.map(change) };
}

export const shift = (items: Items, by: Point) => mapItems(items, (it) => ({ ...it, x: it.x + by.x, y: it.y + by.y }));

/** What lies inside any of `frames`, which includes the frames themselves. */
export function inside(frames: Box[], { nodes, groups }: Items): Items {
  const isHeld = (item: Item) => frames.some((frame) => contains(frame, item));
  return { nodes: nodes.filter(isHeld), groups: groups.filter(isHeld) };
}

/** The outermost things among `items`. What two overlapping groups both hold goes to the larger. A group's frame is its unit's first. */
export function unitsOf({ nodes, groups }: Items): Unit[] {
  const framed: Unit[] = [];
  const holder = (item: Item) => framed.find((unit) => contains(unit.box, item));
  for (const group of groups.toSorted((a, b) => area(b) - area(a))) {
    if (!holder(group)?.groups.push(group)) framed.push({ box: group, nodes: [], groups: [group] });
  }
  const loose = nodes.filter((node) => !holder(node)?.nodes.push(node));
  return [...framed, ...loose.map((node) => ({ box: node, nodes: [node], groups: [] }))];
}

export const byReadingOrder = (a: Point, b: Point) => a.y - b.y || a.x - b.x;

/** Between a new group's frame and what it holds. */
export const GROUP_PADDING = 40;
