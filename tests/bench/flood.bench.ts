// Floods in the real window, timed by the pixels on the display.
import { existsSync, readFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as dwell } from "node:timers/promises";
import { expect, test } from "vitest";
import { colouredLog } from "../support/log";
import { add } from "../support/serve";
import { node } from "../window/user";
import { interleave, quantile, record, ROUNDS } from "./support/measure";
import { tmux } from "./support/peers";
import { stopwatch } from "./support/stopwatch";
import { memory } from "./support/usage";
import { arrange, displayFor, openWindow } from "./support/window";

const files = { log: colouredLog({ bytes: 20e6 }), last: `\x1b[48;5;201m${"last line".padEnd(60)}\x1b[m\n` };
/** A Terminal of this size has 120 columns and 40 rows. */
const LARGE = { x: 0, y: 0, width: 1002, height: 700 };

const pixels = async (display, ...args) =>
  (await display.run("/usr/bin/python3", join(import.meta.dirname, "support/pixels.py"), ...args))
    .split("\n")
    .map(Number);

/** Gives the line that has a shell obey a pipe, and a function that sends a command down it. */
function remoteControl({ workspace }, name) {
  execFileSync("mkfifo", [name], { cwd: workspace });
  const obey = `stty size > ${name}.size; while :; do eval "$(< ${name})"; done`;
  const send = (command) => appendFile(join(workspace, name), command.trim());
  const size = join(workspace, `${name}.size`);
  const isReady = () =>
    expect.poll(() => existsSync(size) && readFileSync(size, "utf8"), { timeout: 10_000 }).toBe("40 120\n");
  return { obey, send, isReady };
}

/** The window, with a large Terminal that obeys `send`, and beside it a small one. */
async function twoTerminals() {
  const small = { x: LARGE.width + 16, y: 0, width: 400, height: 400 };
  const changes = [
    add("a", "terminal", { label: "Large", ...LARGE }),
    add("b", "terminal", { label: "Small", ...small }),
  ];
  const box = await arrange(changes, { files, viewport: { x: 8, y: 8, zoom: 1 } });
  const [window, control] = [await openWindow(box), remoteControl(box, "window")];
  await window.user.sees([`${node("Large")} [data-status]`, "Ready"]);
  await window.user.click(`${node("Large")} .xterm`);
  await window.user.type(`${control.obey}\n`);
  await control.isReady();
  return { box, ...window, send: control.send };
}

test("cat of a 20 MB log, drawn", async () => {
  const { box, display, send } = await twoTerminals();
  const [other, xterm, cat] = [await displayFor(box), remoteControl(box, "xterm"), stopwatch(box)];
  const options = ["-geometry", "120x40", "-sl", "10000", "-e", "bash", "-c"];
  await other.start("xterm", ...options, `cd "$0"; ${xterm.obey}`, box.workspace);
  await xterm.isReady();
  const attached = await (await tmux(box)).attach();

  const drawn = (screen, type) => async () => {
    const marker = pixels(screen, "marker", 200);
    // Until the watcher is up.
    await dwell(400);
    const { start } = await cat(type, "log last");
    const time = (await marker)[0] - start;
    // The history that follows is not to be charged to the next arm.
    await dwell(700);
    await type("clear -x");
    return time;
  };
  const { ours, tmuxs, xterms } = await interleave({
    ours: drawn(display, send),
    tmuxs: async () => (await cat(attached, "log last")).parsed,
    xterms: drawn(other, xterm.send),
  });

  expect(Math.min(...ours, ...xterms)).toBeGreaterThan(0);
  const work = "`cat` of 20 MB in the window, until the last line is drawn";
  record(work, { unit: "ms", ours, against: ["tmux attached", tmuxs], atMost: 1 });
  record(work, { unit: "ms", ours, against: ["xterm", xterms], atMost: 0.3 });
});

test("key to drawn echo", async () => {
  const { display, user, send } = await twoTerminals();
  await user.click(`${node("Small")} .xterm`);
  await user.type("clear\n");
  const { x, y, width, height } = await user.box(`${node("Small")} .xterm-rows > div`);
  const echoes = () => pixels(display, "echo", ...[x, y, width, height].map(Math.round), 100);
  const shown = () => user.text(`${node("Large")} .xterm-rows`);
  const arms = {
    quiet: () => dwell(1500).then(echoes),
    async flooded() {
      await send("touch on; while [ -e on ]; do cat log; done; echo ebbed");
      await expect.poll(shown).not.toContain("ebbed");
      const times = await echoes();
      expect(await shown()).toMatch(/unit-\d\d/);
      await user.type("rm on; clear\n");
      await expect.poll(shown).toContain("ebbed");
      return times;
    },
  };
  const { quiet, flooded } = await interleave(arms, Math.min(3, ROUNDS));
  for (const [name, share, atMost] of [
    ["p95", 0.95, 2],
    ["worst of 100", 1],
  ]) {
    const [ours, theirs] = [flooded, quiet].map((rounds) => rounds.map((times) => quantile(times, share)));
    record(`Key to drawn echo beside a flood, ${name}`, { unit: "ms", ours, against: ["quiet", theirs], atMost });
  }
});

test("the webview's memory in a flood", async () => {
  const { box, pids, send } = await twoTerminals();
  const cat = stopwatch(box);
  const after = async (logs) => {
    await cat(send, "log ".repeat(logs));
    // The history has come by then.
    await dwell(2000);
    return [memory(pids.web, pids.network)];
  };
  const [small, ours] = [await after(1), await after(10)];
  record("Webview memory after 200 MB of a log", { unit: "MB", ours, against: ["20 MB", small], atMost: 1.5 });
});
