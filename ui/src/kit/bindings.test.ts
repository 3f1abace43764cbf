// How the `shortcuts` setting is read, and which keys an action ends up with.

import { expect, test } from "vitest";
import { type Bindable, bindingsOf, readChoices } from "./bindings";
import { isNeededByText, readChord, writeChord } from "./shortcuts";

const palette = { id: "palette", shortcut: { code: "KeyK" }, alsoOn: [{ code: "KeyP" }] };
const read = (setting: Record<string, string>) => readChoices(setting, (id) => id !== "typo");
const keysOf = (action: Bindable, setting: Record<string, string>) =>
  bindingsOf(action, read(setting).choices).map((it) => writeChord(it, false));

test("keys are read in any case and order, and written in one", () => {
  expect(writeChord(readChord(" shift + CONTROL+k")!, false)).toBe("Ctrl+Shift+K");
  for (const text of ["Ctrl+Alt+Shift+Cmd+=", "F12", "Alt+Left", "Ctrl+\\", "Cmd+PageDown"]) {
    expect(writeChord(readChord(text)!, true)).toBe(text);
  }
  for (const text of ["Ctrl+", "Ctrl+Shift", "Hyper+K", "K+J", "Ctrl+constructor"]) {
    expect(readChord(text)).toBeUndefined();
  }
});

test("a choice replaces all of an action's keys, and an empty one leaves none", () => {
  expect(keysOf(palette, {})).toEqual(["Ctrl+Shift+K", "Ctrl+Shift+P"]);
  expect(keysOf(palette, { palette: "Ctrl+Shift+Q" })).toEqual(["Ctrl+Shift+Q"]);
  expect(keysOf(palette, { palette: "" })).toEqual([]);
});

test("keys that were given to another action no longer belong to their first", () => {
  expect(keysOf(palette, { inbox: "Ctrl+Shift+K" })).toEqual(["Ctrl+Shift+P"]);
});

test("a bad entry is reported, and takes no keys from anything", () => {
  const setting = { typo: "Ctrl+Shift+K", palette: "Ctrl+Banana", fit: "Tab", inbox: "F6", next: "f6" };
  expect(read(setting).bad.map(({ id, reason }) => `${id} ${reason}`)).toEqual([
    "typo unknown",
    "palette unreadable",
    "fit reserved",
    "next twice",
  ]);
  expect(keysOf(palette, setting)).toEqual(["Ctrl+Shift+K", "Ctrl+Shift+P"]);
});

test("a terminal or an editor keeps the keys that it needs", () => {
  const needed = (mac: boolean, ...texts: string[]) => texts.filter((it) => isNeededByText(readChord(it)!, mac));
  const [linux, mac] = [
    ["Ctrl+R", "Alt+B", "F5", "Q", "Ctrl+Shift+V"],
    ["Ctrl+Shift+R", "Cmd+C", "Cmd+Shift+Z"],
  ];
  expect(needed(false, ...linux, "Ctrl+Shift+Q", "Super+C")).toEqual(linux);
  expect(needed(true, ...mac, "Cmd+R", "Cmd+Shift+A")).toEqual(mac);
});
