import { describe, expect, test } from "vitest";
import type { PluginEntry, PluginItem } from "../../ipc/generated";
import { intervalText } from "../../panels/plugins/words";
import { contrast, GROUNDS, parseHex, readableOn } from "./colors";
import { effectsOf } from "./effects";
import { linePoints } from "./line";
import { fontFamilyOf, fontSizeOf, imageHeightOf } from "./looks";
import { type Branch, chordFor, identify, itemsIn, rowsOf } from "./menu";

const RULE = { separator: true };
const item = (text: string, more: Partial<PluginItem> = {}): PluginItem => ({ text, ...more });
const parent = (text: string, ...submenu: PluginEntry[]) => item(text, { submenu });
const ids = (branches: Branch[]) => branches.map(({ id }) => id);
const rows = (branches: Branch[], open: string[] = [], isAltHeld = false) =>
  rowsOf(branches, { open: new Set(open), isAltHeld, rowHeight: 24 });

describe("the menu", () => {
  test("an item keeps its id when it moves, when its numbers change, and when it is renamed in place", () => {
    const before = identify([parent("Jobs (3)", item("a")), item("Up"), parent("Passing")]);
    const after = identify(
      [item("Up"), parent("Jobs (12)", item("b"), item("a")), parent("Failing"), item("New")],
      before,
    );
    expect(ids(after).slice(0, 3)).toEqual([before[1]!.id, before[0]!.id, before[2]!.id]);
    expect(after[1]!.branches[1]!.id).toBe(before[0]!.branches[0]!.id);
    expect(new Set(ids(after)).size).toBe(4);
  });

  test("the cursor never passes to an item that does something else", () => {
    const before = identify([item("Stop 1", { action: "one" }), item("Open", { action: "open" })]);
    const after = identify([item("Stop 2", { action: "two" }), item("Open it", { action: "open" })], before);
    expect(ids(before)).not.toContain(after[0]!.id);
    expect(after[1]!.id).toBe(before[1]!.id);
  });

  test("equal items keep their order", () => {
    const same = Array.from({ length: 20_000 }, () => item("same"));
    const before = identify(same);
    expect(ids(identify(same, before))).toEqual(ids(before));
  });

  test("rows show open submenus only, with one line for any separators between two items", () => {
    const menu = identify([RULE, parent("A", item("a1"), RULE, item("a2")), RULE, RULE, parent("B", item("b")), RULE]);
    expect(
      rows(menu, [menu[0]!.id]).map(({ item, level, hasRule, isExpanded }) => [item.text, level, hasRule, isExpanded]),
    ).toEqual([
      ["A", 1, false, true],
      ["a1", 2, false, undefined],
      ["a2", 2, true, undefined],
      ["B", 1, true, false],
    ]);
  });

  test("Alt puts an alternate in its item's row, with its own submenu", () => {
    const menu = identify([item("Stop", { alternate: parent("Kill", item("Now")) })]);
    const shown = (isAltHeld: boolean) => rows(menu, ids(menu), isAltHeld).map(({ item }) => item.text);
    expect([shown(false), shown(true)]).toEqual([["Stop"], ["Kill", "Now"]]);
  });

  test("nothing under a disabled item can be reached", () => {
    const menu = [item("Off", { disabled: true, submenu: [item("Hidden")] })];
    const branches = identify(menu);
    expect(itemsIn(menu)).toEqual(menu);
    expect(rows(branches, ids(branches))).toHaveLength(1);
  });

  test("keys are read as xbar spells them, but for those that move the keyboard", () => {
    expect(chordFor(item("", { key: "CmdOrCtrl+k" }), false)).toMatchObject({ code: "KeyK", ctrl: true, meta: false });
    expect(chordFor(item("", { key: "CmdOrCtrl+k" }), true)).toMatchObject({ ctrl: false, meta: true });
    expect(chordFor(item("", { key: "shift+OptionOrAlt+F5" }))).toMatchObject({ code: "F5", alt: true, shift: true });
    expect(["tab", "return", "hyper+k", ""].map((key) => chordFor(item("", { key })))).toEqual(
      Array(4).fill(undefined),
    );
  });

  test("a click's effects show where each argument ends", () => {
    const command = { program: "docker", args: ["stop", "a b; rm"], terminal: true };
    const clicked = item("", { action: "x", href: "https://example.com", command });
    expect(effectsOf(clicked)).toEqual([
      { verb: "Opens", subject: "https://example.com" },
      { verb: "Runs in a Terminal", subject: "docker stop 'a b; rm'" },
    ]);
    expect(effectsOf({ ...clicked, disabled: true })).toEqual([]);
  });
});

describe("looks", () => {
  const COLORS = ["#000", "#fff", "#00f", "#ff0", "#f00", "#808080", "#0f03", "#12345600"].map((it) => parseHex(it)!);

  test("any colour is made readable in both themes and on any background", () => {
    for (const ground of [...Object.values(GROUNDS), ...COLORS.filter((it) => it.length === 3)]) {
      for (const color of [...COLORS, undefined])
        expect(contrast(readableOn(ground, color), ground)).toBeGreaterThan(4.5);
    }
  });

  test("a readable colour is left alone, and another keeps its hue", () => {
    expect(readableOn(GROUNDS.dark, [255, 255, 0])).toEqual([255, 255, 0]);
    const [red, green, blue] = readableOn(GROUNDS.light, [255, 255, 0]);
    expect([red === green, red! > 80, blue]).toEqual([true, true, 0]);
  });

  test("fonts, sizes and images stay within bounds", () => {
    expect([1, 14, 400].map((size) => fontSizeOf(item("", { size })))).toEqual([10, 14, 20]);
    expect(fontFamilyOf(item("", { font: 'Menlo"; x: url(y)' }))).toBe('"Menlo x urly", var(--font-mono)');
    const image = {
      mime: "image/png",
      template: false,
      data: btoa(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x40`),
    };
    const items = [item("Icon", { image }), item("", { image }), item("", { image: { ...image, height: 9000 } })];
    expect(items.map(imageHeightOf)).toEqual([16, 64, 160]);
  });

  test("a sparkline fills its box, and a flat one runs through the middle", () => {
    expect(linePoints([2, 4, 3])).toBe("0,90 50,10 100,50");
    expect(linePoints([7, 7])).toBe("0,50 100,50");
    expect(linePoints([-1e308, 1e308])).toBe("0,90 100,10");
  });
});

test("an interval is told in its largest whole unit", () => {
  expect([500, 90_000, 300_000, 86_400_000, undefined].map((it) => intervalText({ interval_ms: it }))).toEqual([
    "Every 0.5 s",
    "Every 90 s",
    "Every 5 min",
    "Every 1 d",
    "Runs once",
  ]);
});
