// One scripted task by `patchbay agent run` and by `opencode run`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { opencodeEnv, pathWithClis } from "../support/clis";
import { git } from "../support/confined";
import { ALLOW_ALL, program } from "../support/programs";
import { folders } from "../support/serve";
import { interleave, record } from "./support/measure";
import { AFTER, ANSWER, BEFORE, dictatingModel, PROMPT, STEPS } from "./support/task";
import { treeMemory } from "./support/usage";

const SAMPLE_EVERY_MS = 2;

const PATCHBAY = {
  tools: () => ({
    grep: (pattern) => ["grep", { pattern }],
    read: (path) => ["read", { path }],
    edit: (path, old, replacement) => ["edit", { path, old, new: replacement }],
    write: (path, content) => ["write", { path, content }],
    shell: (command) => ["shell", { command }],
  }),
  launch({ data, workspace }, url) {
    const provider = `[providers.local]\napi = "openai-chat"\nbase_url = "${url}/v1"\napi_key_env = "LOCAL_KEY"\n`;
    writeFileSync(join(data, "config.toml"), `${ALLOW_ALL}${provider}models.scripted.context = 200000\n`);
    const words = [program("patchbay"), "agent", "run", "--workspace", workspace, "--model", "local/scripted", PROMPT];
    return { words, env: { PATH: pathWithClis(), LOCAL_KEY: "made-up" } };
  },
};

const OPENCODE = {
  tools: ({ workspace }) => ({
    grep: (pattern) => ["grep", { pattern }],
    read: (path) => ["read", { filePath: join(workspace, path) }],
    edit: (path, oldString, newString) => ["edit", { filePath: join(workspace, path), oldString, newString }],
    write: (path, content) => ["write", { filePath: join(workspace, path), content }],
    shell: (command) => ["bash", { command, description: "Test" }],
  }),
  launch(_, url) {
    const env = opencodeEnv(url);
    const config = { ...JSON.parse(env.OPENCODE_CONFIG_CONTENT), snapshot: false, lsp: false, formatter: false };
    const spared = ["DISABLE_DEFAULT_PLUGINS", "DISABLE_LSP_DOWNLOAD", "EXPERIMENTAL_DISABLE_FILEWATCHER", "PURE"];
    return {
      // With a title, it does not ask the model for one.
      words: ["opencode", "run", "--title", "Task", PROMPT],
      env: {
        ...env,
        ...Object.fromEntries(spared.map((name) => [`OPENCODE_${name}`, "1"])),
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, share: "disabled", permission: "allow" }),
      },
    };
  },
};

/** Gives a function that does the whole task afresh and checks it. That returns its time, or else its peak memory. */
async function prepare(agent) {
  const box = folders(BEFORE);
  const inRepository = (...args) => git(box, box.workspace, ...args);
  [["init"], ["add", "."], ["commit", "-m", "Start"]].forEach((args) => inRepository(...args));
  const model = await dictatingModel(agent.tools(box));
  const { words, env } = agent.launch(box, model.url);

  return async (measure: "time" | "memory") => {
    [
      ["reset", "--hard"],
      ["clean", "-fd"],
    ].forEach((args) => inRepository(...args));
    model.results = [];
    const start = performance.now();
    const options = { cwd: box.workspace, env: { ...box.env, PWD: box.workspace, ...env } };
    const child = spawn(words[0], words.slice(1), { ...options, stdio: ["ignore", "pipe", "pipe"] });
    let peak = 0;
    const sample = () => (peak = Math.max(peak, treeMemory(child.pid)));
    // Sampling takes processor time, so no timed run has it.
    const sampling = measure === "memory" ? setInterval(sample, SAMPLE_EVERY_MS) : undefined;
    const printed = Promise.all([text(child.stdout), text(child.stderr)]);
    const [code] = await once(child, "exit").finally(() => clearInterval(sampling));
    const time = performance.now() - start;

    const [stdout, stderr] = await printed;
    expect(code, stderr).toBe(0);
    expect(stdout).toContain(ANSWER);
    expect(model.results).toEqual(STEPS.map(([, , proof]) => expect.stringContaining(proof)));
    const paths = inRepository("ls-files", "--cached", "--others").trimEnd().split("\n");
    expect(Object.fromEntries(paths.map((it) => [it, readFileSync(join(box.workspace, it), "utf8")]))).toEqual(AFTER);
    return measure === "time" ? time : peak;
  };
}

test("a scripted task of 50 steps", async () => {
  expect(STEPS).toHaveLength(50);
  const [patchbay, opencode] = [await prepare(PATCHBAY), await prepare(OPENCODE)];
  for (const [measure, unit, work] of [
    ["time", "ms", "The built-in agent's time for a task of 50 steps"],
    ["memory", "MB", "Its peak memory in that task"],
  ]) {
    const { ours, theirs } = await interleave({ ours: () => patchbay(measure), theirs: () => opencode(measure) });
    record(work, { unit, ours, against: ["`opencode run`", theirs], atMost: 0.25 });
  }
});
