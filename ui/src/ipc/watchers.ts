// Passes one kind of news from the core to whoever watches for it.

/** A watcher is called with nothing when events may have been missed. */
export function createWatchers<News>() {
  const watchers = new Set<(news?: News) => void>();
  return {
    /** Returns what stops the calls. */
    watch(watcher: (news?: News) => void): () => void {
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
    announce: (news?: News) => watchers.forEach((watcher) => watcher(news)),
  };
}
