// A small picture of the whole canvas. It is painted only when the canvas changes: a pan moves just the view's outline.

import { useReactFlowStoreApi } from "@xyflow/react";
import { type PointerEvent, useEffect, useRef } from "react";
import { create } from "zustand";
import { t } from "../../locales";
import { lookAt, visibleBox } from "../camera";
import { center, centerOn, contains, dot, union, zoomToFit } from "../geometry";
import { viewOf } from "../sight";
import { keepPainted, paint } from "./paint";
import { allItems } from "./selection";
import { everyItem } from "./units";

const SIZE = { width: 208, height: 136 };
const INNER = { x: 8, y: 8, width: SIZE.width - 16, height: SIZE.height - 16 };
/** A canvas of one node is not blown up to fill the map. */
const MAX_SCALE = 0.08;
/** This much of the outline stays on the map when the view is beyond it, to show the way back. */
const MIN_OUTLINE = 4;
const STORAGE_KEY = "minimap";

// A browser may be set to refuse storage.
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

export const useIsMinimapShown = create<boolean>(() => withStorage((it) => it.getItem(STORAGE_KEY)) === "true");

export function toggleMinimap() {
  useIsMinimapShown.setState((isShown) => !isShown, true);
  withStorage((it) => it.setItem(STORAGE_KEY, String(useIsMinimapShown.getState())));
}

function clip(start: number, length: number, limit: number) {
  const from = Math.min(Math.max(start, 0), limit - MIN_OUTLINE);
  return [`${from}px`, `${Math.max(Math.min(start + length, limit) - from, MIN_OUTLINE)}px`];
}

export function Minimap() {
  const picture = useRef<HTMLCanvasElement>(null);
  const outline = useRef<HTMLDivElement>(null);
  const scale = useRef({ x: 0, y: 0, zoom: MAX_SCALE });
  /** From the pointer to the view's centre, while the button is down. */
  const hold = useRef({ x: 0, y: 0 });
  const { viewportStore } = useReactFlowStoreApi();

  useEffect(() => {
    const [element, { style }] = [picture.current!, outline.current!];
    function moveOutline() {
      const [view, { x, y, zoom }] = [viewOf(viewportStore.getState()), scale.current];
      const [left, width] = clip(view.x * zoom + x, view.width * zoom, SIZE.width);
      const [top, height] = clip(view.y * zoom + y, view.height * zoom, SIZE.height);
      Object.assign(style, { left, top, width, height });
    }
    const { stop } = keepPainted(() => {
      const items = everyItem(allItems());
      const all = items.length > 0 ? union(items) : visibleBox();
      scale.current = centerOn(all, INNER, Math.min(MAX_SCALE, zoomToFit(all, INNER)));
      paint(element, scale.current);
      moveOutline();
    });
    const unsubscribe = viewportStore.subscribe(moveOutline);
    return () => {
      unsubscribe();
      stop();
    };
  }, [viewportStore]);

  function pointOf({ clientX, clientY, currentTarget }: PointerEvent) {
    const [{ left, top }, { x, y, zoom }] = [currentTarget.getBoundingClientRect(), scale.current];
    return { x: (clientX - left - x) / zoom, y: (clientY - top - y) / zoom };
  }

  function drag(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { x, y } = pointOf(event);
    lookAt({ x: x + hold.current.x, y: y + hold.current.y });
  }

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    const [at, view] = [pointOf(event), visibleBox()];
    const middle = contains(view, dot(at)) ? center(view) : at;
    hold.current = { x: middle.x - at.x, y: middle.y - at.y };
    event.currentTarget.setPointerCapture(event.pointerId);
    drag(event);
  }

  return (
    <div
      role="img"
      aria-label={t("arrange.minimap")}
      style={SIZE}
      onPointerDown={press}
      onPointerMove={drag}
      className="floating absolute end-4 bottom-16 box-content cursor-pointer touch-none contain-size contain-layout"
    >
      <canvas ref={picture} className="size-full" />
      <div ref={outline} className="absolute rounded-sm border border-accent bg-accent/10" />
    </div>
  );
}
