// What a checkout on macOS or Windows would trip on, and one on Linux never does.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";

const files = execFileSync("git", ["ls-files", "-z"], { cwd: REPOSITORY, encoding: "utf8" }).split("\0");

test("no two files, or imports, differ only in case", () => {
  const names = [...new Set(files.map((file) => file.replace(/(\/index)?\.tsx?$/, "")))];
  const folded = names.map((name) => name.toLowerCase());
  expect(names.filter((_, at) => folded.indexOf(folded[at]) !== at)).toEqual([]);
});

test("every file has a name that Windows allows", () => {
  const forbidden = /[<>:"|?*\\]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)/i;
  expect(files.filter((file) => forbidden.test(file))).toEqual([]);
});
