// For what the store does not mirror, such as conversations and providers.

import type { CoreEvent } from "./generated";

/** Called with no event when some may have been missed. */
type Watcher = (event?: CoreEvent) => void;

const watchers = new Set<Watcher>();

/** Returns what stops it. */
export function watchEvents(watcher: Watcher): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export const announceEvent = (event?: CoreEvent) => watchers.forEach((watcher) => watcher(event));
