import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { watchLine } from "./line";

const wake = () => document.dispatchEvent(new Event("visibilitychange"));

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("document", Object.assign(new EventTarget(), { visibilityState: "visible" }));
  vi.stubGlobal("window", Object.assign(new EventTarget(), { setTimeout }));
});
afterEach(() => void vi.useRealTimers());

test("a line lasts while the server's heartbeats come, and is replaced when they stop", () => {
  const line = watchLine();
  const first = line.signal();
  for (let beat = 0; beat < 10; beat++) {
    line.heard();
    vi.advanceTimersByTime(15_000);
    wake();
  }
  expect(first.aborted).toBe(false);
  vi.advanceTimersByTime(30_000);
  expect([first.aborted, line.signal().aborted]).toEqual([true, false]);
});

test("after a sleep, in which no timer ran, waking gives the line up and ends the wait for another try", async () => {
  const line = watchLine();
  const [first, paused] = [line.signal(), line.pause(10)];
  line.heard();
  vi.setSystemTime(Date.now() + 60_000);
  wake();
  await paused;
  expect(first.aborted).toBe(true);
});
