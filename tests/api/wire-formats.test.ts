// The built-in agent against a scripted server of each wire format.
import { EventEmitter, once } from "node:events";
import { describe, expect, test } from "vitest";
import { builtin, DONE, driving, SUMMARY, use } from "../support/builtin";
import { addConfig, addProvider, agentOn, filesHolding, KEY, provider, WITH_KEY } from "../support/providers";
import { folders, serve } from "../support/serve";
import { FORMATS, USAGE } from "../support/wire-formats";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const shop = () => folders({ "a.txt": "apples\n", "b.txt": "bananas\n", "dot.png": Buffer.from(PIXEL, "base64") });
const read = (path) => use("read", { path });
const lastSent = (server) => JSON.stringify(server.requests.at(-1).body);
const holding = (...texts) => texts.map((text) => expect.stringContaining(text));

describe.each(Object.keys(FORMATS))("%s", (api) => {
  const format = FORMATS[api];

  test("an answer is shown as it streams, and its tokens are counted and priced", async () => {
    const model = "context = 60000\nprice = { input = 3, output = 15, cache_read = 0.5 }";
    const { server, send, ended, messages } = await agentOn(api, { model, id: "coder:30b-max" });
    const gate = new EventEmitter();
    await send("Greet me.", { words: ["Grüße, ", "世界".repeat(40)], before: once(gate, "open") });
    await expect.poll(async () => (await messages()).at(-1).parts[0]?.text).toBe(`Grüße, ${"世界".repeat(40)}`);
    expect((await messages()).at(-1).ending).toBeUndefined();
    gate.emit("open");
    const turn = await ended();
    expect(turn).toMatchObject({ ending: "done", answer: `Grüße, ${"世界".repeat(40)}` });
    expect(turn.messages[0].usage).toMatchObject({ ...USAGE, cost: expect.closeTo(0.00225, 9) });
    expect(server.requests, "a configured model is not looked up").toHaveLength(1);
    expect(server.requests[0].path + lastSent(server), "its name is not interpreted").toContain("coder:30b-max");
  });

  test("reasoning and parallel calls go back as the provider demands, after a restart too", async () => {
    const model = 'context = 60000\nreasoning_effort = "high"';
    const { app, box, server, turn } = await agentOn(api, { box: shop(), model });
    const thinking = { thought: "Both files matter.", words: ["Reading."], calls: [read("a.txt"), read("b.txt")] };
    const first = await turn("Compare the files.", thinking, { thought: "Now I know.", words: ["They differ."] });
    expect(server.mistakes).toEqual([]);
    expect(first).toMatchObject({ ending: "done", answer: "They differ." });
    expect(first.parts("reasoning").map((it) => it.text)).toEqual(["Both files matter.", "Now I know."]);
    expect(server.results()).toEqual(holding("apples", "bananas"));
    expect(lastSent(server)).not.toContain("skip_thought_signature_validator");

    await app.stop();
    const again = driving(await serve(box, WITH_KEY), "a", server);
    expect(await again.turn("Thanks.")).toMatchObject({ ending: "done", answer: DONE });
    expect(server.results()).toHaveLength(2);
    expect(lastSent(server)).not.toContain("skip_thought_signature_validator");
  });

  test("images reach the model from a prompt and from a tool, and a malformed call is handed back", async () => {
    const { app, server, ended, turn } = await agentOn(api, { box: shop() });
    server.steps.push({ calls: [read("dot.png"), read("a.txt")] });
    await app.ok("messages/send", {
      node: "a",
      text: "Look.",
      files: [{ name: "p.png", mime: "image/png", data: PIXEL }],
    });
    expect(await ended()).toMatchObject({ ending: "done" });
    expect(lastSent(server).split(PIXEL)).toHaveLength(3);

    const broken = format.takesOnlyObjects ? { path: 7 } : '{"path": "a.t';
    const mended = await turn("Read it.", { calls: [use("read", broken), use("no such tool!")] });
    expect(mended).toMatchObject({
      ending: "done",
      calls: [{ state: "failed", arguments: broken }, { state: "failed" }],
    });
    expect(lastSent(server)).toContain('"no_such_tool_"');
  });

  test("an overflow is followed by a summary and one more try", async () => {
    const { server, turn } = await agentOn(api);
    await turn(`Remember this. ${"lorem ipsum ".repeat(3000)}`, `Noted. ${"dolor sit ".repeat(3000)}`);
    expect(await turn("Go on.", format.overflow, "Going on.")).toMatchObject({ ending: "done", answer: "Going on." });
    expect(lastSent(server)).toContain(SUMMARY);
    const hopeless = await turn("And on.", format.overflow, format.overflow);
    expect(hopeless).toMatchObject({ ending: "failed", error: { code: "too_large" } });
  });

  test("a refused key fails the turn at once, and is shown and kept nowhere", async () => {
    const wrong = "quince-heron-candle";
    const { app, box, server, turn } = await agentOn(api, { env: { LOCAL_PASSPORT: wrong } });
    const { error } = await turn("Hello.");
    expect(error).toMatchObject({ code: "unauthorized", message: expect.stringContaining("LOCAL_PASSPORT") });
    expect(error.message).not.toContain(wrong);
    expect(server.requests).toHaveLength(1);
    await app.stop();
    expect(filesHolding(box, wrong)).toEqual([]);
  });

  test("a 429 is tried again after the wait that it asks for", async () => {
    const { server, turn } = await agentOn(api);
    expect(await turn("Hello.", format.limited, "Hi.")).toMatchObject({ ending: "done", answer: "Hi." });
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(850);
  });

  test("a stream that ends early, is reset or reports an error is never taken for an answer", async () => {
    const { server, turn } = await agentOn(api, { box: shop() });
    for (const before of ["ends", "resets", "fails"]) {
      const half = { words: ["Half of "], calls: [read("a.txt")], before };
      expect(await turn("Hello.", half, "Whole."), before).toMatchObject({ answer: "Whole.", calls: [] });
    }
    expect(server.requests).toHaveLength(6);
  });

  test("an abort closes the connection, and the conversation goes on", async () => {
    const { app, server, send, ended, turn, messages } = await agentOn(api);
    await send("Write an essay.", { thought: "Hm.", words: ["It began"], before: "hangs" });
    await expect.poll(async () => JSON.stringify(await messages())).toContain("It began");
    await app.ok("messages/abort", { node: "a" });
    expect(await ended()).toMatchObject({ ending: "aborted" });
    await expect.poll(() => server.abandoned).toBe(1);
    expect(await turn("Never mind.")).toMatchObject({ ending: "done", answer: DONE });
  });

  test("an answer that runs out of room is continued, and the last step may call nothing", async () => {
    const { server, turn } = await agentOn(api, { box: shop(), agent: { max_steps: 2 } });
    const steps = [{ words: ["First, "], isCutShort: true }, { calls: [read("a.txt")] }, "No more."];
    expect(await turn("Work.", ...steps)).toMatchObject({ ending: "step_limit", answer: "No more." });
    expect(server.requests.map((it) => format.forbidsCalls(it.body))).toEqual([false, false, true]);
  });
});

test("one conversation passes through all five formats, with the calls and reasoning of the others in it", async () => {
  const [box, servers] = [shop(), {}];
  for (const api of Object.keys(FORMATS)) addProvider(box, api, (servers[api] = await provider(api)));
  const app = await serve(box, { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, GEMINI_API_KEY: KEY });
  await app.apply(builtin("a"));
  for (const [round, api] of [...Object.keys(FORMATS), "openai-chat"].entries()) {
    await app.apply({ op: "update_node", id: "a", model: `${api}/small` });
    const id = `functions.read:${round}`;
    const turn = await driving(app, "a", servers[api]).turn("Read.", {
      thought: "Hm.",
      calls: [{ ...read("a.txt"), id }],
    });
    expect(turn.error, `${api} takes the history, and is sent no key`).toBeUndefined();
    expect(servers[api].results()).toHaveLength(round + 1);
  }
});

test("a tool's awkward schema is accepted in every format, and `web_search` stays the user's own tool", async () => {
  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    $defs: { node: { type: "object", properties: { next: { $ref: "#/$defs/node" }, tags: { type: "array" } } } },
    properties: { tree: { $ref: "#/$defs/node" }, mode: { oneOf: [{ const: "a" }, { const: "b" }] }, any: true },
    anyOf: [{ properties: { size: { type: "number", exclusiveMinimum: 0 } } }],
    required: ["tree", "undescribed"],
  };
  for (const [api, format] of Object.entries(FORMATS)) {
    const box = folders({ "~/schema.json": JSON.stringify(schema) });
    addConfig(
      box,
      `[tools.web_search]\ncommand = "cat"\ndescription = "Searches."\nschema = "${box.home}/schema.json"`,
    );
    const { server, turn } = await agentOn(api, { box });
    expect((await turn("Hello.")).error, api).toBeUndefined();
    const tool = format.tools(server.requests[0].body).find((it) => it.name === "web_search");
    const { properties } = tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema;
    expect(Object.keys(properties).toSorted(), api).toEqual(["any", "mode", "size", "tree"]);
    if (api !== "gemini") continue;
    expect(properties).toMatchObject({
      tree: { properties: { next: { type: "object" } } },
      mode: { anyOf: [{ enum: ["a"] }, { enum: ["b"] }] },
    });
  }
});

test("the start of each request is marked for the cache, where the provider takes marks", async () => {
  const claude = await agentOn("anthropic", { box: shop() });
  await claude.turn("Read.", { calls: [read("a.txt")] }, { calls: [read("b.txt")] });
  const { system, messages } = claude.server.requests.at(-1).body;
  const marked = [system, ...messages].map((it) => JSON.stringify(it).includes('"cache_control"'));
  expect(marked).toEqual([true, false, false, true, false, true]);

  const gpt = await agentOn("openai-responses", { box: shop() });
  await gpt.turn("Read.", { calls: [read("a.txt")] });
  const { id } = await gpt.session();
  expect(gpt.server.requests.map((it) => it.body.prompt_cache_key)).toEqual([id, id]);
});

test.each([
  ["openai-chat", "gpt-5", { reasoning_effort: "high", max_completion_tokens: 4000 }],
  ["openai-responses", "gpt-5", { reasoning: { effort: "high", summary: "auto" }, max_output_tokens: 4000 }],
  ["anthropic", "claude-sonnet-4-20250514", { thinking: { type: "enabled", budget_tokens: 3000 }, max_tokens: 4000 }],
  ["anthropic", "claude-opus-4-6", { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
  ["gemini", "gemini-2.5-pro", { generationConfig: { thinkingConfig: { thinkingBudget: 3000 } } }],
  [
    "gemini",
    "gemini-3-pro",
    { generationConfig: { maxOutputTokens: 4000, thinkingConfig: { thinkingLevel: "HIGH" } } },
  ],
  ["ollama", "qwen3:8b", { think: true, options: { num_ctx: 60000, num_predict: 4000 } }],
])("%s asks %s for effort in its own terms", async (api, id, fields) => {
  const { server, turn } = await agentOn(api, {
    id,
    model: 'context = 60000\noutput = 4000\nreasoning_effort = "high"',
  });
  expect(await turn("Think.")).toMatchObject({ ending: "done" });
  expect(server.requests[0].body).toMatchObject(fields);
});
