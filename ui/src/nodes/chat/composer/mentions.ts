// What a mention stands for, and whether a file's text goes along with the message.

import { type Attachment, core, type FileMention, type Node, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { whyTooMany } from "./attachments";
import { mentionsIn } from "./syntax";

/** A pasted log can be full of `@`. */
const MAX_LOOKED_UP = 40;

export interface MentionedFile {
  name: string;
  /** Its text, or why only its path is sent. */
  goes: Attachment | Exclude<FileMention["goes"], "text"> | "full";
}

/** An agent's tools take an id where a label is not unique. */
export function nameOfNode({ id, label }: Node): string {
  const isShared = [...useCore.getState().nodes.values()].some((other) => other.label === label && other.id !== id);
  return isShared || label.trim() === "" || label.includes("\n") ? id : label;
}

export function mentionedNodes(names: string[], nodes: ReadonlyMap<NodeId, Node>): Node[] {
  return names.length === 0
    ? []
    : [...nodes.values()].filter((it) => names.includes(it.label) || names.includes(it.id));
}

async function lookUp(node: NodeId, path: string): Promise<MentionedFile["goes"]> {
  const mention = await core.call("chats_mention", { node, path });
  return mention.goes === "text" ? mention.file : mention.goes;
}

/** A name that is no file's is only text. `beside` is what the message carries already. */
export async function mentionedFiles(agent: NodeId, text: string, beside: Attachment[]): Promise<MentionedFile[]> {
  const names = mentionsIn(text).slice(0, MAX_LOOKED_UP);
  const found = await Promise.all(names.map((name) => lookUp(agent, name).catch(() => undefined)));
  const carried = [...beside];
  return names.flatMap((name, at): MentionedFile[] => {
    const goes = found[at];
    if (typeof goes !== "object") return goes ? [{ name, goes }] : [];
    if (whyTooMany([...carried, goes])) return [{ name, goes: "full" }];
    carried.push(goes);
    return [{ name, goes }];
  });
}
