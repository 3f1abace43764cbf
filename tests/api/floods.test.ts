// More output than anything can keep or draw.
import { describe, expect, test } from "vitest";
import { ownMemory } from "../bench/support/usage";
import { flood, FLOOD_FILES } from "../support/floods";
import { colouredLog, uncoloured } from "../support/log";
import { folders, sharedShell } from "../support/serve";
import { watch } from "../support/viewer";

const [DATA, SNAPSHOT, PREVIEW] = [0, 1, 2];
/** The history and the screen, less the prompt's row. */
const ROWS = 10_000 + 40 - 1;

describe("after a flood, the core and a viewer hold exactly the last rows", () => {
  test.each([true, false])("of a log, with previews %s", async (previews) => {
    const log = colouredLog({ bytes: 8e6 });
    const { app } = await sharedShell(folders({ log }));
    const viewer = await watch(app, "t", { previews });
    viewer.pause();
    await app.type("t", "cat log\r");
    const expected = [...uncoloured(log).trimEnd().split("\n").slice(-ROWS), "$"].join("\n");
    await expect.poll(async () => (await app.read("t")) === expected).toBe(true);
    viewer.resume();
    await expect.poll(() => viewer.text() === expected).toBe(true);
    // The `unit-NN` of the oldest row.
    expect(viewer.terminal.buffer.active.getLine(0).getCell(15).getFgColor()).toBe(111);
    expect(viewer.kinds.includes(PREVIEW)).toBe(previews);
  });

  test("of a single line", async () => {
    const { app } = await sharedShell(folders(FLOOD_FILES));
    const viewer = await watch(app, "t", { previews: true });
    await app.type("t", "cat line line line; echo\r");
    const expected = `${FLOOD_FILES.line.repeat(2).slice(-ROWS * 120)}\n$`;
    await expect.poll(async () => (await app.read("t")) === expected).toBe(true);
    await expect.poll(() => viewer.text() === expected).toBe(true);
  });
});

test("a viewer that takes previews sees the screen first, then the history, then the stream", async () => {
  const { app, run } = await sharedShell();
  await run("seq 1000");
  await app.shows("t", /\$$/);
  const viewer = await watch(app, "t", { previews: true });
  await expect.poll(viewer.text).toBe(await app.read("t"));
  await run("echo streamed");
  await expect.poll(viewer.text).toMatch(/^.*seq 1000\n1\n[^]*\nstreamed\n\$$/);
  expect([...new Set(viewer.kinds)]).toEqual([PREVIEW, SNAPSHOT, DATA]);
});

test("a viewer that wants no history gets the screen and the stream", async () => {
  const { app, run } = await sharedShell();
  await run("seq 1000");
  const [glance, whole] = [
    await watch(app, "t", { previews: true, history: false }),
    await watch(app, "t", { previews: true }),
  ];
  await expect.poll(() => whole.kinds).toContain(SNAPSHOT);
  await run("echo streamed");
  await expect.poll(glance.text).toMatch(/^9\d\d\n[^]*\nstreamed\n\$$/);
  expect([...new Set(glance.kinds)]).toEqual([PREVIEW, DATA]);
});

test("a flood that leaves no history is previewed too", async () => {
  const { app, run } = await sharedShell();
  const viewer = await watch(app, "t", { previews: true });
  viewer.pause();
  await run(String.raw`seq 200000 | tr '\n' '\r'; echo`);
  viewer.resume();
  await expect.poll(viewer.text).toMatch(/\n200000\n\$$/);
  expect(viewer.kinds).toContain(PREVIEW);
});

test.each(Object.keys(FLOOD_FILES))("memory stays flat under %s, with a viewer that never reads", async (file) => {
  const { app, run } = await sharedShell(folders(FLOOD_FILES));
  (await watch(app, "t")).pause();
  const after = async (megabytes) => {
    await run("clear");
    await app.type("t", flood(file, megabytes));
    await expect.poll(() => app.read("t", "screen")).toMatch(/over\n\$$/);
    return ownMemory(app.pid);
  };
  const filled = await after(4);
  expect((await after(40)) - filled).toBeLessThan(15);
});
