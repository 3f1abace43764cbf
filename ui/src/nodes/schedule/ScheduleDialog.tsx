// The form for what a Schedule delivers and when, for a new one or for one on the canvas.

import { useState } from "react";
import { addNode, apply, type Origin } from "../../canvas/edits";
import type { Node } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { FormDialog } from "../../kit/Dialog";
import { ErrorText } from "../../kit/notices";
import { submitOnChord } from "../../kit/submitOnChord";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { timingOf, type When, whenOf } from "./presets";
import { useTarget } from "./target";
import { LABEL, TimingFields } from "./TimingFields";
import { Upcoming } from "./Upcoming";
import { machineZone } from "./zones";

type Settings = When & { payload: string; zone?: string };

export const AddSchedule = ({ origin }: { origin: Origin }) => (
  <Form
    title={t("canvas.add", { kind: t("kinds.schedule") })}
    description={t(`schedules.form.${origin.wireTo ? "staysPaused" : "startsPaused"}`)}
    action={t("schedules.form.add")}
    target={origin.wireTo}
    saved={{ payload: "" }}
    save={(settings) => addNode({ kind: "schedule", paused: true, ...settings }, origin)}
  />
);

export function EditSchedule({ node }: { node: NodeOf<"schedule"> }) {
  // A payload that was left alone is not sent, so that it cannot overwrite a newer one.
  const save = ({ payload, cron, at, zone }: Settings) =>
    apply(
      updateNode(node.id, { cron: cron ?? null, at: at ?? null, zone, ...(payload !== node.payload && { payload }) }),
    );
  return (
    <Form
      title={t("schedules.form.title", { label: node.label })}
      description={t(`schedules.form.${node.paused ? "staysPaused" : "pauses"}`)}
      action={t("schedules.form.save")}
      target={useTarget(node.id)}
      saved={node}
      save={save}
    />
  );
}

interface FormProps {
  title: string;
  description: string;
  action: string;
  target?: Node;
  saved: Settings;
  save(settings: Settings): Promise<unknown>;
}

function Form({ target, saved, save, ...words }: FormProps) {
  const [payload, setPayload] = useState(saved.payload);
  const [timing, setTiming] = useState(() => timingOf(saved));
  const [typedZone, setZone] = useState(saved.zone ?? machineZone());
  const zone = typedZone.trim() || machineZone();
  const when = whenOf(timing);
  const isReadable = typeof when === "object";
  const isPrompt = target?.kind === "agent";
  return (
    <FormDialog
      wide
      {...words}
      isIncomplete={!isReadable}
      submit={async () => isReadable && save({ payload, zone, ...when })}
    >
      <label className={LABEL}>
        {t(`schedules.${isPrompt ? "prompt" : "command"}`)}
        <textarea
          name="payload"
          dir={isPrompt ? "auto" : "ltr"}
          rows={3}
          value={payload}
          placeholder={t(`schedules.form.example.${isPrompt ? "prompt" : "command"}`)}
          spellCheck={false}
          onChange={({ target }) => setPayload(target.value)}
          onKeyDown={submitOnChord}
          className="field h-auto resize-none py-1.5 font-mono text-base text-ink select-text [font-variant-ligatures:none]"
        />
      </label>
      <TimingFields timing={timing} zone={typedZone} onTiming={setTiming} onZone={setZone} />
      {/* As tall as five times, so that the buttons stay put while one types. */}
      <div className="min-h-34 rounded-md bg-hover px-3 py-2">
        {isReadable ? (
          <Upcoming {...when} zone={zone} />
        ) : (
          <ErrorText error={{ code: "invalid", message: t(`schedules.fault.${when}`) }} />
        )}
      </div>
    </FormDialog>
  );
}
