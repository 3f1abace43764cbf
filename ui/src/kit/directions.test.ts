import { expect, test } from "vitest";

const SOURCES = import.meta.glob("../**/*.tsx", { query: "?raw", import: "default", eager: true });

const SIDED = /(?<=["` :]-?)([mp][lr]-[\d[(a]|(left|right)-[\d[(]|(border|rounded)-[lr]\b|text-(left|right))[^ "`]*/g;

test("no class names a side, but in the terminal, which is left to right in every language", () => {
  const sided = Object.entries(SOURCES).filter(([, source]) => source.match(SIDED));
  expect(sided.map(([path]) => path)).toEqual(["../nodes/terminal/screen/Screen.tsx"]);
});
