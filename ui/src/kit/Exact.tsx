// Shows text that will be run, with nothing in it hidden.

import clsx from "clsx";
import { t } from "../locales";

/** Controls, formatting characters, unusual spaces and whatever else draws nothing. Tabs and line ends show as they are. */
const UNSEEN = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** In keys, these are presses too. */
const UNSEEN_KEYS = /([\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800](?<! )|^ | $)/u;
/** So much blank space could push the rest out of sight. */
const GULF = /([\t\n ]{80,}|\n(?:[\t ]*\n){3,})/;

/** The text in pieces. Every second one is the name of a character that could not be seen. */
export function spellOut(text: string, isKeys = false): string[] {
  const name = (character: string) => `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
  const named = (part: string) => part.split(isKeys ? UNSEEN_KEYS : UNSEEN).map((it, at) => (at % 2 ? name(it) : it));
  const gulf = (blank: string) => t("common.blank", { count: blank.length, lines: blank.split("\n").length - 1 });
  return text.split(GULF).flatMap((part, at) => (at % 2 ? gulf(part) : named(part)));
}

/** WebKit takes many seconds to lay out thousands of marks, so the names beyond this many share one with their text. */
const MAX_MARKS = 200;

export function withinBounds(pieces: string[]): string[] {
  if (pieces.length <= 2 * MAX_MARKS + 1) return pieces;
  const rest = pieces.slice(2 * MAX_MARKS - 1).map((piece, at) => (at % 2 ? piece : ` ⟨${piece}⟩ `));
  return [...pieces.slice(0, 2 * MAX_MARKS - 1), rest.join("")];
}

export const RIGHT_TO_LEFT_WORD = /((?:(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}][\p{M}\u0640]*)+)/u;

/** Each Arabic or Hebrew word is spelled its own way, and stays in its place among the others. */
function inOrder(text: string) {
  const parts = text.split(RIGHT_TO_LEFT_WORD);
  return parts.length > 2 * MAX_MARKS ? text : parts.map((part, at) => (at % 2 ? <bdi key={at}>{part}</bdi> : part));
}

interface ExactProps {
  text: string;
  isKeys?: boolean;
  /** It will be read and not run, so its words go in the order of their script. */
  isProse?: boolean;
}

export function Exact({ text, isKeys, isProse }: ExactProps) {
  return (
    // Left to the browser, right-to-left letters would reorder what stands beside them.
    <code
      dir={isProse ? "auto" : "ltr"}
      className={clsx(
        "font-mono wrap-anywhere whitespace-pre-wrap select-text [font-variant-ligatures:none]",
        !isProse && "[unicode-bidi:isolate-override]",
      )}
    >
      {withinBounds(spellOut(text, isKeys)).map((piece, index) =>
        index % 2 ? (
          <mark key={index} dir="auto" className="mx-px inline-block rounded-sm bg-danger-fill px-0.5 text-on-fill">
            {piece}
          </mark>
        ) : isProse ? (
          piece
        ) : (
          inOrder(piece)
        ),
      )}
    </code>
  );
}
