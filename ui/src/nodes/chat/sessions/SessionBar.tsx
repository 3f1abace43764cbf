import type { NodeId } from "../../../ipc";

export function SessionBar(_: { node: NodeId }) {
  return null;
}
