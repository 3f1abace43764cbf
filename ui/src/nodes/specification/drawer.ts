// What a Specification shows below its text. It outlasts the node leaving the screen.

import type { NodeId } from "../../ipc";
import { createMapStore } from "../../kit/mapStore";

export type DrawerList = "criteria" | "outputs" | "none";

const useLists = createMapStore<DrawerList>();

export const useDrawerList = (node: NodeId) => useLists((lists) => lists.get(node) ?? "criteria");
export const showInDrawer = (node: NodeId, list: DrawerList) => useLists.set(node, list);

const useDismissed = createMapStore<string>();

export const useDismissedRefusal = (node: NodeId) => useDismissed((messages) => messages.get(node));
export const dismissRefusal = (node: NodeId, message: string) => useDismissed.set(node, message);

/** For a verification that the human starts. A list that they have folded away stays so. */
export function makeWayForResults(node: NodeId) {
  useDismissed.set(node, undefined);
  if (useLists.get(node) === "outputs") showInDrawer(node, "criteria");
}
