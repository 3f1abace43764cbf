// What a large canvas costs in the real window: memory, frame rate, start and idle CPU.
import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { program } from "../support/programs";
import { eventually, node } from "../window/user";
import { frameRate, settled } from "./support/gestures";
import { FAR, FIRST, furnish, mixed, terminals } from "./support/layouts";
import { interleave, record, ROUNDS, timed } from "./support/measure";
import { children, cpuTime, memory } from "./support/usage";
import { attachWindow, displayFor, openWindow } from "./support/window";

/** For what is slow to sample, and either hardly varies or has no target. */
const FEW = Math.ceil(ROUNDS / 3);
const IDLE_MS = 4000;
const OFFER = "aside [aria-label=Dismiss]";

/** The arms for `interleave`, one for each of `subjects`. */
const arms = (subjects, sample) =>
  Object.fromEntries(Object.entries(subjects).map(([name, subject]) => [name, () => sample(subject)]));

/** A window on the two Terminals and their history, once every shell has started. */
async function openHome(box, display) {
  box.reset();
  const window = await openWindow(box, { display });
  const { user, pids } = window;
  for (const label of ["Shell 0", "Shell 1"]) {
    await user.sees([`${node(label)} [data-status]`, "Ready"]);
    await eventually(() => user.screen(label)).toContain("end of log");
  }
  await expect.poll(() => children(pids.desktop, /^bash/).length).toBe(box.shells);
  await settled(window);
  expect(await user.count(".xterm")).toBe(2);
  return window;
}

async function zoomToFit(window) {
  await window.user.press("ctrl+shift+1");
  await window.user.sees("[data-card], [data-overview]");
  await settled(window);
  // A large canvas fits only as one picture. Cards are the harder case, and they begin at 10%.
  const zoom = () =>
    window.driver.executeScript(
      `return new DOMMatrix(document.querySelector(".react-flow__viewport").style.transform).a`,
    );
  while ((await zoom()) < 0.0999) {
    await window.user.press("ctrl+shift+equal");
    await settled(window);
  }
  await window.user.seesNo("[data-overview]");
  await settled(window);
}

test("webview memory", async () => {
  const boxes = {
    two: await furnish(terminals(2)),
    hundred: await furnish(terminals(100)),
    huge: await furnish(mixed(2000)),
  };
  // One window at a time, or they would divide the libraries' pages between them.
  async function sample(box) {
    const window = await openHome(box);
    const used = () => memory(window.pids.web, window.pids.network);
    const near = used();
    if (box !== boxes.two) await zoomToFit(window);
    const far = used();
    await window.close();
    return { near, far };
  }
  const { two, hundred, huge } = await interleave(arms(boxes, sample), FEW);
  const against = ["2 Terminals", two.map(({ near }) => near)];
  const row = (work, samples, view, atMost) =>
    record(`Webview memory, ${work}`, { unit: "MB", ours: samples.map((it) => it[view]), against, atMost });
  row("100 Terminals", hundred, "near", 1.3);
  row("100 Terminals, zoomed out", hundred, "far");
  row("2,000 nodes", huge, "near");
  row("2,000 nodes, zoomed out", huge, "far");
});

test("webview memory after going from Terminal to Terminal", async () => {
  const window = await openHome(await furnish(terminals(100)));
  const used = () => [memory(window.pids.web, window.pids.network)];
  const before = used();
  for (let shell = 99; shell >= 10; shell -= 3) {
    await window.user.command(`Go to Shell ${shell}`);
    await window.user.sees(`${node(`Shell ${shell}`)} .xterm:focus-within`);
  }
  await settled(window);
  record("Webview memory, 100 Terminals, after going to 30", { unit: "MB", ours: used(), against: ["before", before] });
});

test("frame rate", async () => {
  const two = await openHome(await furnish(terminals(2)));
  // The offer of a first agent would be drawn in this window alone.
  await two.user.click(OFFER);
  const large = await openHome(await furnish(mixed(200)));
  const huge = await openHome(await furnish(mixed(2000)));

  async function compare(gesture, work, { view = "", atLeast } = {}) {
    const rates = await interleave(
      arms({ two, large, huge }, (window) => frameRate(window, gesture)),
      atLeast ? ROUNDS : FEW,
    );
    const against = ["2 nodes", rates.two];
    record(`${work}, 200 nodes${view}`, { unit: "frames/s", ours: rates.large, against, atLeast });
    record(`${work}, 2,000 nodes${view}`, { unit: "frames/s", ours: rates.huge, against });
  }
  await compare("pan", "Pan", { atLeast: 0.8 });
  await compare("zoom", "Zoom", { atLeast: 0.8 });
  await compare("travel", "Pan past other nodes");
  for (const window of [large, huge]) await zoomToFit(window);
  expect([await large.user.count("[data-card]"), await large.user.count(".cable")]).toEqual([200, 150]);
  await compare("pan", "Pan", { view: ", zoomed out" });
  await compare("zoom", "Zoom", { view: ", zoomed out" });
});

test("frame rate while every Terminal prints", async () => {
  // `read` waits without starting a process.
  const files = {
    "~/.bashrc": "PS1='$ '\n(exec 3<> <(:); while ! read -u 3 -t 1; do [ ! -e ~/go ] || echo tick $((++n)); done &)\n",
  };
  const boxes = [await furnish(terminals(2), { files }), await furnish(mixed(200), { files })];
  const two = await openHome(boxes[0]);
  await two.user.click(OFFER);
  const large = await openHome(boxes[1]);
  for (const box of boxes) writeFileSync(join(box.home, "go"), "");
  await eventually(() => large.user.screen("Shell 0")).toMatch(/tick \d+$/);
  for (const [work, gesture] of [
    ["Pan", "pan"],
    ["Zoom", "zoom"],
  ]) {
    const rates = await interleave(arms({ two, large }, (window) => frameRate(window, gesture)));
    const figures = { unit: "frames/s", ours: rates.large, against: ["2 nodes", rates.two], atLeast: 0.8 };
    record(`${work}, 200 nodes, each Terminal printing a line a second`, figures);
  }
});

test("start until a Terminal takes keys", async () => {
  const files = { "~/.bashrc": `PS1='$ '\nbind -x '"z": : > ~/typed'\n` };
  const boxes = {
    one: await furnish(terminals(1), { files }),
    large: await furnish(mixed(200), { files }),
    huge: await furnish(mixed(2000), { files }),
  };
  const display = await displayFor(boxes.one);
  const knocks = Array.from({ length: 2000 }, () => "click --delay 0 1 key --delay 0 z sleep 0.025".split(" ")).flat();

  async function sample(box) {
    const typed = join(box.home, "typed");
    rmSync(typed, { force: true });
    box.reset();
    const settings = Object.entries(box.env).map(([name, value]) => `${name}=${value}`);
    const hand = await display.start("xdotool", "mousemove", FIRST.x, FIRST.y, ...knocks);
    let app;
    const time = await timed(async () => {
      app = await display.start("/usr/bin/env", ...settings, program("patchbay-desktop"), box.workspace);
      await vi.waitUntil(() => existsSync(typed), { timeout: 120_000, interval: 5 });
    });
    await Promise.all([hand, app].map((child) => child.kill() && once(child, "exit")));
    // The hand may have stopped with either held down.
    await display.run("xdotool", "mouseup", 1, "keyup", "z");
    return time;
  }
  const times = await interleave(arms(boxes, sample));
  const against = ["1 node", times.one];
  record("Start until a Terminal takes keys, 200 nodes", { unit: "ms", ours: times.large, against, atMost: 1.3 });
  record("Start until a Terminal takes keys, 2,000 nodes", { unit: "ms", ours: times.huge, against });
});

test("start zoomed out", async () => {
  const boxes = {};
  for (const [name, changes] of Object.entries({ one: terminals(1), large: mixed(200), huge: mixed(2000) })) {
    const box = await furnish(changes, { viewport: FAR });
    boxes[name] = { ...box, display: await displayFor(box) };
  }
  const cardsAreDrawn = `
    const frame = (then) => requestAnimationFrame(() => setTimeout(then));
    const look = () => frame(document.querySelector("[data-card]") ? arguments[0] : look);
    look();`;

  async function sample({ display, reset, workspace }) {
    reset();
    let driver;
    const time = await timed(async () => {
      driver = await display.launch(program("patchbay-desktop"), [workspace]);
      // A script that starts before the page does is lost.
      await vi.waitFor(() => driver.executeAsyncScript(cardsAreDrawn), { timeout: 120_000, interval: 5 });
    });
    await (await attachWindow(driver, display)).close();
    return time;
  }
  const times = await interleave(arms(boxes, sample), FEW);
  const against = ["1 node", times.one];
  record("Start until the cards are drawn, 200 nodes, zoomed out", { unit: "ms", ours: times.large, against });
  record("Start until the cards are drawn, 2,000 nodes, zoomed out", { unit: "ms", ours: times.huge, against });
});

test("idle CPU", async () => {
  const window = await openHome(await furnish(terminals(50)));
  await window.user.run("echo at $((6 * 7))", "Shell 0");
  await eventually(() => window.user.screen("Shell 0")).toContain("at 42");
  const pids = Object.values(window.pids);
  async function idle() {
    const before = cpuTime(...pids);
    const time = await timed(() => sleep(IDLE_MS));
    return (100 * (cpuTime(...pids) - before)) / time;
  }
  const samples = await interleave({ idle });
  await window.user.sees(`${node("Shell 0")} .xterm:focus-within`);
  record("Idle CPU, 50 Terminals, one with the keyboard", { unit: "% of a core", ours: samples.idle, atMost: 1 });
});
