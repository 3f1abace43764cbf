// Sets the limits on runs and sandboxes, and how long the record is kept.

import { Gauge } from "lucide-react";
import { useId, useState } from "react";
import { core, type SettingsChange } from "../../ipc";
import { useCore } from "../../ipc/store";
import { confirm, FormDialog } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";
import { keepsLess, type Limit, readLimit, showLimit } from "./limits";
import { noteDeletion } from "./retention";

const DAY_MS = 24 * 60 * 60 * 1000;

const GROUPS = [
  ["run", ["run_seconds", "run_output_mib"]],
  ["sandbox", ["sandbox_memory_mib", "sandbox_processes"]],
  ["record", ["keep_runs_days"]],
] as const;

export const openLimits = () => openOverlay(<LimitsDialog />);

export const limitsAction = (): Action => ({
  id: "limits",
  label: t("activity.limits.open"),
  icon: Gauge,
  run: openLimits,
});

async function save(change: SettingsChange) {
  const submit = () => core.call("settings_set", change);
  const count = change.keep_runs_days;
  if (count === undefined || !keepsLess(useCore.getState().settings.keep_runs_days, count)) return submit();
  const date = new Date(Math.max(0, Date.now() - count * DAY_MS));
  confirm({
    title: t("activity.limits.confirm.title", { count }),
    description: t("activity.limits.confirm.description", {
      date: formatDate(date, { dateStyle: "long", timeStyle: "short" }),
    }),
    action: t("activity.limits.confirm.action"),
    submit: () => submit().then(noteDeletion),
  });
}

function LimitsDialog() {
  const saved = useCore((state) => state.settings);
  // Only what was typed is sent, so a setting that changes elsewhere meanwhile is left alone.
  const [typed, setTyped] = useState<ReadonlyMap<Limit, string>>(new Map());
  const values = [...typed].map(([limit, text]) => [limit, readLimit(limit, text).value] as const);
  return (
    <FormDialog
      title={t("activity.limits.title")}
      description={t("activity.limits.description")}
      action={t("activity.limits.save")}
      isIncomplete={values.some(([, value]) => value === undefined)}
      submit={() => save(Object.fromEntries(values))}
    >
      {GROUPS.map(([group, limits]) => (
        <div
          key={group}
          role="group"
          aria-label={t(`activity.limits.groups.${group}.title`)}
          className="flex flex-col gap-2 border-t pt-3"
        >
          <div>
            <h3 className="font-medium">{t(`activity.limits.groups.${group}.title`)}</h3>
            <p className="text-sm text-faint">{t(`activity.limits.groups.${group}.hint`)}</p>
          </div>
          {limits.map((limit) => (
            <Field
              key={limit}
              limit={limit}
              text={typed.get(limit) ?? showLimit(limit, saved[limit])}
              onChange={(text) => setTyped((all) => new Map(all).set(limit, text))}
            />
          ))}
        </div>
      ))}
    </FormDialog>
  );
}

function Field({ limit, text, onChange }: { limit: Limit; text: string; onChange(text: string): void }) {
  const { problem } = readLimit(limit, text);
  const problemId = useId();
  return (
    <div>
      <label className="flex items-center gap-2 text-muted">
        <span className="flex-1">{t(`activity.limits.fields.${limit}.label`)}</span>
        <input
          name={limit}
          value={text}
          inputMode="decimal"
          autoComplete="off"
          placeholder={t(limit === "keep_runs_days" ? "activity.limits.forever" : "activity.limits.none")}
          aria-invalid={problem !== undefined}
          aria-describedby={problem && problemId}
          onChange={(event) => onChange(event.target.value)}
          className="field w-24! text-end text-ink tabular-nums"
        />
        <span className="w-12 text-sm">{t(`activity.limits.fields.${limit}.unit`)}</span>
      </label>
      {problem && (
        <p id={problemId} role="alert" className="mt-1 text-end text-sm text-danger">
          {problem}
        </p>
      )}
    </div>
  );
}
