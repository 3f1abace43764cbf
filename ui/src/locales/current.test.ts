import { afterEach, expect, test } from "vitest";
import { t } from ".";
import { showDollars } from "../panels/models/amounts";
import { rightToLeft, unmarked } from "./bidi";
import { applyLanguage, inEnglish, useLanguage } from "./current";
import { formatDate, formatList, formatNumber } from "./format";

afterEach(() => applyLanguage("en", []));

const AFTERNOON = new Date(2027, 2, 1, 17, 30);

test("the setting outranks the system, and the last choice wins over one that loads more slowly", async () => {
  await applyLanguage("ja", ["es"]);
  expect(t("common.cancel")).toBe("キャンセル");
  await Promise.all([applyLanguage("hi", []), applyLanguage("system", ["de", "en-GB"])]);
  expect([useLanguage.getState(), t("common.cancel")]).toEqual(["en", "Cancel"]);
});

test("English can be had for a moment", async () => {
  await applyLanguage("pt-BR", []);
  expect([inEnglish(() => t("common.cancel")), t("common.cancel")]).toEqual(["Cancel", "Cancelar"]);
});

test("values are neither escaped nor read as placeholders", () => {
  const label = "<b>&$& {{count}} $t(app.name)";
  expect(t("actions.goTo", { label })).toBe(`Go to ${label}`);
});

test("in Arabic each value keeps its own direction, and each count takes its form", async () => {
  await applyLanguage("ar", ["ar-EG"]);
  expect(t("actions.goTo", { label: "./run.sh" })).toContain("\u2068./run.sh\u2069");
  expect(unmarked(formatList(["a", "b"]))).toBe("a وb");
  expect(showDollars(1.5)).toBe("\u20681.50\u00a0US$\u2069");
  const forms = [1, 2, 3, 11].map((count) => t("changes.files", { count }).replace(/\d/g, ""));
  expect(new Set(forms).size).toBe(4);
});

test.each([
  ["Patchbay لا يستجيب", "\u200fPatchbay لا يستجيب"],
  ["لا يستجيب Patchbay.", "لا يستجيب Patchbay."],
  ["في .mcp.json. ثم", "في \u2066.mcp.json\u2069. ثم"],
  ["مثل */15 9-17 * * 1-5.", "مثل \u2066*/15 9-17 * * 1-5\u2069."],
  ["في {{count, number}} و`./a b`", "في {{count, number}} و`./a b`"],
  ["جارٍ اختيار وكيلًا… تمامًا", "جارٍ\u034f اختيار وكيلًا\u034f… تمامًا"],
  ["my-agent --acp", "my-agent --acp"],
])("%s is readied for a right-to-left page", (text, marked) => {
  expect(rightToLeft(text)).toBe(marked);
  expect(unmarked(marked)).toBe(text);
});

test.each([
  ["pt-BR", [], "1.234.567,5"],
  ["es", ["es-MX"], "1,234,567.5"],
  ["bn", ["bn-BD"], "12,34,567.5"],
  ["ar", ["ar-EG", "not a tag"], "1,234,567.5"],
])("%s on a system of %j writes %s", async (tag, system, text) => {
  await applyLanguage(tag, system);
  expect(formatNumber(1234567.5)).toBe(text);
});

test("a system whose language is not spoken here keeps its clock", async () => {
  await applyLanguage("system", ["de-DE"]);
  expect(formatDate(AFTERNOON, { dateStyle: "medium", timeStyle: "short" })).toBe("Mar 1, 2027, 17:30");
});
