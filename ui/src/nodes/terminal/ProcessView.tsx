// A process's screen, with what to do when the process has ended or could not start.

import { CircleAlert, Power, RotateCw } from "lucide-react";
import type { ComponentProps } from "react";
import type { NodeId, PtyStatus } from "../../ipc";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { FailedStart } from "../confinement/FailedStart";
import type { Confinable } from "../confinement/settings";
import { restart } from "./process";
import { Screen } from "./screen/Screen";

export function RestartButton({ node, children, ...rest }: { node: NodeId } & ComponentProps<typeof Button>) {
  return (
    <Button small icon={RotateCw} onClick={() => attempt(restart(node))} {...rest}>
      {children ?? t("terminal.restart")}
    </Button>
  );
}

export function ProcessView({ node, pty, hasGutter }: { node: Confinable; pty?: PtyStatus; hasGutter?: boolean }) {
  if (!pty) return null;
  const { process } = pty;
  if (process.state === "failed") {
    return (
      <Placeholder icon={CircleAlert} text={process.message}>
        {node.confined ? (
          <FailedStart node={node} />
        ) : (
          <RestartButton node={node.id} small={false}>
            {t("common.retry")}
          </RestartButton>
        )}
      </Placeholder>
    );
  }
  return (
    <>
      <Screen node={node.id} hasGutter={hasGutter} />
      {process.state === "exited" && (
        <Banner icon={Power} text={t("terminal.exited", { code: process.code })}>
          <RestartButton node={node.id} />
        </Banner>
      )}
    </>
  );
}
