// A page whose process dies, and a workspace that cannot be opened.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { children } from "../bench/support/usage";
import { databaseOf, digests, sql } from "../support/database";
import { isAlive, program } from "../support/programs";
import { add, serve } from "../support/serve";
import { Scene } from "./scene";
import { button, eventually, node } from "./user";

const scene = new Scene();
const ALERT = "[role=alert]";
const PLACES = { shell: 40, busy: 640 };

// WebDriver ends the app when its page crashes, so this one is started and driven without it.
test("a page whose process is killed comes back with the half-typed line and the program, but not for ever", async () => {
  for (const name of Object.keys(PLACES)) scene.write(`${name}/.keep`, "");
  const geometry = { y: 60, width: 560, height: 400 };
  await scene.arrange(
    ...Object.entries(PLACES).map(([id, x]) => add(id, "terminal", { label: id, cwd: id, x, ...geometry })),
  );
  // The program hears of clicks and of the focus, but only from a page that has its terminal with its modes.
  const listen = String.raw`echo $$ >> pids; stty -icanon -echo; printf '\e[?1000h\e[?1006h\e[?1004h'; cat >> heard`;
  const rc = scene.read("../home/.bashrc");
  scene.write(
    "../home/.bashrc",
    `${rc}[[ $PWD != */busy ]] || { ${listen}; }\n[[ $PWD != */shell ]] || echo $$ >> pids\n`,
  );
  const settings = Object.entries(scene.env).map(([name, value]) => `${name}=${value}`);
  const app = await scene.display.start("env", ...settings, program("patchbay-desktop"), scene.project);
  const xdo = (...args) => scene.display.run("xdotool", ...args);
  const find = (name) => xdo("search", "--onlyvisible", "--name", name).catch(() => "");
  await eventually(() => find("— Patchbay")).not.toBe("");
  const window = await find("— Patchbay");
  const click = (name) =>
    xdo("windowfocus", window, "mousemove", "--window", window, PLACES[name] + 300, 350, "click", 1);
  async function answers() {
    const before = scene.read("busy/heard") ?? "";
    const hasHeard = () => click("busy").then(() => scene.read("busy/heard")?.includes("[<0;", before.length));
    await expect.poll(hasHeard, { interval: 500 }).toBe(true);
  }
  async function typeInShell(text) {
    await click("shell");
    // Keys can overtake a click.
    await eventually(() => scene.read("busy/heard").endsWith("\x1b[O")).toBe(true);
    await xdo("type", text);
  }
  const pages = () => children(app.pid, /^WebKitWebProc/).filter(isAlive);
  async function killPage() {
    await eventually(pages).toHaveLength(1);
    const [page] = pages();
    process.kill(Number(page), "SIGKILL");
    await eventually(() => isAlive(page)).toBe(false);
  }

  await answers();
  await typeInShell("echo $$ > half-ty");
  await eventually(() => scene.isStored("half-ty")).toBe(true);
  await killPage();
  await answers();
  await typeInShell("ped\r");
  await eventually(() => scene.read("shell/half-typed")).toBe(scene.read("shell/pids"));

  // WebKitGTK aborts if a page's process dies before it has said its id, so each is given time to start.
  for (let count = 0; count < 2; count++) await killPage().then(answers);
  await killPage();
  await eventually(() => find("keeps crashing")).not.toBe("");
  expect(pages()).toEqual([]);
  await xdo("windowfocus", "--sync", await find("keeps crashing"), "key", "Return");
  await answers();
  expect(scene.read("busy/pids")).toMatch(/^\d+\n$/);

  // Nor does anything of the window's outlive the app itself.
  const started = [...children(app.pid, /./), ...["busy", "shell"].map((name) => scene.read(`${name}/pids`).trim())];
  app.kill("SIGKILL");
  await eventually(() => started.filter(isAlive)).toEqual([]);
  scene.write("../home/.bashrc", rc);
});

test("each workspace that cannot be opened is explained and left alone, and a reload keeps the shell", async () => {
  const path = databaseOf(scene.folders);
  const sound = readFileSync(path);
  writeFileSync(path, sound.subarray(0, 8192));
  const before = digests(path);
  // Neither the log nor the webview's own folder is needed to say so.
  for (const name of ["logs", "webview"].map((it) => join(scene.folders.data, it))) {
    renameSync(name, `${name}.aside`);
    writeFileSync(name, "in the way");
  }
  const user = await scene.openProject({ TMPDIR: scene.folders.root });
  await user.sees([ALERT, `${path} is damaged`]);
  await scene.portray("damaged");
  expect(digests(path)).toEqual(before);

  writeFileSync(path, sound);
  sql(path, "INSERT INTO _sqlx_migrations VALUES (9999, 'later', CURRENT_TIMESTAMP, 1, x'00', 0)");
  await user.click(button("shop"));
  await user.sees([ALERT, `a newer Patchbay wrote ${path}`]);

  // This is met late, when the workspace is all but open.
  writeFileSync(path, sound);
  sql(path, "DROP TABLE chat_messages");
  await user.click(button("shop"));
  await user.sees([ALERT, "no such table"]);

  writeFileSync(path, sound);
  const owner = await serve(scene.folders);
  await user.click(button("shop"));
  await user.sees([ALERT, `is already open in another Patchbay (process ${owner.pid})`]);
  await scene.portray("taken");
  await owner.stop();

  await user.click(button("shop"));
  await user.sees([`${node("shell")} [data-status]`, "Ready"]);
  await expect(serve(scene.folders)).rejects.toThrow(`another Patchbay (process ${user.pid})`);
  await user.click(`${node("shell")} .xterm`);
  await user.typeIn(node("shell"), "echo re''loa");
  await eventually(() => user.screen("shell")).toMatch(/re''loa$/);
  await user.driver.navigate().refresh();
  await eventually(() => user.screen("shell")).toMatch(/re''loa$/);
  await user.click(`${node("shell")} .xterm`);
  await user.typeIn(node("shell"), "ded\n");
  await eventually(() => user.screen("shell")).toMatch(/\nreloaded\n/);
});

test.each([
  ["full", "mount -t tmpfs -o size=64k none $0 && cat /dev/zero > $0/filler", "is full"],
  ["read-only", "mount -t tmpfs -o ro none $0", "is read-only"],
])("a data folder that is %s is explained in a window", async (name, spoil, cause) => {
  await scene.quit();
  const launcher = ["unshare", "--map-root-user", "--mount", "sh", "-c", `${spoil}; exec "$@"`, scene.folders.data];
  const user = await scene.openThrough([`TMPDIR=${scene.folders.root}`, ...launcher], scene.project);
  await user.sees([ALERT, cause]);
  expect(await user.text(ALERT)).toContain(scene.folders.data);
  await scene.portray(name);
});
