// What outlives a viewer, so that the next one neither overtakes its input nor loses the reader's place.

import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { toastError } from "../../../kit/toasts";
import { createInputQueue } from "./input";
import type { Reading } from "./painter";

interface Memory {
  send: ReturnType<typeof createInputQueue>;
  reading?: Reading;
  /** The size that this page last asked for. */
  size?: string;
}

const memories = new Map<NodeId, Memory>();

export function memoryOf(node: NodeId): Memory {
  const memory = memories.get(node) ?? {
    send: createInputQueue((chunk) => core.call("pty_input", { node, ...chunk }), toastError),
  };
  memories.set(node, memory);
  return memory;
}

useCore.subscribe(({ nodes }, before) => {
  if (nodes !== before.nodes) for (const id of memories.keys()) if (!nodes.has(id)) memories.delete(id);
});
