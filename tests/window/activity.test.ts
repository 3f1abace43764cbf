// The activity panel and the limits, in the real window, over a record of 100,000 runs.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/mcp";
import { add, external, serve, wire } from "../support/serve";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node } from "./user";

const PANEL = "aside[aria-label=Activity]";
const LIST = `${PANEL} [role=listbox]`;
const ROW = `${LIST} [role=option]`;
const RUN = `${PANEL} section[aria-label=Run]`;
const OUTPUT = `${RUN} [data-output]`;
const MARKUP = "<img src=x onerror=document.title=1><b>bold</b>";
const MAX_ROWS = 40;

/** Run n is `job n;`. Every 1,000th failed, every 25,000th is a removed agent's, and the first half is 100 days old. */
const SEED = `
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000),
    timed AS (SELECT n, unixepoch('now', iif(n > 50000, '-3 days', '-100 days')) + n AS at FROM numbers)
  INSERT INTO runs (id, actor, actor_label, terminal, cwd, command, status, exit_code, verdict, started_at, ended_at)
  SELECT 'r' || n, iif(n % 25000, 'a', 'gone'), iif(n % 25000, 'Builder', 'Scout'), iif(n = 500, 'old', 't'), '/srv/shop',
    'job ' || n || ';', 'exited', iif(n % 1000, 0, 2), 'allow',
    strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch'), strftime('%Y-%m-%dT%H:%M:%SZ', at + n % 90, 'unixepoch') FROM timed;
  INSERT INTO run_outputs (run, truncated, text) VALUES
    ('r7', 0, 'a needle in the output'),
    ('r8', 1, 'first line' || replace(hex(zeroblob(4000000)), '00', 'y' || char(10)) || 'a Haystack'
      || replace(hex(zeroblob(4000000)), '00', 'y' || char(10)) || 'last line');
  UPDATE runs SET command = 'long ' || replace(hex(zeroblob(1000000)), '00', char(1)) || ' tail' WHERE id = 'r9';
  UPDATE runs SET host = 'staging', verdict = 'ask', approver = 'human' WHERE id = 'r99999';
  UPDATE runs SET keys = 1, command = 'y' || char(13), exit_code = NULL WHERE id = 'r99998';`;

const scene = new Scene();
let user, agent;
const run = (command, more = {}) => agent.ok("terminal_run", { node: "t", command, ...more });
const invoke = (command, body = {}) =>
  user.driver.executeAsyncScript(
    "__TAURI_INTERNALS__.invoke(arguments[0], arguments[1]).then(arguments[2])",
    command,
    body,
  );
const commands = () =>
  user.driver.executeScript(
    `return [...document.querySelectorAll("${ROW} [data-command]")].map((it) => it.textContent)`,
  );
const newest = async () => (await commands())[0];

function sql(statements) {
  const workspaces = join(scene.folders.data, "workspaces");
  const database = readdirSync(workspaces, { recursive: true }).find((path) => path.endsWith("workspace.db"));
  const options = { input: `.timeout 10000\n${statements}`, encoding: "utf8", env: scene.env };
  return execFileSync("sqlite3", ["-bail", join(workspaces, database)], options).trim();
}

async function search(text) {
  await user.click(`${PANEL} input`);
  await user.sees(`${PANEL} input:focus`);
  await user.press("ctrl+a", "BackSpace");
  if (text) await user.type(text);
  await eventually(() => user.text(`${PANEL} input`)).toBe(text);
  await user.sees(`${PANEL} [aria-busy=false]`);
}

async function filter(name, value) {
  await user.click(`${PANEL} button[aria-label^="${name}:"]`);
  await user.click(["[role=menuitemradio]", value]);
  await user.sees(`${PANEL} button[aria-label="${name}: ${value}"]`);
  await user.sees(`${PANEL} [aria-busy=false]`);
}

async function clearFilters() {
  await user.click(`${PANEL} [aria-label="Clear the filters"]`);
  await user.seesNo(`${PANEL} [aria-label="Clear the filters"]`);
  await user.sees(`${PANEL} [aria-busy=false]`);
}

async function closeRun() {
  await user.click(`${RUN} [aria-label="Close the run"]`);
  await user.seesNo(RUN);
}

async function setLimit(name, text) {
  await user.click(`${DIALOG} [name=${name}]`);
  await user.sees(`[name=${name}]:focus`);
  await user.press("ctrl+a");
  await user.type(text);
  await eventually(() => user.text(`[name=${name}]`)).toBe(text);
}

test("the panel is closed until asked for, and says what an empty record means", async () => {
  scene.write(
    "../data/config.toml",
    `rules = [
      { permission = "*", pattern = "*", action = "allow" },
      { permission = "shell", pattern = "git push *", action = "deny" },
      { permission = "shell", pattern = "touch *", action = "ask" },
    ]`,
  );
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 40 }),
    { ...external("a", "Builder"), x: 40, y: 500 },
    wire("a", "t"),
  );
  user = await scene.openTerminal();
  expect(await user.count(PANEL)).toBe(0);
  await user.click(button("Activity", "header"));
  await user.sees([PANEL, "No runs yet"]);
  await scene.portray("activity-empty");
  await user.command("hide activity");
  await user.seesNo(PANEL);
  await scene.quit();
});

test("100,000 runs are paged by keyboard through a few rows", async () => {
  sql(SEED);
  user = await scene.openTerminal();
  agent = await connect(await invoke("agents_endpoint", { node: "a" }));
  await user.click(node("Terminal"));
  await user.sees(`${node("Terminal")} .xterm:focus-within`);
  await user.press("ctrl+shift+l");
  await eventually(newest).toBe("job 100000;");
  expect(await user.text([ROW, "job 100000;"])).toMatch(/Exit 2\s+Scout in Terminal\s+Allowed\s+10 s/);
  expect(await user.text([ROW, "job 99999;"])).toMatch(/Builder on staging in Terminal\s+Approved by you/);
  expect(await user.text([ROW, "Keys"])).toMatch(/yU\+000D\s+Sent/);

  await user.press("Down");
  await user.sees(`${LIST}:focus`);
  for (const last of [100, 200, 300, 400]) {
    await user.press("End");
    await user.sees([`${ROW}[aria-posinset="${last + 1}"]`, `job ${100_000 - last};`]);
    expect(await user.count(ROW)).toBeLessThan(MAX_ROWS);
  }
  await user.press("Return");
  await user.sees([`${RUN} [data-command]`, "job 99601;"]);
  await user.press("Up");
  await user.sees([`${RUN} [data-command]`, "job 99602;"]);
  await user.press("Escape");
  await user.seesNo(RUN);
  await user.press("Escape");
  await user.seesNo(PANEL);
  await user.sees(`${node("Terminal")} .xterm:focus-within`);
});

test("filters and search reach the whole record", async () => {
  await user.press("ctrl+shift+l");
  await search("JOB 12345");
  expect(await commands()).toEqual(["job 12345;"]);
  await search("needle");
  await user.sees([PANEL, "No run matches"]);
  await user.click(button("In output"));
  await eventually(commands).toEqual(["job 7;"]);
  await clearFilters();

  await filter("Outcome", "Failed");
  expect((await commands()).slice(0, 3)).toEqual(["job 100000;", "job 99000;", "job 98000;"]);
  await filter("Actor", "Scout (removed)");
  expect(await commands()).toEqual(["job 100000;", "job 75000;", "job 50000;", "job 25000;"]);
});

test.each([
  ["CSV", 5],
  ["JSON Lines", 4],
])("what the filters show is exported as %s", async (format, lines) => {
  await user.click(`${PANEL} [aria-label^=Export]`);
  await user.click(["[role=menuitem]", format]);
  await user.sees(["[data-export]", "Exported 4 runs"]);
  const path = await user.text("[data-export] code");
  expect(path.startsWith(scene.folders.root)).toBe(true);
  const text = readFileSync(path, "utf8");
  expect(text.trimEnd().split("\n")).toHaveLength(lines);
  expect(text).toContain("job 75000;");
  await scene.portray("activity-export");
  await user.click("[data-export] [aria-label=Dismiss]");
  await user.seesNo("[data-export]");
});

test("a verdict and a Terminal filter too", async () => {
  await clearFilters();
  await filter("Verdict", "Asked");
  expect(await commands()).toEqual(["job 99999;"]);
  await filter("Verdict", "Any");
  await search("job 500;");
  await user.sees([ROW, "in a removed Terminal"]);
  await filter("Terminal", "Terminal");
  await user.sees([PANEL, "No run matches"]);
  await clearFilters();
});

test("a huge output and a huge command are drawn a part at a time", async () => {
  await user.click(button("In output"));
  await search("haystack");
  await user.click([ROW, "job 8;"]);
  await user.sees([`${OUTPUT} mark`, "Haystack"]);
  await user.sees([RUN, "The middle was too long to keep."]);
  await scene.portray("activity-huge");
  await user.click(`${RUN} [aria-label="First part"]`);
  await user.sees([OUTPUT, "first line"]);
  await user.click(`${RUN} [aria-label="Last part"]`);
  await user.sees([OUTPUT, "last line"]);
  expect((await user.text(OUTPUT)).length).toBeLessThan(20_000);
  await closeRun();
  await clearFilters();

  await search("long");
  await user.click([ROW, "long U+0001"]);
  await user.click(`${RUN} [aria-label="Last part"]`);
  await user.sees([`${RUN} [data-command]`, "⟨U+0001⟩  tail"]);
  expect(await user.count(`${PANEL} *`)).toBeLessThan(5000);
  await closeRun();
  await clearFilters();
});

test("markup in a command and in its output stays text, and both can be copied", async () => {
  const command = `echo '${MARKUP}' # \u202e`;
  await run(command);
  await user.click([ROW, MARKUP]);
  await user.sees([OUTPUT, MARKUP]);
  expect(await user.text(`${RUN} [data-command]`)).toBe(`echo '${MARKUP}' # U+202E`);
  expect(await user.count(`${PANEL} :is(img, b)`)).toBe(0);
  await user.click(`${RUN} [aria-label="Copy the output"]`);
  await eventually(() => scene.display.clipboard()).toBe(MARKUP);
  await user.click(`${RUN} [aria-label="Copy the command"]`);
  await eventually(() => scene.display.clipboard()).toBe(command);
  await closeRun();
});

test("a burst of runs does not move the rows that are being read", async () => {
  await user.wheel(LIST, "down", 3);
  await user.point(node("Builder"));
  const row = [ROW, "job 99990;"];
  const before = await user.box(row);
  for (let number = 1; number <= 20; number++) await run(`echo ${number}`);
  await user.sees(button("20 new runs"));
  expect(await user.box(row)).toEqual(before);
  await scene.portray("activity-newer");
  await user.click(button("20 new runs"));
  await eventually(newest).toBe("echo 20");
  expect(await user.count(ROW)).toBeLessThan(MAX_ROWS);
});

test("a refused run says why, and one that asks leads to the inbox", async () => {
  await user.click(`${PANEL} input`);
  const { message } = await agent.refused("terminal_run", { node: "t", command: "git push origin main" });
  await run("touch notes.txt", { wait_ms: 0 });
  await user.sees([ROW, "Needs your approval"]);
  const toast = await user.box(["li", "Builder needs your approval for Terminal."]);
  expect(toast.x + toast.width).toBeLessThan((await user.box(PANEL)).x);

  await user.click([ROW, "git push"]);
  await user.sees([`${RUN} [role=alert]`, message.replaceAll("`", "")]);
  await scene.portray("activity-refused");
  await user.click([ROW, "touch notes.txt"]);
  await user.click(button("Review", RUN));
  await user.click(button("Allow once"));
  await user.sees([RUN, "Approved by you"]);
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
  await user.sees([`${RUN} h3`, "Exit 0"]);
  await closeRun();
});

test("a live run is followed, kept running and cancelled", async () => {
  await user.click(`${PANEL} input`);
  const gate = (name) => `until [ -e ${name} ]; do sleep 0.1; done`;
  scene.write("serve.sh", `seq 200; ${gate("one")}; echo listening; ${gate("two")}; echo reloaded; sleep 600`);
  const live = await run("sh serve.sh", { wait_ms: 0 });
  await user.click([ROW, "sh serve.sh"]);
  await user.sees([OUTPUT, "200"]);
  scene.write("one", "");
  await user.sees([OUTPUT, "listening"]);
  await scene.portray("activity-live");

  await user.wheel(OUTPUT, "up", 3);
  await user.box(OUTPUT);
  scene.write("two", "");
  await user.sees(button("Show the latest"));
  expect(await user.text(OUTPUT)).not.toContain("reloaded");
  await user.click(button("Show the latest"));
  await user.sees([OUTPUT, "reloaded"]);

  await user.click(button("Keep running"));
  await user.seesNo(button("Keep running"));
  expect(await invoke("runs_get", { id: live.run })).not.toHaveProperty("deadline");
  await user.click(button("Cancel run"));
  await user.sees([`${ROW}[aria-selected=true]`, "Cancelled"]);
  await user.click(button("Go to Terminal"));
  await user.sees(`${node("Terminal")} .xterm:focus-within`);
  await closeRun();
});

test("a limit is checked as it is typed, and a run that it stops says so", async () => {
  await user.command("Limits and retention");
  await setLimit("sandbox_memory_mib", "10");
  await user.sees([`${DIALOG} [role=alert]`, "at least 64"]);
  await user.sees(`${DIALOG} [type=submit]:disabled`);
  await scene.portray("limits");
  await setLimit("sandbox_memory_mib", "2048");
  await setLimit("run_seconds", "0.02");
  await user.press("Return");
  await user.seesNo(DIALOG);
  expect(await invoke("settings_get")).toMatchObject({ run_seconds: 1, sandbox_memory_mib: 2048, keep_runs_days: 0 });

  await user.click(`${PANEL} input`);
  await run("sleep 500");
  await user.click([ROW, "Time limit"]);
  await user.sees([RUN, "longer than the time limit"]);
  await closeRun();
});

test("a shorter retention deletes only once it is confirmed", async () => {
  const seeded = () => sql("SELECT count(*) FROM runs WHERE cwd = '/srv/shop';");
  await search("job 12345;");
  expect(await commands()).toEqual(["job 12345;"]);
  const ask = async () => {
    await user.click(`${PANEL} [aria-label^=Limits]`);
    await setLimit("keep_runs_days", "30");
    await user.press("Return");
    await user.sees([DIALOG, "Delete runs older than 30 days?"]);
  };
  await ask();
  await scene.portray("retention");
  await user.click(button("Cancel", DIALOG));
  await user.seesNo(DIALOG);
  expect(seeded()).toBe("100000");

  await ask();
  await user.click(button("Delete and save"));
  await eventually(seeded).toBe("50000");
  await user.sees([PANEL, "No run matches"]);
  await agent.client.close();
});

/** Counts the page's reads of the record, delays the search for `job 60000;`, and fails them on demand. */
const INTERCEPT = `
  const send = window.fetch;
  window.reads = 0;
  window.fetch = async (url, request) => {
    if (!String(url).endsWith("runs/list")) return send(url, request);
    window.reads++;
    if (window.isBroken) throw new TypeError("Load failed");
    const response = await send(url, request);
    if (!request.body.includes("job 60000;")) return response;
    const runs = await response.json();
    await new Promise((resolve) => (window.release = resolve));
    return Object.assign(response, { json: async () => ((window.isReleased = true), runs) });
  };`;

test("in a browser, a closed panel reads nothing, a late answer loses, and a failure can be retried", async () => {
  await scene.quit();
  const app = await serve(scene.folders);
  user = await scene.openBrowser(app.open);
  const page = (script) => user.driver.executeScript(script);
  await page(INTERCEPT);
  await app.ready("t");
  agent = await app.agent("a");
  await run("echo unseen");
  await user.sees([node("Builder"), "Last called terminal_run"]);
  expect(await page("return reads")).toBe(0);

  await page("window.isBroken = true");
  await user.click(button("Activity", "header"));
  await user.sees([PANEL, "The record could not be read"]);
  await page("window.isBroken = false");
  await user.click(button("Try again", PANEL));
  await eventually(newest).toBe("echo unseen");

  await user.click(`${PANEL} input`);
  await user.typeIn(`${PANEL} input`, "job 60000;");
  await eventually(() => page("return 'release' in window")).toBe(true);
  await search("job 70000;");
  await page("release()");
  await eventually(() => page("return window.isReleased")).toBe(true);
  await user.box(LIST);
  expect(await commands()).toEqual(["job 70000;"]);
  await scene.quit();
});
