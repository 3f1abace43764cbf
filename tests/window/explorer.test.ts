// The files panel, the search through files and the palette's files, in the real window.

import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { DIALOG, eventually, node, option, type User } from "./user";

const MANY = 100_000;
const TREE = "#explorer [role=tree]";
const ROWS = "#explorer [role=treeitem]";
const row = (name: string) => `${ROWS}[title$="${name}"]`;

const scene = new Scene();
let user: User;

const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], {
    cwd: scene.project,
    env: scene.env,
  });
const titles = (selector = ROWS) =>
  user.driver.executeScript<string[]>(
    "return [...document.querySelectorAll(arguments[0])].map((it) => it.title)",
    selector,
  );
const cursor = async () => (await titles(`${ROWS}[aria-selected=true]`))[0];

test("the panel is closed until asked for, leaves out what git ignores, and marks what has changed", async () => {
  scene.write(".gitignore", "*.db\nbuild/\n");
  scene.write("build/out.js", "const teapot = 0;\n");
  scene.write("src/cart.ts", "export const cart = [];\n");
  scene.write("src/stock/orders.ts", `${"// A line\n".repeat(200)}const é = "<b>Teapot</b>";\n`);
  scene.write("README.md", "# Shop\n\nIt sells a teapot.\n");
  git("add", ".");
  git("commit", "--quiet", "--message", "Open the shop");
  scene.write("src/cart.ts", "export const cart = [1];\n");
  scene.write("notes/todo.txt", "Dust the shelves\n");
  await scene.arrange(add("t", "terminal", { label: "Terminal", x: 40, y: 40, width: 480, height: 240 }));
  user = await scene.openTerminal();
  expect(await user.count("#explorer")).toBe(0);

  await user.click(node("Terminal"));
  await user.sees(".xterm:focus-within");
  await user.press("ctrl+shift+e");
  await user.sees(`${TREE}:focus`);
  await eventually(() => titles()).toEqual([
    "notes, has changes",
    "src, has changes",
    ".gitignore",
    "check.sql",
    "README.md",
  ]);
  await user.press("Escape");
  await user.seesNo("#explorer");
  await user.sees(".xterm:focus-within");
});

test("the keys of a tree move through it, and Enter opens a file once", async () => {
  await user.press("ctrl+shift+e");
  await user.sees(`${TREE}:focus`);
  await user.press("Right");
  await user.sees(`${row("todo.txt, untracked")}[aria-level="2"]`);
  await user.type("s");
  await user.press("Right");
  await user.sees(row("cart.ts, modified"));
  await user.press("Right", "Down");
  await eventually(cursor).toBe("src/cart.ts, modified");
  await user.press("Left");
  await eventually(cursor).toBe("src, has changes");
  await user.press("Down", "Down", "Return");
  await user.sees([`${node("cart.ts")} .cm-content:focus`, "cart = [1]"]);
  await scene.portray("explorer");

  await user.click(node("Terminal"));
  await user.click(row("cart.ts, modified"));
  await user.sees(`${node("cart.ts")} .cm-content:focus`);
  expect(await user.count("section[data-kind=file]")).toBe(1);
});

test("a dragged file lands where it is dropped, at any zoom, and nowhere if it is dropped on the panel", async () => {
  await user.drag(row("README.md"), "#explorer h2", () => user.sees("[data-dragged-file]"));
  await user.seesNo("[data-dragged-file]");
  await user.zoomTo("50%");
  const spot = { x: 1250, y: 300 };
  await user.drag(row("check.sql"), spot);
  const middle = await user.middle(node("check.sql"));
  expect(Math.hypot(middle.x - spot.x, middle.y - spot.y)).toBeLessThan(24);
  expect(await user.count("section[data-kind=file]")).toBe(2);
});

test("what a command or another program does to the files shows by itself", async () => {
  await user.run("touch src/made.ts");
  await user.sees(row("made.ts, untracked"));
  rmSync(join(scene.project, "notes"), { recursive: true });
  await user.seesNo(row("todo.txt, untracked"));
  await user.setFocus(false);
  git("add", "src/made.ts");
  await user.setFocus(true);
  await user.sees(row("made.ts, added"));
});

test("a search lists lines under their files, and opens one at its match", async () => {
  await user.press("ctrl+shift+r");
  await user.typeIn("#explorer [role=search]", "teapot\n");
  await user.sees(`${TREE}:focus`);
  expect(await titles()).toEqual([
    "README.md, 1 line",
    "3: It sells a teapot.",
    "src/stock/orders.ts, 1 line",
    '201: const é = "<b>Teapot</b>";',
  ]);
  await scene.portray("search");
  await user.press("End", "Return");
  await user.typeIn(`${node("orders.ts")} .cm-editor`, "Red");
  await eventually(() => user.lines("orders.ts")).toContain('const é = "<b>RedTeapot</b>";');
  await user.press("ctrl+s");
  await eventually(() => scene.read("src/stock/orders.ts")).toContain("RedTeapot");
});

test("a pattern that is not one says why, and Esc leads back to the tree", async () => {
  await user.click("[aria-label='Regular expression']");
  await user.press("ctrl+shift+r");
  await user.sees("#explorer input:focus");
  await user.type("c(art|rate");
  await user.sees(["#explorer p", "unclosed"]);
  await user.type(") =");
  await user.sees(["#explorer [role=status]", "1 line in 1 file"]);
  await user.press("Escape");
  await user.sees(row("README.md"));
});

test("the palette finds a file by a few of its letters, even if Enter comes before the answer", async () => {
  await user.press("ctrl+shift+k");
  await user.typeIn("[cmdk-root]", "rdme");
  await user.sees(["[role=option][aria-selected=true]", "README.md"]);
  await user.press("ctrl+a");
  await user.type("gitign\n");
  await user.sees([node(".gitignore"), "build/"]);
  expect(await user.count(node("README.md"))).toBe(0);
});

test("with 100,000 files in one folder, only the rows in view are drawn, and any of them can be found", async () => {
  mkdirSync(join(scene.project, "big"));
  const name = (index: number) => `big/f${String(index).padStart(6, "0")}.txt`;
  // Links are much quicker to make than files, and a file system allows only so many to one.
  for (let index = 0; index < MANY; index++) {
    const original = index - (index % 500);
    if (index === original) scene.write(name(index), "hay\n");
    else linkSync(join(scene.project, name(original)), join(scene.project, name(index)));
  }
  scene.write("big/zebra.txt", "hay\na needle\n");

  await user.click(row("big, has changes"));
  await user.sees(`${row("f000000.txt, untracked")}[aria-setsize="${MANY + 1}"]`);
  await user.type("f07777");
  await eventually(cursor).toBe("big/f077770.txt, untracked");
  await user.sees(row("f077769.txt, untracked"));
  expect(await user.count(ROWS)).toBeLessThan(80);

  await user.press("ctrl+shift+r");
  await user.typeIn("#explorer [role=search]", "hay");
  await user.sees(["#explorer [role=status]", "The first 1,000 lines"]);
  expect(await user.count(ROWS)).toBeLessThan(80);
  await user.press("ctrl+a");
  await user.type("needle");
  await eventually(() => titles()).toEqual(["big/zebra.txt, 1 line", "2: a needle"]);

  await user.press("ctrl+shift+k");
  await user.typeIn("[cmdk-root]", "f099999");
  await user.sees(["[role=option][aria-selected=true]", "f099999.txt"]);
  expect(await user.count(option(""))).toBeLessThanOrEqual(40);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});
