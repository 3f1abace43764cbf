import { expect, test } from "vitest";
import { RIGHT_TO_LEFT_WORD, spellOut, withinBounds } from "./Exact";

test("what cannot be seen is named, and ordinary text is left alone", () => {
  expect(spellOut("ls\t한글 é\n😀")).toEqual(["ls\t한글 é\n😀"]);
  expect(spellOut("a\r\u202eb\u00a0\u{e0041}\u3164").filter(Boolean)).toEqual([
    "a",
    "U+000D",
    "U+202E",
    "b",
    "U+00A0",
    "U+E0041",
    "U+3164",
  ]);
});

test("keys show their line ends, and blank space cannot hide what follows it", () => {
  expect(spellOut("a b\n\t ", true).filter(Boolean)).toEqual(["a b", "U+000A", "U+0009", "U+0020"]);
  expect(spellOut(`ls${"\n".repeat(9)}rm x`)).toEqual(["ls", "9 blank characters, 9 of them line ends", "rm x"]);
});

test("a flood of unseen characters takes few marks, and hides none of the text among them", () => {
  const pieces = withinBounds(spellOut(`${"\x01".repeat(5000)}rm x\x02`));
  expect(pieces.length).toBe(400);
  expect(pieces.join("").match(/U\+0001/g)).toHaveLength(5000);
  expect(pieces.at(-1)).toMatch(/⟨U\+0001⟩ rm x ⟨U\+0002⟩ $/);
});

test("a right-to-left word is set apart without the spaces, digits and signs around it", () => {
  expect("cp ملفّ/٣ >אב".split(RIGHT_TO_LEFT_WORD)).toEqual(["cp ", "ملفّ", "/٣ >", "אב", ""]);
});
