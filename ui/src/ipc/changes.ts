// Changes that the generated types cannot spell.

import type { Change, NodeId } from "./generated";

/** Any setting of the node's kind may be given, and `null` restores a default. */
export const updateNode = (id: NodeId, settings: object): Change => ({ op: "update_node", id, ...settings });
