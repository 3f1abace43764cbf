// What agents have to tell the human, and the messages that may not have reached them.

import { create } from "zustand";
import { shallow } from "zustand/shallow";
import { type AgentNotice, core, type Message, type Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { attempt } from "../../kit/toasts";
import { usePresence } from "../presence";
import { chiefNotice, isUrgent } from "./status";

/** One agent's notices, which are dismissed together. */
export interface Report {
  id: string;
  node: Node;
  chief: AgentNotice;
  notices: AgentNotice[];
}

interface AgentNews {
  urgent: Report[];
  finished: Report[];
  unconfirmed: Message[];
}

export const useAgentNews = create<AgentNews>(() => ({ urgent: [], finished: [], unconfirmed: [] }));

export const countUrgent = ({ urgent, unconfirmed }: AgentNews) => urgent.length + unconfirmed.length;

export const dismissNotices = ({ id }: Node) => core.call("agents_dismiss", { node: id });

let dismissed: AgentNotice | undefined;

function update() {
  const { nodes, agents, unsettled } = useCore.getState();
  const reports = [...agents.values()].flatMap(({ node: id, notices }): Report[] => {
    const [node, chief] = [nodes.get(id), chiefNotice(notices)];
    return node && chief ? [{ id: `notices-${id}`, node, chief, notices }] : [];
  });
  const finished = reports.filter(({ chief }) => !isUrgent(chief));
  // A turn that ends before the human's eyes is no news.
  const seen = finished.find(({ node }) => node.id === usePresence.getState().node);
  if (seen && seen.chief !== dismissed) {
    dismissed = seen.chief;
    attempt(dismissNotices(seen.node));
  }
  const news = {
    urgent: reports.filter(({ chief }) => isUrgent(chief)),
    finished: finished.filter((it) => it !== seen),
    unconfirmed: [...unsettled.values()].filter(({ status, to }) => status === "unconfirmed" && nodes.has(to)),
  };
  const parts = ({ urgent, finished, unconfirmed }: AgentNews) => [
    ...[...urgent, ...finished].flatMap(({ node, notices }) => [node, notices]),
    ...unconfirmed,
  ];
  if (!shallow(parts(news), parts(useAgentNews.getState()))) useAgentNews.setState(news);
}

useCore.subscribe(({ nodes, agents, unsettled }, before) => {
  if (nodes !== before.nodes || agents !== before.agents || unsettled !== before.unsettled) update();
});
usePresence.subscribe(({ node }, before) => node && node !== before.node && update());
