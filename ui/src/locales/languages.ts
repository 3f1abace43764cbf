// The languages that the UI speaks, and which of them suits a system.

export const LANGUAGES = {
  en: { name: "English", direction: "ltr" },
  "pt-BR": { name: "Português (Brasil)", direction: "ltr" },
  es: { name: "Español", direction: "ltr" },
  ja: { name: "日本語", direction: "ltr" },
  "zh-CN": { name: "简体中文", direction: "ltr" },
  ar: { name: "العربية", direction: "rtl" },
  bn: { name: "বাংলা", direction: "ltr" },
  hi: { name: "हिन्दी", direction: "ltr" },
} as const;

export type LanguageTag = keyof typeof LANGUAGES;

export const TAGS = Object.keys(LANGUAGES) as LanguageTag[];

const primary = (tag: string) => tag.toLowerCase().split(/[-_.@]/)[0];

/** Whatever the region or the script: a reader of pt-PT or zh-TW is better served by its relative than by English. */
export const relativeOf = (tag: string) => TAGS.find((ours) => primary(ours) === primary(tag));

/** For the system's languages, the most wanted first. */
export const bestLanguage = (wanted: readonly string[]): LanguageTag => wanted.map(relativeOf).find(Boolean) ?? "en";
