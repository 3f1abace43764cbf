// Names the agent that added a Schedule, and as which it runs.

import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";

export function RunsAs({ agent: id }: { agent: NodeId }) {
  const agent = useCore((state) => state.nodes.get(id));
  return (
    <p data-runs-as className="text-sm wrap-anywhere text-muted">
      {agent?.kind === "agent" ? t("canvasEdit.runsAs", { agent: agent.label }) : t("canvasEdit.orphaned")}
    </p>
  );
}
