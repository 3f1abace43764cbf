import type { NodeId } from "../../ipc";

export function Dictate(_: { node: NodeId; onText: (text: string) => void }) {
  return null;
}
