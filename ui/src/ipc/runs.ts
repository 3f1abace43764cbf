// Tells those who show runs about changes to them. The record is too large for the store to mirror.

import type { Run } from "./generated";

/** Called with no run when events may have been missed, so that any run may have changed. */
type Watcher = (run?: Run) => void;

const watchers = new Set<Watcher>();

/** Returns what stops the calls. */
export function watchRuns(watcher: Watcher): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export function announceRun(run?: Run) {
  for (const watcher of watchers) watcher(run);
}
