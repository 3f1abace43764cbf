// Moves the view of the canvas, for actions that start outside it.

import type { ReactFlowInstance } from "@xyflow/react";
import { CARD_ZOOM, core, type Node, type Viewport } from "../ipc";
import { useCore } from "../ipc/store";
import { toastError } from "../kit/toasts";
import { type Box, center, centerOn, contains, dot, overlaps, panTo, type Point, union, zoomToFit } from "./geometry";
import { boxOf, sameBox, select, useView, type ViewNode } from "./view";

/** Below this zoom, the canvas is drawn as one picture. It is a little under the step of 10%, for rounding. */
export const MAP_ZOOM = 0.0999;
export const MAX_ZOOM = 2;
export const CANVAS_ID = "canvas";

const READABLE_ZOOM = 0.65;
const FAR_ZOOM = 0.1;
/** A large canvas can be zoomed out until it is this small on the screen. */
const SMALLEST = { width: 400, height: 250 };
const ZOOM_STEPS = [0.01, 0.02, 0.05, FAR_ZOOM, 0.2, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.6, MAX_ZOOM];
const MARGIN = 32;
const TOOLBAR_HEIGHT = 48;
/** The toolbar with the offer of a first agent above it. */
const OFFER_HEIGHT = 200;
/** Longer than the pause between two notches of a turning wheel. */
const REST_MS = 150;

let flow: ReactFlowInstance<ViewNode> | undefined;
/** Where a glide will end, so that an action in the middle of one starts from there. */
let destination: Viewport | undefined;
/** The view to go back to after focus mode. */
let parked: Viewport | undefined;
let movedAt = -Infinity;

export function mountCamera(instance: ReactFlowInstance<ViewNode>) {
  flow = instance;
  forgetGlide();
}

/** The canvas may be mounted again, and then starts from this view. */
export function unmountCamera() {
  const { workspace } = useCore.getState();
  if (flow && workspace) useCore.setState({ workspace: { ...workspace, viewport: current() } });
  flow = undefined;
  unfill();
}

export function noteMove() {
  movedAt = performance.now();
}

/** Whether a pan or a zoom is under way, whose frames any heavy work would delay. */
export const isCameraMoving = () => performance.now() - movedAt < REST_MS;

const actual = () => flow?.getViewport() ?? { x: 0, y: 0, zoom: 1 };
const current = () => parked ?? destination ?? actual();
const element = () => document.getElementById(CANVAS_ID) ?? document.body;

export const zoomNow = () => actual().zoom;

export const lowestZoom = (boxes: Box[]) =>
  boxes.length > 0 ? Math.min(FAR_ZOOM, zoomToFit(union(boxes), SMALLEST)) : FAR_ZOOM;

function everything(): Box[] {
  const { nodes, groups } = useView.getState();
  return [...nodes.map(boxOf), ...groups];
}

const allowed = (zoom: number) => Math.min(MAX_ZOOM, zoom < FAR_ZOOM ? Math.max(lowestZoom(everything()), zoom) : zoom);

/** From a point of the window. */
export const toCanvas = (point: Point): Point => flow?.screenToFlowPosition(point) ?? point;

/** The part of the canvas that is on the screen. */
export function visibleBox({ x, y, zoom } = actual()): Box {
  const { clientWidth, clientHeight } = element();
  return { x: -x / zoom, y: -y / zoom, width: clientWidth / zoom, height: clientHeight / zoom };
}

let saving: "no" | "yes" | "again" = "no";

/** One call at a time, since a drag of the minimap ends a move in every frame. */
export async function saveViewport() {
  if (saving !== "no") return void (saving = "again");
  do {
    saving = "yes";
    if (!useCore.getState().outage) await core.call("workspace_set_viewport", current()).catch(toastError);
  } while (saving !== "yes");
  saving = "no";
}

/** The part of the canvas element that the toolbar does not cover. */
function area(covered = TOOLBAR_HEIGHT): Box {
  const { clientWidth, clientHeight } = element();
  return { x: MARGIN, y: MARGIN, width: clientWidth - 2 * MARGIN, height: clientHeight - 2 * MARGIN - covered };
}

function glide(to: Viewport, duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 160) {
  if (parked) return unfill(to);
  destination = to;
  void flow?.setViewport(to, { duration, interpolate: "linear" }).then(() => destination === to && forgetGlide());
}

function jump(to: Viewport) {
  forgetGlide();
  void flow?.setViewport(to);
}

/** Begins focus mode. Any other move of the camera ends it. */
export function fillWith({ id, x, y }: Node) {
  parked = current();
  useView.setState({ filled: { id, x, y } });
  jump({ x: -x, y: -y, zoom: 1 });
}

export function unfill(to = parked) {
  parked = undefined;
  if (to) jump(to);
  useView.setState({ filled: undefined });
}

// The node has been removed, or something else has been selected.
useView.subscribe(({ filled, nodes }, before) => {
  if (!filled || nodes === before.nodes) return;
  if (!nodes.some(({ id }) => id === filled.id) || nodes.some(({ id, selected }) => selected && id !== filled.id))
    unfill();
});

/** In pixels of the screen. */
export function panBy(by: Point) {
  const { x, y, zoom } = actual();
  jump({ x: Math.round(x + by.x), y: Math.round(y + by.y), zoom });
}

export function lookAt(point: Point) {
  const { clientWidth: width, clientHeight: height } = element();
  jump(centerOn(dot(point), { x: 0, y: 0, width, height }, zoomNow()));
}

/** Zooms so that what is under a point of the window stays there. */
export function zoomAround(onScreen: Point, factor: number) {
  if (parked) return;
  const [{ x, y, zoom: before }, fixed] = [actual(), toCanvas(onScreen)];
  const zoom = allowed(before * factor);
  jump({ x: x + fixed.x * (before - zoom), y: y + fixed.y * (before - zoom), zoom });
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
  glide(centerOn(dot(viewCenter()), area(), allowed(zoom)));
}

export const zoomIn = () => zoomTo(ZOOM_STEPS.find((step) => step > current().zoom * 1.02) ?? MAX_ZOOM);
export const zoomOut = () => zoomTo(ZOOM_STEPS.findLast((step) => step < current().zoom * 0.98) ?? 0);

export function fitBoxes(boxes: Box[], space = area(), duration?: number) {
  if (boxes.length === 0) return;
  const all = union(boxes);
  glide(centerOn(all, space, allowed(Math.min(1, zoomToFit(all, space)))), duration);
}

export const fitAll = () => fitBoxes(everything());

/** The view of a canvas that has never been looked at. */
export const fitFirst = () => fitBoxes(everything(), area(OFFER_HEIGHT), 0);

function isFilling(box: Box) {
  const { filled } = useView.getState();
  const node = filled && useCore.getState().nodes.get(filled.id);
  return node !== undefined && sameBox(node, box);
}

/**
 * Moves as little as it takes to show all of a box. With `onlyIfUnseen` a part of it is enough, and with `isDrawn` the
 * camera comes near enough for it to have an element.
 */
export function bringIntoView(box: Box, { onlyIfUnseen = false, isDrawn = false } = {}) {
  if (isFilling(box)) return;
  const from = current();
  const wanted = isDrawn ? Math.max(from.zoom, FAR_ZOOM) : from.zoom;
  const view = visibleBox(from);
  if (wanted === from.zoom && (onlyIfUnseen ? overlaps(view, box) : contains(view, box)))
    return void (parked && unfill());
  const zoom = allowed(Math.min(wanted, zoomToFit(box, area())));
  glide(zoom === from.zoom ? panTo(box, area(), from) : centerOn(box, area(), zoom));
}

/** Brings a box into view at a readable size, together with `companion` if both fit. */
export function reveal(box: Box, companion?: Box) {
  if (isFilling(box)) return;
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
