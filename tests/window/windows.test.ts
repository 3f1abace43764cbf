// Several workspaces in several real windows, and a folder that has moved.

import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { isAlive, program } from "../support/programs";
import { add, serve } from "../support/serve";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
const folder = (name: string) => join(scene.folders.root, name);
let user: User;

const xdo = (...args: string[]) => scene.display.run("xdotool", ...args).catch(() => "");
const focusedTitle = () => xdo("getwindowfocus", "getwindowname");
const topmostTitle = async () =>
  /"(\w+ — Patchbay)"/.exec(await scene.display.run("xwininfo", "-root", "-children"))?.[1];
const windows = async (title = "Patchbay") =>
  (await xdo("search", "--onlyvisible", "--name", `^(.* )?${title}( .*)?$`)).split("\n").filter(Boolean);

/** Moves a window that the app has opened off the first one. */
async function putAside(title: string) {
  await eventually(() => windows(title)).toHaveLength(1);
  await xdo("windowmove", "--sync", (await windows(title))[0]!, "1450", "0");
  await user.setFocus(true);
}

/** Gives a new folder a canvas with one Note, and so a place among the recent ones. */
async function workspace(name: string) {
  mkdirSync(folder(name));
  const app = await serve({ ...scene.folders, workspace: folder(name) });
  await app.apply(add("n", "note", { label: `Of ${name}` }));
  await app.stop();
}

// Only this test's app has windows on its display.
afterEach(async () => {
  const owners = await Promise.all((await windows()).map((id) => xdo("getwindowpid", id)));
  for (const pid of owners.filter((it) => it !== "" && it !== user.pid)) {
    process.kill(Number(pid));
    await vi.waitUntil(() => !isAlive(pid), { timeout: 20_000 });
  }
});

test("the welcome screen opens a recent workspace in a window of its own", async () => {
  for (const name of ["blog", "old", "attic", "used", "cellar"]) await workspace(name);
  renameSync(folder("old"), folder("moved"));
  renameSync(folder("attic"), folder("gone"));
  rmSync(folder("cellar"), { recursive: true });
  await scene.arrange();
  user = await scene.openDesktop();
  await user.sees(button("Locate…"));
  await scene.portray("windows-welcome");
  await user.click("button[aria-label='Open blog in a new window']");
  await putAside("blog");
  await user.sees(button("Open a folder"));
});

test("a moved folder that is located has its canvas again", async () => {
  await scene.pickFolder(button(folder("old")), folder("moved"));
  await user.sees(node("Of old"));
  expect(await user.text("header h1")).toBe("moved");
});

test("a workspace that has a window is raised, not opened again", async () => {
  await user.command("Open in a new window");
  await user.pick("blog");
  await putAside("blog");

  await user.press("ctrl+shift+o");
  await user.sees(option("New window"));
  await user.sees(option("blog"));
  await scene.portray("windows-picker");
  await user.pick("blog");
  await user.click(button("Switch", DIALOG));
  await user.sees([DIALOG, "is open in another window"]);
  await eventually(focusedTitle).toBe("blog — Patchbay");
  await scene.portray("windows-conflict");
  await user.setFocus(true);
  await user.press("Escape");
  await user.seesNo(DIALOG);

  expect(await topmostTitle()).toBe("blog — Patchbay");
  const settings = Object.entries(scene.env).map(([name, value]) => `${name}=${value}`);
  await scene.display.run("env", ...settings, program("patchbay-desktop"), folder("moved"));
  await eventually(topmostTitle).toBe("moved — Patchbay");
  await eventually(focusedTitle).toBe("moved — Patchbay");
  expect(await windows()).toHaveLength(2);
});

test("a new window starts with no workspace", async () => {
  await user.command("New window");
  await eventually(windows).toHaveLength(2);
  const titles = await Promise.all((await windows()).map((id) => xdo("getwindowname", id)));
  expect(titles.toSorted()).toEqual(["Patchbay", "moved — Patchbay"]);
});

test("locating a folder that has a canvas of its own asks first", async () => {
  await user.setFocus(true);
  await user.command("Locate a moved workspace");
  await scene.pickFolder(option("attic"), folder("used"));
  await user.sees([DIALOG, "Give used the canvas of attic?"]);
  await user.click(button("Use the old canvas", DIALOG));
  await user.click(button("Switch", DIALOG));
  await user.sees(node("Of attic"));
  expect(await user.text("header h1")).toBe("used");
});

test("the folder that the window shows can be given a moved one's canvas", async () => {
  await user.command("Locate a moved workspace");
  await scene.pickFolder(option("cellar"), folder("used"));
  await user.sees([DIALOG, "The shells and agents in this window will end."]);
  await user.click(button("Use the old canvas", DIALOG));
  await user.sees(node("Of cellar"));
  await user.seesNo(node("Of attic"));
});
