// Every agent's draft, kept in step with other windows and over a reload.

import { core, type NodeId } from "../../../ipc";
import { watchEvents } from "../../../ipc/events";
import { useCore } from "../../../ipc/store";
import { Draft, type Unsaved } from "./draft";

const drafts = new Map<NodeId, Draft>();

/** A window reloads to show another workspace, whose nodes may have the same ids. */
const keyOf = (node: NodeId) => `draft:${node}:${useCore.getState().workspace?.path}`;

export function draftOf(node: NodeId): Draft {
  let draft = drafts.get(node);
  if (draft) return draft;
  const leftOver = sessionStorage.getItem(keyOf(node));
  sessionStorage.removeItem(keyOf(node));
  draft = new Draft(
    {
      get: () => core.call("chats_get_draft", { node }),
      set: (change) => core.call("chats_set_draft", { node, ...change }),
    },
    leftOver ? (JSON.parse(leftOver) as Unsaved) : undefined,
  );
  drafts.set(node, draft);
  return draft;
}

const present = () => [...drafts].flatMap(([node, draft]) => (useCore.getState().nodes.has(node) ? draft : []));

export const saveChatDrafts = () => Promise.all(present().map((draft) => draft.save()));

const refreshAll = () => present().forEach((draft) => void draft.refresh());

watchEvents((event) => {
  if (!event) return refreshAll();
  const draft = event.type === "message" && event.message.origin === "human" && drafts.get(event.message.to);
  // Another window may have sent what this one shows.
  if (draft && (draft.state.text !== "" || draft.state.files.length > 0)) void draft.refresh();
});
window.addEventListener("focus", refreshAll);
document.addEventListener("visibilitychange", () => (document.hidden ? void saveChatDrafts() : refreshAll()));

// A request that is made now may never arrive.
window.addEventListener("pagehide", () => {
  for (const [node, { unsaved }] of drafts) if (unsaved) sessionStorage.setItem(keyOf(node), JSON.stringify(unsaved));
});
window.addEventListener("pageshow", () => drafts.forEach((_, node) => sessionStorage.removeItem(keyOf(node))));
