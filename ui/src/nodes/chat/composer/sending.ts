// Sends what is in the composer, stops a turn, and takes back a message that waits.

import { type Attachment, type ChatDraft, core, type Message, type MessageId, type NodeId } from "../../../ipc";
import { watchEvents } from "../../../ipc/events";
import { untilMirrored, useCore } from "../../../ipc/store";
import { toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { visit } from "../sessions/store";
import { asTyped, isAble, ownCommands } from "./commands";
import { draftOf } from "./drafts";
import { remember } from "./history";
import { mentionedFiles } from "./mentions";
import { shellCommandIn, slashCommandIn } from "./syntax";

/** What this page has sent, as it was written, for as long as it may wait. The core does not give files back. */
const written = new Map<MessageId, ChatDraft>();

watchEvents((event) => {
  if (event?.type !== "agent_status" || event.status.state !== "idle") return;
  for (const id of written.keys()) if (!useCore.getState().unsettled.has(id)) written.delete(id);
});

export const queuedFor = (node: NodeId, unsettled: ReadonlyMap<MessageId, Message>) =>
  [...unsettled.values()].filter(({ to, status }) => to === node && status === "queued");

export const filesOf = ({ id }: Message): Attachment[] => written.get(id)?.files ?? [];

export function isSendable({ text, files }: ChatDraft) {
  const command = shellCommandIn(text);
  return command === undefined ? text.trim() !== "" || files.length > 0 : command !== "";
}

/** An agent looks for a command only in the message that begins a turn. */
export const canSteerWith = (node: NodeId, text: string) =>
  isAble(node, "steer") && shellCommandIn(text) === undefined && !slashCommandIn(text);

async function prepareMessage(node: NodeId, message: ChatDraft, steer: boolean) {
  const mentioned = await mentionedFiles(node, message.text, message.files);
  const files = [...message.files, ...mentioned.flatMap(({ goes }) => (typeof goes === "object" ? goes : []))];
  // The core takes no message without words.
  const text = message.text.trim() || message.files.map(({ name }) => `[${name}]`).join(" ");
  return async () => {
    const { id } = await core.call("messages_send", { node, text, steer, files });
    written.set(id, message);
  };
}

export function send(node: NodeId, { steer = false } = {}) {
  const draft = draftOf(node);
  const { text } = draft.state;
  if (!isSendable(draft.state)) return;
  const [command, slash] = [shellCommandIn(text), slashCommandIn(text)];
  const own = ownCommands(node).find(({ name }) => name === slash?.name);
  const rest = slash?.rest ?? "";
  const isMessage = command === undefined && (!own || (own.leadsMessage && rest !== ""));

  async function prepare(message: ChatDraft) {
    const words = own ? { ...message, text: rest } : message;
    const post = isMessage ? await prepareMessage(node, words, steer && canSteerWith(node, text)) : undefined;
    return async () => {
      if (command !== undefined) await core.call("chats_run", { node, command });
      await own?.run(node, rest);
      await post?.();
      if (!isMessage) remember(node, text);
      visit(node, undefined);
    };
  }
  void draft.send(prepare, { keepsFiles: !isMessage });
}

function putBack(node: NodeId, messages: (readonly [Message, ChatDraft | undefined])[]) {
  draftOf(node).restore(...messages.map(([{ text }, known]) => known ?? { text: asTyped(text), files: [] }));
  if (messages.some(([, known]) => !known)) toast(t("composer.queue.textOnly"));
}

/** Stopping cancels what is queued, so the human's own words return to the box. */
export async function abort(node: NodeId) {
  // A message that is on its way would begin another turn.
  await draftOf(node).save();
  const queued = queuedFor(node, useCore.getState().unsettled);
  const own = queued.filter(({ origin }) => origin === "human").map((it) => [it, written.get(it.id)] as const);
  await core.call("messages_abort", { node });
  if (own.length === 0) return;
  const latest = await core.call("messages_list", { node, limit: 1000 });
  const isCancelled = ({ id }: Message) => latest.some((it) => it.id === id && it.status === "cancelled");
  putBack(
    node,
    own.filter(([message]) => isCancelled(message)),
  );
}

export async function edit(message: Message) {
  const known = written.get(message.id);
  await core.call("messages_cancel", { id: message.id });
  putBack(message.to, [[message, known]]);
}

/** Steering takes a new message, which needs the old one's files. */
export const canSteerIn = ({ id, to, text }: Message) => written.has(id) && canSteerWith(to, text);

/** Gives it to the turn in progress, or else ends that turn for it. The others go on waiting. */
export async function sendNow(message: Message) {
  const { id, to: node } = message;
  const known = canSteerIn(message) ? written.get(id) : undefined;
  if (known) {
    const post = await prepareMessage(node, known, true);
    await core.call("messages_cancel", { id });
    return post().catch((error) => core.call("messages_push", { id }).then(() => Promise.reject(error)));
  }
  const others = queuedFor(node, useCore.getState().unsettled).filter((it) => it.id !== id);
  await core.call("messages_abort", { node });
  // The oldest goes first, so the others return only once this one has been taken.
  const taken = untilMirrored(() => useCore.getState().unsettled.get(id)?.status === "delivering");
  try {
    await core.call("messages_push", { id });
    if (others.length > 0) await taken;
  } finally {
    await Promise.allSettled(others.map((other) => core.call("messages_push", { id: other.id })));
  }
}
