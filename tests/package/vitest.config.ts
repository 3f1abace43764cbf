// The tests of each way to install, which `make test` leaves out.
import { mergeConfig } from "vitest/config";
import suites from "../vitest.config.ts";

const config = mergeConfig(suites, { test: { testTimeout: 300_000, fileParallelism: false } });
config.test.include = ["tests/package/*.package.ts"];
export default config;
