// What the pointer does on the canvas: select, draw a marquee, move and resize.
//
// React Flow's own gestures know only the nodes that are in the page, and nothing of groups or of snapping.

import { create } from "zustand";
import { useCore } from "../../ipc/store";
import { focusFrame } from "../../nodes/focus";
import { goTo, toCanvas, visibleBox, zoomNow } from "../camera";
import { type Box, contains, dot, overlaps, type Point, union } from "../geometry";
import { useSight } from "../sight";
import { useView } from "../view";
import { type Grip, MIN_GROUP, MIN_NODE, resize } from "./align";
import { place, show, unshow } from "./boxes";
import { type Drag, follow, type Pointer, swallow } from "./drag";
import {
  allItems,
  find,
  isSelected,
  NOTHING,
  only,
  selectedItems,
  selectItems,
  selectOnly,
  type Thing,
  thingAround,
  toggle,
  within,
  without,
} from "./selection";
import { EDGES_AND_CENTRE, type Guide, guidesOf, type Marks, snap } from "./snap";
import { everyItem, type Items, merge, shift } from "./units";

/** What the gesture in progress draws. */
export const useGesture = create<{ marquee?: Box; guides?: Guide[] }>(() => ({}));

/** In pixels of the screen. */
const SNAP_REACH = 6;

/** A drag that changes the boxes of `items`. `change` gives them for a move of the pointer. */
function boxDrag(
  items: Items,
  aim: (pointer: Pointer) => { by: Point; marks: Marks },
  change: (by: Point) => Items,
): Drag {
  const others = everyItem(without(allItems(), items));
  let shown = NOTHING;
  return {
    move(pointer) {
      const { by, marks } = aim(pointer);
      const view = visibleBox();
      const neighbours = pointer.isFree ? [] : others.filter((other) => overlaps(other, view));
      const pull = snap(union(everyItem(change(by))), marks, neighbours, SNAP_REACH / zoomNow());
      show((shown = change({ x: Math.round(by.x + pull.x), y: Math.round(by.y + pull.y) })));
      useGesture.setState({ guides: guidesOf(union(everyItem(shown)), marks, neighbours) });
    },
    end(isCancelled) {
      useGesture.setState({ guides: undefined });
      if (isCancelled) unshow(shown);
      else place(shown);
    },
  };
}

function moveSelection(): Drag {
  const items = selectedItems();
  function aim({ by, shiftKey }: Pointer) {
    const marks = { x: EDGES_AND_CENTRE, y: EDGES_AND_CENTRE };
    if (!shiftKey) return { by, marks };
    const locked = Math.abs(by.x) > Math.abs(by.y) ? "y" : "x";
    return { by: { ...by, [locked]: 0 }, marks: { ...marks, [locked]: [] } };
  }
  return boxDrag(items, aim, (by) => shift(items, by));
}

function pressGrip(press: PointerEvent, thing: Thing, sides: string) {
  const item = find(thing);
  if (!item) return;
  const edge = (first: string, last: string) => (sides.includes(first) ? 0 : sides.includes(last) ? 1 : undefined);
  const grip: Grip = { x: edge("left", "right"), y: edge("top", "bottom") };
  const marks = { x: grip.x === undefined ? [] : [grip.x], y: grip.y === undefined ? [] : [grip.y] };
  const min = thing.part === "nodes" ? MIN_NODE : MIN_GROUP;
  // The keyboard stays in a terminal while it is resized.
  if (thing.part === "nodes") swallow("mousedown");
  const begin = () =>
    boxDrag(
      only(thing, item),
      ({ by }) => ({ by, marks }),
      (by) => only(thing, resize(item, grip, by, min)),
    );
  follow(press, begin, () => selectOnly(thing));
}

function pressThing(press: PointerEvent, thing: Thing) {
  const isAdding = press.shiftKey || press.ctrlKey || press.metaKey;
  function begin() {
    if (!isSelected(thing)) (press.shiftKey ? toggle : selectOnly)(thing);
    return moveSelection();
  }
  follow(press, begin, () => (isAdding ? toggle : selectOnly)(thing));
}

function pressControl(press: PointerEvent, thing: Thing, target: Element) {
  const content = target.closest("[data-content]");
  // In content that has the keyboard, Shift extends the selection of text.
  if (!press.shiftKey || !content || content.contains(document.activeElement)) return selectOnly(thing);
  press.stopPropagation();
  swallow("mousedown");
  window.addEventListener("pointerup", () => swallow("click"), { capture: true, once: true });
  focusFrame(thing.id);
  pressThing(press, thing);
}

function pressPane(press: PointerEvent, start: Point) {
  const before = selectedItems();
  const kept = press.shiftKey ? before : NOTHING;
  const begin = (): Drag => ({
    move({ at }) {
      const marquee = union([dot(start), dot(at)]);
      useGesture.setState({ marquee });
      selectItems(merge([kept, within(marquee, allItems())]));
    },
    end(isCancelled) {
      useGesture.setState({ marquee: undefined });
      if (isCancelled) selectItems(before);
    },
  });
  follow(press, begin, () => selectItems(kept));
}

/** On the map, nodes have no elements to press. */
function nodeOnMap(at: Point): Thing | undefined {
  const node = useSight.getState().detail === "map" && allItems().nodes.findLast((it) => contains(it, dot(at)));
  return node ? { part: "nodes", id: node.id } : undefined;
}

function onPointerDown(press: PointerEvent) {
  const { target } = press;
  const { filled, isPanning } = useView.getState();
  if (press.button !== 0 || !press.isPrimary || filled || isPanning || !(target instanceof Element)) return;
  if (target.closest(".react-flow__handle")) return;
  // A finger on bare canvas pans.
  if (press.pointerType === "touch" && !target.closest(".nopan")) return;
  const at = toCanvas({ x: press.clientX, y: press.clientY });
  const thing = thingAround(target) ?? nodeOnMap(at);
  const sides = target.getAttribute("data-grip");
  if (thing && sides) pressGrip(press, thing, sides);
  else if (thing && target.closest(".nodrag")) pressControl(press, thing, target);
  else if (thing) pressThing(press, thing);
  else if (target.matches(".react-flow__pane")) pressPane(press, at);
}

function onDoubleClick({ clientX: x, clientY: y }: MouseEvent) {
  const thing = nodeOnMap(toCanvas({ x, y }));
  const node = thing && useCore.getState().nodes.get(thing.id);
  if (node) goTo(node);
}

export function listenToPointer(canvas: HTMLElement, signal: AbortSignal) {
  canvas.addEventListener("pointerdown", onPointerDown, { capture: true, signal });
  canvas.addEventListener("dblclick", onDoubleClick, { signal });
}
