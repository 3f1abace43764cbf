// What servers do beside the book, and what the built-in agent makes of each refusal.
import { expect, test } from "vitest";
import { builtin, driving, use } from "../support/builtin";
import { data } from "../support/model-apis";
import { addProvider, agentOn, httpServer, KEY, site, WITH_KEY } from "../support/providers";
import { folders, serve } from "../support/serve";
import { NO_CREDIT } from "../support/wire-formats";

const refusal = (status, error, headers) => ({ status, headers, body: { error } });
const chunk = (delta, finish_reason = null, more = {}) => data({ choices: [{ delta, finish_reason }], ...more });
const called = (id, path, more) => ({ id, function: { name: "read", arguments: JSON.stringify({ path }) }, ...more });
const shop = () => folders({ "a.txt": "apples\n", "b.txt": "bananas\n" });

test("each server's way to say that a request is too long is understood, and none is simply sent again", async () => {
  const { server, turn } = await agentOn("openai-chat");
  const overflows = {
    "llama.cpp": refusal(400, {
      code: 400,
      message: "request (61234 tokens) exceeds the available context size (60000 tokens), try increasing it",
      type: "exceed_context_size_error",
      n_ctx: 60000,
    }),
    "llama.cpp, as it generates": {
      frames: [data(refusal(500, { code: 500, message: "Context size has been exceeded." }).body)],
    },
    "LM Studio": refusal(
      400,
      "The number of tokens to keep from the initial prompt is greater than the context length.",
    ),
    vLLM: { status: 400, body: { object: "error", message: "The model's context length is only 60000 tokens." } },
    nginx: { status: 413, body: "<html><h1>413 Request Entity Too Large</h1></html>" },
  };
  for (const [name, overflow] of Object.entries(overflows)) {
    server.steps.length = 0;
    expect((await turn("Hello.", overflow, overflow)).error, name).toMatchObject({ code: "too_large" });
  }
});

test("the window that an overflow names replaces the configured one", async () => {
  const { server, turn } = await agentOn("openai-chat");
  const overflow = refusal(400, { message: "request (9000 tokens) exceeds the available context size (8192 tokens)" });
  expect(await turn("Hello.", overflow)).toMatchObject({ ending: "done" });
  expect(server.requests.at(-1).body.max_tokens).toBe(8192 / 4);
});

test("a refusal that will not pass fails the turn at once, and says what to do", async () => {
  const { server, turn } = await agentOn("openai-chat");
  const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
  const refusals = [
    [NO_CREDIT, /exceeded your current quota\. Its quota is spent/],
    [refusal(429, { message: "Quota exceeded", details: [{ quotaId: "RequestsPerDayPerProject" }] }), /quota is spent/],
    [refusal(429, "Slow down", { "retry-after": tomorrow }), /Try again in 1440 minutes/],
    [refusal(404, "model 'small' not found"), /not found\. Check the model's name/],
    [refusal(500, "image input is not supported - hint: provide the mmproj"), /vision = false/],
    [refusal(500, "model requires more system memory (21 GiB) than is available"), /Lower this model's `context`/],
    [{ frames: [chunk({ content: "Well" }, "content_filter")] }, /withheld its answer/],
  ];
  for (const [step, message] of refusals) expect((await turn("Hello.", step)).error.message).toMatch(message);
  expect(server.requests).toHaveLength(refusals.length);

  server.close();
  expect((await turn("Hello.")).error.message).toContain(`is not running at ${server.url}`);
});

test("a stream that stalls, and a gateway's error page, are tried again", async () => {
  const { server, turn } = await agentOn("openai-chat", { settings: "idle_seconds = 1" });
  const page = { status: 502, body: "<html>Bad Gateway</html>", headers: { "retry-after": "0" } };
  expect(await turn("Hello.", { words: ["Um"], before: "hangs" }, page, "Hi.")).toMatchObject({ answer: "Hi." });
  expect(server.abandoned).toBe(1);
});

test("an address that answers with a page instead of a stream is named as the likely cause", async () => {
  const { app, send, messages } = await agentOn("openai-chat");
  await send("Hello.", ...Array.from({ length: 6 }, () => ({ status: 200, body: "<html>A shop</html>" })));
  await expect.poll(async () => (await messages()).at(-1).error?.message).toContain("Check its `api` and `base_url`");
  await app.ok("messages/abort", { node: "a" });
});

test("Gemini's blocked prompt fails the turn, and its withheld call is asked for again", async () => {
  const { turn } = await agentOn("gemini");
  const blocked = { frames: [data({ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } })] };
  expect((await turn("Hello.", blocked)).error.message).toContain("blocked the request (PROHIBITED_CONTENT)");
  const withheld = { frames: [data({ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] })] };
  expect(await turn("Hello.", withheld, "Hi.")).toMatchObject({ answer: "Hi." });
});

test("calls are told apart however a compatible server numbers them, and `[DONE]` may be missing", async () => {
  const { turn } = await agentOn("openai-chat", { box: shop() });
  for (const [first, second] of [[], [0, 0], [1, 2]]) {
    const calls = [called(`a${second}`, "a.txt", { index: first }), called(`b${second}`, "b.txt", { index: second })];
    const usage = { prompt_tokens: 70, completion_tokens: 7, cost: 0.25 };
    const frames = [...calls.map((call) => chunk({ tool_calls: [call] }, "")), chunk({}, "stop", { usage })];
    const read = await turn("Read both.", { frames });
    expect(read.calls.map((it) => it.output)).toEqual([
      expect.stringContaining("apples"),
      expect.stringContaining("bananas"),
    ]);
    expect(read.messages[0].usage).toMatchObject({ input: 70, output: 7, cost: 0.25 });
  }
});

test("OpenRouter's signed reasoning goes back whole, and not as `reasoning_content`", async () => {
  const { server, turn } = await agentOn("openai-chat", { box: shop() });
  const detail = (fields) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...fields });
  const frames = [
    ...["Let me ", "look."].map((text) =>
      chunk({ reasoning: text, reasoning_details: [detail({ text, signature: "" })] }),
    ),
    chunk({ reasoning_details: [detail({ signature: "EqQB" })] }),
    chunk({ tool_calls: [called("one", "a.txt", { index: 0 })] }, "tool_calls"),
  ];
  expect((await turn("Read.", { frames })).parts("reasoning")).toMatchObject([{ text: "Let me look." }]);
  const answer = server.requests[1].body.messages.find((it) => it.role === "assistant");
  expect(answer.reasoning_details).toEqual([detail({ text: "Let me look.", signature: "EqQB" })]);
  expect(answer).not.toHaveProperty("reasoning_content");
});

test("a provider's own headers and fields are sent, and Mistral gets ids that it takes", async () => {
  const config = { id: "devstral", settings: 'headers = { X-Team = "shop" }' };
  const model = "context = 60000\nbody = { temperature = 0.2 }";
  const { server, turn } = await agentOn("openai-chat", { box: shop(), model, ...config });
  await turn("Read.", { calls: [use("read", { path: "a.txt" })] });
  expect(server.requests[1]).toMatchObject({ headers: { "x-team": "shop" }, body: { temperature: 0.2 } });
  expect(server.requests[1].body.messages.at(-1).tool_call_id).toMatch(/^[a-z\d]{9}$/i);
});

test.each(["devstral-small", "unsloth_Devstral-Small.gguf"])(
  "%s never gets a prompt straight after a result",
  async (id) => {
    const { app, server, send, ended, turn, messages } = await agentOn("openai-chat", { id });
    await send("Wait.", { calls: [use("shell", { command: "echo $((6 * 7))th; sleep 600" })] });
    await expect.poll(async () => JSON.stringify(await messages())).toContain("42th");
    await app.ok("messages/abort", { node: "a" });
    await ended();
    expect(await turn("Never mind.")).toMatchObject({ ending: "done" });
    const roles = server.requests.at(-1).body.messages.map((it) => it.role);
    expect(roles).toEqual(["system", "user", "assistant", "tool", "assistant", "user"]);
  },
);

test("neither the key nor the conversation follows a redirect to another address", async () => {
  const [box, other] = [folders(), await site({})];
  const moved = await httpServer(({ path }, response) => response.writeHead(307, { location: other.url + path }).end());
  addProvider(box, "local", { api: "anthropic", base: moved.url }, { settings: 'api_key_env = "LOCAL_PASSPORT"' });
  const app = await serve(box, WITH_KEY);
  await app.apply(builtin("a"));
  expect((await driving(app, "a").turn("Hello.")).error.message).toContain("redirects to another address");
  expect(await app.ok("providers/test", { name: "local" })).toMatchObject({ works: false });
  expect(moved.requests.map((it) => it.headers["x-api-key"])).toEqual([KEY, KEY]);
  expect(other.requests).toEqual([]);
});

test("a key from the login shell is used, but reaches no tool's environment and no model", async () => {
  const box = folders({
    "~/.profile": `export LOCAL_PASSPORT=${KEY} COPY='Bearer ${KEY}' COLOUR=teal\n`,
    "notes.txt": `is ${KEY}\n`,
  });
  const { server, turn } = await agentOn("openai-chat", { box, env: {} });
  const command = 'echo "[$LOCAL_PASSPORT][$COPY][$COLOUR]"; cat notes.txt';
  await turn("Look.", { calls: [use("shell", { command }), use("read", { path: "notes.txt" })] });
  expect(server.results()[0]).toContain("[][][teal]\nis [redacted]");
  expect(JSON.stringify(server.requests.map((it) => it.body))).not.toContain(KEY);
});
