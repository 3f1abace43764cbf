// Tells a confined agent's human why it gets no server, and where to change that.

import { Box } from "lucide-react";
import type { NodeId } from "../../ipc";
import { Button } from "../../kit/Button";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { useAgent } from "../../nodes/chat/drivers";
import { openConfinement } from "../../nodes/confinement/ConfinementDialog";

export function Withheld({ node, from }: { node: NodeId; from?: { withheld_from: NodeId[] }[] }) {
  const agent = useAgent(node);
  if (!agent?.confined || !from?.some((server) => server.withheld_from.includes(node))) return null;
  return (
    <div role="note" className="flex items-center gap-2 rounded-md bg-hover p-2 text-sm">
      <Box size={14} className="text-muted" />
      <p className="flex-1">{t("extensions.withheld", { label: agent.label })}</p>
      <Button small onClick={() => attempt(openConfinement(agent))}>
        {t("confinement.open")}
      </Button>
    </div>
  );
}
