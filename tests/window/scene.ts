// The setting of a window test: a temporary home, a small project in it, and a display to open it on.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { WebDriver } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, beforeEach, vi } from "vitest";
import { program, REPOSITORY, sandbox } from "../support/programs";
import { type Display, startDisplay } from "./display";
import { type Target, User } from "./user";

export const CHECK_SQL = `-- Orders whose customer is gone
.mode box
SELECT id, item, total
FROM orders
WHERE customer NOT IN
  (SELECT id FROM customers);
`;

const DATABASE = `
  CREATE TABLE customers (id INTEGER, name TEXT);
  CREATE TABLE orders (id INTEGER, customer INTEGER, item TEXT, total REAL);
  INSERT INTO customers VALUES (1, 'Ada');
  INSERT INTO orders VALUES (1041, 1, 'Teapot', 24.5), (1042, 7, 'Kettle', 59.9), (1057, 9, 'Grinder', 112.5);`;

function isRunning(pid: string): boolean {
  try {
    return !readFileSync(`/proc/${pid}/status`, "utf8").includes("(zombie)");
  } catch {
    return false;
  }
}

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
      rmSync(this.folders.root, { recursive: true, force: true, maxRetries: 10 });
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

  async openDesktop(...args: string[]): Promise<User> {
    this.#driver = await this.display.launch(program("patchbay-desktop"), args);
    return (this.user = await User.at(this.#driver, this.display));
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

  async quit() {
    await this.#driver?.quit();
    this.#driver = undefined;
    // WebDriver answers while the app is still closing its shells and its database.
    if (this.user) await vi.waitUntil(() => !isRunning(this.user.pid), { timeout: 20_000 });
  }
}
