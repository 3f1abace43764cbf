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

/** Shorter ones are seen whole in their row, and at the foot of the node. */
const [LONG_TEXT, LONG_EFFECT] = [28, 100];

export function tooltipOf(item: PluginItem): string | undefined {
  const text = item.tooltip ?? (item.text.length > LONG_TEXT ? item.text : "");
  const effects = effectsOf(item).flatMap(({ verb, subject = "" }) =>
    subject.length > LONG_EFFECT ? `${verb} ${subject}` : [],
  );
  return [text, ...effects].join("\n").trim() || undefined;
}
