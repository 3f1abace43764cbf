// Turns the limits between the core's units and what a person types.

import { t } from "../../locales";

/** `scale` is how many of the core's units make one that is shown. `least` is in the core's units. */
const LIMITS = {
  run_seconds: { scale: 60, least: 1 },
  run_output_mib: { scale: 1, least: 1 },
  sandbox_memory_mib: { scale: 1, least: 64 },
  sandbox_processes: { scale: 1, least: 16 },
  keep_runs_days: { scale: 1, least: 1 },
};
const MOST = 2 ** 32 - 1;

export type Limit = keyof typeof LIMITS;

/** Two decimals of a minute tell every second apart. */
export const showLimit = (limit: Limit, value: number) =>
  value === 0 ? "" : String(Number((value / LIMITS[limit].scale).toFixed(2)));

export function readLimit(
  limit: Limit,
  typed: string,
): { value: number; problem?: never } | { value?: never; problem: string } {
  const { scale, least } = LIMITS[limit];
  const text = typed.trim();
  const isWhole = scale === 1;
  if (!(isWhole ? /^\d*$/ : /^(\d*|\d*\.\d+)$/).test(text)) {
    return { problem: t(`activity.limits.problem.${isWhole ? "whole" : "number"}`) };
  }
  if (Number(text) === 0) return { value: 0 };
  const value = Math.round(Number(text) * scale);
  if (value < least) return { problem: t("activity.limits.problem.small", { least: Number(showLimit(limit, least)) }) };
  if (value > MOST) return { problem: t("activity.limits.problem.large", { most: Math.floor(MOST / scale) }) };
  return { value };
}

/** Whether this change of `keep_runs_days` deletes what would have been kept. */
export const keepsLess = (before: number, after: number) => after !== 0 && (before === 0 || after < before);
