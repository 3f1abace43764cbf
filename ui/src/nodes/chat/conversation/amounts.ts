// Tokens and dollars, as they are read and typed.

import type { Usage } from "../../../ipc";

export const tokensIn = ({ input, output }: Usage) => input + output;

export const brief = (count: number) => count.toLocaleString(undefined, { notation: "compact", maximumFractionDigits: 1 });

/** What cost anything never reads as nothing. */
export const dollars = (cost: number) => (cost > 0 && cost < 0.005 ? "<$0.01" : `$${cost.toFixed(2)}`);

/** A cap as it was typed: `undefined` for none, and `NaN` if it is no such number. */
export function readCap(text: string, kind: "tokens" | "cost"): number | undefined {
  if (text.trim() === "") return undefined;
  return (kind === "tokens" ? /^\d{1,15}$/ : /^(\d{1,12}(\.\d*)?|\.\d+)$/).test(text.trim()) ? Number(text) : NaN;
}
