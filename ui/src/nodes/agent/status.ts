// Puts an agent's state into words.

import type { AgentNotice, AgentStatus, ChatProcess, PtyStatus } from "../../ipc/generated";
import { t } from "../../locales";
import type { Status } from "../NodeHeader";
import { processStatus, staleStatus } from "../terminal/status";

/** A finished turn is news, but does not need the human. */
export const isUrgent = ({ kind }: AgentNotice) => kind !== "finished";

/** The one that stands for them all. */
export const chiefNotice = (notices: AgentNotice[]) => notices.findLast(isUrgent) ?? notices.at(-1);

/** What the human must do on the agent's own node. An approval is answered in the inbox. */
export const needText = (status?: AgentStatus) =>
  status?.needs && status.needs !== "approval" ? t(`team.needs.${status.needs}`) : undefined;

export interface AgentFacts {
  status?: AgentStatus;
  pty?: PtyStatus;
  isExternal: boolean;
  /** For a chat. The built-in agent has no process. */
  chat?: { process?: ChatProcess };
  isWired: boolean;
  isAsking: boolean;
  hasConnected: boolean;
  /** The label of the Terminal where a command of its own runs. */
  runsIn?: string;
}

function chatProcessStatus(process?: ChatProcess): Status | undefined {
  if (!process || process.state === "running") return undefined;
  return { text: t(`team.state.${process.state}`), tone: process.state === "dead" ? "danger" : "neutral" };
}

function stateOf({ status, pty, isExternal, chat, isWired, isAsking, hasConnected, runsIn }: AgentFacts): Status {
  const process = chat ? chatProcessStatus(chat.process) : isExternal ? undefined : processStatus(pty);
  if (process) return process;
  const need = needText(status) ?? (isAsking ? t("agent.status.asking") : undefined);
  if (need) return { text: need, tone: "attention" };
  const stale = pty && staleStatus(pty);
  if (stale) return stale;
  if (runsIn) return { text: t("agent.status.runsIn", { terminal: runsIn }), tone: "active" };
  const state = isExternal ? undefined : status?.state;
  if (state === "working") return { text: t("team.state.working"), tone: "active" };
  if (state === "idle" || state === "starting") return { text: t(`team.state.${state}`), tone: "neutral" };
  const known = !isWired ? "unwired" : hasConnected ? "connected" : isExternal ? "notConnected" : "running";
  return { text: t(`agent.status.${known}`), tone: "neutral" };
}

export function agentStatus(facts: AgentFacts): Status {
  const state = stateOf(facts);
  const notice = chiefNotice(facts.status?.notices ?? []);
  if (!notice || state.tone === "attention") return state;
  return {
    text: t("team.withNotice", { state: state.text, notice: t(`team.noticeInBrief.${notice.kind}`) }),
    tone: isUrgent(notice) ? "attention" : state.tone,
  };
}
