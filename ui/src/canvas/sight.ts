// What the camera sees, in steps coarse enough that most frames of a pan or a zoom render nothing.

import type { ViewportStore } from "@xyflow/react";
import { create } from "zustand";
import { CARD_ZOOM } from "../ipc/generated";
import { isCameraMoving, MAP_ZOOM } from "./camera";
import { area, type Box, contains, grow, union } from "./geometry";

/** How far the region reaches past the view when it is set, in pixels of the screen. */
const SLACK = 240;

/** Near by, the region keeps what the camera has left until it is this many times as large as it need be. */
const MAX_TRAIL = 4;
/** Below this zoom, only a title can be read. */
const TITLE_ZOOM = 0.2;

/** How much of a node is drawn. */
export type Detail = "content" | "card" | "title" | "map";

interface Sight {
  /** The view and some of its surroundings. Absent until the canvas has a size. */
  region?: Box;
  detail: Detail;
}

export const useSight = create<Sight>(() => ({ detail: "content" }));

/** Whether nodes are cards. */
export const useIsFar = () => useSight((sight) => sight.detail !== "content");

type Camera = Pick<ViewportStore, "transform" | "width" | "height">;

export function viewOf({ transform: [x, y, zoom], width, height }: Camera): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

const RECHECK_MS = 50;
let recheck: ReturnType<typeof setTimeout> | undefined;

export function look(camera: Camera) {
  clearTimeout(recheck);
  if (camera.width === 0) return;
  const { region, detail: before } = useSight.getState();
  const [view, zoom] = [viewOf(camera), camera.transform[2]];
  const detail = zoom < MAP_ZOOM ? "map" : zoom < TITLE_ZOOM ? "title" : zoom < CARD_ZOOM ? "card" : "content";
  // Making every node again is slow, and a wheel that goes to and fro across the border would do it at each turn.
  if (before === "map" && detail === "title" && isCameraMoving()) {
    recheck = setTimeout(look, RECHECK_MS, camera);
    return;
  }
  if (region && detail === before && contains(region, view)) return;

  const wanted = grow(view, SLACK / zoom);
  const withTrail = union([region ?? wanted, wanted]);
  // Closing a terminal makes the page work out all its styles again, which is better left until the camera rests.
  const keepsTrail = detail === "content" && area(withTrail) < MAX_TRAIL * area(wanted);
  useSight.setState({ region: keepsTrail ? withTrail : wanted, detail });
}
