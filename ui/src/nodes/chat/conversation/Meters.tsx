import type { NodeId } from "../../../ipc";

export function Meters(_: { node: NodeId }) {
  return null;
}
