// The setting of a window test: a temporary home, a small project in it, and a display to open it on.

import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { WebDriver } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, beforeEach, vi } from "vitest";
import { isAlive, program, REPOSITORY, sandbox } from "../support/programs";
import { serve } from "../support/serve";
import { type Display, startDisplay } from "./display";
import { eventually, node, type Point, type Target, User } from "./user";

export const CHECK_SQL = `-- Orders whose customer is gone
.mode box
SELECT id, item, total
FROM orders
WHERE customer NOT IN
  (SELECT id FROM customers);
`;

const DATABASE = `
  CREATE TABLE customers (id INTEGER);
  CREATE TABLE orders (id INTEGER, customer INTEGER, item TEXT, total REAL);
  INSERT INTO customers VALUES (1);
  INSERT INTO orders VALUES (1041, 1, 'Teapot', 24.5), (1042, 7, 'Kettle', 59.9), (1057, 9, 'Grinder', 112.5);`;

export class Scene {
  readonly folders = sandbox({ "check.sql": CHECK_SQL, "~/.bash_profile": ". ~/.bashrc\n" });
  readonly project = this.folders.workspace;
  /** Has nothing but the system's own programs and what a test puts in `../bin`, so no real agent is found. */
  readonly env = { ...this.folders.env, PATH: `${this.folders.root}/bin:${this.folders.env.PATH}` };
  display!: Display;
  user!: User;
  #driver?: WebDriver;

  /** Lasts for the calling test file, whose tests continue from one another. */
  constructor() {
    let hasFailed = false;
    beforeAll(async () => {
      this.write("../home/.bashrc", `PATH=${this.env.PATH}\nPS1='\\[\\e[32m\\]\\W\\[\\e[0m\\] $ '\n`);
      execFileSync("sqlite3", ["app.db", DATABASE], { cwd: this.project, env: this.env });
      execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd: this.project, env: this.env });
      this.display = await startDisplay(this.env);
    });
    beforeEach(() => {
      if (hasFailed) throw new Error("This step continues from one that failed.");
    });
    afterEach(async ({ task }) => {
      if (hasFailed || task.result?.state !== "fail") return;
      hasFailed = true;
      const folder = join(REPOSITORY, "tests/artifacts");
      mkdirSync(folder, { recursive: true });
      await this.display.run("import", "-window", "root", join(folder, `${task.name.replace(/\W+/g, "-")}.png`));
    });
    afterAll(async () => {
      await this.quit().finally(() => this.display?.stop());
      // A shell that is still ending may write its history meanwhile, which `maxRetries` would not list again.
      await vi.waitFor(() => rmSync(this.folders.root, { recursive: true, force: true }), { timeout: 10_000 });
    });
  }

  write(path: string, content: string | Buffer, mode?: number) {
    const file = join(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
  }

  /** Undefined while the file is missing. */
  read(path: string): string | undefined {
    const file = join(this.project, path);
    return existsSync(file) ? readFileSync(file, "utf8") : undefined;
  }

  /** Runs a command that becomes the desktop app. */
  async launch(binary: string, args: string[]): Promise<User> {
    this.#driver = await this.display.launch(binary, args);
    return (this.user = await User.at(this.#driver, this.display));
  }

  openDesktop(...args: string[]): Promise<User> {
    return this.launch(program("patchbay-desktop"), args);
  }

  /** `env` is added to the app's environment. */
  openWith(env: Record<string, string>, ...args: string[]): Promise<User> {
    const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    return this.openThrough(settings, ...args);
  }

  /** `launcher` is the arguments of `env` that come before the app. */
  openThrough(launcher: string[], ...args: string[]): Promise<User> {
    return this.launch("/usr/bin/env", [...launcher, program("patchbay-desktop"), ...args]);
  }

  openProject(env: Record<string, string>): Promise<User> {
    return this.openWith(env, this.project);
  }

  /** Opens the project, whose Terminal is then at a prompt. */
  async openTerminal(env: Record<string, string> = {}): Promise<User> {
    const user = await this.openProject(env);
    await user.sees([`${node("Terminal")} [data-status]`, "Ready"]);
    return user;
  }

  /** Lays out the canvas through the API, before the window opens it. */
  async arrange(...changes: object[]) {
    const app = await serve(this.folders);
    await app.apply(...changes);
    await app.ok("workspace/set_viewport", { x: 0, y: 0, zoom: 1 });
    await app.ok("settings/set", { theme: process.env.PATCHBAY_SCREENSHOTS ?? "system" });
    await app.stop();
  }

  /** Saves a picture under tests/artifacts, if PATCHBAY_SCREENSHOTS names the theme to take it in. */
  async portray(name: string) {
    if (!process.env.PATCHBAY_SCREENSHOTS) return;
    await this.user.screenshot(join(REPOSITORY, "tests/artifacts", `${name}-${process.env.PATCHBAY_SCREENSHOTS}.png`));
  }

  async openBrowser(address: string): Promise<User> {
    this.#driver = await this.display.launch();
    await this.#driver.get(address);
    return (this.user = await User.at(this.#driver, this.display));
  }

  /** Clicks what opens the system's folder dialog, and chooses `folder` in it. */
  async pickFolder(opener: Target, folder: string) {
    this.write("../home/.config/gtk-3.0/bookmarks", `${pathToFileURL(folder)}\n`);
    await this.user.click(opener);
    await this.user.chooseBookmarkedFolder();
  }

  async putOnClipboard(content: string | Buffer, type = "UTF8_STRING") {
    this.write("../clipboard", content);
    const selection = ["-selection", "clipboard", "-t", type];
    await this.display.start("xclip", "-quiet", ...selection, join(this.folders.root, "clipboard"));
    const offered = () => this.display.run("xclip", "-out", ...selection).catch(() => "");
    await eventually(offered).toBe(content.toString().trim());
  }

  /** Drags files from another program's window to a point. `portrait` names the picture of the moment before the drop. */
  async dropFiles(end: Point, paths: string[], portrait: string) {
    const { display, user } = this;
    const source = await display.start("/usr/bin/python3", join(import.meta.dirname, "drag-source.py"), ...paths);
    const ended = once(source, "exit");
    await display.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "drag-source");
    await user.drag({ x: 1530, y: 50 }, end, async () => {
      // The source ignores moves until it has taken hold of the pointer.
      let step = 0;
      const nudge = () => user.point({ ...end, x: end.x + (++step % 2) });
      await eventually(() => nudge().then(() => user.count(["[role=status]", "Drop to add"]))).toBe(1);
      await this.portray(portrait);
    });
    await ended;
    await user.setFocus(true);
  }

  /** Whether the text has reached the app's data folder. */
  isStored(text: string): boolean {
    return spawnSync("grep", ["-rqF", text, join(this.folders.data, "workspaces")]).status === 0;
  }

  get isOpen() {
    return isAlive(this.user.pid);
  }

  async quit() {
    // The session of an app that has ended can only be forgotten.
    await this.#driver?.quit().catch((error) => (this.isOpen ? Promise.reject(error) : undefined));
    this.#driver = undefined;
    if (!this.user) return;
    // WebDriver closes the page, and ends the app only once it has let go of the session, which it may never do.
    if (this.isOpen) spawnSync("kill", [String(this.user.pid)]);
    await vi.waitUntil(() => !this.isOpen, { timeout: 20_000 });
  }
}
