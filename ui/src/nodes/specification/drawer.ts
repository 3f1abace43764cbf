// Which list a Specification shows below its text. It outlasts the node leaving the screen.

import type { NodeId } from "../../ipc";
import { createMapStore } from "../../kit/mapStore";

export type DrawerList = "criteria" | "outputs" | "none";

const useLists = createMapStore<DrawerList>();

export const useDrawerList = (node: NodeId) => useLists((lists) => lists.get(node) ?? "criteria");
export const showInDrawer = (node: NodeId, list: DrawerList) => useLists.set(node, list);
