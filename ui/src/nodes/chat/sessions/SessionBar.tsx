// Above a chat: which conversation it shows, and the ways to the others.

import { ArrowLeft, ChevronDown, EllipsisVertical, GitBranch, SquarePen } from "lucide-react";
import { useMemo } from "react";
import { core, type NodeId, type Session } from "../../../ipc";
import { Button, IconButton, Tip } from "../../../kit/Button";
import { Menu } from "../../../kit/Menu";
import { attempt } from "../../../kit/toasts";
import { t } from "../../../locales";
import { useAbility } from "../drivers";
import { sessionActions, titleOf } from "./actions";
import { openSessions } from "./SessionsDialog";
import { useCurrentSession, useSessions, useShownSession, visit } from "./store";
import { familyOf, flatten } from "./tree";

export function SessionBar({ node }: { node: NodeId }) {
  const [shown, current] = [useShownSession(node), useCurrentSession(node)];
  const isVisiting = shown !== undefined && shown !== current;
  const canReopen = useAbility(node, "reopen") && isVisiting && !shown.parent && shown.node === node;
  return (
    <div data-sessions className="flex min-h-8 shrink-0 items-center gap-0.5 border-b px-1 text-sm">
      {isVisiting && (
        <IconButton small icon={ArrowLeft} label={t("sessions.back")} onClick={() => visit(node, shown.parent)} />
      )}
      <Tip label={t("sessions.show")}>
        <button
          type="button"
          aria-haspopup="dialog"
          onClick={() => openSessions({ node })}
          className="nodrag me-auto flex h-6 min-w-0 items-center gap-1.5 rounded-md px-2 hover:bg-hover"
        >
          {isVisiting && (
            <span className="text-muted">{t(shown.parent ? "sessions.subagent" : "sessions.reading")}</span>
          )}
          <span dir="auto" className="truncate font-medium">
            {titleOf(shown)}
          </span>
          <ChevronDown size={12} className="text-muted" />
        </button>
      </Tip>
      {canReopen && (
        <Button small onClick={() => attempt(core.call("sessions_open", { id: shown.id }))}>
          {t("sessions.carryOn")}
        </Button>
      )}
      {shown?.node === node && <Branches session={shown} />}
      {shown && (
        <>
          <IconButton
            small
            icon={SquarePen}
            label={t("sessions.create")}
            onClick={() => attempt(startAfresh(node, current))}
          />
          <Menu actions={() => sessionActions(shown)}>
            <IconButton small icon={EllipsisVertical} label={t("sessions.actionsFor", { title: titleOf(shown) })} />
          </Menu>
        </>
      )}
    </div>
  );
}

/** One that is still empty will do. */
async function startAfresh(node: NodeId, current?: Session) {
  const hasBegun = current && (await core.call("sessions_messages", { id: current.id, limit: 1 })).length > 0;
  if (hasBegun) await core.call("sessions_create", { node });
  visit(node, undefined);
}

function Branches({ session }: { session: Session }) {
  const all = useSessions((state) => state.all);
  const rows = useMemo(() => {
    const family = familyOf(session, all?.values() ?? []);
    return flatten(family ? [family] : []);
  }, [session, all]);
  if (rows.length < 2) return null;
  const place = rows.findIndex((row) => row.session.id === session.id) + 1;
  const label = t("sessions.branch", { place, total: rows.length });
  return (
    <Tip label={label}>
      <Button
        small
        look="quiet"
        icon={GitBranch}
        aria-label={label}
        onClick={() => openSessions({ node: session.node, around: session })}
      >
        {place}/{rows.length}
      </Button>
    </Tip>
  );
}
