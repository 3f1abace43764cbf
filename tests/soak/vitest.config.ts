// The soak, which sets its own time limit.
import { mergeConfig } from "vitest/config";
import suites from "../vitest.config.ts";

const config = mergeConfig(suites, { test: { disableConsoleIntercept: true, expect: { poll: { timeout: 90_000 } } } });
config.test.include = ["tests/soak/*.soak.ts"];
export default config;
