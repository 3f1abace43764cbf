// What would end with a node, beyond what an undo can bring back.

import type { NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import { t } from "../locales";
import { documentStatus, sessionOf } from "../nodes/document/sessions";
import { workIn } from "../nodes/terminal/work";

/** A sentence for each process or conversation. */
export function lossesOf(ids: NodeId[]): string[] {
  const { nodes, activity } = useCore.getState();
  return ids.flatMap((id) => {
    const node = nodes.get(id);
    if (!node) return [];
    const hasClient = node.kind === "agent" && node.driver === "external" && activity.has(id);
    return hasClient ? [t("remove.loses.endpoint", { label: node.label })] : workIn(node);
  });
}

/** Gives the core the latest text of Notes that are about to go, so that an undo brings it back. */
export async function flushText(ids: NodeId[]) {
  const { nodes } = useCore.getState();
  const notes = ids
    .flatMap((id) => nodes.get(id) ?? [])
    .filter(({ id, kind }) => kind === "note" && documentStatus(id)?.isDirty);
  await Promise.all(notes.map((note) => sessionOf(note).save()));
}
