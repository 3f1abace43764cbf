// Where the links and images of a document lead.

import { expect, test } from "vitest";
import { isInWorkspace, targetOf } from "./targets";

test.each([
  ["images/a%20b.png?raw=1", "docs/guide.md", { kind: "file", path: "docs/images/a b.png" }],
  ["../src/main.rs#L12", "docs/guide.md", { kind: "file", path: "src/main.rs", line: 12 }],
  ["../../other/x.md", "docs/guide.md", { kind: "file", path: "../other/x.md" }],
  ["/logo.png", "docs/guide.md", { kind: "file", path: "logo.png" }],
  ["./100%.png", "/notes/day.md", { kind: "file", path: "/notes/100%.png" }],
  ["logo.png", undefined, { kind: "file", path: "logo.png" }],
  ["%5C%5Chost%5Cshare%5Ca.png", "guide.md", { kind: "file", path: "host/share/a.png" }],
  ["#set-up", "guide.md", { kind: "anchor", name: "set-up" }],
  ["//example.test/a.png", "guide.md", { kind: "outside", address: "https://example.test/a.png" }],
  ["javascript:void(0)", "guide.md", { kind: "outside", address: "javascript:void(0)" }],
])("%s in %s", (address, from, target) => {
  expect(targetOf(address, from)).toEqual(target);
});

test.each([
  ["docs/a.png", "/home/shop", true],
  ["/home/shop/a.png", "/home/shop", true],
  ["C:/shop/a.png", "C:\\shop", true],
  ["../a.png", "/home/shop", false],
  ["/home/shop/../a.png", "/home/shop", false],
  ["/home/shopping/a.png", "/home/shop", false],
  ["~/a.png", "/home/shop", false],
  ["D:/a.png", "C:\\shop", false],
])("%s is in the workspace %s: %s", (path, workspace, isInside) => {
  expect(isInWorkspace(path, workspace)).toBe(isInside);
});
