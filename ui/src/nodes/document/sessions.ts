// Keeps one editing session per document node, from its first showing until the node is removed.

import { useSyncExternalStore } from "react";
import { shallow } from "zustand/shallow";
import { core, type Draft, isDesktop, type Node, type NodeId } from "../../ipc";
import { useCore, watchDocument } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import { attempt } from "../../kit/toasts";
import { editorExtensions } from "./extensions";
import { DocumentSession, type DocumentStatus } from "./session";

const open = new Map<NodeId, { session: DocumentSession; unwatch(): void }>();

/** The unsaved text of removed nodes, for when that is undone. The core's draft may lack the last few keys. */
const setAside = new Map<NodeId, Draft>();

export const useDocuments = createMapStore<DocumentStatus>();

export const documentStatus = useDocuments.get;
export const useDocumentStatus = (node: NodeId) => useDocuments((statuses) => statuses.get(node));
export const useText = (session: DocumentSession) => useSyncExternalStore(session.subscribe, () => session.state.doc);

/** Whether the node has text that is neither saved nor in a draft. */
export const isAtRisk = (node: NodeId) => open.get(node)?.session.isAtRisk ?? false;
export const hasUnsavedText = () => [...open.keys()].some(isAtRisk);

/** What cannot be saved becomes a draft. */
export const saveAll = () => Promise.all([...open.values()].map(({ session }) => session.save()));

export function sessionOf({ id: node, kind }: Pick<Node, "id" | "kind">): DocumentSession {
  const known = open.get(node);
  if (known) return known.session;

  const session: DocumentSession = new DocumentSession({
    read: () => core.call("documents_read", { node }),
    write: (content, version, to_utf8) => core.call("documents_write", { node, content, version, to_utf8 }),
    readDraft: async () => setAside.get(node) ?? core.call("drafts_get", { node }),
    writeDraft: (draft) => core.call("drafts_set", { node, draft }),
    report: (status) => shallow(documentStatus(node), status) || useDocuments.set(node, status),
    isLive: kind === "note",
    extensions: editorExtensions(kind, () => void session.save()),
  });
  setAside.delete(node);
  open.set(node, { session, unwatch: watchDocument(node, () => void session.refresh()) });
  void session.refresh();
  return session;
}

/** Unsaved text gets a session even out of view, so that a conflict is counted among what needs the user. */
function resume(ids: NodeId[]) {
  const { nodes } = useCore.getState();
  for (const node of ids.flatMap((id) => nodes.get(id) ?? [])) sessionOf(node);
}

useCore.subscribe(({ nodes, workspace }, before) => {
  if (workspace && !before.workspace) attempt(core.call("drafts_list", {}).then(resume));
  if (nodes === before.nodes) return;
  for (const [node, { session, unwatch }] of open) {
    if (nodes.has(node)) continue;
    const { draft } = session;
    if (draft) setAside.set(node, draft);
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
    if ([...useDocuments.getState().values()].some((status) => status.isDirty)) event.preventDefault();
  });
}
