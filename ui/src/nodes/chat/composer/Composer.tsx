import type { NodeId } from "../../../ipc";

export function Composer(_: { node: NodeId }) {
  return null;
}
