// The ways that the interface offers of saying when, and the `cron` or `at` that each stands for.

export const PRESETS = ["once", "hourly", "daily", "weekdays", "weekly", "monthly", "cron"] as const;

export type Preset = (typeof PRESETS)[number];

export interface When {
  cron?: string;
  at?: string;
}

/** The form's fields, as typed. A preset reads only its own, so trying another loses nothing. */
export interface Timing {
  preset: Preset;
  at: string;
  minute: string;
  time: string;
  /** As in cron, from 0 for Sunday. */
  weekday: string;
  day: string;
  cron: string;
}

/** The field that cannot be read. */
export type Fault = "at" | "minute" | "time" | "day" | "cron";

const BLANK: Timing = { preset: "daily", at: "", minute: "0", time: "09:00", weekday: "1", day: "1", cron: "" };

function whole(text: string | undefined, least: number, most: number): number | undefined {
  const number = /^\s*\d{1,2}\s*$/.test(text ?? "") ? Number(text) : NaN;
  return number >= least && number <= most ? number : undefined;
}

export const twoDigits = (number: number) => String(number).padStart(2, "0");

/** Takes `9`, `09:30`, `21.30`, `0930` and `9:30 pm`. */
export function readTime(text: string): { hour: number; minute: number } | undefined {
  const [, hours, minutes = "0", half] = /^(\d{1,2})(?:[:.]?(\d\d))?\s*(?:([ap])\.?m?\.?)?$/i.exec(text.trim()) ?? [];
  const [hour, minute] = [half ? whole(hours, 1, 12) : whole(hours, 0, 23), whole(minutes, 0, 59)];
  if (hour === undefined || minute === undefined) return undefined;
  return { hour: half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour, minute };
}

const fieldsOf = (cron: string) => cron.trim().split(/\s+/);

/** A cron that no preset would give stays a cron. */
export function timingOf({ cron, at }: When): Timing {
  if (at) return { ...BLANK, preset: "once", at: at.replace("T", " ") };
  if (!cron) return BLANK;
  const raw: Timing = { ...BLANK, preset: "cron", cron };
  const [minutes, hours, days, months, weekdays, ...more] = fieldsOf(cron);
  const [minute, hour] = [whole(minutes, 0, 59), whole(hours, 0, 23)];
  if (minute === undefined || months !== "*" || more.length > 0) return raw;
  if (hours === "*" && days === "*" && weekdays === "*") return { ...BLANK, preset: "hourly", minute: String(minute) };
  if (hour === undefined) return raw;

  const timed = { ...BLANK, time: `${twoDigits(hour)}:${twoDigits(minute)}` };
  const [day, weekday] = [whole(days, 1, 31), whole(weekdays, 0, 7)];
  if (day !== undefined && weekdays === "*") return { ...timed, preset: "monthly", day: String(day) };
  if (days !== "*") return raw;
  if (weekdays === "*") return { ...timed, preset: "daily" };
  if (weekdays === "1-5") return { ...timed, preset: "weekdays" };
  return weekday === undefined ? raw : { ...timed, preset: "weekly", weekday: String(weekday % 7) };
}

/** Whether a date or a raw cron makes sense is for the core to say. */
export function whenOf(timing: Timing): When | Fault {
  const { preset } = timing;
  if (preset === "cron") return timing.cron.trim() ? { cron: timing.cron.trim() } : "cron";
  if (preset === "once") {
    const [, date, rest] = /^(\d{4}-\d\d-\d\d)(?:T|\s+)(.+)$/i.exec(timing.at.trim()) ?? [];
    if (!rest) return "at";
    const time = readTime(rest);
    return { at: `${date}T${time ? `${twoDigits(time.hour)}:${twoDigits(time.minute)}` : rest}` };
  }
  if (preset === "hourly") {
    const minute = whole(timing.minute, 0, 59);
    return minute === undefined ? "minute" : { cron: `${minute} * * * *` };
  }
  const day = preset === "monthly" ? whole(timing.day, 1, 31) : "*";
  if (day === undefined) return "day";
  const time = readTime(timing.time);
  if (!time) return "time";
  const weekdays = preset === "weekly" ? timing.weekday : preset === "weekdays" ? "1-5" : "*";
  return { cron: `${time.minute} ${time.hour} ${day} * ${weekdays}` };
}

/** The day of the month that it waits for, if some months end before it. */
export function lateDay({ cron = "" }: When): number | undefined {
  const [, , days = "", , weekdays] = fieldsOf(cron);
  const named = days.split(",").map((it) => whole(/^(\d+)(?:-\d+)?$/.exec(it)?.[1], 29, 31));
  return weekdays === "*" && named.every((day) => day !== undefined) ? Math.min(...named) : undefined;
}
