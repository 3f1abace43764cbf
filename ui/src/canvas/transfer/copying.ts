// Duplicates the selection, and carries it through the clipboard as JSON Canvas.

import { core } from "../../ipc";
import type { NodeId, Rule } from "../../ipc/generated";
import { writeClipboard } from "../../kit/clipboard";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { flushNotes } from "../losses";
import { inOrder } from "../order";
import { removeNodes } from "../removal";
import { selectedGroups, selectedNodes } from "../view";
import { type Block, excerpt, withNewIds } from "./block";
import { importLayout, isJsonCanvas } from "./importing";
import { addContents } from "./files";
import { draft, land } from "./landing";

export const selection = () => ({
  nodes: selectedNodes().map(({ id }) => id),
  groups: selectedGroups().map(({ id }) => id),
});

/** A Note is saved a moment after each key, and a copy must not miss that moment's text. */
async function blockOf(part: ReturnType<typeof selection>): Promise<Block> {
  await flushNotes(part.nodes);
  const block = excerpt(await core.call("canvas_get", {}), part);
  const rulesOf = async (agent: NodeId): Promise<[NodeId, Rule[]]> => [
    agent,
    (await core.call("policy_get", { agent })).rules,
  ];
  const rules = await Promise.all(block.nodes.flatMap(({ id, kind }) => (kind === "agent" ? rulesOf(id) : [])));
  return { ...block, rules: rules.filter(([, own]) => own.length > 0) };
}

export function duplicate() {
  const part = selection();
  return land(() => blockOf(part).then(withNewIds), "beside");
}

/** The clipboard has `content`, without secrets. This window alone has `block`, which is exact. */
let held: { content: string; block: Block } | undefined;
/** A copy that has yet to reach the clipboard. */
let underWay: Promise<unknown> | undefined;

function hold(): Promise<string> {
  const part = selection();
  return inOrder(async () => {
    const block = await blockOf(part);
    const { content } = await core.call("layouts_export", part);
    held = { content, block };
    return content;
  });
}

async function write() {
  const writing = (underWay = writeClipboard(hold()));
  await writing.finally(() => underWay === writing && (underWay = undefined));
}

export async function copySelection() {
  const count = selectedNodes().length;
  await write();
  toast(count > 0 ? t("transfer.copied", { count }) : t("common.copied"));
}

export async function cutSelection() {
  const nodes = selectedNodes();
  const before = JSON.stringify(selection());
  await write();
  // Removal takes the selected groups along, so it is only for the selection that was copied.
  if (JSON.stringify(selection()) === before) await removeNodes(nodes);
}

export interface Pasted {
  text: string;
  files: File[];
}

/** A spreadsheet adds a picture of the text that was copied, and a file manager the names of the files. */
export const holdsText = ({ text, files }: Pasted) =>
  text.trim() !== "" && !files.some(({ name }) => text.includes(name));

/** WebKitGTK leaves an image out of the event, so the `whole` may have more. */
export function readPaste({ clipboardData }: ClipboardEvent) {
  const inEvent = { text: clipboardData?.getData("text/plain") ?? "", files: [...(clipboardData?.files ?? [])] };
  const isBlank = inEvent.text === "" && inEvent.files.length === 0;
  return { inEvent, whole: isBlank ? readClipboard().catch(() => inEvent) : Promise.resolve(inEvent) };
}

/** Windows changes the line ends of what passes through its clipboard. */
const unixLines = (text: string) => text.replaceAll("\r\n", "\n");

export async function paste({ text, files }: Pasted) {
  const isOwn = underWay ? await underWay.then(() => true) : unixLines(text) === held?.content;
  if (isOwn && held) return land(withNewIds(held.block));
  const isText = holdsText({ text, files });
  if (!isText && files.length > 0) return addContents(files, ".patchbay/pasted");
  if (!isText) return toast(t("transfer.paste.nothing"), true);
  if (isJsonCanvas(text)) return importLayout({ content: text });
  return land({ nodes: [draft({ kind: "note", text: unixLines(text) })], groups: [], wires: [] });
}

/** For a paste that no key made. The webview may refuse it, or ask first. */
export async function readClipboard(): Promise<Pasted> {
  const pasted: Pasted = { text: "", files: [] };
  try {
    for (const item of await navigator.clipboard.read()) {
      if (item.types.includes("text/plain")) pasted.text = await (await item.getType("text/plain")).text();
      if (item.types.includes("image/png")) pasted.files.push(new File([await item.getType("image/png")], "image.png"));
    }
  } catch {
    throw new Error(t("transfer.paste.refused"));
  }
  return pasted;
}
