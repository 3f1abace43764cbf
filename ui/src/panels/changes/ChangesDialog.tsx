// One agent's changes: its working tree, its turns, and the comments that wait to be sent to it.

import { Send, X } from "lucide-react";
import { useState } from "react";
import type { NodeId } from "../../ipc";
import { useLabel } from "../../ipc/store";
import { Button, IconButton } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { Dialog } from "../../kit/Dialog";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { KindIcon } from "../../nodes/kinds";
import { CommentList } from "./CommentList";
import { sendComments, useComments } from "./comments";
import { Turns } from "./Turns";
import { WorkingTree } from "./WorkingTree";

type View = "tree" | "turns" | "comments";

/** Esc first closes whatever is open inside the dialog. */
function keepOpen(event: KeyboardEvent) {
  if (event.target instanceof Element && event.target.closest("[data-takes-escape]")) event.preventDefault();
}

interface ChangesProps {
  agent: NodeId;
  startsUndo?: boolean;
  /** Opens at this turn. */
  turn?: number;
}

export function ChangesDialog({ agent, startsUndo = false, turn }: ChangesProps) {
  const label = useLabel(agent);
  const [chosen, choose] = useState<View>();
  const view = chosen ?? (startsUndo || turn !== undefined ? "turns" : "tree");
  const count = useComments(agent).length;
  const [hasSent, setHasSent] = useState(false);
  const sending = useSubmit(
    () => sendComments(agent),
    () => setHasSent(true),
  );
  return (
    <Dialog full hasOwnExit title={t("changes.title", { label })} onEscape={keepOpen}>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b pe-2 ps-4 phone:h-auto phone:flex-wrap phone:py-2 phone:ps-2">
        <span className="phone:hidden">
          <KindIcon kind="agent" />
        </span>
        <p className="me-2 max-w-64 truncate text-lg font-semibold phone:hidden">{label}</p>
        <Choice<View>
          label={t("changes.views.label")}
          value={view}
          onChange={choose}
          options={[
            ["tree", t("changes.views.tree")],
            ["turns", t("changes.views.turns")],
            ["comments", count > 0 ? t("changes.commentsCounted", { count }) : t("changes.views.comments")],
          ]}
        />
        <div className="flex min-w-0 flex-1 justify-end">
          <ErrorText error={sending.error} />
          <p dir="auto" role="status" className="truncate text-sm text-muted">
            {hasSent && count === 0 && t("changes.comments.sent", { label })}
          </p>
        </div>
        {count > 0 && (
          <Button look="primary" icon={Send} disabled={sending.isBusy} onClick={() => sending.submit()}>
            {t("changes.comments.send", { count })}
          </Button>
        )}
        <IconButton icon={X} label={t("changes.close")} onClick={closeOverlay} />
      </header>
      {view === "tree" && <WorkingTree agent={agent} takesKeyboard={!chosen} showTurns={() => choose("turns")} />}
      {view === "turns" && <Turns agent={agent} startsUndo={startsUndo && !chosen} first={turn} />}
      {view === "comments" && <CommentList agent={agent} />}
    </Dialog>
  );
}
