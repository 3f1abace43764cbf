// Edits the rules of config.toml, which hold in every workspace.

import { useState } from "react";
import type { ConfigFile, Rule } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { t } from "../../locales";
import { RuleList } from "../rules/RuleList";
import { setConfig } from "./config";
import { asList, asTable, asText } from "./shapes";

/** A rule whose action is misspelt stops every agent, so it is shown as the strictest. */
function readRule(written: unknown): Rule {
  const { permission, pattern, action } = asTable(written);
  const known = action === "allow" || action === "ask" ? action : "deny";
  return { permission: asText(permission), pattern: asText(pattern), action: known };
}

export function UserRulesDialog({ file }: { file: ConfigFile }) {
  const written = file.values?.rules;
  // `[rules]` in place of `[[rules]]` is still one rule.
  const [rules, setRules] = useState(() => asList(written === undefined ? [] : [written].flat()).map(readRule));
  return (
    <FormDialog
      wide
      title={t("settings.rules.everywhere")}
      description={t("settings.rules.description")}
      action={t("settings.save")}
      submit={() => setConfig(["rules"], rules, file)}
    >
      <RuleList rules={rules} onChange={setRules} />
    </FormDialog>
  );
}
