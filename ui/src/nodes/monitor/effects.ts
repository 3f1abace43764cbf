// Says what a click on an item would do.

import { commandLine } from "../../canvas/transfer/review";
import type { PluginItem } from "../../ipc/generated";
import { t } from "../../locales";

interface Effect {
  verb: string;
  /** The plugin's own text. */
  subject?: string;
}

export const isClickable = ({ action, disabled }: PluginItem) => action !== undefined && !disabled;

/** In the order in which they happen. */
export function effectsOf(item: PluginItem): Effect[] {
  if (!isClickable(item)) return [];
  const { href, command, refresh } = item;
  const effects: Effect[] = href ? [{ verb: t("monitors.effects.open"), subject: href }] : [];
  if (command) {
    const { program, args, terminal } = command;
    const subject = args.length > 0 ? `${program} ${commandLine(args)}` : program;
    effects.push({ verb: t(terminal ? "monitors.effects.terminal" : "monitors.effects.run"), subject });
  }
  return refresh && effects.length === 0 ? [{ verb: t("monitors.effects.refresh") }] : effects;
}

export const tooltipOf = (item: PluginItem) =>
  [item.tooltip ?? item.text, ...effectsOf(item).map(({ verb, subject = "" }) => `${verb} ${subject}`.trim())].join(
    "\n",
  );
