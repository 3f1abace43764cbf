// Tells from a failed turn's error what the human can do about it.

import type { ApiError } from "../../../ipc";

export type Remedy = "providers" | "model" | "cap" | "newSession";

/** Only the built-in agent uses Patchbay's providers and caps. */
export function remedyFor({ code, message }: ApiError, isBuiltin: boolean): Remedy | undefined {
  if (code === "too_large") return "newSession";
  if (!isBuiltin) return undefined;
  if (code === "denied" && /\bcap\b/.test(message)) return "cap";
  if (/^No model is chosen|does not name a model/.test(message)) return "model";
  const isSetUp = code !== "busy" && /\b(provider|model)\b|config\.toml/.test(message) && code !== "denied";
  return code === "unauthorized" || isSetUp ? "providers" : undefined;
}
