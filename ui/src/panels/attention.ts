// Finds the nodes that need the human, which are the ones drawn in amber.

import { create } from "zustand";
import { shallow } from "zustand/shallow";
import { goTo } from "../canvas/camera";
import { selectedNodes } from "../canvas/view";
import type { Node, PtyStatus } from "../ipc";
import { useCore } from "../ipc/store";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { countUrgent, useAgentNews } from "../nodes/agent/notices";
import { needText } from "../nodes/agent/status";
import { documentStatus, useDocuments } from "../nodes/document/sessions";
import { needsHuman } from "../nodes/monitor/condition";
import { useTroubles } from "../nodes/schedule/troubles";
import { changesIn, useSpecs } from "../nodes/specification/store";
import { processStatus, staleStatus, terminalStatus } from "../nodes/terminal/status";
import { usePlugins } from "./plugins/store";

/** What a Terminal or an Agent needs the human for, if anything. */
export function needOf(
  { id, kind }: Node,
  pty: PtyStatus | undefined,
  labelOf: (id: string) => string,
): string | undefined {
  return needText(useCore.getState().agents.get(id)) ?? (pty && processNeed(kind, pty, labelOf));
}

function processNeed(kind: Node["kind"], pty: PtyStatus, labelOf: (id: string) => string): string | undefined {
  const status = kind === "agent" ? (processStatus(pty) ?? staleStatus(pty)) : terminalStatus(pty, labelOf);
  return status?.tone === "attention" ? status.text : undefined;
}

/** Each event replaces one status, and the others need not be judged again. */
const judged = new WeakMap<PtyStatus, boolean>();

function isInNeed(node: Node, pty?: PtyStatus): boolean {
  if (node.kind === "monitor") return needsHuman(node, usePlugins.getState().byNode.get(node.id));
  // A chat has no terminal, and may still ask a question.
  if (needText(useCore.getState().agents.get(node.id))) return true;
  if (!pty) return documentStatus(node.id)?.hasConflict || changesIn(node.id) > 0;
  if (!judged.has(pty)) judged.set(pty, processNeed(node.kind, pty, String) !== undefined);
  return judged.get(pty)!;
}

/** Those whose own content needs the human. An approval, an alert, a trouble or a notice is answered in the inbox. */
export const useNodesInNeed = create<Node[]>(() => []);

function update() {
  const { nodes, ptys } = useCore.getState();
  const inNeed = [...nodes.values()].filter((node) => isInNeed(node, ptys.get(node.id)));
  if (!shallow(inNeed, useNodesInNeed.getState())) useNodesInNeed.setState(inNeed, true);
}

useCore.subscribe(({ nodes, ptys, agents }, before) => {
  if (nodes !== before.nodes || ptys !== before.ptys || agents !== before.agents) update();
});
useDocuments.subscribe(update);
useSpecs.subscribe(update);
usePlugins.subscribe(update);

export function goToNextInNeed(openInbox: () => void) {
  const { approvals, alerts, monitorNotices } = useCore.getState();
  const news = useAgentNews.getState();
  if (approvals.size + alerts.size + monitorNotices.length + useTroubles.getState().length + countUrgent(news) > 0)
    return openInbox();
  const inNeed = useNodesInNeed.getState();
  const [current] = selectedNodes();
  const next = inNeed[(inNeed.findIndex((node) => node === current) + 1) % inNeed.length] ?? news.finished[0]?.node;
  if (next) goTo(next);
  else toast(t("actions.nothingInNeed"));
}
