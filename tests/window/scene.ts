// The setting of a window test: a temporary home, a small project in it, and a display to open it on.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { WebDriver } from "selenium-webdriver";
import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { type Display, startDisplay } from "./display";
import { User } from "./user";

const REPOSITORY = resolve(import.meta.dirname, "../..");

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

export function program(name: string): string {
  const path = resolve(REPOSITORY, process.env.PATCHBAY_BIN_DIR ?? "target/debug", name);
  if (!existsSync(path)) throw new Error(`${path} is missing. \`make test\` builds it.`);
  return path;
}

export class Scene {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "patchbay-window-")));
  readonly project = join(this.home, "shop");
  /** Only what a test puts in `~/bin` is found before the system's own programs, so no real agent is. */
  readonly env = {
    HOME: this.home,
    PATCHBAY_HOME: join(this.home, "patchbay"),
    PATH: `${this.home}/bin:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
  };
  display!: Display;
  user!: User;
  #driver?: WebDriver;

  /** Lasts for the calling test file, whose tests continue from one another. */
  constructor() {
    let hasFailed = false;
    beforeAll(async () => {
      this.write("../.bashrc", `PATH=${this.env.PATH}\nPS1='\\[\\e[32m\\]\\W\\[\\e[0m\\] $ '\n`);
      this.write("../.bash_profile", ". ~/.bashrc\n");
      this.write("check.sql", CHECK_SQL);
      execFileSync("sqlite3", ["app.db", DATABASE], { cwd: this.project, env: this.env });
      execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd: this.project, env: this.env });
      this.display = await startDisplay(this.env);
    }, 60_000);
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
      rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
    }, 60_000);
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

  async quit() {
    await this.#driver?.quit();
    this.#driver = undefined;
  }
}
