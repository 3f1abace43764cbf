// Tells those who show Specifications that one may have changed. Its states are worked out only when asked for.

import type { CoreEvent } from "./generated";
import { createWatchers } from "./watchers";

/** A `document` event may also be about a File. */
type Change = Extract<CoreEvent, { type: "spec" | "document" }>;

export const { watch: watchSpecs, announce: announceSpec } = createWatchers<Change>();
