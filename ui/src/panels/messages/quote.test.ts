// Quoting text in a message.

import { expect, test } from "vitest";
import { bytesIn, quote } from "./quote";

test("no run of backticks closes the fence, even once control characters are dropped", () => {
  expect(quote("From\nhere:", "a\r\n``\x1b``\nb\n", 1000)).toEqual({
    quoted: "From here:\n`````\na\n````\nb\n`````\n",
    wasCut: false,
  });
});

test("a long text keeps its first and last lines, and says how much was cut", () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index}`);
  const { quoted, wasCut } = quote("From:", lines.join("\n"), 2000);
  expect(wasCut).toBe(true);
  expect(quoted).toMatch(
    /^From:\n```\nline 0\n[^]+\d\n\[… [\d,]+ bytes cut from the middle …]\nline [^]+line 4999\n```\n$/,
  );
  expect(bytesIn(quoted)).toBeGreaterThan(1800);
});

test.each(["é", "😀", "`", "a\n"])("a text of only %j is cut to fit, between characters", (unit) => {
  const { quoted } = quote("From:", unit.repeat(9000), 1001);
  expect(bytesIn(quoted)).toBeLessThanOrEqual(1001);
  expect(quoted).not.toContain("\ufffd");
});
