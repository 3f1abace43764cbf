// Reads a typed line as a program's arguments.

import { split } from "shlex";
import { t } from "../../locales";

export function readWords(line: string, what: "args" | "command"): string[] {
  try {
    return split(line);
  } catch (cause) {
    throw new Error(t(what === "args" ? "team.settings.badArgs" : "team.settings.badCommand"), { cause });
  }
}
