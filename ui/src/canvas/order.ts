// Sends edits one after another. Calls to the core can overtake each other, and an undo must follow what it undoes.

import { type Change, core } from "../ipc";

let last: Promise<unknown> = Promise.resolve();

export function inOrder<T>(work: () => Promise<T>): Promise<T> {
  const result = last.then(work);
  last = result.catch(() => {});
  return result;
}

/** The core's limit. */
const MAX_BATCH = 1000;

/** Applies any number of changes as one step to undo. If a later batch fails, the earlier ones stay. */
export async function applyAsOneStep(changes: Change[], gesture: string = crypto.randomUUID()) {
  for (let at = 0; at < changes.length; at += MAX_BATCH) {
    await core.call("canvas_apply", { changes: changes.slice(at, at + MAX_BATCH), gesture });
  }
}
