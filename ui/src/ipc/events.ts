// For what the store does not mirror, such as conversations and providers.

import type { CoreEvent } from "./generated";
import { createWatchers } from "./watchers";

export const { watch: watchEvents, announce: announceEvent } = createWatchers<CoreEvent>();
