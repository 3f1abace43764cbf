// Takes the files that are pasted, picked, or dropped on a chat.

import { create } from "zustand";
import type { Point } from "../../../canvas/geometry";
import { toBase64 } from "../../../canvas/transfer/files";
import { withinWorkspace } from "../../../canvas/transfer/review";
import { type Attachment, core, type NodeId, toApiError } from "../../../ipc";
import { baseName } from "../../../kit/paths";
import { t } from "../../../locales";
import { checkSize, IMAGE_BYTES, isImage, toAttachment, whyTooMany } from "./attachments";
import { isAble } from "./commands";
import { draftOf } from "./drafts";
import { focusField, insertWords } from "./field";
import { writeMention } from "./syntax";
import { folderOf, workspacePath } from "./tree";

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** The chat that would take what is being dragged. */
export const useDropChat = create<NodeId | undefined>(() => undefined);

export function chatAt({ x, y }: Point): NodeId | undefined {
  const top = document.elementsFromPoint(x, y).find((it) => !it.closest("[data-dragged-file]"));
  return top?.closest<HTMLElement>("[data-chat]")?.dataset.chat;
}

/** Adds those that it can, and says why it left each other one out. */
async function attach(node: NodeId, reads: (() => Promise<Attachment>)[]) {
  const draft = draftOf(node);
  const refusals: string[] = [];
  draft.store.setState({ error: undefined });
  for (const read of reads) {
    try {
      const file = await read();
      if (isImage(file) && !isAble(node, "images")) throw new Error(t("composer.files.noImages"));
      const files = [...draft.state.files, file];
      const limit = whyTooMany(files);
      if (limit) throw new Error(t("composer.files.leftOut", { name: file.name, limit }));
      draft.store.setState({ files });
    } catch (error) {
      refusals.push(toApiError(error).message);
    }
  }
  if (refusals.length > 0) draft.fail([...new Set(refusals)].join(" "));
}

export function attachFiles(node: NodeId, files: File[]) {
  focusField(node);
  const read = (file: File) => async () => {
    checkSize(file.name, file.size, IMAGE_BYTES);
    return toAttachment(file.name, await toBase64(file));
  };
  return attach(node, files.map(read));
}

/** An image is attached, and any other file is mentioned. A relative path is in the workspace. */
export async function takePaths(node: NodeId, paths: string[]) {
  focusField(node);
  const images = paths.filter((path) => IMAGE_NAME.test(path) && isAble(node, "images"));
  const root = await folderOf(node);
  const inTree = (path: string) => withinWorkspace(withinWorkspace(path, root), workspacePath());
  const mentions = paths.filter((path) => !images.includes(path)).map((path) => writeMention(inTree(path)));
  if (mentions.length > 0) insertWords(node, mentions.join(" "));
  const read = (path: string) => async () => {
    checkSize(baseName(path), (await core.call("files_inspect", { path })).bytes, IMAGE_BYTES);
    return toAttachment(baseName(path), (await core.call("files_read", { path })).base64);
  };
  await attach(node, images.map(read));
}
