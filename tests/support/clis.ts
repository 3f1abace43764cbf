// The pinned agent CLIs in tests/agents, and the settings that point each at a scripted model.
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { REPOSITORY } from "./programs";

/** A PATH with the tests' own copies. Refuses unless there is no network for them to reach. */
export function pathWithClis() {
  const bin = join(REPOSITORY, "tests/agents/node_modules/.bin");
  if (!existsSync(join(bin, "opencode"))) throw new Error("The agent CLIs are not installed. Run `make test`.");
  if (Object.values(networkInterfaces()).some((addresses) => addresses.some((it) => !it.internal))) {
    throw new Error("Agent CLIs run only without a network. Start the tests through tests/support/loopback-only.");
  }
  return `${bin}:/usr/bin:/bin:${dirname(process.execPath)}`;
}

export function opencodeEnv(modelUrl: string) {
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "made-up" },
    models: { scripted: {} },
  };
  return {
    PATH: pathWithClis(),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "local/scripted", provider: { local: provider } }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    npm_config_offline: "true",
  };
}

export function claudeEnv(modelUrl: string) {
  return {
    PATH: pathWithClis(),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
}
