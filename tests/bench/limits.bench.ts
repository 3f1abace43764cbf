// The core's time and memory under floods of every kind, at ten and a hundred times a first size.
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
      await expect.poll(() => app.read("t", "screen"), { interval: 25, timeout: 600_000 }).toMatch(/over\n\$$/);
    });
    const peak = peakMemory(app.pid);
    await app.apply({ op: "remove_node", id: "t" }, { op: "remove_node", id: "a" });
    await app.stop();
    return { time, peak };
  };
  const { small, large } = await interleave({ small: arm(size), large: arm(10 * size) }, Math.min(2, ROUNDS));
  // This takes long enough for one sample to be steady.
  const huge = [await arm(100 * size)()];
  const compare = (megabytes, larger, smaller) => {
    const figures = (key) => ({
      ours: larger.map((it) => it[key]),
      against: [`${megabytes / 10} MB`, smaller.map((it) => it[key])],
    });
    record(`Time, ${megabytes} MB of ${name}`, { unit: "ms", ...figures("time"), atMost: 10 });
    record(`Core's peak memory, ${megabytes} MB of ${name}`, { unit: "MB", ...figures("peak"), atMost: 1.5 });
  };
  compare(10 * size, large, small);
  compare(100 * size, huge, large);
});
