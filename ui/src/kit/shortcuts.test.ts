// Which key presses count as a shortcut.

import { expect, test } from "vitest";
import { matches } from "./shortcuts";

const press = (key: string, code: string, held: string) => ({
  key,
  code,
  ctrlKey: held.includes("ctrl"),
  shiftKey: held.includes("shift"),
  metaKey: held.includes("cmd"),
  altKey: held.includes("alt"),
});

test("a plain Ctrl chord is left to the terminal", () => {
  expect(matches(press("k", "KeyK", "ctrl"), { code: "KeyK" }, false)).toBe(false);
  expect(matches(press("K", "KeyK", "ctrl shift"), { code: "KeyK" }, false)).toBe(true);
  expect(matches(press("K", "KeyK", "ctrl shift"), { code: "KeyK" }, true)).toBe(false);
});

test("macOS uses Cmd, and keeps Cmd+A for selecting all", () => {
  expect(matches(press("k", "KeyK", "cmd"), { code: "KeyK" }, true)).toBe(true);
  expect(matches(press("a", "KeyA", "cmd"), { code: "KeyA", macShift: true }, true)).toBe(false);
  expect(matches(press("a", "KeyA", "cmd shift"), { code: "KeyA", macShift: true }, true)).toBe(true);
});

test("a letter follows a Latin layout, and the key's position on any other", () => {
  expect(matches(press("A", "KeyQ", "ctrl shift"), { code: "KeyA" }, false)).toBe(true);
  expect(matches(press("Ф", "KeyA", "ctrl shift"), { code: "KeyA" }, false)).toBe(true);
});

test("a canvas shortcut is plain Ctrl or Cmd, with Shift only if it says so", () => {
  const undo = { code: "KeyZ", onCanvas: true };
  expect(matches(press("z", "KeyZ", "ctrl"), undo, false)).toBe(true);
  expect(matches(press("z", "KeyZ", "cmd"), undo, true)).toBe(true);
  expect(matches(press("Z", "KeyZ", "ctrl shift"), undo, false)).toBe(false);
  expect(matches(press("Z", "KeyZ", "ctrl shift"), { ...undo, shift: true }, false)).toBe(true);
});
