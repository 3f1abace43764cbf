// Moves the view of the canvas, for actions that start outside it.

import type { ReactFlowInstance } from "@xyflow/react";
import type { Node, Viewport } from "../ipc";
import { type Box, center, centerOn, panTo, type Point, union, zoomToFit } from "./geometry";
import { boxOf, select, useView, type ViewNode } from "./view";

export const MIN_ZOOM = 0.1;
export const MAX_ZOOM = 2;
/** Below this zoom, nodes are drawn as cards. */
export const CARD_ZOOM = 0.45;
export const CANVAS_ID = "canvas";

const READABLE_ZOOM = 0.65;
const ZOOM_STEPS = [MIN_ZOOM, 0.2, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.6, MAX_ZOOM];
const MARGIN = 32;
const TOOLBAR_HEIGHT = 48;
/** The toolbar with the offer of a first agent above it. */
const OFFER_HEIGHT = 200;
/** Longer than the pause between two notches of a turning wheel. */
const REST_MS = 150;

let flow: ReactFlowInstance<ViewNode> | undefined;
/** Where a glide will end, so that an action in the middle of one starts from there. */
let destination: Viewport | undefined;
let movedAt = -Infinity;

export function mountCamera(instance: ReactFlowInstance<ViewNode>) {
  flow = instance;
}

export function noteMove() {
  movedAt = performance.now();
}

/** Whether a pan or a zoom is under way, whose frames any heavy work would delay. */
export const isCameraMoving = () => performance.now() - movedAt < REST_MS;

const current = () => destination ?? flow?.getViewport() ?? { x: 0, y: 0, zoom: 1 };

/** The part of the canvas element that the toolbar does not cover. */
function area(covered = TOOLBAR_HEIGHT): Box {
  const { clientWidth, clientHeight } = document.getElementById(CANVAS_ID) ?? document.body;
  return { x: MARGIN, y: MARGIN, width: clientWidth - 2 * MARGIN, height: clientHeight - 2 * MARGIN - covered };
}

function glide(to: Viewport, duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 160) {
  destination = to;
  void flow?.setViewport(to, { duration, interpolate: "linear" }).then(() => destination === to && forgetGlide());
}

/** A glide that the user's own gesture interrupts never reports its end. */
export function forgetGlide() {
  destination = undefined;
}

export function viewCenter(): Point {
  const { x, y, zoom } = current();
  const middle = center(area());
  return { x: (middle.x - x) / zoom, y: (middle.y - y) / zoom };
}

export function zoomTo(zoom: number) {
  glide(centerOn({ ...viewCenter(), width: 0, height: 0 }, area(), zoom));
}

export const zoomIn = () => zoomTo(ZOOM_STEPS.find((step) => step > current().zoom + 0.01) ?? MAX_ZOOM);
export const zoomOut = () => zoomTo(ZOOM_STEPS.findLast((step) => step < current().zoom - 0.01) ?? MIN_ZOOM);

function fitInto(space: Box, duration?: number) {
  const { nodes } = useView.getState();
  if (nodes.length === 0) return;
  const all = union(nodes.map(boxOf));
  glide(centerOn(all, space, Math.max(MIN_ZOOM, Math.min(1, zoomToFit(all, space)))), duration);
}

export const fitAll = () => fitInto(area());

/** The view of a canvas that has never been looked at. */
export const fitFirst = () => fitInto(area(OFFER_HEIGHT), 0);

/** Brings a box into view at a readable size, together with `companion` if both fit. */
export function reveal(box: Box, companion?: Box) {
  const both = union(companion ? [box, companion] : [box]);
  const shown = zoomToFit(both, area()) >= READABLE_ZOOM ? both : box;
  const from = current();
  const wanted = from.zoom < CARD_ZOOM ? 1 : from.zoom;
  const zoom = Math.min(wanted, Math.max(READABLE_ZOOM, zoomToFit(shown, area())));
  glide(zoom === from.zoom ? panTo(shown, area(), from) : centerOn(shown, area(), zoom));
}

export function goTo(node: Node) {
  select(node.id, { focus: true });
  reveal(node);
}
