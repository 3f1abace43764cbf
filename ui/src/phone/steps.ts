// Decides how the browser's history must move to match the screen. It is at most the list, a node and a dialog deep.

import type { NodeId } from "../ipc";

export interface Place {
  node?: NodeId;
  /** A dialog is open over it. */
  isCovered?: boolean;
}

export type Step = { move: "back" } | { move: "push" | "replace"; to: Place };

/** Absent once they match. */
export function nextStep(entry: Place, wanted: Place): Step | undefined {
  const isThere = entry.node === wanted.node;
  if (entry.isCovered) return isThere && wanted.isCovered ? undefined : { move: "back" };
  if (isThere) return wanted.isCovered ? { move: "push", to: wanted } : undefined;
  if (wanted.node === undefined) return { move: "back" };
  return { move: entry.node === undefined ? "push" : "replace", to: { node: wanted.node } };
}
