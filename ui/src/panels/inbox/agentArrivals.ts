// Tells the human when an agent needs them, has something to say, or may have missed a message.

import { useEffect } from "react";
import { goTo } from "../../canvas/camera";
import type { NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { chime } from "../../kit/chime";
import { notifyDesktop } from "../../kit/desktopNotice";
import { useIsOverlayOpen } from "../../kit/overlay";
import { summon } from "../../kit/toasts";
import { t } from "../../locales";
import { type Report, useAgentNews } from "../../nodes/agent/notices";
import { isUrgent, needText } from "../../nodes/agent/status";
import { usePresence } from "../../nodes/presence";
import { describeNotice, describeUnconfirmed } from "./AgentCards";
import { usePresentChat, useSummons } from "./arrivals";

const MAX_CHARS = 200;

/** What was there at the start is not news, so a reload is silent. */
function notifyOfAgents() {
  const told = new Map<NodeId, number>();
  for (const { node, notices } of useCore.getState().agents.values()) {
    told.set(node, Math.max(0, ...notices.map(({ at }) => Date.parse(at))));
  }
  return useCore.subscribe(({ agents, unsettled }, before) => {
    for (const status of agents === before.agents ? [] : agents.values()) {
      const { node, needs, notices } = status;
      if (needs !== before.agents.get(node)?.needs && needText(status)) {
        notifyDesktop(t("team.notify.needs"), t("team.waitsForYou", { agent: labelOf(node) }));
      }
      for (const notice of notices.filter(({ at }) => Date.parse(at) > (told.get(node) ?? 0))) {
        told.set(node, Date.parse(notice.at));
        notifyDesktop(t(`team.notify.${isUrgent(notice) ? "needs" : "finished"}`), describeNotice(node, notice));
        if (notice.sound) chime();
      }
    }
    for (const message of unsettled === before.unsettled ? [] : unsettled.values()) {
      const isNew = message.status === "unconfirmed" && before.unsettled.get(message.id)?.status !== "unconfirmed";
      if (isNew) notifyDesktop(t("messages.unconfirmed.notify"), describeUnconfirmed(message));
    }
  });
}

function describeReport({ node, chief }: Report): string {
  if (!chief.text) return describeNotice(node.id, chief);
  const text = chief.text.length > MAX_CHARS ? `${chief.text.slice(0, MAX_CHARS)}…` : chief.text;
  return t("team.called", { agent: node.label, text });
}

/** A question in an agent's own interface is answered there, so its notice leads to the node and not to the inbox. */
function useQuestionSummons() {
  const present = usePresence((presence) => presence.node);
  const id = useCore(
    ({ agents }) => [...agents.values()].findLast((it) => it.needs === "answer" && it.node !== present)?.node,
  );
  const isCovered = useIsOverlayOpen();
  useEffect(() => {
    if (!id || isCovered) return;
    function run() {
      const node = useCore.getState().nodes.get(id!);
      if (node) goTo(node);
    }
    const label = labelOf(id);
    return summon(t("team.waitsForYou", { agent: label }), { label: t("actions.goTo", { label }), run });
  }, [id, isCovered]);
}

export function useAgentArrivals() {
  const { urgent, unconfirmed } = useAgentNews();
  const present = usePresentChat();
  const unseen = urgent.filter(({ node, chief }) => node.id !== present || chief.kind !== "failed");
  useSummons(unseen.toSorted((a, b) => Date.parse(a.chief.at) - Date.parse(b.chief.at)).at(-1), describeReport);
  useSummons(unconfirmed.at(-1), describeUnconfirmed);
  useQuestionSummons();
  useEffect(() => notifyOfAgents(), []);
}
