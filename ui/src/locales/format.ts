// Numbers, dates and lists as the language in use writes them.

import { t } from "i18next";
import { isolated } from "./bidi";

let locale = "en";

/** Making a formatter takes far longer than using it. */
const formatters = new Map<string, unknown>();

export function setFormatLocale(tag: string) {
  locale = tag;
  formatters.clear();
}

function formatter<Options, Made>(Kind: new (locale: string, options: Options) => Made, options: Options): Made {
  const key = Kind.name + JSON.stringify(options);
  // The digits are 0 to 9 in every language, like those of exit codes, of line numbers and of what is typed.
  if (!formatters.has(key)) formatters.set(key, new Kind(locale, { ...options, numberingSystem: "latn" }));
  return formatters.get(key) as Made;
}

export const formatNumber = (value: number, options: Intl.NumberFormatOptions = {}) =>
  formatter(Intl.NumberFormat, options).format(value);

const MOMENT = { dateStyle: "medium", timeStyle: "medium" } as const;

export const formatDate = (at: Date | string, options: Intl.DateTimeFormatOptions = MOMENT) =>
  formatter(Intl.DateTimeFormat, options).format(new Date(at));

export const formatAgo = (amount: number, unit: Intl.RelativeTimeFormatUnit) =>
  formatter(Intl.RelativeTimeFormat, { style: "short" }).format(-amount, unit);

/** In English `a, b, c`, and in the long style, which `{{names, list}}` has, `a, b, and c`. */
export const formatList = (items: readonly string[], style: Intl.ListFormatStyle = "narrow") =>
  formatter(Intl.ListFormat, { style }).format(items.map(isolated));

/** The first few, and how many more there are. */
export function formatSome(items: readonly string[], most: number): string {
  const names = formatList(items.slice(0, most));
  return items.length > most ? t("common.andMore", { names, count: items.length - most }) : names;
}
