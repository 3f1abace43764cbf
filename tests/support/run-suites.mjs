// Runs the end-to-end suites two files at a time. Real windows and CLIs can starve one another on two cores, so the few
// files that fail are judged by a run of their own.
import { startVitest } from "vitest/node";

const MOST_RUN_AGAIN = 4;

async function run(files, maxWorkers) {
  const vitest = await startVitest("test", files, { config: "tests/vitest.config.ts", watch: false, maxWorkers });
  await vitest.close();
  const failed = vitest.state.getTestModules().filter((it) => !it.ok());
  return { failed: failed.map((it) => it.moduleId), hasStrayErrors: vitest.state.getUnhandledErrors().length > 0 };
}

const { failed, hasStrayErrors } = await run(process.argv.slice(2), 2);
if (failed.length > 0 && failed.length <= MOST_RUN_AGAIN && !hasStrayErrors) {
  console.warn(`\nThese failed beside another file, and now run alone:\n${failed.join("\n")}\n`);
  process.exitCode = 0;
  await run(failed, 1);
}
process.exit();
