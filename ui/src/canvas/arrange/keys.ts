// The keys that act on the selection while the canvas itself has the keyboard: arrows, Enter, Esc and Space.

import { bringIntoView } from "../camera";
import { type Point, union } from "../geometry";
import { canvasHasKeyboard } from "../keyboard";
import { useView } from "../view";
import { MIN_GROUP, MIN_NODE, resize } from "./align";
import { place } from "./boxes";
import { isSelected, NOTHING, selectedItems, selectItems, selectOnly, thingAround, toggle } from "./selection";
import { everyItem, type Items, merge, shift, unitsOf } from "./units";

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const STEP = 8;
const LARGE_STEP = 40;
/** A longer pause between two keys begins a new step to undo. */
const RUN_MS = 1500;

let run = { subject: "", gesture: "", at: 0 };

/** Goes by the keys' own times, which a busy page does not stretch. */
function gestureOf({ altKey, timeStamp }: KeyboardEvent, items: Items) {
  const subject = JSON.stringify([altKey, everyItem(items).map(({ id }) => id)]);
  const continues = subject === run.subject && timeStamp - run.at < RUN_MS;
  run = { subject, gesture: continues ? run.gesture : crypto.randomUUID(), at: timeStamp };
  return run.gesture;
}

/** Of a group, only the frame changes. */
function resizeEach(items: Items, by: Point): Items {
  const corner = { x: 1, y: 1 } as const;
  return merge(
    unitsOf(items).map(({ nodes, groups: [frame] }) =>
      frame
        ? { nodes: [], groups: [resize(frame, corner, by, MIN_GROUP)] }
        : { nodes: nodes.map((node) => resize(node, corner, by, MIN_NODE)), groups: [] },
    ),
  );
}

function nudge(event: KeyboardEvent, direction: Point) {
  const items = selectedItems();
  if (everyItem(items).length === 0) return;
  const step = event.shiftKey ? LARGE_STEP : STEP;
  const by = { x: direction.x * step, y: direction.y * step };
  const next = event.altKey ? resizeEach(items, by) : shift(items, by);
  place(next, gestureOf(event, next));
  bringIntoView(union(everyItem(next)), { onlyIfUnseen: true });
}

function onKeyDown(event: KeyboardEvent) {
  const { target, key } = event;
  if (!(target instanceof Element) || !canvasHasKeyboard(target)) return;
  if (event.ctrlKey || event.metaKey || event.defaultPrevented || useView.getState().filled) return;
  const thing = thingAround(target);
  const direction = ARROWS[key];
  if (direction) {
    if (thing && !isSelected(thing) && everyItem(selectedItems()).length < 2) selectOnly(thing);
    nudge(event, direction);
  } else if (key === "Enter" && thing) (event.shiftKey ? toggle : selectOnly)(thing);
  else if (key === "Escape") selectItems(NOTHING);
  else if (key === " ") useView.setState({ isPanning: true });
  else return;
  event.preventDefault();
}

const stopPanning = () => useView.getState().isPanning && useView.setState({ isPanning: false });

export function listenToKeys(signal: AbortSignal) {
  window.addEventListener("keydown", onKeyDown, { signal });
  window.addEventListener("keyup", ({ key }) => key === " " && stopPanning(), { capture: true, signal });
  window.addEventListener("blur", stopPanning, { signal });
}
