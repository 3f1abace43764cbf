// Tells the Messages panel about each change. The store mirrors only the messages that are not yet settled.

import type { Message } from "./generated";
import { createWatchers } from "./watchers";

export const { watch: watchMessages, announce: announceMessage } = createWatchers<Message>();
