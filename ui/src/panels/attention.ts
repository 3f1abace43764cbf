// Finds the nodes that need the human, which are the ones drawn in amber.

import { goTo } from "../canvas/camera";
import { selectedNodes } from "../canvas/view";
import { useCore } from "../ipc/store";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { documentStatus } from "../nodes/document/sessions";
import { terminalStatus } from "../nodes/terminal/status";

export function goToNextInNeed() {
  const { nodes, ptys } = useCore.getState();
  const inNeed = [...nodes.values()].filter(
    ({ id }) => documentStatus(id)?.hasConflict || terminalStatus(ptys.get(id), String).tone === "attention",
  );
  const [current] = selectedNodes();
  const next = inNeed[(inNeed.findIndex((node) => node === current) + 1) % inNeed.length];
  if (next) goTo(next);
  else toast(t("actions.nothingInNeed"));
}
