// A plugin's state and interval, in words.

import type { Plugin, PluginState } from "../../ipc/generated";
import { t } from "../../locales";

export const needsTrust = (state?: PluginState) => state === "untrusted" || state === "changed";

/** Absent for one that runs. */
export const haltText = (state?: PluginState | "paused") =>
  state && state !== "enabled" ? t(`monitors.states.${state}.status`) : undefined;

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

/** Of a file that cannot be read, nothing is known. */
export const factsOf = (plugin: Plugin) => (plugin.language ? [plugin.language, intervalText(plugin)] : []);

export function intervalText({ interval_ms: ms }: Pick<Plugin, "interval_ms">): string {
  if (ms === undefined) return t("plugins.once");
  const [unit, size] = UNITS.find(([, size]) => ms % size === 0) ?? (["s", 1000] as const);
  return t(`plugins.every.${unit}`, { value: ms / size });
}
