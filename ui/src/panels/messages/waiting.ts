// Says which messages wait, and for what.

import type { AgentStatus, Message, NodeId } from "../../ipc/generated";

export const waitingFor = (agent: NodeId, unsettled: ReadonlyMap<string, Message>) =>
  [...unsettled.values()].filter(({ to, status }) => to === agent && (status === "queued" || status === "held")).length;

/** For a queued message. Only at `draft` and `unknown` can the human's word let it go. */
export function whyWaiting({ origin, approved }: Message, isExternal: boolean, recipient?: AgentStatus) {
  if (isExternal) return "fetch";
  if (!recipient || recipient.state === "starting") return "starting";
  if (recipient.state === "exited") return "stopped";
  if (recipient.state === "working") return "busy";
  if (recipient.state === "needs_you") return "needsYou";
  if (recipient.has_draft) return "draft";
  return recipient.state === "unknown" && origin !== "human" && !approved ? "unknown" : "prompt";
}
