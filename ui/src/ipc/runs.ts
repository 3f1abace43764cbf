// Tells those who show runs about changes to them. The record is too large for the store to mirror.

import type { Run } from "./generated";
import { createWatchers } from "./watchers";

export const { watch: watchRuns, announce: announceRun } = createWatchers<Run>();
