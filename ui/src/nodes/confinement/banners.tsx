// What a node says about its sandbox, below its screen.

import { Box, Lock } from "lucide-react";
import type { NodeId, SandboxStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Banner } from "../../kit/notices";
import { displayPath } from "../../kit/paths";
import { t } from "../../locales";
import { RestartButton } from "../terminal/ProcessView";

export function StaleSandbox({ node }: { node: NodeId }) {
  const change = useCore(({ nodes, ptys }) => {
    const settings = nodes.get(node);
    if (!ptys.get(node)?.sandbox) return "toConfined";
    return settings && "confined" in settings && settings.confined ? "changed" : "toUnconfined";
  });
  const paths = useCore(({ ptys }) => ptys.get(node)?.sandbox?.lapsed);
  const text = paths?.length ? t("confinement.stale.lapsed", { paths }) : t(`confinement.stale.${change}`);
  return (
    <Banner icon={Box} tone="attention" text={text}>
      <RestartButton node={node} look="attention">
        {t("terminal.restartToApply")}
      </RestartButton>
    </Banner>
  );
}

/** The kernel cannot tell the human's commands from an agent's. */
export function SharedLimit({ sandbox: { tree, is_tree_writable, guarded } }: { sandbox: SandboxStatus }) {
  const root = useCore((state) => state.workspace?.path ?? "");
  const paths = (is_tree_writable ? guarded : [tree, ...guarded]).map((path) => displayPath(path, root));
  return paths.length > 0 && <Banner icon={Lock} text={t("confinement.shared", { paths })} />;
}
