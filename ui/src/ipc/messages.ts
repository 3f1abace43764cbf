// Tells the Messages panel about each change. The store mirrors only the messages that are not yet settled.

import type { Message } from "./generated";

/** Called with no message when events may have been missed. */
export const messageWatchers = new Set<(message?: Message) => void>();

export const announceMessage = (message?: Message) => messageWatchers.forEach((watcher) => watcher(message));
