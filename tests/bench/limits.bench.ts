// The core's time and memory under floods of every kind, at one size and at ten times that.
import { expect, test } from "vitest";
import { flood, FLOOD_FILES } from "../support/floods";
import { folders, sharedShell } from "../support/serve";
import { watch } from "../support/viewer";
import { interleave, record, ROUNDS, timed } from "./support/measure";
import { peakMemory } from "./support/usage";

test.each([
  ["a log", "log", 20],
  ["one line", "line", 5],
  ["random bytes", "binary", 5],
])("floods of %s", async (name, file, size) => {
  const box = folders(FLOOD_FILES);
  const arm = (megabytes) => async () => {
    const { app } = await sharedShell(box);
    (await watch(app, "t")).pause();
    const time = await timed(async () => {
      await app.type("t", flood(file, megabytes));
      await expect.poll(() => app.read("t", "screen"), { interval: 10 }).toMatch(/over\n\$$/);
    });
    const peak = peakMemory(app.pid);
    await app.apply({ op: "remove_node", id: "t" }, { op: "remove_node", id: "a" });
    await app.stop();
    return { time, peak };
  };
  const { once, tenfold } = await interleave({ once: arm(size), tenfold: arm(10 * size) }, Math.min(3, ROUNDS));
  for (const [what, key, unit, atMost] of [
    ["Time", "time", "ms", 10],
    ["Core's peak memory", "peak", "MB"],
  ]) {
    const [ours, smaller] = [tenfold, once].map((samples) => samples.map((it) => it[key]));
    record(`${what}, ${10 * size} MB of ${name}`, { unit, ours, against: [`${size} MB`, smaller], atMost });
  }
});
