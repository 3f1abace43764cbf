// The choice of a preset, with the fields that it needs and the zone.

import clsx from "clsx";
import { Button } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { t } from "../../locales";
import { type Fault, type Preset, PRESETS, type Timing, twoDigits, whenOf } from "./presets";
import { machineZone, weekdayName, zonesLike } from "./zones";

const WEEKDAYS = [1, 2, 3, 4, 5, 6, 0];

const FIELDS: Record<Preset, Fault[]> = {
  once: ["at"],
  hourly: ["minute"],
  daily: ["time"],
  weekdays: ["time"],
  weekly: ["time"],
  monthly: ["day", "time"],
  cron: ["cron"],
};

const LOOKS: Record<Fault, string> = { at: "w-56", minute: "w-24", time: "w-20", day: "w-24", cron: "w-64" };

export const LABEL = "flex flex-col gap-1 text-sm text-muted";

interface TimingProps {
  timing: Timing;
  zone: string;
  onTiming(timing: Timing): void;
  onZone(zone: string): void;
}

function tomorrow(): string {
  const date = new Date();
  date.setDate(date.getDate() + 1);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

export function TimingFields({ timing, zone, onTiming, onZone }: TimingProps) {
  const when = whenOf(timing);
  const zones = zonesLike(zone);

  /** Once and cron start from what is there, so that neither is an empty field with a format to guess. */
  function choose(preset: Preset) {
    const cron = timing.cron || (typeof when === "object" && when.cron) || "";
    const at = timing.at || `${tomorrow()} ${timing.time}`;
    onTiming({ ...timing, preset, ...(preset === "cron" && { cron }), ...(preset === "once" && { at }) });
  }

  return (
    <>
      <Choice
        label={t("schedules.form.preset")}
        value={timing.preset}
        options={PRESETS.map((preset) => [preset, t(`schedules.preset.${preset}`)])}
        onChange={choose}
      />
      <div className="flex items-end gap-2">
        {timing.preset === "weekly" && (
          <Choice
            label={t("schedules.form.weekday")}
            value={timing.weekday}
            options={WEEKDAYS.map((day) => [String(day), weekdayName(day, "short")])}
            onChange={(weekday) => onTiming({ ...timing, weekday })}
          />
        )}
        {FIELDS[timing.preset].map((name) => (
          <label key={name} className={clsx(LABEL, "shrink-0", LOOKS[name])}>
            {t(`schedules.form.${name}`)}
            <input
              name={name}
              value={timing[name]}
              spellCheck={false}
              autoComplete="off"
              aria-invalid={when === name}
              onChange={({ target }) => onTiming({ ...timing, [name]: target.value })}
              className={clsx("field text-base text-ink tabular-nums", name === "cron" && "font-mono")}
            />
          </label>
        ))}
        <label className={clsx(LABEL, "min-w-0 flex-1")}>
          {t("schedules.form.zone")}
          <input
            name="zone"
            value={zone}
            placeholder={machineZone()}
            spellCheck={false}
            autoComplete="off"
            onChange={({ target }) => onZone(target.value)}
            className="field text-base text-ink"
          />
        </label>
      </div>
      {zones.length > 0 && (
        <div role="group" aria-label={t("schedules.form.zones")} className="flex flex-wrap justify-end gap-1">
          {zones.map((name) => (
            <Button
              key={name}
              small
              onClick={({ currentTarget }) => {
                // The button is about to go, and would take the keyboard with it.
                currentTarget.form?.querySelector<HTMLElement>("[name=zone]")?.focus();
                onZone(name);
              }}
            >
              {name}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
