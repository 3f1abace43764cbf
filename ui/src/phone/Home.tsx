// The first screen: the inbox, then whatever needs the human, then the other agents, Terminals and Monitors.

import clsx from "clsx";
import { ChevronRight, GitBranch, Inbox, Plus } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import logo from "../../../icons/icon.svg";
import type { Workspace } from "../ipc";
import { useCore } from "../ipc/store";
import { IconButton } from "../kit/Button";
import { memo } from "../kit/memo";
import { Menu } from "../kit/Menu";
import { Placeholder, TONE_TEXT } from "../kit/notices";
import { t } from "../locales";
import { addActions } from "../nodes/adding";
import { useAgentNews } from "../nodes/agent/notices";
import type { FrameProps } from "../nodes/frame";
import { KindIcon, KINDS } from "../nodes/kinds";
import { useNodesInNeed } from "../panels/attention";
import { useInboxCount } from "../panels/inbox/count";
import { openInbox } from "../panels/inbox/Inbox";
import { open } from "./navigation";
import { Framed, isListed, type Listed } from "./nodes";

const ROW = "flex w-full items-center gap-3 px-4 py-2.5 text-start -outline-offset-2 active:bg-hover";

/** Where the list was left, for the way back. */
const place = { top: 0 };

const additions = () => addActions().filter(({ kind }) => kind === "agent" || kind === "terminal");

export function Home({ workspace: { name, branch } }: { workspace: Workspace }) {
  const nodes = [...useCore((state) => state.nodes).values()].filter(isListed);
  const inNeed = useIdsInNeed();
  const calm = nodes.filter(({ id }) => !inNeed.has(id));
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void list.current?.scrollTo(place), []);

  return (
    <>
      <header className="flex h-13 shrink-0 items-center gap-3 border-b bg-header ps-4 pe-1">
        <img src={logo} alt="" className="size-6" />
        <h1 dir="auto" className="truncate text-lg font-semibold">
          {name}
        </h1>
        <span className="flex min-w-0 flex-1 items-center gap-1 text-sm text-muted">
          {branch && <GitBranch size={12} />}
          <span dir="auto" className="truncate">
            {branch}
          </span>
        </span>
        <Menu actions={additions}>
          <IconButton icon={Plus} label={t("phone.add")} />
        </Menu>
      </header>
      <div
        ref={list}
        onScroll={({ currentTarget }) => (place.top = currentTarget.scrollTop)}
        className="flex min-h-0 flex-1 flex-col overflow-y-auto overscroll-contain *:shrink-0"
      >
        <InboxRow />
        <Group title={t("phone.groups.inNeed")} nodes={nodes.filter(({ id }) => inNeed.has(id))} />
        <Group title={t("phone.groups.agents")} nodes={calm.filter(({ kind }) => kind === "agent")} />
        <Group title={t("phone.groups.terminals")} nodes={calm.filter(({ kind }) => kind === "terminal")} />
        <Group title={t("phone.groups.monitors")} nodes={calm.filter(({ kind }) => kind === "monitor")} />
        {nodes.length === 0 && (
          <Placeholder icon={KINDS.agent.icon} title={t("phone.empty.title")} text={t("phone.empty.text")} />
        )}
      </div>
    </>
  );
}

function useIdsInNeed() {
  const approvals = useCore((state) => state.approvals);
  const urgent = useAgentNews((news) => news.urgent);
  return new Set([
    ...useNodesInNeed().map(({ id }) => id),
    ...[...approvals.values()].map(({ agent }) => agent),
    ...urgent.map(({ node }) => node.id),
  ]);
}

function InboxRow() {
  const count = useInboxCount();
  const finished = useAgentNews((news) => news.finished.length);
  const calm = finished > 0 ? t("team.finished", { count: finished }) : t("phone.allClear");
  return (
    <button
      data-inbox
      type="button"
      onClick={() => openInbox()}
      className={clsx(ROW, "h-14 border-b", count > 0 && "bg-attention/10")}
    >
      <Inbox size={20} className={count > 0 ? "text-attention" : "text-muted"} />
      <span className="flex-1 font-medium">{t("inbox.title")}</span>
      <span aria-live="polite" className={count > 0 ? "font-medium text-attention" : "text-sm text-faint"}>
        {count > 0 ? t("inbox.count", { count }) : calm}
      </span>
      <ChevronRight size={16} className="text-faint" />
    </button>
  );
}

function Group({ title, nodes }: { title: string; nodes: Listed[] }) {
  if (nodes.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 className="border-b px-4 pt-5 pb-1.5 text-sm font-medium text-muted">{title}</h2>
      <ul>
        {nodes.map((node) => (
          <Item key={node.id} node={node} />
        ))}
      </ul>
    </section>
  );
}

const Item = memo(function Item({ node }: { node: Listed }) {
  return <Framed node={node} by={Row} />;
});

function Row({ node, status, summary, detail }: FrameProps) {
  return (
    <li className="border-b">
      <button type="button" data-row={node.id} onClick={() => open(node.id)} className={ROW}>
        <KindIcon kind={node.kind} size={20} />
        <span className="flex min-w-0 flex-1 flex-col">
          <span dir="auto" className="truncate font-medium">
            {node.label}
          </span>
          <span className="flex gap-2 text-sm">
            <span
              dir="auto"
              data-status
              className={clsx("max-w-full shrink-0 truncate", TONE_TEXT[status?.tone ?? "neutral"])}
            >
              {status?.text}
            </span>
            <span dir="auto" className="truncate text-faint before:me-2 before:content-['·'] empty:hidden">
              {summary || detail}
            </span>
          </span>
        </span>
        <ChevronRight size={16} className="text-faint" />
      </button>
    </li>
  );
}
