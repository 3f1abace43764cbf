// What a mention stands for, and whether a file's text goes along with the message.

import { isOutside, withinWorkspace } from "../../../canvas/transfer/review";
import { type Attachment, core, type Node, type NodeId, type Part } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { absolutePath } from "../../../kit/paths";
import { decodedLength } from "../../document/bytes";
import { quotePath } from "../../terminal/quote";
import { isText, whyTooMany } from "./attachments";
import { mentionsIn } from "./syntax";
import { folderOf, workspacePath } from "./tree";

const ATTACHED_BYTES = 32 * 1024;
/** A pasted log can be full of `@`. */
const MAX_LOOKED_UP = 40;

export interface MentionedFile {
  name: string;
  /** Its text, or why only its path is sent. */
  goes: Attachment | "large" | "binary" | "guarded" | "outside" | "full";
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

/** How the agent's rules judge reading the file. Absent if they cannot be asked. */
async function judge(agent: NodeId, path: string): Promise<Part[] | undefined> {
  const word = quotePath(path, "bash");
  return word === undefined ? undefined : (await core.call("policy_check", { agent, command: `cat ${word}` })).parts;
}

const forbidsReading = ({ permission, rule, verdict }: Part) =>
  verdict !== "allow" && (permission === "read" || rule?.permission === "*");

/** The file's text must not reach the agent by this way if its own reading would be refused, or asked about. */
async function whyKept(agent: NodeId, root: string, path: string): Promise<"guarded" | "outside" | undefined> {
  const node = useCore.getState().nodes.get(agent);
  const parts = await judge(agent, path);
  // This names the file that any links lead to.
  const real = parts?.find(({ permission }) => permission === "external_directory")?.text ?? path;
  if (isOutside(real, root)) return "outside";
  // A rule's paths are relative to the tree, and the core tries a command in the workspace.
  const twins = root === workspacePath() ? [] : [path, real].map((it) => `./${withinWorkspace(it, root)}`);
  const all = [parts, ...(await Promise.all(twins.map((it) => judge(agent, it))))];
  // Only the core can tell what a hidden path covers, through its links.
  const hidesSome = node?.kind === "agent" && node.confined && node.paths?.some(({ access }) => access === "hide");
  return hidesSome || all.some((it) => !it || it.some(forbidsReading)) ? "guarded" : undefined;
}

async function lookUp(agent: NodeId, root: string, name: string): Promise<MentionedFile["goes"]> {
  const path = absolutePath(name, root);
  const { bytes, is_text } = await core.call("files_inspect", { path });
  const kept = isOutside(path, root) ? "outside" : await whyKept(agent, root, path).catch(() => "guarded" as const);
  if (kept) return kept;
  if (!is_text) return "binary";
  if (bytes > ATTACHED_BYTES) return "large";
  const { base64: data } = await core.call("files_read", { path });
  if (decodedLength(data) > ATTACHED_BYTES) return "large";
  return isText(data) ? { name, mime: "text/plain", data } : "binary";
}

/** A name that is no file's is only text. `beside` is what the message carries already. */
export async function mentionedFiles(agent: NodeId, text: string, beside: Attachment[]): Promise<MentionedFile[]> {
  const names = mentionsIn(text).slice(0, MAX_LOOKED_UP);
  if (names.length === 0) return [];
  const root = await folderOf(agent);
  const found = await Promise.all(names.map((name) => lookUp(agent, root, name).catch(() => undefined)));
  const carried = [...beside];
  return names.flatMap((name, at): MentionedFile[] => {
    const goes = found[at];
    if (typeof goes !== "object") return goes ? [{ name, goes }] : [];
    if (whyTooMany([...carried, goes])) return [{ name, goes: "full" }];
    carried.push(goes);
    return [{ name, goes }];
  });
}
