// Whether the human has put the card of an agent's reach away, which is remembered.

import { create } from "zustand";
import { unfill } from "../../../canvas/camera";
import { select, useView } from "../../../canvas/view";
import type { Node } from "../../../ipc";
import { focusFrame } from "../../focus";

const HIDDEN = "reach-hidden";

export const useIsReachHidden = create<boolean>(() => localStorage.getItem(HIDDEN) === "true");

export function setReachHidden(isHidden: boolean) {
  localStorage.setItem(HIDDEN, String(isHidden));
  useIsReachHidden.setState(isHidden, true);
}

/** The card shows only while the keyboard is not in a node's content. */
export function showReach({ id }: Node) {
  setReachHidden(false);
  if (useView.getState().filled) unfill();
  select(id);
  focusFrame(id);
}
