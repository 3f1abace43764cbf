// Lays out a canvas in a sandbox, and opens the real desktop program on it under Xvfb.
import { onTestFinished, vi } from "vitest";
import { isAlive, program } from "../../support/programs";
import { folders, serve } from "../../support/serve";
import { startDisplay } from "../../window/display";
import { User } from "../../window/user";
import { children } from "./usage";

const BATCH = 1000;

/**
 * A sandbox whose canvas has had `changes` applied. `prepare` gets the server that applied them before it stops, so
 * what it has the Terminals print becomes their stored history.
 */
export async function arrange(changes, { files = {}, viewport = { x: 0, y: 0, zoom: 1 }, prepare } = {}) {
  const box = folders(files);
  const app = await serve(box);
  for (let first = 0; first < changes.length; first += BATCH) await app.apply(...changes.slice(first, first + BATCH));
  await app.ok("workspace/set_viewport", viewport);
  await prepare?.(app);
  await app.stop();
  return box;
}

/** A display for one window at a time, stopped when the test ends. */
export async function displayFor(box) {
  const display = await startDisplay(box.env);
  onTestFinished(() => display.stop());
  return display;
}

/**
 * Opens the sandbox's workspace in a window of 1440×900 that has the keyboard, until `close` or the end of the test.
 * `env` is added to the program's environment. Without `display`, the window gets one of its own.
 */
export async function openWindow(box, { env = {}, display: given } = {}) {
  const display = given ?? (await displayFor(box));
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const driver = await display.launch("/usr/bin/env", [...settings, program("patchbay-desktop"), box.workspace]);
  return attachWindow(driver, display);
}

/** The same for a window that `display.launch` has opened. */
export async function attachWindow(driver, display) {
  const user = await User.at(driver, display);
  // The kernel keeps 15 characters of a name.
  const [[web], [network]] = [/^WebKitWebProces/, /^WebKitNetworkPr/].map((name) => children(user.pid, name));
  const pids = { desktop: user.pid, web, network };

  let closing;
  const quit = async () => {
    await driver.quit();
    await vi.waitUntil(() => !Object.values(pids).some(isAlive), { timeout: 60_000 });
  };
  const close = () => (closing ??= quit());
  onTestFinished(close);
  return { driver, display, user, pids, close };
}
