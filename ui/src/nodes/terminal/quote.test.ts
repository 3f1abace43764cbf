// Dropped paths, read back by real shells.

import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { quotePath } from "./quote";

const AWKWARD = ["/a/plain-1.txt", "/it's $(true) `id` *!", "/\"back\\slash\\'; exit", "/한글 ~ #{a,b}"];

test.each([
  ["sh", "sh"],
  ["bash", "bash"],
  ["zsh", "zsh"],
  ["fish", "fish"],
  ["bash", "fish"],
])("paths quoted for %s are read back whole by %s", (program, shell) => {
  const command = `printf '%s\\n' ${AWKWARD.map((path) => quotePath(path, program)).join(" ")}`;
  const flags = { zsh: ["-f"], fish: ["--no-config"] }[shell] ?? [];
  const env = { PATH: process.env.PATH, HOME: "/dev/null", LANG: "C.UTF-8" };
  const printed = execFileSync(shell, [...flags, "-c", command], { env, encoding: "utf8", stdio: "pipe" });
  expect(printed.trimEnd().split("\n")).toEqual(AWKWARD);
});

test("PowerShell's quotes are doubled, the typographic ones too", () => {
  expect(quotePath("C:\\it's ‘$x’", "pwsh.exe")).toBe("'C:\\it''s ‘‘$x’’'");
});

test.each(["/a\nreboot", "/a\x1b[201~", "/a\x9b"])("%j is refused", (path) => {
  expect(quotePath(path, "bash")).toBeUndefined();
});
