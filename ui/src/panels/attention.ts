// Finds the nodes that need the human, which are the ones drawn in amber.

import { goTo } from "../canvas/camera";
import { selectedNodes } from "../canvas/view";
import type { Node, PtyStatus } from "../ipc";
import type { Mirror } from "../ipc/mirror";
import { useCore } from "../ipc/store";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { documentStatus } from "../nodes/document/sessions";
import { terminalStatus } from "../nodes/terminal/status";

/** Those whose own content needs the human. An approval is answered in the inbox. */
export function nodesInNeed({ nodes, ptys }: Mirror): Node[] {
  const needsHuman = (pty?: PtyStatus) => pty && terminalStatus(pty, String).tone === "attention";
  return [...nodes.values()].filter(({ id }) => documentStatus(id)?.hasConflict || needsHuman(ptys.get(id)));
}

export function goToNextInNeed(openInbox: () => void) {
  if (useCore.getState().approvals.size > 0) return openInbox();
  const inNeed = nodesInNeed(useCore.getState());
  const [current] = selectedNodes();
  const next = inNeed[(inNeed.findIndex((node) => node === current) + 1) % inNeed.length];
  if (next) goTo(next);
  else toast(t("actions.nothingInNeed"));
}
