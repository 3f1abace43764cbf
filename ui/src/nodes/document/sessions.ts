// Keeps one editing session per document node, from its first showing until the node is removed.

import { shallow } from "zustand/shallow";
import { core, isDesktop, type Node, type NodeId } from "../../ipc";
import { useCore, watchDocument } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import { editorExtensions } from "./extensions";
import { DocumentSession, type DocumentStatus } from "./session";

const open = new Map<NodeId, { session: DocumentSession; unwatch(): void }>();

export const useDocuments = createMapStore<DocumentStatus>();

export const documentStatus = useDocuments.get;
export const useDocumentStatus = (node: NodeId) => useDocuments((statuses) => statuses.get(node));
export const hasUnsavedText = () => [...useDocuments.getState().values()].some((status) => status.isDirty);
export const saveAll = () => Promise.all([...open.values()].map(({ session }) => session.save()));

export function sessionOf({ id: node, kind }: Pick<Node, "id" | "kind">): DocumentSession {
  const known = open.get(node);
  if (known) return known.session;

  const session: DocumentSession = new DocumentSession({
    read: () => core.call("documents_read", { node }),
    write: (content, version) => core.call("documents_write", { node, content, version }),
    report(status) {
      if (!open.has(node) || shallow(documentStatus(node), status)) return;
      useDocuments.set(node, status);
    },
    isLive: kind === "note",
    extensions: editorExtensions(kind, () => void session.save()),
  });
  open.set(node, { session, unwatch: watchDocument(node, () => void session.refresh()) });
  void session.refresh();
  return session;
}

useCore.subscribe(({ nodes }, before) => {
  if (nodes === before.nodes) return;
  for (const [node, { session, unwatch }] of open) {
    if (nodes.has(node)) continue;
    unwatch();
    session.close();
    open.delete(node);
    useDocuments.set(node, undefined);
  }
});

// The desktop reloads only to switch workspaces, and has asked by then.
if (!isDesktop) window.addEventListener("beforeunload", (event) => hasUnsavedText() && event.preventDefault());
