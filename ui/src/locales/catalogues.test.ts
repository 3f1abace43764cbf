import { expect, test } from "vitest";
import { problemsOf } from "../../scripts/catalogue";
import { faultOf, needsOf } from "./compare";
import { languageFor, TAGS } from "./languages";

test.each(TAGS.filter((tag) => tag !== "en"))("%s has every text, translated from today's English", (tag) => {
  const problems = problemsOf(tag).map(({ key, fault }) => `${key}: ${fault}`);
  expect(problems.slice(0, 10), `${problems.length} in all; run: npm run locales -- ${tag}`).toEqual([]);
});

test("a text with a count needs the plural forms of the language, not those of English", () => {
  const english = { a_one: "{{count}} run", a_other: "{{count}} runs", b: "{{count}} more", c: "Close" };
  expect([...needsOf(english, "ja").keys()]).toEqual(["a_other", "b_other", "c"]);
  expect(needsOf(english, "ar").size).toBe(13);
  expect(needsOf(english, "ar").get("a_few")).toEqual({ english: "{{count}} runs", counts: [3, 10] });
});

test("a translation keeps its placeholders and is not empty", () => {
  const need = { english: "Go to {{label}} with {{names, list}}" };
  expect(faultOf("{{names, list}} → {{label}}", need)).toBeUndefined();
  for (const text of [" ", "{{label}}", "{{label}} {{names}}", "{{label}} {{names, list}} {{more}}", 3])
    expect(faultOf(text, need), String(text)).toBeDefined();
});

test("only a form for a single count may spell the number out", () => {
  expect(faultOf("two runs", { english: "{{count}} runs", counts: [2] })).toBeUndefined();
  expect(faultOf("one run", { english: "{{count}} run", counts: [0, 1] })).toBe("it must have {{count}}");
});

test.each([
  [["pt-PT"], "pt-BR"],
  [["zh-TW"], "zh-CN"],
  [["zh-Hans-SG"], "zh-CN"],
  [["es-419"], "es"],
  [["ar_EG.UTF-8"], "ar"],
  [["de-DE", "ja", "en"], "ja"],
  [["en-IN", "hi"], "en"],
  [["C"], "en"],
  [["tlh"], "en"],
  [[], "en"],
])("a system that wants %j gets %s", (wanted, tag) => expect(languageFor("system", wanted)).toBe(tag));
