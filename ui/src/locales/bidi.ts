// Keeps names, paths and numbers in their own direction within a right-to-left sentence.

import i18next from "i18next";
import { LANGUAGES, type LanguageTag } from "./languages";

const LEFT_TO_RIGHT_ISOLATE = "\u2066";
const FIRST_STRONG_ISOLATE = "\u2068";
const POP_ISOLATE = "\u2069";
const RIGHT_TO_LEFT_MARK = "\u200f";
const GRAPHEME_JOINER = "\u034f";

/** In a left-to-right language it is left as it is. */
export const isolated = (value: string) =>
  LANGUAGES[i18next.language as LanguageTag]?.direction === "rtl" ? FIRST_STRONG_ISOLATE + value + POP_ISOLATE : value;

const WORD = String.raw`[\w~./*@:=+-]+`;
/** What is not ours to mark, or else a run of Latin words without the punctuation that ends it. */
const LATIN_RUN = new RegExp(String.raw`\{\{.*?\}\}|\$t\(.*?\)|\x60.*?\x60|(${WORD}(?: ${WORD})*(?<![.:] ?))`, "g");

/** WebKitGTK draws a word above or below its line if its last glyph is a vowel mark, as it is on a final lam-alef. */
const FINAL_MARK = /(?:\p{M}|ل\p{M}+ا)(?![\p{L}\p{M}])/gu;

/** Readies a translation for a right-to-left page. */
export function rightToLeft(text: string): string {
  if (!/\p{sc=Arabic}/u.test(text)) return text;
  const level = text.replace(FINAL_MARK, `$&${GRAPHEME_JOINER}`);
  // Otherwise the dot of `.mcp.json` would go to its other end, and the fields of a date or a cron line change places.
  const marked = level.replace(LATIN_RUN, (whole, run?: string) =>
    run && /\w/.test(run) && /\W/.test(run) ? LEFT_TO_RIGHT_ISOLATE + run + POP_ISOLATE : whole,
  );
  // Text takes its direction from its first letter, which may be that of “Patchbay” or of a value.
  return /^\P{L}*[a-z]/iu.test(text) ? RIGHT_TO_LEFT_MARK + marked : marked;
}

/** For a translation that goes into a file, a name or a message, where invisible marks do not belong. */
export const unmarked = (text: string) => text.replace(/[\u2066\u2068\u2069\u200f]|\u034f/g, "");
