// Tells where on the canvas a point of the window is.

import { isOverlayOpen } from "../../kit/overlay";
import { CANVAS_ID, toCanvas } from "../camera";
import type { Point } from "../geometry";

/** Absent if something other than the canvas is there. */
export function canvasPointAt({ x, y }: Point): Point | undefined {
  const isOnCanvas = !isOverlayOpen() && document.elementFromPoint(x, y)?.closest(`#${CANVAS_ID}`);
  return isOnCanvas ? toCanvas({ x, y }) : undefined;
}
