// What a language's catalogue must hold, and how it falls short of that.

/** Texts by their full keys, such as `activity.run.close`. */
export type Texts = Record<string, string>;

/** A text that a language needs. */
export type Need = {
  english: string;
  /** For a plural form, some of the counts that take it. */
  counts?: number[];
};

export function flatten(tree: object, prefix = ""): Texts {
  const entries = Object.entries(tree).flatMap(([key, value]: [string, string | object]) =>
    typeof value === "string" ? [[prefix + key, value]] : Object.entries(flatten(value, `${prefix}${key}.`)),
  );
  return Object.fromEntries(entries);
}

const FORMS = ["zero", "one", "two", "few", "many", "other"] as const;
const FORM = /_(zero|one|two|few|many|other)$/;
const SAMPLE_COUNTS = [0, 1, 2, 3, 10, 11, 99, 100, 1_000_000];
const COUNT = /^\{\{count\b/;

/** A text with a count needs every plural form of the language, even where English gets by with one. */
export function needsOf(english: Texts, tag: string): Map<string, Need> {
  const rules = new Intl.PluralRules(tag);
  const forms = FORMS.filter((form) => rules.resolvedOptions().pluralCategories.includes(form));
  const needs = new Map<string, Need>();
  for (const [key, text] of Object.entries(english)) {
    if (!FORM.test(key) && !text.includes("{{count")) {
      needs.set(key, { english: text });
      continue;
    }
    const stem = key.replace(FORM, "");
    for (const form of forms) {
      needs.set(`${stem}_${form}`, {
        english: english[`${stem}_${form}`] ?? english[`${stem}_other`] ?? text,
        counts: SAMPLE_COUNTS.filter((count) => rules.select(count) === form),
      });
    }
  }
  return needs;
}

/** What a translation must carry over: placeholders, nested keys, tags, and the marks of code and of a task list. */
const marksOf = (text: string) => [...(text.match(/\{\{.*?\}\}|\$t\(.*?\)|<\/?\w+>|`\$ |`|- \[ \]/g) ?? [])].sort();

export function faultOf(text: unknown, { english, counts }: Need): string | undefined {
  if (typeof text !== "string" || text.trim() === "") return "it is empty";
  const isCompared = (mark: string) => !counts || !COUNT.test(mark);
  const [wanted, found] = [english, text].map((it) => [...new Set(marksOf(it).filter(isCompared))].join(" "));
  if (wanted !== found) return `it must have ${wanted || "no placeholder"}, and has ${found || "none"}`;
  // A form for one count alone may spell the number out.
  const needsCount = counts && counts.length > 1 && english.includes("{{count");
  return needsCount && !text.includes("{{count") ? "it must have {{count}}" : undefined;
}
