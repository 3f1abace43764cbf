// Turns the definition of a server, a tool, a provider or a model into the texts of its form, and back.

import { split } from "shlex";
import { commandLine } from "../../canvas/transfer/review";
import { t } from "../../locales";
import { asList, asTable, asText, type Table } from "./shapes";

interface Format {
  isLong?: boolean;
  example?: string;
  /** All that it may be, other than empty. */
  choices?: string[];
  show(value: unknown): string;
  /** The text is trimmed, and not empty. Throws what is wrong with it. */
  read(text: string): unknown;
}

function or<T>(read: () => T, problem: string): T {
  try {
    return read();
  } catch (cause) {
    throw new Error(problem, { cause });
  }
}

const text: Format = { show: asText, read: (typed) => typed };
const list: Format = {
  show: (value) => asList(value).join(" "),
  read: (typed) => typed.split(/[\s,]+/).filter(Boolean),
};
const words: Format = {
  show: (value) => commandLine(asList(value).map(String)),
  read: (typed) => or(() => split(typed), t("settings.definitions.notWords")),
};
const json: Format = {
  isLong: true,
  show: (value) => (value === undefined ? "" : JSON.stringify(value, null, 2)),
  read: (typed) => or(() => JSON.parse(typed) as unknown, t("settings.definitions.notJson")),
};
const number: Format = {
  show: (value) => (typeof value === "number" ? String(value) : asText(value)),
  read(typed) {
    if (!/^\d{1,15}$/.test(typed)) throw new Error(t("settings.wholeNumber"));
    return Number(typed);
  },
};
const pairs: Format = {
  isLong: true,
  example: "NAME=value",
  show: (value) =>
    Object.entries(asTable(value))
      .map(([name, it]) => `${name}=${String(it)}`)
      .join("\n"),
  read: (typed) => Object.fromEntries(typed.split(/\s*\n\s*/).map(readPair)),
};
const prices: Format = {
  ...pairs,
  example: "input=3\noutput=15",
  read: (typed) => Object.fromEntries(typed.split(/\s*\n\s*/).map(readPrice)),
};
const flag: Format = {
  choices: ["true", "false"],
  show: (value) => (typeof value === "boolean" ? String(value) : ""),
  read: (typed) => typed === "true",
};

function readPrice(line: string): [string, number] {
  const [name, value] = readPair(line);
  if (!/^\d*\.?\d+(e-\d+)?$/.test(value)) throw new Error(t("settings.definitions.notPrice"));
  return [name, Number(value)];
}

function readPair(line: string): [string, string] {
  const [, name, value = ""] = /^([^\s=:]+)\s*[=:]\s*(.*)$/.exec(line) ?? [];
  if (!name) throw new Error(t("settings.definitions.notPairs"));
  return [name, value];
}

const FORMATS = {
  command: words,
  url: { ...text, example: "https://example.com/mcp" },
  token_env: text,
  description: text,
  extensions: { ...list, example: "ex exs" },
  language_id: text,
  cwd: text,
  timeout_ms: { ...number, example: "60000" },
  env: pairs,
  headers: pairs,
  schema: json,
  initialization_options: json,
  settings: json,
  idle_seconds: { ...number, example: "600" },
  catalogue: { ...text, example: "openrouter" },
  context: number,
  output: number,
  tools: flag,
  vision: flag,
  reasoning: flag,
  reasoning_effort: { ...text, choices: ["none", "minimal", "low", "medium", "high", "xhigh", "max"] },
  price: prices,
  body: json,
  read_only: {
    show: (value) => (value === true ? "*" : list.show(value)),
    read: (typed) => typed === "*" || list.read(typed),
  },
} satisfies Record<string, Format>;

export type Key = keyof typeof FORMATS;
export type Typed = Partial<Record<Key, string>>;

export const KINDS = {
  mcp: ["command", "url", "cwd", "token_env", "env", "headers", "timeout_ms", "read_only"],
  tools: ["command", "description", "cwd", "timeout_ms", "env", "schema", "read_only"],
  lsp: ["command", "extensions", "language_id", "env", "initialization_options", "settings"],
  providers: ["idle_seconds", "catalogue", "headers"],
  models: ["context", "output", "tools", "vision", "reasoning", "reasoning_effort", "price", "body"],
} satisfies Record<string, Key[]>;

export type DefinitionKind = keyof typeof KINDS;

export const formatOf = (key: Key): Format => FORMATS[key];

/** The command is shown together with its `args`. */
export function showField(written: Table, key: Key): string {
  const whole = key === "command" && written.command !== undefined;
  return FORMATS[key].show(whole ? [written.command, asList(written.args)].flat() : written[key]);
}

/** Only what was typed changes, so the rest keeps its spelling, and keys that the form lacks stay. */
export function readForm(written: Table, typed: Typed) {
  const definition = { ...written };
  const problems: Typed = {};
  for (const [key, value] of Object.entries(typed) as [Key, string][]) {
    if (key === "command") delete definition.args;
    try {
      if (value.trim()) definition[key] = FORMATS[key].read(value.trim());
      else delete definition[key];
    } catch (error) {
      problems[key] = (error as Error).message;
    }
  }
  return { definition, problems };
}
