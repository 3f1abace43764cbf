// Where a provider's key comes from: the keyring, or a variable.

import { Choice } from "../../kit/Choice";
import { TextField } from "../../kit/Field";
import { t } from "../../locales";
import { type Draft, problemOfVariable } from "./draft";

interface KeyFieldsProps {
  draft: Draft;
  /** What an empty key means. */
  ifEmpty: "needed" | "optional" | "kept" | "lost";
  autoFocus: boolean;
  change(fields: Partial<Draft>): void;
}

export function KeyFields({ draft, ifEmpty, autoFocus, change }: KeyFieldsProps) {
  const problem = problemOfVariable(draft.variable);
  return (
    <>
      {draft.keyIn === "keyring" ? (
        <TextField
          name="key"
          type="password"
          autoFocus={autoFocus}
          label={t("models.form.key")}
          placeholder={t(`models.form.ifEmpty.${ifEmpty}`)}
          hint={t("models.form.keyHint")}
          value={draft.key}
          onChange={(key) => change({ key })}
        />
      ) : (
        <TextField
          name="variable"
          autoFocus={autoFocus}
          label={t("models.form.variable")}
          placeholder={t("models.form.variableExample")}
          hint={t("models.form.variableHint", { name: draft.variable.trim() || "MY_API_KEY" })}
          problem={problem}
          value={draft.variable}
          onChange={(variable) => change({ variable })}
        />
      )}
      <Choice<Draft["keyIn"]>
        label={t("models.form.keyIn.label")}
        value={draft.keyIn}
        onChange={(keyIn) => change({ keyIn })}
        options={[
          ["keyring", t("models.form.keyIn.keyring")],
          ["environment", t("models.form.keyIn.environment")],
        ]}
      />
    </>
  );
}
