// Terminals and documents on a canvas that pans and zooms, and their failed states, in the real desktop window.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Scene } from "./scene";
import { button, eventually, node, option, type User } from "./user";

const TERMINAL = node("Terminal");

const scene = new Scene();
let user: User;

const screen = () => user.screen("Terminal");
const run = (command: string) => user.run(command);

test("a folder given on the command line opens at once, with a shell the size of its node", async () => {
  user = await scene.openDesktop(scene.project);
  await user.click("aside button[aria-label=Dismiss]");
  await eventually(screen).toBe("shop $");
  await run("stty size");
  const rows = await user.count(`${TERMINAL} .xterm-rows > div`);
  expect(rows).toBeLessThan(30);
  await eventually(screen).toMatch(new RegExp(`^${rows} \\d+\n`));
});

test("a focused Terminal gets Esc, Tab, Delete and Ctrl chords, and the canvas does nothing", async () => {
  await run("stty raw -echo; echo ready; head -c 9 > keys; stty sane");
  await eventually(screen).toBe("ready");
  await user.press("Escape", "Tab", "Delete", "ctrl+k", "ctrl+w", "ctrl+a");
  await eventually(() => scene.read("keys")).toBe("\x1b\t\x1b[3~\x0b\x17\x01");
  expect(await user.count("[role=dialog]")).toBe(0);
});

test.each(["50%", "160%"] as const)("at %s a double click selects the bottom-right word, to copy", async (level) => {
  await user.zoomTo(level);
  const word = `word${parseInt(level)}`;
  await run(`seq 99; printf "%$COLUMNS"s 'other ${word}'; read -sn 1; echo`);
  await eventually(screen).toMatch(new RegExp(`99\n +other ${word}$`));
  await user.click(await user.cell("Terminal", -2, -1), 2);
  await user.sees(`${TERMINAL} .xterm-selection div`);
  await user.press("ctrl+shift+c");
  await user.sees(["li", "Copied"]);
  await user.press("space");
  await eventually(screen).toMatch(/shop \$$/);
  await user.press("ctrl+shift+v");
  await eventually(screen).toMatch(new RegExp(`\\$ ${word}$`));
  await user.press("ctrl+u");
  await eventually(screen).toMatch(/\$$/);
  await user.seesNo(["li", "Copied"]);
});

test("the wheel scrolls a focused Terminal, and otherwise moves the canvas", async () => {
  await user.command("Zoom to fit");
  await run("seq 300");
  await eventually(screen).toMatch(/300\nshop \$$/);
  const before = await user.box(TERMINAL);
  await user.wheel(TERMINAL, "up", 5);
  await eventually(screen).not.toContain("300");
  expect(await user.box(TERMINAL)).toEqual(before);

  await user.click(await user.emptySpot());
  const reading = await screen();
  await user.wheel(TERMINAL, "down", 1);
  await eventually(async () => (await user.box(TERMINAL)).y).toBeLessThan(before.y);
  expect(await screen()).toBe(reading);
});

test("far out a Terminal is a card with no viewer, and it comes back where the user was reading", async () => {
  const reading = await screen();
  await user.wheel(TERMINAL, "down", 9, { ctrl: true });
  await user.sees([`${TERMINAL} [data-card]`, "shop $"]);
  expect(await user.count(".xterm")).toBe(0);
  await user.wheel(TERMINAL, "down", 7, { ctrl: true });
  await eventually(() => user.text(`${TERMINAL} [data-card]`)).toMatch(/^Terminal\s*$/);
  await user.command("Go to Terminal");
  await eventually(screen).toBe(reading);
});

test("a full-screen program that was panned out of view comes back the same, wide characters included", async () => {
  await run("printf '\\e[?1049h\\e[H\\U1F600\\e[1m|\\e[0m\\n12\\e[1m!\\e[0m'; read; printf '\\e[?1049l'");
  await eventually(screen).toBe("😀|\n12!");
  const spot = await user.emptySpot();
  await user.click(spot);
  await user.wheel(spot, "down", 30);
  await user.seesNo(".xterm");
  await user.command("Go to Terminal");
  await eventually(screen).toBe("😀|\n12!");
  const [afterEmoji, afterDigits] = [await user.box([".xterm-bold", "|"]), await user.box([".xterm-bold", "!"])];
  expect(afterEmoji.x).toBeCloseTo(afterDigits.x, 0);
  await user.typeIn(TERMINAL, "\n");
  await eventually(screen).toMatch(/shop \$$/);
});

test("a shell that exits shows its code, and restarts", async () => {
  await run("exit 3");
  await user.sees([TERMINAL, "The process exited with code 3."]);
  await user.click(button("Restart", TERMINAL));
  await user.sees([`${TERMINAL} [data-status]`, "Ready"]);
  await run("echo again");
  await eventually(screen).toBe("again\nshop $");
});

test("a vanished file says so and can be created again, from text that outlived a zoom to cards", async () => {
  const file = node("check.sql");
  await user.press("ctrl+shift+d");
  await user.pick("check.sql");
  await user.typeIn(file, "-- unsaved\n");
  await eventually(() => user.lines("check.sql")).toContain("-- unsaved");
  rmSync(join(scene.project, "check.sql"));
  await user.sees([`${file} [data-status]`, "Missing"]);

  await user.wheel(file, "down", 14, { ctrl: true });
  await user.seesNo(".cm-editor");
  await user.command("Go to check.sql");
  await user.click(button("Create the file"));
  await eventually(() => scene.read("check.sql")).toMatch(/^-- unsaved\n-- Orders/);
});

test("the palette makes a wire, and restarting under a running command asks first", async () => {
  await user.command("Go to Terminal");
  await run("sleep 600");
  await user.sees([`${TERMINAL} [data-status]`, "You are running sleep 600"]);
  await user.command("Wire to check.sql");
  await user.typeIn("[role=dialog] input", "QUERY\n");
  await user.click(button("Restart to apply", TERMINAL));
  await user.sees(["[role=dialog]", "“sleep 600” is still running"]);
  await user.click(button("Restart", "[role=dialog]"));
  await user.sees([`${TERMINAL} [data-status]`, "Ready"]);
  await run('basename "$QUERY"');
  await eventually(screen).toBe("check.sql\nshop $");
});

test("a binary file says that it is one", async () => {
  await user.press("ctrl+shift+d");
  await user.pick("app.db");
  await user.sees([`${node("app.db")} [data-status]`, "Cannot be shown"]);
  expect(await user.text(node("app.db"))).toMatch(/binary/);
});

test("a custom agent whose program is missing is refused by name, and nothing is added", async () => {
  await user.press("ctrl+shift+a");
  await user.pick("Custom");
  await user.typeIn("[role=dialog] input", "no-such-agent --flag\n");
  await user.sees(["[role=dialog] [role=alert]", "no-such-agent"]);
  expect(await user.count("[data-kind=agent]")).toBe(0);
});

test("switching to another workspace asks first, and shows that folder's own canvas", async () => {
  scene.write("../blog/post.md", "");
  await user.press("Escape");
  await user.seesNo("[role=dialog]");
  await user.press("ctrl+shift+o");
  await scene.pickFolder(option("Open a folder"), join(scene.folders.root, "blog"));
  await user.sees(["[role=dialog]", "The shells and agents in shop will end."]);
  await user.click(button("Switch", "[role=dialog]"));
  await user.sees(["h1", "blog"]);
  await eventually(screen).toBe("blog $");
  expect(await user.count("[data-kind]")).toBe(1);
});
