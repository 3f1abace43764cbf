// When the explorer looks at the disk, and when it rests.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { announceRun } from "../../ipc/runs";
import { keepFresh } from "./freshness";

vi.mock("../../ipc/store", () => ({ useCore: { subscribe: () => () => {} } }));

let hasFocus = true;
beforeEach(() => {
  vi.useFakeTimers();
  hasFocus = true;
  vi.stubGlobal("window", new EventTarget());
  vi.stubGlobal("document", { hasFocus: () => hasFocus });
});
afterEach(() => void vi.useRealTimers());

test("it polls only while the window has the keyboard, and leaves no timer otherwise", async () => {
  const look = vi.fn(async () => {});
  const stop = keepFresh(look);
  await vi.advanceTimersByTimeAsync(7000);
  expect(look).toHaveBeenCalledTimes(3);
  hasFocus = false;
  await vi.advanceTimersByTimeAsync(60_000);
  expect([look.mock.calls.length, vi.getTimerCount()]).toEqual([3, 0]);
  hasFocus = true;
  window.dispatchEvent(new Event("focus"));
  await vi.advanceTimersByTimeAsync(500);
  expect(look).toHaveBeenCalledTimes(4);
  stop();
  expect(vi.getTimerCount()).toBe(0);
});

test("changes during a slow look cause one more, and then a longer rest", async () => {
  const look = vi.fn(() => new Promise((done) => setTimeout(done, 2000)));
  const stop = keepFresh(look);
  for (let round = 0; round < 3; round++) {
    announceRun();
    await vi.advanceTimersByTimeAsync(500);
  }
  expect(look).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(look).toHaveBeenCalledTimes(2);
  stop();
});
