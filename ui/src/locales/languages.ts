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
const relativeOf = (tag: string) => TAGS.find((ours) => primary(ours) === primary(tag));

/** `setting` is a tag, or `system` for the first of the system's languages that is spoken here. */
export const languageFor = (setting: string, system: readonly string[]): LanguageTag =>
  TAGS.find((tag) => tag === setting) ?? system.map(relativeOf).find(Boolean) ?? "en";

function localeOf(tag: string): Intl.Locale[] {
  try {
    return [new Intl.Locale(tag)];
  } catch {
    return [];
  }
}

/** For dates and numbers: the system's variety of the language if it is in the same script, and the system's clock. */
export function formatLocale(tag: LanguageTag, system: readonly string[]): string {
  const [ours, theirs] = [new Intl.Locale(tag).maximize(), system.flatMap(localeOf)];
  const variety = theirs.find((it) => it.language === ours.language && it.maximize().script === ours.script);
  const { hourCycle } = new Intl.DateTimeFormat(theirs[0] ?? tag, { hour: "numeric" }).resolvedOptions();
  return new Intl.Locale(variety ?? tag, { hourCycle, calendar: "gregory" }).toString();
}
