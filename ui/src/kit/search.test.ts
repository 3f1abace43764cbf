// Which labels a query finds, and in what order.

import { expect, test } from "vitest";
import { search } from "./search";

const LABELS = ["Add Terminal", "Terminal font…", "Zoom to fit", "Zoom to 100%", "Stop everything", "Go to Résumé"];
const found = (query: string, labels = LABELS) =>
  search(
    labels.map((label) => ({ label })),
    query,
  ).map(({ label }) => label);

test("a whole label comes first, then its start, a word's start, the inside of a word, and an abbreviation", () => {
  const best = ["Note", "Note colour", "Add Note", "Add Notebook", "Footnote", "No time"];
  expect(found("note", best.toReversed())).toEqual(best);
});

test("words match in any order, and initials and dropped letters match too", () => {
  expect(found("fit zoom")).toEqual(["Zoom to fit"]);
  expect(found("ztf")).toEqual(["Zoom to fit"]);
  expect(found("adtrm")).toEqual(["Add Terminal"]);
  expect(found("RESUME")).toEqual(["Go to Résumé"]);
});

test("letters scattered through a label do not match, and neither does stray punctuation", () => {
  expect(found("tvy")).toEqual([]);
  expect(found("(*")).toEqual([]);
});

test("among 2,000 nodes, the one with that very name wins", () => {
  const nodes = Array.from({ length: 2000 }, (_, n) => ({ label: `Go to Shell ${n}`, name: `Shell ${n}` }));
  expect(search([{ label: "Shell 12 font" }, ...nodes.toReversed()], "shell 12")[0]).toBe(nodes[12]);
});
