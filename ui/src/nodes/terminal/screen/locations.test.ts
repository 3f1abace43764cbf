// Places in files, as programs print them.

import { expect, test } from "vitest";
import { findLocations } from "./locations";

test.each([
  ["  --> src/main.rs:12:5", "src/main.rs:12:5", "src/main.rs", 12, 5],
  ["Makefile:7: *** missing separator", "Makefile:7", "Makefile", 7, undefined],
  ["at run (/srv/app.js:3:14)", "/srv/app.js:3:14", "/srv/app.js", 3, 14],
  ["C:\\src\\a.c:9", "C:\\src\\a.c:9", "C:\\src\\a.c", 9, undefined],
  ["ui/a.ts(4,2): error", "ui/a.ts(4,2)", "ui/a.ts", 4, 2],
  ['File "my app.py", line 8, in f', 'File "my app.py", line 8', "my app.py", 8, undefined],
])("%s", (text, link, path, line, column) => {
  const from = text.indexOf(link);
  expect(findLocations(text)).toEqual([{ path, line, column, from, to: from + link.length }]);
});

test("times, ports and URLs are not places", () => {
  expect(findLocations("12:30:05 127.0.0.1:8080 http://localhost:3000")).toEqual([]);
});
