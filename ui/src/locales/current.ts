// The language in use: loading one, changing to it, and drawing again when it changes.

import i18next from "i18next";
import { create } from "zustand";
import { rightToLeft } from "./bidi";
import type { Texts } from "./compare";
import { setFormatLocale } from "./format";
import { formatLocale, languageFor, LANGUAGES, type LanguageTag } from "./languages";

/** The build makes one chunk of each folder. */
const FILES = import.meta.glob<Texts>("./*/*.json", { import: "default" });

/** `t()` is not reactive, so whatever React would not draw again with its parent calls this. */
export const useLanguage = create<LanguageTag>(() => "en");

export const directionOf = (tag = useLanguage.getState()) => LANGUAGES[tag].direction;

async function load(tag: LanguageTag) {
  if (i18next.hasResourceBundle(tag, "translation")) return;
  const files = Object.entries(FILES).filter(([path]) => path.startsWith(`./${tag}/`));
  const texts = (await Promise.all(files.map(([, read]) => read()))).flatMap((it) => Object.entries(it));
  const marked = texts.map(([key, text]) => [key, directionOf(tag) === "rtl" ? rightToLeft(text) : text]);
  i18next.addResources(tag, "translation", Object.fromEntries(marked));
}

/** It takes effect at once, since i18next has nothing to fetch. */
const translateInto = (tag: LanguageTag) => void i18next.changeLanguage(tag);

let wanted: LanguageTag | undefined;

export async function applyLanguage(setting: string, system: readonly string[]) {
  const tag = (wanted = languageFor(setting, system));
  await load(tag);
  if (tag !== wanted) return;
  translateInto(tag);
  setFormatLocale(formatLocale(tag, system));
  useLanguage.setState(tag, true);
}

/** What `make` gives when `t()` speaks English. */
export function inEnglish<Made>(make: () => Made): Made {
  translateInto("en");
  try {
    return make();
  } finally {
    translateInto(useLanguage.getState());
  }
}
