// Keeps one editing session per document node, from its first showing until the node is removed.

import type { Text } from "@codemirror/state";
import { useSyncExternalStore } from "react";
import { shallow } from "zustand/shallow";
import { core, type Draft, isDesktop, type Node, type NodeId } from "../../ipc";
import { useCore, watchDocument } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { editorExtensions } from "./extensions";
import { DocumentSession, type DocumentStatus } from "./session";

interface Open {
  session: DocumentSession;
  unwatch(): void;
  /** The file has changed while nothing showed it. */
  isStale?: boolean;
  /** Unsaved text that the user has agreed to lose with the node. */
  givenUp?: Text;
}

const open = new Map<NodeId, Open>();

/** The unsaved text of removed nodes, for when that is undone. The core's draft may lack the last few keys. */
const setAside = new Map<NodeId, { draft: Draft; label: string; isGivenUp: boolean }>();

/** The Files and Specifications that are drawn, be it only as cards. */
const drawn = new Set<NodeId>();

export const useDocuments = createMapStore<DocumentStatus>();

export const documentStatus = useDocuments.get;
export const useDocumentStatus = (node: NodeId) => useDocuments((statuses) => statuses.get(node));
export const useText = (session: DocumentSession) => useSyncExternalStore(session.subscribe, () => session.state.doc);

/** The labels of the nodes whose text would end with the window: neither saved nor in a draft, or removed unasked. */
export function textAtRisk(): string[] {
  const present = [...useCore.getState().nodes.values()].filter(({ id }) => open.get(id)?.session.isAtRisk);
  const removed = [...setAside.values()].filter(({ isGivenUp }) => !isGivenUp);
  return [...present, ...removed].map(({ label }) => label);
}
export const hasUnsavedText = () => textAtRisk().length > 0;

/** Resolves to whether the node's text is stored. */
export async function saveText(node: NodeId): Promise<boolean> {
  const session = open.get(node)?.session;
  return !session?.isDirty || session.save();
}

/** For work that must not go on with older text. */
export async function saveOrFail({ id, label }: Pick<Node, "id" | "label">) {
  if (await saveText(id)) return;
  const status = documentStatus(id);
  const cause = (status?.problem ?? status?.saveError)?.message ?? t("viewers.changedMeanwhile");
  throw new Error(t("viewers.notSaved", { label, cause }));
}

/** Records that the user knows what the node's removal loses, so that closing the window does not ask again. */
export function giveUpText(node: NodeId) {
  const known = open.get(node);
  if (known) known.givenUp = known.session.state.doc;
}

/** What cannot be saved becomes a draft. */
export const saveAll = () => Promise.all([...open.values()].map(({ session }) => session.save()));

export function sessionOf({ id: node, kind }: Pick<Node, "id" | "kind">): DocumentSession {
  const known = open.get(node);
  if (known) return known.session;

  const session: DocumentSession = new DocumentSession({
    read: () => core.call("documents_read", { node }),
    write: (content, version, to_utf8) => core.call("documents_write", { node, content, version, to_utf8 }),
    readDraft: async () => setAside.get(node)?.draft ?? core.call("drafts_get", { node }),
    writeDraft: (draft) => core.call("drafts_set", { node, draft }),
    report: (status) => shallow(documentStatus(node), status) || useDocuments.set(node, status),
    isLive: kind === "note",
    extensions: editorExtensions(kind, () => void session.save()),
  });
  function changed() {
    if (kind === "note" || drawn.has(node) || session.isDirty) void session.refresh();
    else open.get(node)!.isStale = true;
  }
  setAside.delete(node);
  open.set(node, { session, unwatch: watchDocument(node, changed) });
  void session.refresh();
  return session;
}

/** Keeps a file's session up with the disk, which a clean one is not otherwise. Returns what stops that. */
export function followWhileDrawn(node: NodeId): () => void {
  drawn.add(node);
  const known = open.get(node);
  if (known?.isStale) {
    known.isStale = false;
    void known.session.refresh();
  }
  return () => void drawn.delete(node);
}

/** Unsaved text gets a session even out of view, so that a conflict is counted among what needs the user. */
function resume(ids: NodeId[]) {
  const { nodes } = useCore.getState();
  for (const node of ids.flatMap((id) => nodes.get(id) ?? [])) sessionOf(node);
}

useCore.subscribe(({ nodes, workspace }, before) => {
  if (workspace && !before.workspace) attempt(core.call("drafts_list", {}).then(resume));
  if (nodes === before.nodes) return;
  for (const [node, { session, unwatch, givenUp }] of open) {
    if (nodes.has(node)) continue;
    const { draft } = session;
    const label = before.nodes.get(node)?.label ?? node;
    if (draft) setAside.set(node, { draft, label, isGivenUp: givenUp === session.state.doc });
    unwatch();
    session.close();
    open.delete(node);
    useDocuments.set(node, undefined);
  }
  resume([...setAside.keys()]);
});

// The desktop reloads only to switch workspaces, and has asked by then.
if (!isDesktop) {
  window.addEventListener("beforeunload", (event) => {
    if (hasUnsavedText() || [...open.values()].some(({ session }) => session.isDirty)) event.preventDefault();
  });
}
