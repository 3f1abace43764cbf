// Keeps names, paths and numbers in their own direction within a right-to-left sentence.

import i18next from "i18next";
import { LANGUAGES, type LanguageTag } from "./languages";

const [FIRST_STRONG_ISOLATE, POP_ISOLATE, RIGHT_TO_LEFT_MARK] = ["\u2068", "\u2069", "\u200f"];

/** In a left-to-right language it is left as it is. */
export const isolated = (value: string) =>
  LANGUAGES[i18next.language as LanguageTag]?.direction === "rtl" ? FIRST_STRONG_ISOLATE + value + POP_ISOLATE : value;

/** Text takes its direction from its first letter, which in an Arabic sentence may be that of “Patchbay”. */
export const rightToLeft = (text: string) =>
  /^\P{L}*[a-z].*\p{sc=Arabic}/isu.test(text) ? RIGHT_TO_LEFT_MARK + text : text;

/** For a translation that goes into a file, a name or a message, where invisible marks do not belong. */
export const unmarked = (text: string) => text.replace(/[\u2068\u2069\u200f]/g, "");
