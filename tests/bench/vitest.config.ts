// The benchmark. It fails on a wrong result, never on a slow one.
import { mergeConfig } from "vitest/config";
import suites from "../vitest.config.ts";

const config = mergeConfig(suites, {
  test: {
    globalSetup: "tests/bench/support/report.ts",
    fileParallelism: false,
    testTimeout: 1_800_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
config.test.include = ["tests/bench/*.bench.ts"];
export default config;
