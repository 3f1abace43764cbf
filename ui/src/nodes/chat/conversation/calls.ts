// Reads a tool call, whoever's it is: what it does in a line, and what came of it.

import type { RunId, ToolCall } from "../../../ipc";
import { t } from "../../../locales";
import { conversation } from "../../../locales/conversation";
import { formatList } from "../../../locales/format";

type Known = keyof typeof conversation.tools;

/** The arguments that say most about a call, the best first. */
const SUBJECTS = "command pattern query url path file_path filePath task prompt name node text question".split(" ");
const MAX_SUBJECT = 300;

const fieldsOf = (value: unknown): Partial<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};

const textIn = (value: unknown) => (typeof value === "string" && value.trim() !== "" ? value : undefined);

/** The first of these arguments that is text. */
export const argument = (call: ToolCall, ...names: string[]) =>
  names.map((name) => textIn(fieldsOf(call.arguments)[name])).find(Boolean);

/** The core gives the calls of ACP and Pi the built-in agent's names, where it knows them. */
export const toolOf = ({ name }: ToolCall) => (Object.hasOwn(conversation.tools, name) ? (name as Known) : undefined);

export const isCommand = (call: ToolCall) => ["shell", "terminal_run", "terminal_wait"].includes(toolOf(call) ?? "");

function subjectOf(call: ToolCall, tool?: Known) {
  if (tool === "patch") {
    const headings = (argument(call, "patch") ?? "").matchAll(/^(?:\*\*\* \w+ File: |\+\+\+ (?:b\/)?)(.+)/gm);
    return formatList([...headings].map(([, path]) => path!));
  }
  if (tool === "lsp") return ["action", "symbol", "path"].flatMap((name) => argument(call, name) ?? []).join(" ");
  if (tool === "todo" || tool === "plan") return "";
  const best = argument(call, ...SUBJECTS);
  const place = (tool === "grep" || tool === "glob") && argument(call, "path");
  if (best && place && best !== place) return t("conversation.call.within", { what: best, place });
  return best ?? (tool ? undefined : argument(call, ...Object.keys(fieldsOf(call.arguments))));
}

/** `labelOf` names a node, and `tree` is left off the front of a path. */
export function summaryOf(call: ToolCall, labelOf: (id: string) => string = String, tree?: string) {
  const [tool, { title }] = [toolOf(call), call.details];
  const found = subjectOf(call, tool);
  const verb = tool ? t(`conversation.tools.${tool}`) : title || call.name;
  let subject = found ?? (tool && title !== call.name ? title : undefined) ?? "";
  if (subject && subject === argument(call, "node")) subject = labelOf(subject);
  if (!tool && verb.includes(subject)) subject = "";
  if (tree && !isCommand(call) && subject.startsWith(`${tree}/`)) subject = subject.slice(tree.length + 1);
  return {
    verb,
    subject: subject
      .trim()
      .slice(0, MAX_SUBJECT)
      .replace(/\s*\n\s*/g, " ↵ "),
  };
}

// oxlint-disable-next-line no-control-regex
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;
/** What the shell tool tells the model after the output. The card has the code already. */
const EXIT_NOTE = /\[Exit code -?\d+\.\]$/;

function parsed(text: string): unknown {
  try {
    return text.startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export interface Outcome {
  output: string;
  exitCode?: number;
  run?: RunId;
}

/** A canvas tool answers in JSON, with a run's output inside it. */
export function outcomeOf(call: ToolCall, text = call.output): Outcome {
  const { exit_code: exitCode, run } = call.details;
  const tool = toolOf(call);
  const json = tool === "shell" || tool === "read" ? undefined : parsed(text);
  const inner = fieldsOf(json);
  if (isCommand(call) && typeof inner.output === "string" && typeof inner.run === "string") {
    const code = typeof inner.exit_code === "number" ? inner.exit_code : exitCode;
    return { output: inner.output.trimEnd(), exitCode: code, run: inner.run };
  }
  const plain = json ? JSON.stringify(json, null, 2) : text.replace(ESCAPES, "");
  return { output: (run && exitCode !== undefined ? plain.replace(EXIT_NOTE, "") : plain).trimEnd(), exitCode, run };
}

/** A command as it is, and any other arguments a line each. */
export function inputOf(call: ToolCall): string {
  const fields = Object.entries(fieldsOf(call.arguments));
  if (fields.length === 1 && isCommand(call) && argument(call, "command")) return argument(call, "command")!;
  if (fields.length === 0) return textIn(call.arguments) ?? "";
  return fields.map(([name, value]) => `${name}: ${textIn(value) ?? JSON.stringify(value, null, 2)}`).join("\n");
}
