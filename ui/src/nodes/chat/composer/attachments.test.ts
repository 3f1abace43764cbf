import { expect, test } from "vitest";
import { toAttachment, whyTooMany } from "./attachments";

const MIB = 1024 * 1024;
const file = (name: string, start: string, bytes = start.length) => toAttachment(name, btoa(start.padEnd(bytes, "x")));

test.each([
  ["\x89PNG\r\n", "image/png"],
  ["\xff\xd8\xff\xe0", "image/jpeg"],
  ["GIF89a", "image/gif"],
  ["RIFF\n\0\0\0WEBP", "image/webp"],
  ["<svg/>", "text/plain"],
])("a file that starts with %j is %s, whatever its name", (start, mime) =>
  expect(file("a.png", start).mime).toBe(mime),
);

test.each(["RIFF\0\0\0\0WAVE", "BM\0\0", "caf\xe9"])("a file of %j is refused by name", (start) => {
  expect(() => file("a.png", start)).toThrow("“a.png” is neither");
});

test("a file is taken up to its limit, and an empty one is not", () => {
  expect(file("a.png", "\x89PNG", 5 * MIB).mime).toBe("image/png");
  expect(() => file("a.png", "\x89PNG", 5 * MIB + 1)).toThrow("over the limit of 5 MiB");
  expect(() => file("a.log", "x", MIB + 1)).toThrow("over the limit of 1 MiB");
  expect(() => file("a.png", "")).toThrow("is empty");
});

test("a message carries what fits in one request", () => {
  const [small, large] = [file("a", "x"), file("b", "GIF8", 4 * MIB)];
  expect(whyTooMany([...Array(18).fill(small), large, large])).toBeUndefined();
  expect(whyTooMany(Array(21).fill(small))).toContain("20 files");
  expect(whyTooMany([large, large, large])).toContain("11 MiB");
});
