// What the camera sees, in steps coarse enough that most frames of a pan or a zoom render nothing.

import type { ViewportStore } from "@xyflow/react";
import { create } from "zustand";
import { CARD_ZOOM } from "./camera";
import { type Box, contains, grow, union } from "./geometry";

/** How far the region reaches past the view when it is set, in pixels of the screen. */
const SLACK = 240;

/** Near by, the region keeps what the camera has left until it is this many times as large as it need be. */
const MAX_TRAIL = 4;
/** Below this zoom, only a title can be read. */
const TITLE_ZOOM = 0.2;

/** How much of a node is drawn. */
export type Detail = "content" | "card" | "title";

interface Sight {
  /** The view and some of its surroundings. Absent until the canvas has a size. */
  region?: Box;
  detail: Detail;
  /** A selection's rectangle takes in only nodes that are drawn, so meanwhile the region never shrinks. */
  isSelecting: boolean;
}

export const useSight = create<Sight>(() => ({ detail: "content", isSelecting: false }));

/** Whether nodes are cards. */
export const useIsFar = () => useSight((sight) => sight.detail !== "content");

type Camera = Pick<ViewportStore, "transform" | "width" | "height">;

export function viewOf({ transform: [x, y, zoom], width, height }: Camera): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

const area = ({ width, height }: Box) => width * height;

export function look(camera: Camera) {
  if (camera.width === 0) return;
  const { region, detail: before, isSelecting } = useSight.getState();
  const [view, zoom] = [viewOf(camera), camera.transform[2]];
  const detail = zoom < TITLE_ZOOM ? "title" : zoom < CARD_ZOOM ? "card" : "content";
  if (region && detail === before && contains(region, view)) return;

  const wanted = grow(view, SLACK / zoom);
  const withTrail = union([region ?? wanted, wanted]);
  // Closing a terminal makes the page work out all its styles again, which is better left until the camera rests.
  const keepsTrail = isSelecting || (detail === "content" && area(withTrail) < MAX_TRAIL * area(wanted));
  useSight.setState({ region: keepsTrail ? withTrail : wanted, detail });
}
