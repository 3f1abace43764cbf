// A terminal's everyday tools in the real window: marks, search, links, dropped files, fonts and colours.

import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { DIALOG, eventually, node, option, type User } from "./user";

const TERMINAL = node("Terminal");

const scene = new Scene();
let user: User;

const screen = () => user.screen("Terminal");
const clipboard = () => scene.display.clipboard();

async function enter(command: string, output: RegExp) {
  await user.type(`${command}\n`);
  await eventually(screen).toMatch(output);
}

/** Points at a cell until the link there is offered, and opens it. */
async function openLinkAt(column: number, row: number, target: string) {
  const cell = await user.cell("Terminal", column, row);
  await user.point(cell);
  await user.sees(["[data-link]", target]);
  await scene.portray("link");
  await user.ctrlClick(cell);
}

/** Drags files from another program's window onto the Terminal. */
async function drop(...names: string[]) {
  for (const name of names) scene.write(name, "");
  const paths = names.map((name) => join(scene.project, name));
  const source = await scene.display.start("/usr/bin/python3", join(import.meta.dirname, "drag-source.py"), ...paths);
  const ended = once(source, "exit");
  await scene.display.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "drag-source");
  const end = await user.middle(TERMINAL);
  await user.drag({ x: 1530, y: 50 }, end, async () => {
    // The source ignores moves until it has taken hold of the pointer.
    let step = 0;
    const nudge = () => user.point({ ...end, x: end.x + (++step % 2) });
    await eventually(() => nudge().then(() => user.text(TERMINAL))).toContain("Drop to paste");
    await scene.portray("drop");
  });
  await ended;
}

test("each command gets a mark on its row, with its exit code", async () => {
  scene.write("../bin/xdg-open", `#!/bin/sh\necho "$1" >> ${scene.project}/opened\n`, 0o755);
  await scene.arrange(add("t", "terminal", { x: 360, y: 200, width: 640, height: 400 }));
  user = await scene.openTerminal();
  await user.click("aside button[aria-label=Dismiss]");
  await user.run("true");
  await eventually(screen).toBe("shop $");
  await enter("printf 'x%.0s' {1..100}; echo; echo second", /second\nshop \$$/);
  await enter("(exit 3)", /3\)\nshop \$$/);
  await eventually(() => user.labels("[data-mark]")).toEqual(["You · exit 0", "You · exit 3"]);
  const mark = await user.middle("[data-mark][aria-label$='exit 3']");
  expect(Math.abs(mark.y - (await user.cell("Terminal", 0, 4)).y)).toBeLessThan(2);
  await user.point(mark);
  await user.sees(["[role=tooltip]", "You · exit 3"]);
  await scene.portray("marks");
});

test("a mark copies its command's output, with soft wraps joined", async () => {
  await user.click("[data-mark][aria-label$='exit 0']");
  await user.click(option("Copy output"));
  await eventually(clipboard).toBe(`${"x".repeat(100)}\nsecond`);
});

test("keys and the palette jump between commands, also in a new viewer", async () => {
  await user.sees(`${TERMINAL} .xterm:focus-within`);
  await enter("seq 101 160", /160\nshop \$$/);
  await enter("seq 201 260", /260\nshop \$$/);
  await user.driver.navigate().refresh();
  await eventually(screen).toMatch(/260\nshop \$$/);
  await user.click(TERMINAL);
  await user.sees(`${TERMINAL} .xterm:focus-within`);

  await user.press("ctrl+shift+Up");
  await eventually(screen).toMatch(/^shop \$ seq 201 260\n/);
  await user.command("Previous command");
  await eventually(screen).toMatch(/^shop \$ seq 101 160\n/);
  await scene.portray("jump");
  await user.press("ctrl+shift+y");
  await eventually(clipboard).toBe(Array.from({ length: 60 }, (_, i) => 101 + i).join("\n"));
  await user.press("ctrl+shift+Down");
  await eventually(screen).toMatch(/^shop \$ seq 201 260\n/);
  await user.press("ctrl+shift+Down");
  await eventually(screen).toMatch(/260\nshop \$$/);
});

test("after a flood the window holds exactly the last lines", async () => {
  const count = () => user.text("[role=search] output");
  await user.run("seq -f 'n%.0f.' 400000");
  await eventually(screen).toMatch(/n400000\.\nshop \$$/);
  const rows = (await screen()).split("\n").length;
  // The scroll bar appears with the history.
  await eventually(async () => (await user.box(".xterm .scrollbar.vertical .slider")).height).toBeLessThan(100);
  const oldest = 400_000 - (10_000 + rows - 2);
  await user.press("ctrl+shift+f");
  for (const [line, matches] of [
    [oldest, "1 of 1"],
    [oldest - 1, "No matches"],
  ]) {
    await user.press("ctrl+a");
    await user.typeIn("[role=search]", `n${line}.`);
    await eventually(count).toBe(matches);
  }
  await user.press("Escape");
  await user.seesNo("[role=search]");
  await user.run("clear");
  await eventually(screen).toBe("shop $");
});

test("the find bar counts matches in the history and steps through them, and Esc gives the keyboard back", async () => {
  const count = () => user.text("[role=search] output");
  await user.run("seq -f 'row %g' 200");
  await eventually(screen).toMatch(/200\nshop \$$/);
  await user.press("ctrl+shift+f");
  await user.typeIn("[role=search]", "row 7");
  await eventually(count).toBe("11 of 11");
  await eventually(screen).toContain("row 79");
  await user.press("Return", "Return");
  await eventually(count).toBe("9 of 11");
  await user.press("shift+Return");
  await eventually(count).toBe("10 of 11");
  await scene.portray("find");
  await user.type("x");
  await eventually(count).toBe("No matches");
  await user.press("Escape");
  await user.seesNo("[role=search]");
  await enter("clear; echo back", /^back\nshop \$$/);
});

test("Ctrl+click opens web and mail links in the system's browser, and no other kind", async () => {
  const link = (address: string, text: string) => `\x1b]8;;${address}\x1b\\${text}\x1b]8;;\x1b\\\n`;
  const named = link("mailto:orders@shop.test", "write") + link("file:///bin/sh", "harmless");
  scene.write("links", `see http://shop.test/a?b=1.\n${named}`);
  await user.run("cat links");
  await eventually(screen).toMatch(/harmless\nshop \$$/);
  await user.click(await user.cell("Terminal", 2, 1));
  await openLinkAt(2, 2, "file:///bin/sh");
  await user.sees(["li", "Only http, https and mailto"]);
  await openLinkAt(10, 0, "http://shop.test/a?b=1");
  await eventually(() => scene.read("opened")).toBe("http://shop.test/a?b=1\n");
  await openLinkAt(2, 1, "mailto:orders@shop.test");
  await eventually(() => scene.read("opened")).toBe("http://shop.test/a?b=1\nmailto:orders@shop.test\n");
});

test("path:line opens a File at that line, and then reuses it", async () => {
  scene.write("src/long.txt", Array.from({ length: 300 }, (_, i) => `line ${i + 1}\n`).join(""));
  scene.write("errors", "한글 long.txt:250:6: wrong\nlong.txt:20\n");
  await user.run("cd src; cat ../errors");
  await eventually(screen).toMatch(/:20\nsrc \$$/);
  await openLinkAt(18, 0, "src/long.txt:250");
  await user.typeIn(node("long.txt"), "@");
  await user.sees([".cm-activeLine", "line @250"]);
  await scene.portray("path");
  expect(await user.labels(".react-flow__node.selected")).toEqual(["long.txt"]);

  await openLinkAt(3, 1, "src/long.txt:20");
  await eventually(() => user.text(".cm-focused .cm-activeLine")).toBe("line 20");
  expect(await user.count("[data-kind=file]")).toBe(1);
  await user.run("cd ..");
  await eventually(screen).toBe("shop $");
});

test.each(["50%", "160%"] as const)("at %s dropped files are pasted as quoted paths", async (level) => {
  await user.zoomTo(level);
  await user.command("Go to Terminal");
  await user.zoomTo(level);
  await user.typeIn(TERMINAL, "clear; basename -a ");
  await drop("it's $(here).txt", "plain.txt");
  await eventually(async () => (await screen()).replaceAll("\n", "")).toContain("plain.txt");
  await user.setFocus(true);
  await enter("", /^it's \$\(here\).txt\nplain.txt\nshop \$$/);
});

test("a dropped name with a control character is refused", async () => {
  await user.zoomTo("100%");
  const before = await screen();
  await drop("two\nlines");
  await user.sees(["li", "control character"]);
  expect(await screen()).toBe(before);
});

test("a program that asks for the background colour is told the theme's", async () => {
  scene.write("ask", String.raw`stty -echo; printf '\e]11;?\a'; read -rn 23 reply; stty echo; echo "${"$"}{reply#*;}"`);
  for (const [theme, colour] of [
    ["Pure black", "rgb:0000/0000/0000"],
    ["Light", "rgb:ffff/ffff/ffff"],
  ]) {
    await user.command(`Theme: ${theme}`);
    await user.run("bash ask");
    await eventually(screen).toContain(colour);
    await user.press("ctrl+c");
  }
});

test("the font dialog changes the family and the size, and the shell is told its new rows", async () => {
  const rows = () => user.count(`${TERMINAL} .xterm-rows > div`);
  const before = await rows();
  await user.command("Terminal font");
  await user.typeIn(`${DIALOG} input`, "DejaVu Sans Mono\t20");
  await eventually(() => user.text(`${DIALOG} input[inputmode]`)).toBe("20");
  await scene.portray("font");
  await user.press("Return");
  await eventually(rows).toBeLessThan(before);
  expect(await user.style(`${TERMINAL} .xterm-rows`, "font-family")).toMatch(/^"DejaVu Sans Mono"/);
  await user.run("stty size");
  await eventually(screen).toMatch(new RegExp(`^${await rows()} \\d+\n`));
});
