// An ordered list of rules that can be edited.

import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import type { Rule, RuleAction } from "../../ipc/generated";
import { Button, IconButton } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { t } from "../../locales";

const ACTIONS: RuleAction[] = ["allow", "ask", "deny"];
const PERMISSIONS = ["shell", "read", "edit", "external_directory", "fetch", "lsp", "terminal_send", "file_write", "*"];

export function RuleList({ rules, onChange }: { rules: Rule[]; onChange(rules: Rule[]): void }) {
  const change = (index: number, to: Partial<Rule>) => onChange(rules.with(index, { ...rules[index]!, ...to }));
  const swap = (a: number, b: number) => onChange(rules.with(a, rules[b]!).with(b, rules[a]!));
  return (
    <div className="flex flex-col items-start gap-1">
      <datalist id="permissions">
        {PERMISSIONS.map((permission) => (
          <option key={permission} value={permission} />
        ))}
      </datalist>
      {rules.map(({ action, permission, pattern }, index) => (
        <div key={index} data-rule className="flex w-full items-center gap-1">
          <Choice
            label={t("rules.field.action")}
            value={action}
            options={ACTIONS.map((it) => [it, t(`rules.action.${it}`)])}
            onChange={(chosen) => change(index, { action: chosen })}
          />
          <input
            list="permissions"
            aria-label={t("rules.field.permission")}
            value={permission}
            spellCheck={false}
            onChange={(event) => change(index, { permission: event.target.value })}
            className="field w-28 shrink-0 font-mono text-sm"
          />
          <input
            aria-label={t("rules.field.pattern")}
            placeholder="npm test *"
            value={pattern}
            spellCheck={false}
            autoFocus={pattern === ""}
            onChange={(event) => change(index, { pattern: event.target.value })}
            className="field font-mono text-sm"
          />
          <IconButton
            small
            icon={ArrowUp}
            label={t("rules.up")}
            disabled={index === 0}
            onClick={() => swap(index, index - 1)}
          />
          <IconButton
            small
            icon={ArrowDown}
            label={t("rules.down")}
            disabled={index === rules.length - 1}
            onClick={() => swap(index, index + 1)}
          />
          <IconButton small icon={X} label={t("rules.remove")} onClick={() => onChange(rules.toSpliced(index, 1))} />
        </div>
      ))}
      <Button
        small
        icon={Plus}
        onClick={() => onChange([...rules, { action: "allow", permission: "shell", pattern: "" }])}
      >
        {t("rules.add")}
      </Button>
    </div>
  );
}
