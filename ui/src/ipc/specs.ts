// Tells those who show Specifications that one may have changed. Its states are worked out only when asked for.

import type { CoreEvent } from "./generated";

type Change = Extract<CoreEvent, { type: "spec" | "document" }>;

/** Called with nothing when events may have been missed. A `document` event may also be about a File. */
type Watcher = (change?: Change) => void;

const watchers = new Set<Watcher>();

/** Returns what stops the calls. */
export function watchSpecs(watcher: Watcher): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export function announceSpec(change?: Change) {
  for (const watcher of watchers) watcher(change);
}
