// The one thing that a Terminal most needs to say below its screen, with what to do about it.

import { LockKeyhole, Plus, Split, Unplug, Variable, X } from "lucide-react";
import type { NodeId, PtyStatus } from "../../../ipc";
import { useCore, useLabel } from "../../../ipc/store";
import { Button, IconButton } from "../../../kit/Button";
import { Banner } from "../../../kit/notices";
import { toastError } from "../../../kit/toasts";
import { useSubmit } from "../../../kit/useSubmit";
import { t } from "../../../locales";
import { StaleSandbox } from "../../confinement/banners";
import type { NodeOf } from "../../kinds";
import { RestartButton } from "../ProcessView";
import { addSibling, closeOffer, useTurnedAway } from "./sibling";

interface AdviceProps {
  node: NodeOf<"terminal">;
  pty: PtyStatus;
}

export function Advice({ node, pty }: AdviceProps) {
  const { run, stale_variables: names, integration } = pty;
  const turnedAway = useTurnedAway(pty);
  const isAgents = useCore(({ nodes }) => run && nodes.get(run.actor)?.kind === "agent");
  if (run?.needs === "password") {
    const text = t(`sharing.password.${isAgents ? "how" : "plain"}`, { agent: run.actor_label });
    return <Banner icon={LockKeyhole} tone="attention" text={text} />;
  }
  if (turnedAway) return <SiblingOffer node={node} pty={pty} agent={turnedAway} />;
  if (names.length > 0) {
    return (
      <Banner icon={Variable} tone="attention" text={t("terminal.stale", { names: names.map((name) => `$${name}`) })}>
        <RestartButton node={node.id} look="attention">
          {t("terminal.restartToApply")}
        </RestartButton>
      </Banner>
    );
  }
  if (pty.stale_sandbox) return <StaleSandbox node={node.id} />;
  if (integration !== "lost") return null;
  return (
    <Banner icon={Unplug} text={t("terminal.lost")}>
      <RestartButton node={node.id}>{t("terminal.restore")}</RestartButton>
    </Banner>
  );
}

function SiblingOffer({ node, pty, agent: id }: AdviceProps & { agent: NodeId }) {
  const agent = useLabel(id);
  const { submit, isBusy } = useSubmit(() => addSibling(node, pty.cwd, id).catch(toastError));
  return (
    // The human is at work in this Terminal, and keeps its keyboard.
    <div onMouseDown={(event) => event.preventDefault()}>
      <Banner icon={Split} text={t("sharing.sibling.text", { agent })}>
        <Button small icon={Plus} disabled={isBusy} onClick={() => submit()}>
          {t("sharing.sibling.add")}
        </Button>
        <IconButton small icon={X} label={t("common.dismiss")} onClick={() => closeOffer(node.id, id)} />
      </Banner>
    </div>
  );
}
