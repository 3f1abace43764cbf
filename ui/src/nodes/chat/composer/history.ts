// Goes through what the human sent to an agent before.

import { core, type NodeId } from "../../../ipc";
import { asTyped } from "./commands";
import { draftOf } from "./drafts";

const LISTED = 200;

/** Shell commands and the chat's own, which are no messages. They last as long as the page. */
const commands: { node: NodeId; text: string; at: number }[] = [];

export const remember = (node: NodeId, text: string) => void commands.push({ node, text, at: Date.now() });

/** Newest first, each once. */
async function load(node: NodeId): Promise<string[]> {
  const sent = (await core.call("messages_list", { node, limit: LISTED }))
    .filter(({ origin, to }) => origin === "human" && to === node)
    .map(({ text, sent_at }) => ({ text: asTyped(text), at: Date.parse(sent_at) }));
  const all = [...sent, ...commands.filter((it) => it.node === node)].sort((a, b) => b.at - a.at);
  return [...new Set(all.map(({ text }) => text))];
}

/** An edit to an earlier message stays until the unsent text is back. */
const walks = new Map<NodeId, { messages: string[]; edits: Map<string, string> }>();
let steps = Promise.resolve();

async function step(node: NodeId, by: 1 | -1) {
  const draft = draftOf(node);
  const { text, recall } = draft.state;
  if (!recall && by === -1) return;
  if (!recall) walks.set(node, { messages: await load(node), edits: new Map() });
  const walk = walks.get(node);
  if (!walk || draft.state.text !== text) return;
  if (recall) walk.edits.set(recall.message, text);
  const next = (recall ? walk.messages.indexOf(recall.message) : -1) + by;
  if (next >= walk.messages.length) return;
  const message = walk.messages[next];
  draft.recall(message, message && walk.edits.get(message));
}

/** One older, or one newer. Past the newest is the unsent text. */
export const walkHistory = (node: NodeId, by: 1 | -1) =>
  (steps = steps.then(() => step(node, by)).catch(draftOf(node).fail));
