// Moves a window's camera with real X input, and measures the frames a second that reach the screen.
import { join } from "node:path";
import { expect } from "vitest";

/** Above the two Terminals, where the wheel cannot scroll one. */
const GRIP = [720, 130];
/** Input comes faster than any frame, so that the window and not the hand sets the rate. */
const PAUSE = ["sleep", 0.006];
const [UP, DOWN] = [4, 5];

const times = (count, steps) => Array.from({ length: count }, (_, index) => steps(index)).flat();
const turn = (button, notches, delay = 12) => ["click", "--repeat", notches, "--delay", delay, button];
const withCtrl = (steps) => ["keydown", "ctrl", ...steps, "keyup", "ctrl"];

/** Each takes a second or two, and ends where it began. */
const GESTURES = {
  /** Circles of 60 pixels' radius. The middle button pans from over a node too. */
  pan: [
    ["mousedown", 2],
    times(160, (step) => {
      const angle = ((step + 1) / 80) * 2 * Math.PI;
      const offset = [60 * Math.sin(angle), 60 * (1 - Math.cos(angle))];
      return ["mousemove", ...GRIP.map((start, axis) => Math.round(start + offset[axis])), ...PAUSE];
    }),
    ["mouseup", 2],
  ].flat(),
  /** Between two notches in and two notches out. */
  zoom: withCtrl(times(10, () => [...turn(UP, 2), ...turn(DOWN, 4), ...turn(UP, 2)])),
  /** Three screens down and back, so that nodes keep coming into view. */
  travel: [...turn(DOWN, 30, 16), ...turn(UP, 30, 16), ...turn(UP, 30, 16), ...turn(DOWN, 30, 16)],
};

export const framesDuring = async (display, ...command) =>
  Number(await display.run("/usr/bin/python3", join(import.meta.dirname, "frames.py"), ...command));

/** Waits until the page has drawn ten frames on time and changed nothing in them. */
export const settled = ({ driver }) =>
  driver.executeAsyncScript(`
    let calm = 0, last = performance.now();
    const changes = new MutationObserver(() => (calm = 0));
    changes.observe(document.body, { subtree: true, childList: true, attributes: true });
    const frame = () => {
      calm = performance.now() - last < 40 ? calm + 1 : 0;
      last = performance.now();
      if (calm < 10) return requestAnimationFrame(frame);
      changes.disconnect();
      arguments[0]();
    };
    frame();`);

export async function frameRate(window, gesture) {
  const { driver, display } = window;
  await display.run("xdotool", "mousemove", ...GRIP);
  await driver.executeScript(`
    const camera = document.querySelector(".react-flow__viewport");
    window.views = new Set();
    window.watcher = new MutationObserver(() => views.add(camera.style.transform));
    watcher.observe(camera, { attributes: true });`);
  const rate = await framesDuring(display, "xdotool", ...GESTURES[gesture]);
  await settled(window);
  expect(await driver.executeScript("watcher.disconnect(); return views.size"), "views passed").toBeGreaterThan(1);
  return rate;
}
