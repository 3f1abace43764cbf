// The pinned agent CLIs in tests/agents, and the settings of a user who has pointed each at a scripted model.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { REPOSITORY } from "./programs";

const KEY = "made-up";

/** A PATH with the tests' own copies. Refuses unless there is no network for them to reach. */
export function pathWithClis() {
  const [bin, node] = ["tests/agents/node_modules/.bin", "target/node/bin"].map((it) => join(REPOSITORY, it));
  if (!existsSync(join(bin, "pi")) || !existsSync(join(node, "node"))) {
    throw new Error("The agent CLIs are not installed. Run `make test-agents`.");
  }
  if (Object.values(networkInterfaces()).some((addresses) => addresses.some((it) => !it.internal))) {
    throw new Error("Agent CLIs run only without a network. Start the tests through tests/support/loopback-only.");
  }
  return `${bin}:${node}:/usr/bin:/bin`;
}

function write(folder, path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
}

export function opencodeEnv(modelUrl: string) {
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: KEY },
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

// `prepare` writes the user's files and returns their variables. `settings` is one of those files, and `shell` makes a
// call of the CLI's own shell tool. With `asks`, that call needs the human's answer in the CLI.

export const CLAUDE_CODE = {
  driver: "claude-code",
  label: "Claude Code",
  settings: ".claude/settings.json",
  shell: (command) => ({ tool: "Bash", input: { command, description: "Edit" } }),
  asks: true,
  forks: true,
  prepare({ home, workspace }, url) {
    write(home, ".claude.json", {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY], rejected: [] },
      projects: { [workspace]: { hasTrustDialogAccepted: true } },
    });
    // The default mode would ask the model, rather than the human.
    write(home, this.settings, { permissions: { defaultMode: "default", disableAutoMode: "disable" } });
    write(home, ".claude/CLAUDE.md", "The user's own words.");
    return {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "1",
    };
  },
};

export const CODEX = {
  driver: "codex",
  label: "Codex",
  settings: ".codex/config.toml",
  shell: (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "?" },
  }),
  asks: true,
  forks: true,
  prepare({ home, workspace }, url) {
    const config = `
      model = "scripted"
      model_provider = "local"
      check_for_update_on_startup = false
      developer_instructions = "The user's own words."
      model_providers.local = { name = "local", base_url = "${url}/v1", env_key = "LOCAL_KEY", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
      projects.${JSON.stringify(workspace)}.trust_level = "trusted"
    `;
    write(home, this.settings, config);
    return { LOCAL_KEY: KEY };
  },
};

export const OPENCODE = {
  driver: "opencode",
  label: "OpenCode",
  settings: ".config/opencode/opencode.json",
  shell: (command) => ({ tool: "bash", input: { command, description: "Edit" } }),
  asks: true,
  forks: true,
  prepare({ home }, url) {
    const $schema = "https://opencode.ai/config.json";
    write(home, this.settings, { $schema, instructions: [join(home, "own.md")], permission: { "*": "ask" } });
    write(home, "own.md", "The user's own words.");
    return opencodeEnv(url);
  },
};

export const GEMINI = {
  driver: "gemini",
  label: "Gemini CLI",
  settings: ".gemini/settings.json",
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  asks: true,
  forks: false,
  prepare({ home }, url) {
    write(home, this.settings, {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-flash" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
    });
    write(home, ".gemini/GEMINI.md", "The user's own words.");
    return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" };
  },
};

export const PI = {
  driver: "pi",
  label: "Pi",
  settings: ".pi/agent/settings.json",
  shell: (command) => ({ tool: "bash", input: { command } }),
  asks: false,
  forks: true,
  prepare({ home }, url) {
    const local = { baseUrl: `${url}/v1`, apiKey: KEY, api: "openai-completions", models: [{ id: "scripted" }] };
    write(home, ".pi/agent/models.json", { providers: { local } });
    write(home, this.settings, { defaultProvider: "local", defaultModel: "scripted", retry: { enabled: false } });
    write(home, ".pi/agent/APPEND_SYSTEM.md", "The user's own words.");
    return { PI_OFFLINE: "1" };
  },
};

export const CLIS = [CLAUDE_CODE, CODEX, OPENCODE, GEMINI, PI];
