// What can be done to a conversation.

import { Copy, FileJson, FileText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { core, type NodeId, type Session, toApiError, type TranscriptFormat } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { copy } from "../../../kit/clipboard";
import { confirm, FormDialog } from "../../../kit/Dialog";
import type { Action } from "../../../kit/Menu";
import { openOverlay } from "../../../kit/overlay";
import { offer, toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { visit } from "./store";

export const titleOf = (session?: Session) => session?.title || t("sessions.untitled");

const statusOf = (node: NodeId) => useCore.getState().chats.get(node);

/** Makes it the agent's current one if that can be done now, and otherwise shows it to be read. */
export async function showSession(node: NodeId, session: Session) {
  const isOwn = session.node === node && !session.parent;
  if (isOwn && session.current) return visit(node, undefined);
  visit(node, session.id);
  if (!isOwn || !statusOf(node)?.can.reopen) return;
  await core.call("sessions_open", { id: session.id }).catch((error) => {
    if (toApiError(error).code !== "busy") throw error;
  });
}

export async function exportSession({ id }: Session, format: TranscriptFormat) {
  const { path } = await core.call("sessions_export", { id, format });
  offer(t("sessions.export.done", { path }), { label: t("document.copyPath"), run: () => copy(path) });
}

function RenameDialog({ session, done }: { session: Session; done?(): void }) {
  const [title, setTitle] = useState(session.title);
  return (
    <FormDialog
      title={t("sessions.rename.title")}
      description={t("sessions.rename.description")}
      action={t("sessions.rename.confirm")}
      isIncomplete={title.trim() === ""}
      submit={() => core.call("sessions_set", { id: session.id, title }).then(done)}
    >
      <input
        value={title}
        aria-label={t("sessions.rename.field")}
        onChange={({ target }) => setTitle(target.value)}
        className="field"
      />
    </FormDialog>
  );
}

function remove(session: Session, done?: () => void) {
  const kept = statusOf(session.node)?.process ? ` ${t("sessions.remove.keptByProgram")}` : "";
  confirm({
    title: t("sessions.remove.title", { title: titleOf(session) }),
    description: t("sessions.remove.description") + kept,
    action: t("sessions.remove.confirm"),
    submit: () => core.call("sessions_remove", { id: session.id }).then(done),
  });
}

/** `done` follows an action that had a dialog of its own. */
export function sessionActions(session: Session, done?: () => void): Action[] {
  const exporting = (format: TranscriptFormat, icon: Action["icon"]) => ({
    id: `export-${format}`,
    label: t(`sessions.export.${format}`),
    icon,
    run: () => exportSession(session, format),
  });
  const actions = [
    {
      id: "rename-session",
      label: t("sessions.rename.action"),
      icon: Pencil,
      run: () => openOverlay(<RenameDialog session={session} done={done} />),
    },
    statusOf(session.node)?.can.clone && {
      id: "clone-session",
      label: t("sessions.clone"),
      icon: Copy,
      run: () => core.call("sessions_clone", { id: session.id }).then(() => toast(t("sessions.cloned"))),
    },
    exporting("markdown", FileText),
    exporting("json", FileJson),
    { id: "remove-session", label: t("sessions.remove.action"), icon: Trash2, run: () => remove(session, done) },
  ];
  return actions.filter((action) => !!action);
}
