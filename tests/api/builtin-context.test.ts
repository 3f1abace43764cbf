// How the built-in agent keeps within a model's window.
import { expect, test } from "vitest";
import { builtinAgent, DONE, OVERFLOW, refuse, SUMMARY, use } from "../support/builtin";
import { add, external, folders, wire } from "../support/serve";

const SMALL = { context: 8_000 };
const lines = (word, count) => Array.from({ length: count }, (_, n) => `${word} line ${n} of the file\n`).join("");
const largest = (model) => Math.max(...[...model.requests, ...model.summaries].map((it) => it.size));

test("long output is cut to head and tail, and the pages add up to the whole", async () => {
  const { app, call, session } = await builtinAgent();
  const cut = await call("shell", { command: "seq 5000" });
  expect(cut).toMatchObject({ truncated: true, output: expect.stringMatching(/^1\n2\n[^]*omitted[^]*\n5000\b/) });
  const { text } = await app.ok("sessions/output", { id: (await session()).id, call: cut.id });
  let [seen, rest] = cut.output.split("\n[");
  for (let offset; (offset = /`offset`: (\d+)/.exec(rest)?.[1]);) {
    const page = await call("more", { call: cut.id, offset: Number(offset) });
    expect(page.truncated).toBe(false);
    const [part, note = ""] = page.output.split("[Read on");
    [seen, rest] = [seen + part, note];
  }
  expect(seen).toBe(text);
  expect(text).toContain("\n2500\n2501\n");
});

test("old output is cleared before anything is summarised, and can still be read", async () => {
  const files = Object.fromEntries([..."abcdefghij"].map((it) => [it, lines(it, 100)]));
  const { turn, call, model } = await builtinAgent(folders(files), SMALL);
  const { calls, answer } = await turn("Read them all.", ...Object.keys(files).map((path) => use("read", { path })));
  expect([answer, model.summaries]).toEqual([DONE, []]);
  expect(calls[0]).toMatchObject({ pruned: true, output: expect.stringContaining("a line 0") });
  expect(model.requests.at(-1).results[0]).toContain("Cleared");
  expect(model.requests.at(-1).results.at(-1)).toContain("j line 0");
  expect((await call("more", { call: calls[0].id })).output).toContain("a line 0");
});

test("sixty steps fit a window of 8,000 tokens, with a full canvas, and all of them stay stored", async () => {
  const box = folders({
    "AGENTS.md": lines("Rule", 2000),
    "spec.md": "# Spec\n",
    "big.txt": lines("データ 12345", 3000),
  });
  const { app, send, ended, model } = await builtinAgent(box, SMALL);
  await app.apply(
    add("n", "note"),
    add("s", "specification", { path: "spec.md" }),
    add("f", "file", { path: "big.txt" }),
  );
  await app.apply(add("t", "terminal"), external("x"), ...["n", "s", "f", "t", "x"].map((it) => wire("a", it)));
  const steps = Array.from({ length: 30 }, (_, n) => [
    { words: lines("Thinking", 10), calls: [use("write", { path: `${n}.txt`, content: lines("new", 60) })] },
    [use("read", { path: "big.txt", offset: n + 1 }), use("file_read", { node: "f" })],
  ]);
  await send("Port the parser, and keep its API.", ...steps.flat());
  const { answer, calls, parts } = await ended(60_000);
  expect([answer, calls.length]).toEqual([DONE, 90]);
  expect(model.requests).toHaveLength(61);
  expect(largest(model)).toBeLessThan(6_200);
  expect(parts("compaction").length).toBeGreaterThan(0);
  expect(parts("compaction").length).toBeLessThan(30);
  expect(model.requests.every((it) => it.text.includes("Port the parser, and keep its API."))).toBe(true);
  expect(model.requests.at(-1).text).toContain(SUMMARY);
  expect(model.summaries.at(-1).text).toContain(SUMMARY);
});

test("the provider's own count brings on a summary, and the next turn starts from that", async () => {
  const { turn, model, messages } = await builtinAgent(folders(), { context: 32_000 });
  await turn("First request.", use("todo", { items: [{ text: "Fix the lexer", status: "pending" }] }), {
    words: "First answer.",
    usage: { prompt_tokens: 30_000, completion_tokens: 10 },
  });
  await turn("Second request.");
  await turn("Third request.");
  expect(model.summaries).toMatchObject([{ tools: [], text: expect.stringContaining("First answer.") }]);
  expect(model.requests.at(-1).text).toMatch(/work so far[^]*Fix the lexer[^]*Second request[^]*Third request/);
  expect(model.requests.at(-1).text).not.toContain("First");
  expect((await messages())[0].parts).toEqual([{ type: "text", text: "First request." }]);
});

test("a conversation from a large window is folded into a small one a piece at a time", async () => {
  const { app, turn, model } = await builtinAgent(folders(), {
    config: "[providers.local.models.tiny]\ncontext = 8000",
  });
  for (const word of ["one", "two", "three", "four", "five", "six"]) await turn(lines(word, 300), lines("answer", 300));
  await app.apply({ op: "update_node", id: "a", model: "local/tiny" });
  model.requests.length = 0;
  expect((await turn("And now?")).parts("compaction")).toHaveLength(1);
  expect(model.summaries.length).toBeGreaterThan(1);
  expect(largest(model)).toBeLessThan(6_200);
});

test("an overflow gets one summary and one more try, and then a clear error", async () => {
  const { turn, model } = await builtinAgent();
  await turn("First.");
  expect((await turn("Second.", OVERFLOW, "It fits now.")).answer).toBe("It fits now.");
  expect([model.summaries.length, model.requests.length]).toEqual([1, 3]);

  const { error } = await turn("Third.", OVERFLOW, OVERFLOW);
  expect(error).toMatchObject({
    code: "too_large",
    message: expect.stringContaining("does not fit the context window"),
  });
  expect([model.summaries.length, model.requests.length]).toEqual([2, 5]);

  model.summaryStep = OVERFLOW;
  expect((await turn("Fourth.", OVERFLOW)).error.code).toBe("too_large");
  expect(model.summaries.length + model.requests.length).toBeLessThanOrEqual(10);
});

test("a call's id is not used again, even once that call has been summarised", async () => {
  const { turn } = await builtinAgent();
  const numbered = [{ ...use("graph"), id: "call_0" }];
  const [first, second] = [await turn("First.", numbered), await turn("Second.", OVERFLOW, numbered)];
  expect([first.calls[0].id, second.calls[0].id]).toEqual(["call_0", "call_m5_0"]);
});

test("a summary that fails loses nothing", async () => {
  const { turn, model } = await builtinAgent();
  await turn("First.");
  model.summaryStep = refuse(400, "No summaries today");
  expect((await turn("Second.", OVERFLOW)).error.message).toContain("No summaries today");
  await turn("Third.");
  expect(model.requests.at(-1).text).toMatch(/First[^]*Second[^]*Third/);
});

test("a prompt larger than the window is refused unsent, and the conversation goes on", async () => {
  const { turn, model } = await builtinAgent(folders(), SMALL);
  expect((await turn(lines("pasted", 1600))).error.code).toBe("too_large");
  expect(model.requests).toEqual([]);
  expect((await turn("Never mind.")).answer).toBe(DONE);
});

test("a summary repeats what the human said to steer the turn", async () => {
  const { app, turn, model } = await builtinAgent();
  const steering = async () => (
    await app.ok("messages/send", { node: "a", text: "Use tabs.", steer: true }),
    use("graph")
  );
  await turn("Port it.", steering, use("graph"), OVERFLOW);
  expect(model.requests.at(-1).text).toMatch(/work so far[^]*Port it\.[^]*Use tabs\./);
});
