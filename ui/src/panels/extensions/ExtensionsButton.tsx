// Opens the browser for a chat's MCP servers and skills. It lists nothing itself, since listing starts the servers.

import { Blocks } from "lucide-react";
import type { NodeId } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { t } from "../../locales";
import { useAbility } from "../../nodes/chat/drivers";
import { openExtensions } from "./ExtensionsDialog";

export function ExtensionsButton({ node }: { node: NodeId }) {
  if (!useAbility(node, "extensions")) return null;
  return (
    <IconButton
      small
      icon={Blocks}
      label={t("extensions.open")}
      aria-haspopup="dialog"
      onClick={() => openExtensions(node)}
    />
  );
}
