// Adds or edits an MCP server, a tool, a language server, or the details of a provider or a model.

import { useState } from "react";
import type { ConfigFile } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { Field, TextField } from "../../kit/Field";
import { ErrorText } from "../../kit/notices";
import { Select } from "../../kit/Select";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import { setConfig } from "./config";
import { type DefinitionKind, formatOf, type Key, KINDS, readForm, showField, type Typed } from "./definitions";
import { asTable, tableAt } from "./shapes";

const WHOLE_ROW: Key[] = ["command", "url", "description"];

export interface DefinitionProps {
  file: ConfigFile;
  kind: DefinitionKind;
  /** The keys of the table that holds it. */
  within: string[];
  /** A new one has none yet. */
  name?: string;
}

export function DefinitionDialog({ file, kind, within, name }: DefinitionProps) {
  const all = tableAt(file.values, within);
  const written = asTable(name === undefined ? undefined : all[name]);
  const [newName, setNewName] = useState("");
  const [typed, setTyped] = useState<Typed>({});
  const { definition, problems } = readForm(written, typed);
  const isTaken = name === undefined && Object.hasOwn(all, newName.trim());
  const isNew = name === undefined && kind !== "providers";
  return (
    <FormDialog
      wide
      title={t(isNew ? `settings.definitions.${kind}.add` : "settings.definitions.edit", { name })}
      description={t(`settings.definitions.${kind}.description`)}
      action={t("settings.save")}
      isIncomplete={isTaken || (name === undefined && !newName.trim()) || Object.keys(problems).length > 0}
      submit={() => setConfig([...within, name ?? newName.trim()], definition, file)}
    >
      {name === undefined && (
        <TextField
          label={t(kind === "models" ? "settings.definitions.models.id" : "settings.definitions.name")}
          problem={isTaken ? t("settings.definitions.taken") : undefined}
          value={newName}
          onChange={setNewName}
        />
      )}
      <div className="grid grid-cols-2 gap-3">
        {KINDS[kind].map((key) => (
          <div
            key={key}
            className={
              WHOLE_ROW.includes(key) || (kind === "providers" && key === "headers") ? "col-span-2" : undefined
            }
          >
            <Control
              kind={kind}
              field={key}
              value={typed[key] ?? showField(written, key)}
              problem={problems[key]}
              onChange={(text) => setTyped({ ...typed, [key]: text })}
            />
          </div>
        ))}
      </div>
    </FormDialog>
  );
}

interface ControlProps {
  kind: DefinitionKind;
  field: Key;
  value: string;
  problem?: string;
  onChange(text: string): void;
}

function Control({ kind, field, value, problem, onChange }: ControlProps) {
  if (field === "read_only" && kind === "tools") {
    const label = t("settings.definitions.readOnly");
    return <Switch label={label} isOn={value === "*"} onChange={(isOn) => onChange(isOn ? "*" : "")} />;
  }
  const label = t(
    field === "read_only" ? "settings.definitions.readOnlyTools" : `settings.definitions.fields.${field}`,
  );
  const { isLong, example, choices } = formatOf(field);
  if (choices)
    return (
      <Field label={label}>
        <Select value={value} onChange={({ target }) => onChange(target.value)}>
          <option value="">{t("settings.definitions.choices.unset")}</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {choice === "true" || choice === "false" ? t(`settings.definitions.choices.${choice}`) : choice}
            </option>
          ))}
        </Select>
      </Field>
    );
  if (!isLong) return <TextField placeholder={example} {...{ label, value, problem, onChange }} />;
  return (
    <div className="flex flex-col gap-1">
      <Field label={label}>
        <textarea
          dir="ltr"
          rows={3}
          spellCheck={false}
          placeholder={example}
          aria-invalid={problem !== undefined}
          value={value}
          onChange={({ target }) => onChange(target.value)}
          className="field h-auto! resize-y py-1.5 font-mono text-sm"
        />
      </Field>
      <ErrorText error={problem ? { message: problem } : undefined} />
    </div>
  );
}
