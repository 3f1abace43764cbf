// Cuts Markdown that is streaming in into the part that can no longer change and the part that is still growing.

import { fromMarkdown } from "mdast-util-from-markdown";

const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/** A link's or a footnote's definition acts on all the other blocks. In code, such a line is none. */
const hasDefinition = (text: string) =>
  DEFINITION.test(text) &&
  fromMarkdown(text).children.some(({ position }) => text.slice(position!.start.offset).search(DEFINITION) === 0);

/** `known` is what this gave for the text before it grew. Joined, the pieces are `text`, and each parses alone. */
export function blocksOf(text: string, known: string[]): string[] {
  const before = known.join("");
  if (!text.startsWith(before)) return [text];
  const [settled, added] = [known.slice(0, -1), text.slice(before.length)];
  const tail = (known.at(-1) ?? "") + added;
  if (hasDefinition(tail)) return [text];
  const cut = added.includes("\n") ? lastCut(tail) : 0;
  return cut ? [...settled, tail.slice(0, cut), tail.slice(cut)] : [...settled, tail];
}

/** The start of the last block that follows a blank line. Only whole lines count, since `2` may become `2. Next`. */
function lastCut(text: string): number {
  const { children } = fromMarkdown(text.slice(0, text.lastIndexOf("\n") + 1));
  const starts = children.slice(1).map(({ position }) => text.lastIndexOf("\n", position!.start.offset) + 1);
  return starts.findLast((start) => /\n[ \t\r]*\n$/.test(text.slice(Math.max(0, start - 80), start))) ?? 0;
}
