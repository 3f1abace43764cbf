// The Terminal node: a shell that the human and the wired agents share.

import { Square, Unplug, Variable } from "lucide-react";
import { core, type PtyStatus } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Banner } from "../../kit/notices";
import { displayPath } from "../../kit/paths";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import { ProcessView, RestartButton } from "./ProcessView";
import { terminalStatus } from "./status";

export function TerminalNode({ node }: { node: NodeOf<"terminal"> }) {
  const pty = useCore((state) => state.ptys.get(node.id));
  const root = useCore((state) => state.workspace?.path ?? "");
  const run = pty?.run;
  return (
    <NodeFrame
      node={node}
      detail={pty && displayPath(pty.cwd, root)}
      status={terminalStatus(pty, (actor) => useCore.getState().nodes.get(actor)?.label ?? actor)}
      summary={pty?.last_line ?? ""}
      controls={
        run && (
          <Button small look="quiet" icon={Square} onClick={() => attempt(core.call("runs_cancel", { id: run.id }))}>
            {t("terminal.stop")}
          </Button>
        )
      }
    >
      <ProcessView pty={pty} />
      {pty?.process.state === "running" && <RestartAdvice pty={pty} />}
    </NodeFrame>
  );
}

function RestartAdvice({ pty: { node, stale_variables: names, integration } }: { pty: PtyStatus }) {
  if (names.length > 0) {
    return (
      <Banner icon={Variable} tone="attention" text={t("terminal.stale", { names: names.map((name) => `$${name}`) })}>
        <RestartButton node={node} look="attention">
          {t("terminal.restartToApply")}
        </RestartButton>
      </Banner>
    );
  }
  if (integration !== "lost") return null;
  return (
    <Banner icon={Unplug} text={t("terminal.lost")}>
      <RestartButton node={node} />
    </Banner>
  );
}
