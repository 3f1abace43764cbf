// How many things in the inbox need the human.

import { useSyncExternalStore } from "react";
import { useCore } from "../../ipc/store";
import { countUrgent, useAgentNews } from "../../nodes/agent/notices";
import { useTroubles } from "../../nodes/schedule/troubles";
import { useNodesInNeed } from "../attention";

export function inboxCount(): number {
  const { approvals, alerts, monitorNotices } = useCore.getState();
  const ofNodes = useTroubles.getState().length + useNodesInNeed.getState().length;
  return approvals.size + alerts.size + monitorNotices.length + ofNodes + countUrgent(useAgentNews.getState());
}

/** Calls `changed` whenever the count may have changed. Returns what stops that. */
export function watchInbox(changed: () => void): () => void {
  const stops = [useCore, useTroubles, useAgentNews, useNodesInNeed].map((store) => store.subscribe(changed));
  return () => stops.forEach((stop) => stop());
}

export const useInboxCount = () => useSyncExternalStore(watchInbox, inboxCount);
