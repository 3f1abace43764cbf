// What would end with a node, beyond what an undo can bring back.

import type { NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import { t } from "../locales";
import { giveUpText, saveOrFail, saveText } from "../nodes/document/sessions";
import { workIn } from "../nodes/terminal/work";

/** Saves what can be saved, and gives a sentence for each text that cannot be, and each process or conversation. */
export async function lossesOf(ids: NodeId[]): Promise<string[]> {
  const areSaved = await Promise.all(ids.map(saveText));
  const { nodes, activity } = useCore.getState();
  return ids.flatMap((id, at) => {
    const node = nodes.get(id);
    if (!node) return [];
    if (!areSaved[at]) return [t("remove.loses.unsaved", { label: node.label })];
    const hasClient = node.kind === "agent" && node.driver === "external" && activity.has(id);
    return hasClient ? [t("remove.loses.endpoint", { label: node.label })] : workIn(node);
  });
}

/** For nodes that are about to go, once the user has accepted `lossesOf` them: a last try at saving their text. */
export async function flushText(ids: NodeId[]) {
  await Promise.all(ids.map(saveText));
  ids.forEach(giveUpText);
}

/** Gives the core the latest text of the Notes among `ids`, or fails: a copy must not take older text. */
export async function flushNotes(ids: NodeId[]) {
  const { nodes } = useCore.getState();
  const notes = ids.flatMap((id) => nodes.get(id) ?? []).filter(({ kind }) => kind === "note");
  await Promise.all(notes.map(saveOrFail));
}
