// Tokens and dollars, as people read and type them.

import { t } from "../../locales";
import { isolated, unmarked } from "../../locales/bidi";
import { formatNumber } from "../../locales/format";

/** Windows are known by K and M in every language. */
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DOLLARS = { style: "currency", currency: "USD" } as const;
const CENTS = { ...DOLLARS, trailingZeroDisplay: "stripIfInteger" } as const;
const SMALL = { ...DOLLARS, maximumSignificantDigits: 2 } as const;

/** A window of 32,768 is known as 32K, and one of 128,000 as 128K. */
export function showWindow(tokens: number): string {
  if (tokens % 1000 === 0 || tokens % 1024 !== 0) return COMPACT.format(tokens);
  return tokens % 2 ** 20 === 0 ? `${tokens / 2 ** 20}M` : `${tokens / 1024}K`;
}

/** With the marks that Arabic's format has, `US$` would be drawn as `$US`. */
export const showDollars = (amount: number) =>
  isolated(unmarked(formatNumber(amount, amount > 0 && amount < 0.1 ? SMALL : CENTS)));

type Reading = { value?: number; problem?: string };

/** Nothing typed is no value. Commas may only part thousands, so that `1,5` is not read as 15. */
function read(typed: string, pattern: RegExp, problem: string): Reading {
  const text = typed.trim();
  if (text === "") return {};
  const [, digits, unit = ""] = pattern.exec(text) ?? [];
  const power = { k: 3, m: 6 }[unit.toLowerCase()] ?? 0;
  const value = digits ? Number(`${digits.replaceAll(",", "")}e${power}`) : NaN;
  return value <= Number.MAX_SAFE_INTEGER ? { value } : { problem };
}

const NUMBER = String.raw`((?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)`;

export function readTokens(typed: string): Reading {
  const problem = t("models.spending.notTokens");
  const reading = read(typed, new RegExp(`^${NUMBER} ?([km])?$`, "i"), problem);
  return Number.isInteger(reading.value ?? 0) ? reading : { problem };
}

export const readDollars = (typed: string) =>
  read(typed, new RegExp(`^\\$?${NUMBER}$`), t("models.spending.notDollars"));
