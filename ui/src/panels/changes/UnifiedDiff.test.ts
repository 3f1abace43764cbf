import { expect, test } from "vitest";
import { linesOf } from "./UnifiedDiff";

const read = (diff: string) => linesOf(diff).map(({ kind, text }) => `${kind} ${text}`);

test("each file is named once, and a changed line that looks like a heading stays a change", () => {
  const changed = "--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n same\n";
  expect(read(`${changed}--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\n`)).toEqual([
    "file q.sql",
    "remark @@ -1,2 +1,2 @@",
    "removed -- old",
    "added ++ new",
    "same same",
    "file gone → /dev/null",
    "remark @@ -1 +0,0 @@",
    "removed bye",
  ]);
});
