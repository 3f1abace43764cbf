import { expect, test } from "vitest";
import { lateDay, readTime, type Timing, timingOf, whenOf } from "./presets";

const typed = (fields: Partial<Timing>) => whenOf({ ...timingOf({}), ...fields });

test.each([
  [{ cron: "15 * * * *" }, { preset: "hourly", minute: "15" }],
  [{ cron: "0 0 * * *" }, { preset: "daily", time: "00:00" }],
  [{ cron: "5 9 * * 1-5" }, { preset: "weekdays", time: "09:05" }],
  [{ cron: "30 18 * * 0" }, { preset: "weekly", weekday: "0", time: "18:30" }],
  [{ cron: "59 23 31 * *" }, { preset: "monthly", day: "31", time: "23:59" }],
  [{ at: "2027-03-01T09:00" }, { preset: "once", at: "2027-03-01 09:00" }],
  [{ at: "2027-03-01T09:00:30+05:30" }, { preset: "once" }],
])("%j is shown as a preset, which gives it back", (when, fields) => {
  expect(timingOf(when)).toMatchObject(fields);
  expect(whenOf(timingOf(when))).toEqual(when);
});

test.each([
  "*/5 * * * *",
  "0 9,17 * * *",
  "0 * * * 1",
  "0 * 1 * *",
  "0 9 1 * 1",
  "0 9 1 1 *",
  "0 9 * * MON",
  "0 9 L * *",
  "60 9 * * *",
  "0 24 * * *",
  "0 9 * *",
  "0 9 * * * *",
])("%s fits no preset, and is kept as it is", (cron) => {
  expect(timingOf({ cron }).preset).toBe("cron");
  expect(whenOf(timingOf({ cron }))).toEqual({ cron });
});

test("another spelling of a preset is still that preset", () => {
  expect(whenOf(timingOf({ cron: " 00\t09  * * 7 " }))).toEqual({ cron: "0 9 * * 0" });
});

test("a time is read as people write it", () => {
  const times = ["9", " 9:05 ", "0905", "21.05", "9:05 PM", "12am", "12 p.m."].map(readTime);
  expect(times.map((it) => `${it?.hour}:${it?.minute}`)).toEqual(["9:0", "9:5", "9:5", "21:5", "21:5", "0:0", "12:0"]);
  expect(["", "24:00", "9:60", "9:5", "13pm", "0am", "noon", "-1"].filter(readTime)).toEqual([]);
  expect(typed({ preset: "once", at: "2027-03-01  9pm" })).toEqual({ at: "2027-03-01T21:00" });
});

test("a field that cannot be read is named, unless the preset does not use it", () => {
  expect(typed({ preset: "hourly", minute: "60" })).toBe("minute");
  expect(typed({ preset: "weekly", time: "* *" })).toBe("time");
  expect(typed({ preset: "monthly", day: "0" })).toBe("day");
  expect(typed({ preset: "once", at: "2027-03-01" })).toBe("at");
  expect(typed({ preset: "cron", cron: " " })).toBe("cron");
  expect(typed({ preset: "daily", day: "0", minute: "" })).toEqual({ cron: "0 9 * * *" });
});

test("only a day that some months lack is late", () => {
  const late = (days: string, weekdays = "*") => lateDay({ cron: `0 9 ${days} * ${weekdays}` });
  expect([late("29"), late("31"), late("31,30"), late("30-31")]).toEqual([29, 31, 30, 30]);
  expect([late("28"), late("*"), late("L"), late("1,31"), late("31", "1"), lateDay({})].filter(Boolean)).toEqual([]);
});
