import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SOURCES = import.meta.glob("../**/*.tsx", { query: "?raw", import: "default", eager: true });

const SIDED = /(?<=["` :]-?)([mp][lr]-[\d[(a]|(left|right)-[\d[(]|(border|rounded)-[lr]\b|text-(left|right))[^ "`]*/g;

const STYLES = fileURLToPath(new URL("..", import.meta.url));
const SIDED_PROPERTY = /(margin|padding|border)-(left|right)|(margin|padding):( \S+){4};/;

test("no style sheet gives one side a margin, a padding or a border of its own", () => {
  const sheets = readdirSync(STYLES, { recursive: true, encoding: "utf8" }).filter((it) => it.endsWith(".css"));
  expect(sheets.length).toBeGreaterThan(0);
  expect(sheets.filter((it) => SIDED_PROPERTY.test(readFileSync(STYLES + it, "utf8")))).toEqual([]);
});

test("no class names a side, but in the terminal, which is left to right in every language", () => {
  const sided = Object.entries(SOURCES).filter(([, source]) => source.match(SIDED));
  expect(sided.map(([path]) => path)).toEqual(["../nodes/terminal/screen/Screen.tsx"]);
});
