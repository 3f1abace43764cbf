// The ways on for a confined node that could not start.

import { RotateCw } from "lucide-react";
import { apply } from "../../canvas/edits";
import { Button } from "../../kit/Button";
import { attempt } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { restart } from "../terminal/process";
import { openConfinement } from "./ConfinementDialog";
import { type Confinable, setSandbox } from "./settings";
import { checkAgain, sandboxSupport } from "./support";

export function FailedStart({ node }: { node: Confinable }) {
  const { data: support, error, reload } = useQuery(sandboxSupport);
  if (!support && !error) return null;
  const hasNoSandbox = support?.available === false;

  async function retry() {
    if (hasNoSandbox && !(await checkAgain()).available) return;
    reload();
    await restart(node.id);
  }
  async function goOnUnconfined() {
    await apply(setSandbox(node.id, { confined: false, ...(node.kind === "terminal" && { network: null }) }));
    await restart(node.id);
  }

  return (
    <>
      <Button icon={RotateCw} onClick={() => attempt(retry())}>
        {t("common.retry")}
      </Button>
      {hasNoSandbox ? (
        <Button onClick={() => attempt(goOnUnconfined())}>{t("confinement.without.action")}</Button>
      ) : (
        <Button onClick={() => attempt(openConfinement(node))}>{t("confinement.open")}</Button>
      )}
    </>
  );
}
