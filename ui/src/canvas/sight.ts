// What the camera sees, in steps coarse enough that most frames of a pan or a zoom render nothing.

import type { ViewportStore } from "@xyflow/react";
import { create } from "zustand";
import { CARD_ZOOM } from "./camera";
import { type Box, contains, grow, union } from "./geometry";

/** How far the region reaches past the view when it is set, in pixels of the screen. */
const SLACK = 240;

interface Sight {
  /** The view and some of its surroundings. Absent until the canvas has a size. */
  region?: Box;
  /** Whether nodes are cards. */
  isFar: boolean;
  /** A selection's rectangle takes in only nodes that are drawn, so meanwhile the region never shrinks. */
  isSelecting: boolean;
}

export const useSight = create<Sight>(() => ({ isFar: false, isSelecting: false }));

type Camera = Pick<ViewportStore, "transform" | "width" | "height">;

export function viewOf({ transform: [x, y, zoom], width, height }: Camera): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function look(camera: Camera) {
  if (camera.width === 0) return;
  const { region, isFar: wasFar, isSelecting } = useSight.getState();
  const [view, zoom] = [viewOf(camera), camera.transform[2]];
  const isFar = zoom < CARD_ZOOM;
  const wanted = grow(view, SLACK / zoom);
  const isTooLarge = region && !isSelecting && region.width > 2 * wanted.width;
  if (region && contains(region, view) && !isTooLarge && isFar === wasFar) return;
  useSight.setState({ region: region && isSelecting ? union([region, wanted]) : wanted, isFar });
}
