// How many things in the inbox need the human.

import { useCore } from "../../ipc/store";
import { countUrgent, useAgentNews } from "../../nodes/agent/notices";
import { useTroubles } from "../../nodes/schedule/troubles";
import { useNodesInNeed } from "../attention";

export const useInboxCount = () =>
  useCore(({ approvals, alerts }) => approvals.size + alerts.size) +
  useTroubles((all) => all.length) +
  useAgentNews(countUrgent) +
  useNodesInNeed((all) => all.length);
