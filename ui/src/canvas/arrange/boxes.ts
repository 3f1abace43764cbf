// Moves and resizes nodes and groups: on screen at once, and in the core as one step to undo.

import type { Change } from "../../ipc";
import { untilMirrored, useCore } from "../../ipc/store";
import { toastError } from "../../kit/toasts";
import { applyAsOneStep, inOrder } from "../order";
import { ahead, sameBox, syncView } from "../view";
import type { Item, Items } from "./units";

const PARTS = ["nodes", "groups"] as const;

/** Draws the boxes without saving them. */
export function show(items: Items) {
  for (const part of PARTS) for (const item of items[part]) ahead[part].set(item.id, item);
  syncView();
}

/** Goes back to the core's boxes, except where a later gesture has taken over. */
export function unshow(items: Items) {
  for (const part of PARTS)
    for (const item of items[part]) if (ahead[part].get(item.id) === item) ahead[part].delete(item.id);
  syncView();
}

function changesFor(items: Items): Change[] {
  const { nodes, groups } = useCore.getState();
  const box = ({ id, x, y, width, height }: Item) => ({ id, x, y, width, height });
  return [
    ...items.nodes.flatMap((item): Change[] => {
      const saved = nodes.get(item.id);
      return saved && !sameBox(saved, item) ? [{ op: "update_node", ...box(item) }] : [];
    }),
    ...items.groups.flatMap((item): Change[] => {
      const saved = groups.get(item.id);
      return saved && !sameBox(saved, item) ? [{ op: "put_group", ...saved, ...box(item) }] : [];
    }),
  ];
}

/** The latest boxes of each gesture that has some waiting to be sent. */
const waiting = new Map<string, Items>();

/** Draws the boxes and saves them. Calls in a row with one `gesture`, for the same items, are one step. */
export function place(items: Items, gesture: string = crypto.randomUUID()) {
  show(items);
  const isQueued = waiting.has(gesture);
  waiting.set(gesture, items);
  // A held key repeats faster than a large selection can be saved.
  if (isQueued) return;
  void inOrder(async () => {
    const latest = waiting.get(gesture)!;
    waiting.delete(gesture);
    try {
      await applyAsOneStep(changesFor(latest), gesture);
      await untilMirrored(() => changesFor(latest).length === 0);
    } catch (error) {
      toastError(error);
    }
    unshow(latest);
  });
}
