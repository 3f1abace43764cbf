// What the explorer's trees show.

import { expect, test } from "vitest";
import { indexChanges, listResults, listRows, shownFolders } from "./rows";

const FOLDERS = new Map([
  ["", { folders: ["docs", "src"], files: ["a.txt"] }],
  ["src", { folders: ["ui"], files: ["main.rs"] }],
  ["src/ui", { folders: [], files: ["app.ts"] }],
]);

test("an expanded folder's rows follow it, each with its level and its place among its siblings", () => {
  const rows = listRows(FOLDERS, new Set(["src"])).map((it) => `${it.id} ${it.level} ${it.position}/${it.size}`);
  expect(rows).toEqual(["docs 1 1/3", "src 1 2/3", "src/ui 2 1/2", "src/main.rs 2 2/2", "a.txt 1 3/3"]);
});

test("a folder that is gone, or is inside a collapsed one, is not loaded again", () => {
  expect(shownFolders(FOLDERS, new Set(["src/ui", "gone", "docs"]))).toEqual(["", "docs"]);
  expect(shownFolders(FOLDERS, new Set(["src/ui", "src"]))).toEqual(["", "src", "src/ui"]);
});

test("a change marks its folders, and an untracked folder marks what is in it", () => {
  const statusOf = indexChanges([
    { path: "src/ui/app.ts", status: "conflicted" },
    { path: "src/new/", status: "untracked" },
    { path: "docs/old.md", status: "deleted" },
  ]);
  expect(["src", "src/ui", "src/new", "src/new/a/b", "src/newer", "docs", "a.txt"].map(statusOf)).toEqual([
    "conflicted",
    "conflicted",
    "untracked",
    "untracked",
    undefined,
    "modified",
    undefined,
  ]);
});

test("matches are listed under their files", () => {
  const match = (path: string, line: number) => ({ path, line, column: 1, before: "", found: "x", after: "" });
  const rows = listResults([match("a", 1), match("a", 7), match("b", 2)], new Set(["b"]));
  expect(rows.map((it) => [it.path, it.count ?? it.match?.line])).toEqual([
    ["a", 2],
    ["a", 1],
    ["a", 7],
    ["b", 1],
  ]);
});
