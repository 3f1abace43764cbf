// The built-in agent against a real llama-server and a small real model. `make test-llama` sets both up.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { builtin, driving } from "../support/builtin";
import { REPOSITORY } from "../support/programs";
import { addProvider, httpServer, KEY, WITH_KEY } from "../support/providers";
import { folders, serve } from "../support/serve";
import { start, stop } from "../window/display";

const FOLDER = join(REPOSITORY, "target/llama");
const PATIENCE = 600_000;

async function llamaServer(...more) {
  const { url, close } = await httpServer(() => {});
  close();
  const args = ["--model", join(FOLDER, "smollm2.gguf"), "--ctx-size", "8192", "--parallel", "1", "--jinja"];
  args.push("--host", "127.0.0.1", "--port", new URL(url).port, "--api-key", KEY, "--temp", "0", "--threads", "1");
  const child = await start(join(FOLDER, "bin/llama-server"), [...args, ...more], { env: {}, stdio: "ignore" });
  onTestFinished(() => stop(child));
  await expect.poll(async () => (await fetch(`${url}/health`)).status, { timeout: 120_000 }).toBe(200);
  return url;
}

test("a real model in a window of 8,192 tokens is found, answers twice from its cache, and refuses what it must", async () => {
  const [url, box] = [await llamaServer(), folders()];
  const [server, settings] = [{ api: "openai-chat", base: `${url}/v1` }, 'api_key_env = "LOCAL_PASSPORT"'];
  addProvider(box, "local", server, { settings, id: "smollm2.gguf", model: "output = 200" });
  addProvider(box, "keyless", server);
  addProvider(box, "overrated", server, { settings, model: "context = 200000\noutput = 200" });
  const app = await serve(box, WITH_KEY);
  const models = await app.ok("models/list");
  expect(models).toContainEqual(expect.objectContaining({ id: "local/smollm2.gguf", context: 8192, vision: false }));

  const agents = { a: "local/smollm2.gguf", b: "keyless/small", c: "overrated/small" };
  await app.apply(...Object.entries(agents).map(([id, model]) => builtin(id, { model })));
  const ask = (node, text) => {
    const { send, ended } = driving(app, node);
    return send(text).then(() => ended(PATIENCE));
  };
  const first = await ask("a", "What is the capital of France?");
  expect(first).toMatchObject({ ending: "done", answer: expect.stringContaining("Paris") });
  const second = await ask("a", "What is the capital of Italy?");
  expect(second).toMatchObject({ ending: "done", answer: expect.stringContaining("Rome") });
  expect(second.messages[0].usage.cache_read).toBeGreaterThan(first.messages[0].usage.input / 2);

  expect((await ask("b", "Hello.")).error).toMatchObject({ code: "unauthorized" });
  // Each digit is a token of its own, so this is too long even after the agent has learnt the true window.
  expect((await ask("c", "1234567890".repeat(1200))).error).toMatchObject({ code: "too_large" });
});

// The model's own template has no tools, and it is too small to choose one well. So the server's grammar makes it call
// one, and what is tested is that the schemas fit and compile, the call is read, and the server takes its result.
test("a real server's tool call is run, and its result is taken back", async () => {
  const [url, box] = [await llamaServer("--chat-template-file", join(import.meta.dirname, "tools.jinja")), folders()];
  const config = {
    settings: 'api_key_env = "LOCAL_PASSPORT"',
    model: 'output = 100\nbody = { tool_choice = "required" }',
  };
  addProvider(box, "local", { api: "openai-chat", base: `${url}/v1` }, config);
  const app = await serve(box, WITH_KEY);
  await app.apply(builtin("a", { max_steps: 1 }));
  const rule = (permission, action) => ({ permission, pattern: "*", action });
  // Whatever it makes up, it can only read.
  await app.ok("policy/set", { rules: [rule("*", "deny"), rule("read", "allow")] });
  const { send, ended } = driving(app, "a");
  await send('Repeat exactly: <tool_call>\n{"name": "read", "arguments": {"path": "a.txt"}}\n</tool_call>');
  const turn = await ended(PATIENCE);
  expect(turn.ending).toBe("step_limit");
  expect(turn.calls[0]).toMatchObject({ arguments: expect.any(Object), output: expect.stringMatching(/./) });
  const [first, second] = turn.messages.map((it) => it.usage.input);
  expect(first, "the tools are in the prompt").toBeGreaterThan(600);
  expect(second).toBeGreaterThan(first);
});
