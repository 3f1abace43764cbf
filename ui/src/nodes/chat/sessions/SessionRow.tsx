// One conversation in a list.

import { Bot, EllipsisVertical, GitBranch, type LucideIcon, MessageSquare } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { core, type Session } from "../../../ipc";
import { IconButton } from "../../../kit/Button";
import { type Action, Menu } from "../../../kit/Menu";
import { TimeAgo } from "../../../kit/TimeAgo";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { titleOf } from "./actions";

const INDENT = 16;
/** Deeper rows would have no room on a phone. */
const MAX_DEPTH = 6;

interface RowProps {
  icon: LucideIcon;
  title: string;
  detail?: ReactNode;
  at?: string;
  depth?: number;
  isCurrent?: boolean;
  actions?(): Action[];
  onOpen(): void;
}

export function Row({ icon: Icon, title, detail, at, depth = 0, isCurrent, actions, onOpen }: RowProps) {
  return (
    <li
      aria-level={depth + 1}
      style={{ marginInlineStart: Math.min(depth, MAX_DEPTH) * INDENT }}
      className="flex items-center rounded-md focus-within:bg-hover hover:bg-hover"
    >
      <button
        data-session
        type="button"
        aria-current={isCurrent}
        onClick={onOpen}
        className="flex min-h-8 min-w-0 flex-1 items-center gap-2 rounded-md px-2 py-1 text-start pointer-coarse:min-h-11"
      >
        <Icon size={14} className={isCurrent ? "text-accent" : "text-muted"} />
        <span className="min-w-0 flex-1">
          <span dir="auto" className="block truncate">
            {title}
          </span>
          {detail && (
            <span dir="auto" className="block truncate text-sm text-muted">
              {detail}
            </span>
          )}
        </span>
        {isCurrent && <span className="text-sm font-medium text-accent">{t("sessions.current")}</span>}
        <span className="text-sm whitespace-nowrap text-muted">{at && <TimeAgo at={at} />}</span>
      </button>
      {actions && (
        <Menu actions={actions}>
          <IconButton icon={EllipsisVertical} label={t("sessions.actionsFor", { title })} />
        </Menu>
      )}
    </li>
  );
}

/** A branch has its origin's title, so it is known by what was said first in it. */
function Departure({ session: { id }, shared }: { session: Session; shared: number }) {
  const load = useCallback(() => core.call("sessions_messages", { id, before: shared + 1, limit: 1 }), [id, shared]);
  const first = useQuery(load).data?.find(({ index }) => index === shared);
  const said = first?.parts.find((part) => part.type === "text")?.text;
  const place = shared > 0 ? t("sessions.forkedAt", { number: shared }) : t("sessions.forkedAtStart");
  return said ? `${place}: ${said.slice(0, 200)}` : place;
}

export function SessionRow({
  session,
  ...rest
}: { session: Session } & Pick<RowProps, "depth" | "actions" | "onOpen">) {
  const { parent, forked_from } = session;
  const departure = forked_from && <Departure session={session} shared={forked_from.shared} />;
  return (
    <Row
      icon={parent ? Bot : forked_from ? GitBranch : MessageSquare}
      title={titleOf(session)}
      detail={parent ? t("sessions.subagent") : departure}
      at={session.updated_at}
      isCurrent={session.current}
      {...rest}
    />
  );
}
