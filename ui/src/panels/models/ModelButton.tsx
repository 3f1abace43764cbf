import type { NodeId } from "../../ipc";

export function ModelButton(_: { node: NodeId }) {
  return null;
}
