// Time zones, and how an instant reads in one.

import { formatDate } from "../../locales/format";

export const machineZone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone;

const MOMENT = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;

function format(date: Date, options: Intl.DateTimeFormatOptions): string {
  try {
    return formatDate(date, options);
  } catch {
    // The core may know a zone that the browser does not.
    return formatDate(date, { ...options, timeZone: "UTC", timeZoneName: "short" });
  }
}

const wallClock = (date: Date, timeZone?: string, more?: Intl.DateTimeFormatOptions) =>
  format(date, {
    ...MOMENT,
    timeZone,
    ...(date.getFullYear() !== new Date().getFullYear() && { year: "numeric" }),
    ...more,
  });

/** In the zone, and on this machine's clock if that reads otherwise. */
export function inBothZones(at: string, zone?: string): { there: string; here?: string } {
  const [there, here] = [wallClock(new Date(at), zone), wallClock(new Date(at))];
  return there === here ? { there } : { there, here };
}

/** In the zone, which is named if this machine's clock reads otherwise. */
export function inZone(at: string, zone?: string): string {
  const { there, here } = inBothZones(at, zone);
  return here ? wallClock(new Date(at), zone, { timeZoneName: "short" }) : there;
}

export const clockText = (hour: number, minute: number) =>
  format(new Date(Date.UTC(2023, 0, 1, hour, minute)), { timeStyle: "short", timeZone: "UTC" });

/** From 0 for Sunday, which 1 January 2023 was. */
export const weekdayName = (weekday: number, length: "long" | "short") =>
  format(new Date(Date.UTC(2023, 0, 1 + weekday)), { weekday: length, timeZone: "UTC" });

const MAX_SUGGESTED = 4;

/** The zones that a part of a name, such as `new york`, could mean. A whole name needs none. */
export function zonesLike(typed: string): string[] {
  const zones = [...new Set(["UTC", machineZone(), ...Intl.supportedValuesOf("timeZone")])];
  const part = typed.trim().toLowerCase().replaceAll(" ", "_");
  if (part === "" || zones.includes(typed.trim())) return [];
  return zones.filter((zone) => zone.toLowerCase().includes(part)).slice(0, MAX_SUGGESTED);
}
