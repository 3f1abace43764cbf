// The test against a real llama-server, which `make test` leaves out.
import { mergeConfig } from "vitest/config";
import suites from "../vitest.config.ts";

const config = mergeConfig(suites, { test: { testTimeout: 900_000 } });
config.test.include = ["tests/llama/*.llama.ts"];
export default config;
