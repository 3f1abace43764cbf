// An agent's role text, its model and flags, and what it may do beyond its wires.

import { useState } from "react";
import { apply } from "../../canvas/edits";
import { commandLine } from "../../canvas/transfer/review";
import { core } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { FormDialog } from "../../kit/Dialog";
import { Field, TextField } from "../../kit/Field";
import { submitOnChord } from "../../kit/submitOnChord";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import { isChat } from "../chat/drivers";
import type { NodeOf } from "../kinds";
import { restart } from "../terminal/process";
import { isCli, useCanLoseShell } from "./clis";
import { readWords } from "./words";

const MAX_STEPS = 2 ** 32 - 1;

const isStepLimit = (typed: string) => typed === "" || (/^0*[1-9]\d*$/.test(typed) && Number(typed) <= MAX_STEPS);

export function SettingsDialog({ node }: { node: NodeOf<"agent"> }) {
  const [instructions, setInstructions] = useState(node.instructions ?? "");
  const [model, setModel] = useState(node.model ?? "");
  const [flags, setFlags] = useState(commandLine(node.args ?? []));
  const [command, setCommand] = useState(commandLine(node.command ?? []));
  const [steps, setSteps] = useState(String(node.max_steps ?? ""));
  const [ownShell, setOwnShell] = useState(node.own_shell ?? false);
  const [editsCanvas, setEditsCanvas] = useState(node.can_edit_canvas ?? false);
  const [isVendors, isBuiltin, isAcp] = [isCli(node), node.driver === "builtin", node.driver === "acp"];
  const takesFlags = isVendors || node.driver === "pi-rpc";
  const canLoseShell = useCanLoseShell(node);
  const hasStepLimit = isStepLimit(steps.trim());

  const save = async () =>
    apply(
      updateNode(node.id, {
        instructions: instructions.trim() || null,
        can_edit_canvas: editsCanvas,
        ...((isVendors || isChat(node)) && { model: model.trim() || null }),
        ...(isBuiltin && { max_steps: Number(steps) || null }),
        ...(isAcp && { command: readWords(command, "command"), own_shell: ownShell }),
        ...(takesFlags && { args: readWords(flags, "args"), own_shell: ownShell }),
      }),
    );
  const startAgain = (): Promise<unknown> =>
    isChat(node) ? core.call("chats_restart", { node: node.id }) : restart(node.id);
  const saveAndRestart = { action: t("confinement.saveAndRestart"), submit: () => save().then(startAgain) };
  const kind = isVendors ? "cli" : isBuiltin ? "builtin" : isChat(node) ? "program" : "other";

  return (
    <FormDialog
      wide
      title={t("team.settings.title", { label: node.label })}
      description={t(`team.settings.description.${kind}`)}
      action={t("confinement.save")}
      isIncomplete={!hasStepLimit || (isAcp && command.trim() === "")}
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
      {isBuiltin && (
        <div className="grid grid-cols-[3fr_2fr] gap-2">
          <Words name="reference" value={model} onChange={setModel} />
          <Words
            name="steps"
            value={steps}
            hint={t("team.settings.stepsHint")}
            problem={hasStepLimit ? undefined : t("team.settings.badSteps")}
            onChange={setSteps}
          />
        </div>
      )}
      {(takesFlags || isAcp) && (
        <>
          <div className="grid grid-cols-[1fr_2fr] gap-2">
            <Words name="model" value={model} onChange={setModel} />
            {isAcp ? (
              <Words name="command" value={command} onChange={setCommand} />
            ) : (
              <Words name="args" value={flags} onChange={setFlags} />
            )}
          </div>
          {(takesFlags || canLoseShell) && <Permission name="ownShell" isOn={ownShell} onChange={setOwnShell} />}
        </>
      )}
      <Permission name="editsCanvas" isOn={editsCanvas} onChange={setEditsCanvas} />
    </FormDialog>
  );
}

interface WordsProps {
  name: "model" | "reference" | "args" | "command" | "steps";
  value: string;
  hint?: string;
  problem?: string;
  onChange(value: string): void;
}

const Words = (props: WordsProps) => (
  <TextField
    label={t(`team.settings.${props.name}`)}
    placeholder={t(`team.settings.${props.name}Example`)}
    {...props}
  />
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
