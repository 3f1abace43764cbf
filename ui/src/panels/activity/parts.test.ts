import { expect, test } from "vitest";
import { evenStarts, findText, partStarts } from "./parts";

const cut = (text, size) => partStarts(text, size).map((start, at, all) => text.slice(start, all[at + 1]));

test("parts begin at a line where one is near", () => {
  expect(cut("one\ntwo\nthree\nfour\n", 12)).toEqual(["one\ntwo\n", "three\nfour\n"]);
  expect(cut("", 12)).toEqual([""]);
});

test.each(["x", "\n", "😀", "a😀\n"])("parts of %j are bounded, whole characters, and lose nothing", (unit) => {
  const text = `${unit.repeat(100)}.`;
  const parts = cut(text, 16);
  expect(parts.join("")).toBe(text);
  expect(parts.filter((part) => part === "" || part.length > 16 || !part.isWellFormed())).toEqual([]);
});

test("even parts start with a full one, and split no character", () => {
  expect(evenStarts("123456789", 4)).toEqual([0, 4, 8]);
  expect(evenStarts("123😀678", 4)).toEqual([0, 3]);
  expect(evenStarts("", 4)).toEqual([0]);
});

test("what is sought is plain text in any case", () => {
  expect(findText("abc A.C[", "a.c[")).toBe(4);
});
