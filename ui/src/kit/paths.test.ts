import { expect, test } from "vitest";
import { absolutePath } from "./paths";

test.each([
  ["./a//b", "/shop", "/shop/a/b"],
  ["a\\b", "C:\\shop", "C:/shop/a/b"],
  ["c:\\shop\\a", "D:\\other", "C:/shop/a"],
  ["\\\\?\\C:\\shop\\a", "C:\\shop", "C:/shop/a"],
  ["a", "\\\\server\\share", "//server/share/a"],
  ["a", "\\\\?\\UNC\\server\\share", "//server/share/a"],
])("%s in %s is %s", (path, workspace, whole) => {
  expect(absolutePath(path, workspace)).toBe(whole);
});
