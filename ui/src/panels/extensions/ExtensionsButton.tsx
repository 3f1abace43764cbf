import type { NodeId } from "../../ipc";

export function ExtensionsButton(_: { node: NodeId }) {
  return null;
}
