// The Agent node: a chat, a CLI in its own terminal, or the way to connect an external one.

import { EyeOff, MessageSquare, Settings2, Unplug, Wrench } from "lucide-react";
import { useMemo } from "react";
import { touches } from "../../canvas/graph";
import type { AgentStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button, Tip } from "../../kit/Button";
import { Banner } from "../../kit/notices";
import { useIsPhone } from "../../kit/phone";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { showMessagesOf } from "../../panels/messages/state";
import { waitingFor } from "../../panels/messages/waiting";
import { DictateToTerminal } from "../../panels/voice/DictateToTerminal";
import { Chat } from "../chat/Chat";
import { LastLine } from "../chat/conversation/LastLine";
import { isChat } from "../chat/drivers";
import { StaleSandbox } from "../confinement/banners";
import { confinementTraits } from "../confinement/traits";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import type { Trait } from "../NodeHeader";
import { ProcessView, RestartButton } from "../terminal/ProcessView";
import { staleStatus } from "../terminal/status";
import { isCli } from "./clis";
import { ExternalAgent } from "./ExternalAgent";
import { awaitsApproval, terminalOf } from "./facts";
import { openSetUp } from "./SetUpDialog";
import { agentStatus } from "./status";

type Agent = NodeOf<"agent">;

function ownShellTrait(node: Agent): Trait {
  const why = t(`team.ownShell.${!isCli(node) ? "custom" : node.own_shell ? "kept" : "noTerminal"}`);
  return { icon: EyeOff, text: t("team.ownShell.name"), hint: `${t("team.ownShell.meaning")} ${why}` };
}

export function AgentNode({ node }: { node: Agent }) {
  const { id } = node;
  const isPhone = useIsPhone();
  const pty = useCore((state) => state.ptys.get(id));
  const status = useCore((state) => state.agents.get(id));
  const activity = useCore((state) => state.activity.get(id));
  const connections = useCore((state) => state.connections);
  const unsettled = useCore((state) => state.unsettled);
  const isWired = useMemo(() => [...connections.values()].some((wire) => touches(wire, id)), [connections, id]);
  const waiting = useMemo(() => waitingFor(id, unsettled), [unsettled, id]);
  const runsIn = useCore((state) => terminalOf(id, state));
  const isAsking = useCore((state) => awaitsApproval(id, state));
  const isExternal = node.driver === "external";
  const chat = useCore((state) => state.chats.get(id));
  const isRunning = pty?.process.state === "running";
  // Until it has started, the core assumes the worst.
  const hasOwnShell =
    (isRunning || chat?.process?.state === "running") && status?.own_shell && status.state !== "starting";
  const waitingText = waiting > 0 ? t("messages.waiting", { count: waiting }) : undefined;

  return (
    <NodeFrame
      node={node}
      detail={node.command?.join(" ") ?? node.model ?? chat?.model}
      traits={[...confinementTraits(node, pty), ...(hasOwnShell ? [ownShellTrait(node)] : [])]}
      status={agentStatus({
        status,
        pty,
        isExternal,
        chat: isChat(node) ? { process: chat?.process } : undefined,
        isWired,
        isAsking,
        runsIn,
        hasConnected: activity !== undefined,
      })}
      summary={waitingText ?? (isChat(node) ? <LastLine node={id} /> : (pty?.last_line ?? activity?.tool ?? ""))}
      controls={
        <>
          {waitingText && (
            <Tip label={waitingText}>
              <Button
                data-waiting
                small
                look="quiet"
                icon={MessageSquare}
                aria-label={waitingText}
                onClick={() => showMessagesOf(id)}
              >
                {waiting}
              </Button>
            </Tip>
          )}
          {!isExternal && !isChat(node) && <DictateToTerminal node={id} />}
        </>
      }
    >
      {isExternal && <ExternalAgent node={id} activity={activity} />}
      {isChat(node) && <Chat node={id} />}
      {!isExternal && !isChat(node) && <ProcessView node={node} pty={pty} />}
      {isRunning && (staleStatus(pty) ? <StaleSandbox node={id} /> : status && <Remedy node={node} status={status} />)}
      {!isWired && !isChat(node) && !isPhone && <Banner icon={Unplug} text={t("agent.unwired")} />}
    </NodeFrame>
  );
}

function Remedy({ node, status }: { node: Agent; status: AgentStatus }) {
  if (status.needs === "set_up") {
    return (
      <Banner icon={Wrench} tone="attention" text={t("team.setUp.banner")}>
        <Button small look="attention" onClick={() => attempt(openSetUp(node))}>
          {t("team.setUp.action")}
        </Button>
      </Banner>
    );
  }
  return (
    status.stale && (
      <Banner icon={Settings2} text={t(isCli(node) ? "team.staleResumes" : "team.stale")}>
        <RestartButton node={node.id}>{t("terminal.restartToApply")}</RestartButton>
      </Banner>
    )
  );
}
