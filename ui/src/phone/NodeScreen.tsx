// One agent, Terminal or Monitor, on the whole screen.

import clsx from "clsx";
import { ChevronLeft, Ellipsis, Inbox } from "lucide-react";
import { useEffect } from "react";
import type { Node } from "../ipc";
import { useCore } from "../ipc/store";
import { Boundary } from "../kit/Boundary";
import { Button, IconButton } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { TONE_TEXT } from "../kit/notices";
import { t } from "../locales";
import { agentActions } from "../nodes/agent/actions";
import { isChat } from "../nodes/chat/drivers";
import type { FrameProps } from "../nodes/frame";
import { monitorActions } from "../nodes/monitor/actions";
import { showAlone } from "../nodes/presence";
import { terminalActions } from "../nodes/terminal/actions";
import { useInboxCount } from "../panels/inbox/count";
import { openInbox } from "../panels/inbox/Inbox";
import { voiceSettingsAction } from "../panels/voice/actions";
import { DictateToTerminal } from "../panels/voice/DictateToTerminal";
import { open } from "./navigation";
import { Framed, type Listed } from "./nodes";
import { FitButton, TouchTerminal } from "./terminal/TouchTerminal";

/** These show a part of the canvas, or a panel beside it. */
const NEEDS_CANVAS = ["write-message", "show-reach"];

const actionsOn = (node: Node) =>
  [
    ...agentActions(node),
    ...terminalActions(node),
    ...monitorActions(node),
    ...(node.kind === "agent" ? [voiceSettingsAction()] : []),
  ].filter(({ id }) => !NEEDS_CANVAS.includes(id));

/** The screen itself takes the focus, so a screen reader starts there and the on-screen keyboard stays down. */
const arrive = (screen: HTMLElement | null) => screen?.focus({ preventScroll: true });

export const NodeScreen = ({ node }: { node: Listed }) => <Framed node={node} by={Screen} />;

function Screen({ node, status, traits = [], children }: FrameProps) {
  useEffect(() => showAlone(node.id), [node.id]);
  const hasProcess = useCore(({ ptys }) => ptys.has(node.id));
  const isTerminal = hasProcess && !(node.kind === "agent" && isChat(node));
  return (
    <section
      ref={arrive}
      tabIndex={-1}
      aria-label={node.label}
      data-kind={node.kind}
      className="flex min-h-0 flex-1 flex-col outline-none"
    >
      <header className="flex h-13 shrink-0 items-center border-b bg-header px-1">
        <IconButton icon={ChevronLeft} label={t("phone.back")} onClick={() => open(undefined)} />
        <div className="min-w-0 flex-1 pe-1 leading-tight">
          <div className="flex items-center gap-1.5">
            <h1 dir="auto" className="truncate font-semibold">
              {node.label}
            </h1>
            {traits.map(({ icon: Icon, text }) => (
              <Icon key={text} role="img" aria-label={text} size={12} className="text-muted" />
            ))}
          </div>
          <p dir="auto" data-status className={clsx("truncate text-sm", TONE_TEXT[status?.tone ?? "neutral"])}>
            {status?.text}
          </p>
        </div>
        <InboxCount />
        {isTerminal && node.kind === "agent" && <DictateToTerminal node={node.id} />}
        {isTerminal && <FitButton node={node.id} />}
        <Menu actions={() => actionsOn(node)}>
          <IconButton icon={Ellipsis} label={t("node.more")} />
        </Menu>
      </header>
      <div data-content className="flex min-h-0 flex-1 flex-col">
        <Boundary>{isTerminal ? <TouchTerminal node={node.id}>{children}</TouchTerminal> : children}</Boundary>
      </div>
    </section>
  );
}

function InboxCount() {
  const count = useInboxCount();
  return (
    <div aria-live="polite" className="flex">
      {count > 0 && (
        <Button
          data-inbox
          look="attention"
          icon={Inbox}
          aria-label={t("phone.inbox", { count })}
          onClick={() => openInbox()}
        >
          {count}
        </Button>
      )}
    </div>
  );
}
