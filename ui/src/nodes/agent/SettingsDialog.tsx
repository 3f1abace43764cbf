// An agent's role text, its model and flags, and what it may do beyond its wires.

import { type ReactNode, useState } from "react";
import { split } from "shlex";
import { apply } from "../../canvas/edits";
import { commandLine } from "../../canvas/transfer/review";
import { updateNode } from "../../ipc/changes";
import { FormDialog } from "../../kit/Dialog";
import { submitOnChord } from "../../kit/submitOnChord";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { restart } from "../terminal/process";
import { isCli } from "./clis";

function readFlags(line: string): string[] {
  try {
    return split(line);
  } catch (cause) {
    throw new Error(t("team.settings.badArgs"), { cause });
  }
}

export function SettingsDialog({ node }: { node: NodeOf<"agent"> }) {
  const [instructions, setInstructions] = useState(node.instructions ?? "");
  const [model, setModel] = useState(node.model ?? "");
  const [flags, setFlags] = useState(commandLine(node.args ?? []));
  const [ownShell, setOwnShell] = useState(node.own_shell ?? false);
  const [editsCanvas, setEditsCanvas] = useState(node.can_edit_canvas ?? false);
  const [isVendors, isBuiltin] = [isCli(node), node.driver === "builtin"];

  const save = async () =>
    apply(
      updateNode(node.id, {
        instructions: instructions.trim() || null,
        can_edit_canvas: editsCanvas,
        ...(isBuiltin && { model: model.trim() || null }),
        ...(isVendors && { model: model.trim() || null, args: readFlags(flags), own_shell: ownShell }),
      }),
    );
  const saveAndRestart = { action: t("confinement.saveAndRestart"), submit: () => save().then(() => restart(node.id)) };

  return (
    <FormDialog
      wide
      title={t("team.settings.title", { label: node.label })}
      description={t(`team.settings.description.${isVendors ? "cli" : isBuiltin ? "builtin" : "other"}`)}
      action={t("confinement.save")}
      submit={save}
      alternative={node.driver === "external" || isBuiltin ? undefined : saveAndRestart}
    >
      <Field label={t("team.settings.instructions")}>
        <textarea
          name="instructions"
          rows={5}
          value={instructions}
          placeholder={t("team.settings.instructionsExample")}
          onChange={({ target }) => setInstructions(target.value)}
          onKeyDown={submitOnChord}
          className="field h-auto resize-none py-1.5 select-text"
        />
      </Field>
      {isBuiltin && <Words name="reference" value={model} onChange={setModel} />}
      {isVendors && (
        <>
          <div className="grid grid-cols-[1fr_2fr] gap-2">
            <Words name="model" value={model} onChange={setModel} />
            <Words name="args" value={flags} onChange={setFlags} />
          </div>
          <Permission name="ownShell" isOn={ownShell} onChange={setOwnShell} />
        </>
      )}
      <Permission name="editsCanvas" isOn={editsCanvas} onChange={setEditsCanvas} />
    </FormDialog>
  );
}

const Field = ({ label, children }: { label: string; children: ReactNode }) => (
  <label className="flex flex-col gap-1">
    <span className="text-sm font-medium text-muted">{label}</span>
    {children}
  </label>
);

interface WordsProps {
  name: "model" | "reference" | "args";
  value: string;
  onChange(value: string): void;
}

const Words = ({ name, value, onChange }: WordsProps) => (
  <Field label={t(`team.settings.${name}`)}>
    <input
      name={name}
      value={value}
      placeholder={t(`team.settings.${name}Example`)}
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
      className="field font-mono [font-variant-ligatures:none] placeholder:font-sans"
    />
  </Field>
);

interface PermissionProps {
  name: "ownShell" | "editsCanvas";
  isOn: boolean;
  onChange(isOn: boolean): void;
}

const Permission = ({ name, ...setting }: PermissionProps) => (
  <div>
    <Switch label={t(`team.settings.${name}`)} {...setting} />
    <p className="text-sm text-muted">{t(`team.settings.${name}Hint`)}</p>
  </div>
);
