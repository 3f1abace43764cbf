// When a terminal may draw, on a clock that the test turns.

import { afterEach, beforeEach, expect, test, vi } from "vitest";

const camera = vi.hoisted(() => ({ isMoving: false }));
vi.mock("../../../canvas/camera", () => ({ isCameraMoving: () => camera.isMoving }));

beforeEach(() => {
  vi.useFakeTimers();
  vi.resetModules();
  camera.isMoving = false;
});
afterEach(() => void vi.unstubAllGlobals().useRealTimers());

/** A terminal that has drawn its first frame. */
async function setUp() {
  let heard: (event: { target: string }) => void;
  vi.stubGlobal("addEventListener", (_: string, listener: typeof heard) => (heard = listener));
  const host = { isConnected: true, matches: () => false, contains: (target: unknown) => target === "inside" };
  const pace = (await import("./pace")).paceOf(host as unknown as HTMLElement);
  await pace.turn(true);

  /** How long a frame waits, while a key is pressed on `target` every 100 ms, `keys` times. */
  return async (isHeavy: boolean, target: string, keys: number) => {
    const start = performance.now();
    heard({ target });
    const waited = pace.turn(isHeavy).then(() => performance.now() - start);
    for (let key = 1; key < keys; key++) setTimeout(() => heard({ target }), key * 100);
    await vi.runAllTimersAsync();
    return waited;
  };
}

test("the terminal that is typed in never waits", async () => {
  expect(await (await setUp())(true, "inside", 10)).toBe(0);
});

test("another terminal draws a little just after the echo", async () => {
  expect(await (await setUp())(false, "elsewhere", 10)).toBe(36);
});

test("a flood waits for a pause in the typing, but not for ever", async () => {
  const wait = await setUp();
  expect(await wait(true, "elsewhere", 10)).toBe(1200);
  await vi.advanceTimersByTimeAsync(10);
  expect(await wait(true, "elsewhere", 100)).toBe(2028);
});

test("while the camera moves, output is drawn a few times a second", async () => {
  const wait = await setUp();
  camera.isMoving = true;
  expect(await wait(false, "inside", 1)).toBe(300);
});
