// Edits the workspace's rules or one agent's, and tries a command against them before they are saved.

import { X } from "lucide-react";
import { useCallback, useState } from "react";
import { core, type NodeId } from "../../ipc";
import type { Policy, Preset, SandboxSupport } from "../../ipc/generated";
import { labelOf } from "../../ipc/store";
import { IconButton } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { FormDialog, Section } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { sandboxSupport } from "../../nodes/confinement/support";
import { Exposure } from "./Exposure";
import { Parts, Verdict } from "./Parts";
import { RuleList } from "./RuleList";

export async function openRules(agent?: NodeId) {
  const [saved, sandbox] = await Promise.all([core.call("policy_get", { agent }), sandboxSupport()]);
  openOverlay(<RulesDialog agent={agent} saved={saved} sandbox={sandbox} />);
}

function RulesDialog({ agent, saved, sandbox }: { agent?: NodeId; saved: Policy; sandbox: SandboxSupport }) {
  const [policy, setPolicy] = useState(saved);
  // Without confinement, nothing would stand behind an autonomous agent.
  const offersAutonomous = sandbox.available || saved.preset === "autonomous";
  const presets: Preset[] = offersAutonomous ? ["read_only", "careful", "autonomous"] : ["read_only", "careful"];
  return (
    <FormDialog
      wide
      title={agent ? t("rules.agentTitle", { label: labelOf(agent) }) : t("rules.title")}
      description={t(agent ? "rules.agentDescription" : "rules.description")}
      action={t("rules.save")}
      submit={() => core.call("policy_set", { agent, ...policy })}
    >
      {!agent && (
        <Section title={t("rules.preset.title")}>
          <div className="flex items-center gap-3">
            <Choice
              label={t("rules.preset.title")}
              value={policy.preset}
              options={presets.map((it) => [it, t(`rules.preset.${it}`)])}
              onChange={(preset) => setPolicy({ ...policy, preset })}
            />
            <p className="text-sm text-muted">{t(`rules.meaning.${policy.preset}`)}</p>
          </div>
          {sandbox.problem && (
            <p className="text-sm wrap-anywhere text-faint select-text">
              {t("rules.needsSandbox", { problem: sandbox.problem })}
            </p>
          )}
          {policy.preset === "autonomous" && <Exposure />}
        </Section>
      )}
      <Section title={t("rules.own")}>
        <RuleList rules={policy.rules} onChange={(rules) => setPolicy({ ...policy, rules })} />
      </Section>
      {!agent && <AlwaysAllowed />}
      <Trial agent={agent} policy={policy} />
    </FormDialog>
  );
}

const listAllowances = () => core.call("allowances_list", {});

function AlwaysAllowed() {
  const { data = [], error, reload } = useQuery(listAllowances);
  if (data.length === 0) return <ErrorText error={error} />;
  return (
    <Section title={t("rules.always")}>
      <ul className="flex flex-wrap gap-1 text-sm">
        {data.map((allowance) => (
          <li key={JSON.stringify(allowance)} className="flex items-center gap-1.5 rounded-md border ps-2">
            {allowance.permission !== "shell" && <span className="text-faint">{allowance.permission}</span>}
            <Exact text={allowance.pattern} />
            {allowance.host && <span className="text-faint">{t("inbox.onHost", { host: allowance.host })}</span>}
            <IconButton
              small
              icon={X}
              label={t("rules.forget", { pattern: allowance.pattern })}
              onClick={() => attempt(core.call("allowances_remove", { allowances: [allowance] }).then(reload))}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Trial({ agent, policy }: { agent?: NodeId; policy: Policy }) {
  const [command, setCommand] = useState("");
  const judge = useCallback(async () => {
    const rules = policy.rules.filter((rule) => rule.permission && rule.pattern.trim());
    return command.trim() ? core.call("policy_check", { command, agent, rules, preset: policy.preset }) : undefined;
  }, [command, agent, policy]);
  const { data, error } = useQuery(judge);
  return (
    <Section title={t("rules.try")}>
      <div className="flex items-center gap-3">
        <input
          aria-label={t("rules.try")}
          placeholder="cargo test && git push"
          value={command}
          spellCheck={false}
          onChange={(event) => setCommand(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          className="field font-mono text-sm"
        />
        <output className="shrink-0 empty:hidden">{data && <Verdict action={data.verdict} />}</output>
      </div>
      {data && <Parts parts={data.parts} hasVerdicts />}
      <ErrorText error={error} />
    </Section>
  );
}
