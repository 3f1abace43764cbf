// What can be told from a message alone.

import type { ChatDraft, ChatMessage } from "../../../ipc";
import { summaryOf } from "./calls";

export const textOf = ({ parts }: ChatMessage) =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");

export const filesOf = ({ parts }: ChatMessage) =>
  parts.flatMap((part) => (part.type === "file" ? { name: part.name, mime: part.mime, data: part.data } : []));

export const isHumansCommand = ({ role, parts }: ChatMessage) => role === "user" && parts[0]?.type === "tool_call";

export const beginsATurn = ({ role, sender }: ChatMessage) => role === "user" && !sender?.steered;

/** A prompt as the human sent it. Another's words are never offered as theirs. */
export function asSent(prompt?: ChatMessage): ChatDraft | undefined {
  if (prompt?.sender?.origin !== "human") return undefined;
  const text = textOf(prompt);
  // The core attaches the skill that a prompt names, and will again.
  const files = filesOf(prompt).filter(({ mime }) => !(text.trimStart().startsWith("/") && mime === "text/markdown"));
  return { text, files };
}

/** What the agent last did or said, in a line. */
export function lastLineOf({ parts, error }: ChatMessage): string | undefined {
  if (error) return error.message;
  const calls = parts.filter((part) => part.type === "tool_call");
  const last =
    calls.find(({ state }) => state === "running") ??
    parts.findLast(({ type }) => type === "text" || type === "tool_call");
  if (last?.type === "tool_call") return last.details.question?.text ?? Object.values(summaryOf(last)).join(" ");
  return last?.type === "text" ? last.text.split("\n").findLast((line) => /[\p{L}\p{N}]/u.test(line)) : undefined;
}
