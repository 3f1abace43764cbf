// Changes the selection, keeping the rule that what lies in a selected group is selected too.

import type { GroupId, NodeId } from "../../ipc";
import { focusFrame, focusFrameSoon } from "../../nodes/focus";
import { bringIntoView } from "../camera";
import { type Box, contains, overlaps } from "../geometry";
import { itemOf, selectMany, useView } from "../view";
import { byReadingOrder, inside, type Item, type Items, merge } from "./units";

/** A node or a group. */
export type Thing = { part: "nodes"; id: NodeId } | { part: "groups"; id: GroupId };

export const NOTHING: Items = { nodes: [], groups: [] };

/** Everything on the canvas, where it is drawn. */
export function allItems(): Items {
  const { nodes, groups } = useView.getState();
  return { nodes: nodes.map(itemOf), groups };
}

export function selectedItems(): Items {
  const { nodes, groups, selectedGroups } = useView.getState();
  return {
    nodes: nodes.filter((node) => node.selected).map(itemOf),
    groups: groups.filter(({ id }) => selectedGroups.has(id)),
  };
}

/** Everything but `items`. */
export function without(all: Items, items: Items): Items {
  function rest(part: Thing["part"]) {
    const ids = new Set(items[part].map(({ id }) => id));
    return all[part].filter(({ id }) => !ids.has(id));
  }
  return { nodes: rest("nodes"), groups: rest("groups") };
}

export const find = ({ part, id }: Thing, items = allItems()) => items[part].find((item) => item.id === id);
export const isSelected = (thing: Thing) => find(thing, selectedItems()) !== undefined;
export const only = ({ part }: Thing, item?: Item): Items => ({ ...NOTHING, [part]: item ? [item] : [] });

const withContent = (items: Items) =>
  items.groups.length > 0 ? merge([items, inside(items.groups, allItems())]) : items;

export function selectItems(items: Items) {
  const { nodes, groups } = withContent(items);
  selectMany(
    nodes.map(({ id }) => id),
    groups.map(({ id }) => id),
  );
}

export const selectOnly = (thing: Thing) => selectItems(only(thing, find(thing)));

export function toggle(thing: Thing) {
  const [item, selected] = [find(thing), selectedItems()];
  if (!item) return;
  if (!find(thing, selected)) return selectItems(merge([selected, only(thing, item)]));
  const holders = { ...NOTHING, groups: selected.groups.filter((group) => contains(group, item)) };
  selectItems(without(selected, merge([withContent(only(thing, item)), holders])));
}

/** A marquee takes the nodes that it touches, but a group only whole, so that one can be drawn inside a group. */
export function within(marquee: Box, { nodes, groups }: Items): Items {
  return {
    nodes: nodes.filter((node) => overlaps(node, marquee)),
    groups: groups.filter((group) => contains(marquee, group)),
  };
}

/** The node or group that an element is part of. */
export function thingAround(element: Element): Thing | undefined {
  const node = element.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  const group = element.closest<HTMLElement>("[data-group-frame]")?.dataset.groupFrame;
  if (node !== undefined) return { part: "nodes", id: node };
  return group === undefined ? undefined : { part: "groups", id: group };
}

export function selectAll() {
  selectItems(allItems());
  // The palette gives the keyboard back to a terminal or an editor, where the next Delete or arrow does not belong.
  setTimeout(() => {
    const thing = document.activeElement && thingAround(document.activeElement);
    if (thing?.part === "nodes") focusFrame(thing.id);
  });
}

/** Moves the keyboard to the next node in reading order, or the previous, and leaves the selection as it is. */
export function visit(step: 1 | -1) {
  const order = allItems().nodes.sort(byReadingOrder);
  const { focused } = useView.getState();
  const place = order.findIndex(({ id }) => id === focused);
  const next = order.at(place < 0 ? Math.min(step, 0) : (place + step) % order.length);
  if (!next) return;
  bringIntoView(next, { isDrawn: true });
  focusFrameSoon(next.id);
}
