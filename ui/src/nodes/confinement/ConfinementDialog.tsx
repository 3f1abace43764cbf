// Chooses whether a Terminal or a hosted Agent runs in a sandbox, and what that allows.

import { RotateCw } from "lucide-react";
import { Fragment, useState } from "react";
import { apply } from "../../canvas/edits";
import type { SandboxSupport } from "../../ipc";
import { Button } from "../../kit/Button";
import { FormDialog, Section } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { restart } from "../terminal/process";
import { PathList } from "./PathList";
import { type Confinable, isReviewer, setSandbox } from "./settings";
import { checkAgain, sandboxSupport } from "./support";

export async function openConfinement(node: Confinable) {
  openOverlay(<ConfinementDialog node={node} known={await sandboxSupport()} />);
}

function ConfinementDialog({ node, known }: { node: Confinable; known: SandboxSupport }) {
  const isTerminal = node.kind === "terminal";
  const isDurable = isTerminal && !!node.durable;
  const [support, setSupport] = useState(known);
  const [confined, setConfined] = useState(node.confined ?? false);
  const [hasNetwork, setHasNetwork] = useState(!isTerminal || node.network !== false);
  const [paths, setPaths] = useState(node.paths ?? []);

  const save = () =>
    apply(
      setSandbox(node.id, {
        confined,
        paths: paths.map((it) => ({ ...it, path: it.path.trim() })).filter(({ path }) => path !== ""),
        ...(isTerminal && { network: confined && !hasNetwork ? false : null }),
      }),
    );
  const onlySave = { action: t("confinement.save"), submit: save };
  const saveAndRestart = { action: t("confinement.saveAndRestart"), submit: () => save().then(() => restart(node.id)) };
  const hasProcess = isTerminal || node.driver !== "builtin";

  return (
    <FormDialog
      wide
      title={t("confinement.title", { label: node.label })}
      description={t(`confinement.description.${node.kind}`)}
      {...(hasProcess ? { ...saveAndRestart, alternative: onlySave } : onlySave)}
    >
      <Switch
        label={t("confinement.confined")}
        isOn={confined}
        disabled={(!support.available || isDurable) && !confined}
        onChange={setConfined}
      />
      {isDurable && <p className="text-sm text-muted">{t("durable.unconfined")}</p>}
      {!support.available && (
        <div className="flex items-start gap-2 rounded-md bg-hover p-2 text-sm">
          <p className="flex-1 wrap-anywhere select-text">
            <Worded text={support.problem ?? ""} />
          </p>
          <Button small icon={RotateCw} onClick={() => attempt(checkAgain().then(setSupport))}>
            {t("confinement.checkAgain")}
          </Button>
        </div>
      )}
      <Section title={t("confinement.account.title")}>
        <Account node={node} />
      </Section>
      {confined && isTerminal && <Switch label={t("confinement.network")} isOn={hasNetwork} onChange={setHasNetwork} />}
      {confined && (
        <Section title={t("confinement.paths.title")}>
          <PathList paths={paths} onChange={setPaths} />
        </Section>
      )}
    </FormDialog>
  );
}

function Account({ node }: { node: Confinable }) {
  const rows = [
    [t("confinement.account.write"), t(`confinement.account.${isReviewer(node) ? "reviewer" : node.kind}`)],
    [t("confinement.account.read"), t("confinement.account.readOnly")],
    [t("confinement.account.hide"), t("confinement.account.hidden")],
  ];
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5 rounded-md border p-3 text-sm">
      {rows.map(([term, meaning]) => (
        <Fragment key={term}>
          <dt className="font-medium">{term}</dt>
          <dd className="text-muted">{meaning}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
