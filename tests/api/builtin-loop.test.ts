// The built-in agent's loop: steps, mistakes, aborting, steering, retries, limits and what waits for the human.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtin, builtinAgent, DONE, driving, refuse, use } from "../support/builtin";
import { clock } from "../support/clock";
import { add, careful, external, folders, wire } from "../support/serve";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const base64 = (text) => Buffer.from(text).toString("base64");

/** A step that the model takes only once it is let go. */
function held(step) {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  return Object.assign(() => gate.then(() => step), { release });
}

test("a turn goes on until the model is done, and is stored as typed parts", async () => {
  const { app, turn, session, status, messages } = await builtinAgent(folders({ "a.txt": "alpha\n" }));
  expect(await status()).toMatchObject({ state: "idle", own_shell: false });
  const { answer, ending } = await turn(
    "Shout what a.txt says\nand nothing else.",
    { reasoning: "Read it first.", words: "Looking.", calls: [use("read", { path: "a.txt" })] },
    use("edit", { path: "a.txt", old: "alpha", new: "ALPHA" }),
    "It shouts now.",
  );
  expect([answer, ending]).toEqual(["It shouts now.", "done"]);
  expect(readFileSync(join(app.workspace, "a.txt"), "utf8")).toBe("ALPHA\n");
  const all = await messages();
  expect(all.map((it) => it.parts.map((part) => part.type).join())).toEqual([
    "text",
    "reasoning,text,tool_call",
    "tool_call",
    "text,patch",
  ]);
  expect(all[3].parts[1]).toMatchObject({ file_count: 1, sample: ["a.txt"] });
  expect(await session()).toMatchObject({ title: "Shout what a.txt says", usage: { output: 30 } });
  expect((await status()).notices).toMatchObject([{ kind: "finished" }]);
  expect(await app.ok("messages/list")).toMatchObject([{ status: "delivered" }]);
});

test("the events alone rebuild an answer as it streams", async () => {
  const { app, send, ended, messages } = await builtinAgent();
  const events = await app.events();
  const shown = () => {
    let message;
    for (const event of events) {
      if (event.type === "chat") message = structuredClone(event.message);
      if (event.type !== "chat_delta") continue;
      expect(event.delta.revision).toBe(++message.revision);
      message.parts.at(-1).text += event.delta.text;
    }
    return message;
  };
  const [second, third] = [held("two "), held("three")];
  async function* words() {
    yield "one ";
    yield await second();
    yield await third();
  }
  await send("Count.", { words: words() });
  await expect.poll(() => shown()?.parts[0]?.text).toBe("one ");
  second.release();
  await expect.poll(() => shown().parts[0].text).toBe("one two ");
  expect(events.some((it) => it.type === "chat_delta")).toBe(true);
  expect((await messages()).at(-1)).toEqual(shown());
  third.release();
  expect((await ended()).answer).toBe("one two three");
  await expect.poll(shown).toEqual((await messages()).at(-1));
});

test("commands of one answer run together, and an edit waits for what was called before it", async () => {
  const { turn } = await builtinAgent();
  const meet = (own, other) =>
    use("shell", { command: `touch ${own}; until [ -e ${other} ]; do sleep 0.01; done; echo ${own}` });
  const { calls } = await turn("Go.", [
    meet("left", "right"),
    meet("right", "left"),
    use("write", { path: "new.txt", content: "fresh\n" }),
    use("shell", { command: "cat new.txt" }),
  ]);
  expect(calls.map((it) => it.state)).toEqual(["done", "done", "done", "done"]);
  expect([calls[0].output, calls[1].output, calls[3].output]).toEqual(
    ["left", "right", "fresh"].map((it) => expect.stringContaining(it)),
  );
});

test("malformed calls go back to the model to correct", async () => {
  const { turn, model } = await builtinAgent(folders({ "a.txt": "alpha\n" }));
  const same = { id: "call_0" };
  const { calls, answer } = await turn(
    "Go.",
    [use("read", '{"path": "a.txt'), use("read", { path: 3 }), use("look at", {}), use("read", "[]")],
    { calls: [use("write", '{"path": "b.txt", "content": "aaa')], finish: "length" },
    [{ ...use("read", { path: "a.txt" }), ...same }],
    [{ ...use("read", { path: "a.txt" }), ...same }],
  );
  expect(answer).toBe(DONE);
  expect(calls.map((it) => it.state)).toEqual([...Array(5).fill("failed"), "done", "done"]);
  expect(model.requests.at(-1).results.slice(0, 5)).toEqual(
    [
      /not a JSON object \(EOF/,
      /`path` is not valid/,
      /no tool `look at`. You have: read/,
      /not a JSON object/,
      /cut off/,
    ].map((it) => expect.stringMatching(it)),
  );
});

test("an answer that runs into the length limit is carried on, but not for ever", async () => {
  const { turn, model } = await builtinAgent();
  const cut = { words: "and on ", finish: "length" };
  expect(await turn("Talk.", cut, "to the end.")).toMatchObject({ answer: "to the end.", ending: "done" });
  expect(model.requests[1].text).toMatch(/and on \n.*Go on exactly/);
  expect((await turn("Again.", cut, cut, cut, cut)).error).toMatchObject({ code: "too_large" });
});

test("an abort closes the stream, keeps what came, and the next message is taken", async () => {
  const { app, send, turn, model, messages, status } = await builtinAgent();
  await send("Think.", { words: "So far", hangs: true });
  await expect
    .poll(async () => model.requests.length && (await messages()).at(-1).parts)
    .toMatchObject([{ text: "So far" }]);
  await send("This was queued.");
  await app.ok("messages/abort", { node: "a" });
  expect(await status()).toMatchObject({ state: "idle", notices: [] });
  expect((await messages()).at(-1)).toMatchObject({ ending: "aborted", parts: [{ text: "So far" }] });
  await expect.poll(() => model.abandoned).toBe(1);
  expect((await turn("Go on.")).answer).toBe(DONE);
  expect(model.requests.at(-1).text).not.toContain("queued");
});

test.each([
  ["an abort", (app) => app.ok("messages/abort", { node: "a" })],
  ["stopping everything", (app) => app.ok("runs/stop_all")],
])("after %s in the middle of a call, every call has a result", async (_, stop) => {
  const { app, send, ended, turn } = await builtinAgent();
  await send("Go.", [use("shell", { command: "touch began; sleep 600" }), use("write", { path: "late", content: "" })]);
  await expect.poll(() => existsSync(join(app.workspace, "began"))).toBe(true);
  await stop(app);
  const { calls, ending } = await ended();
  expect(ending).toBe("aborted");
  expect(calls[1]).toMatchObject({ state: "failed", output: expect.stringContaining("not run") });
  expect(existsSync(join(app.workspace, "late"))).toBe(false);
  expect((await turn("Go on.")).answer).toBe(DONE);
});

test("removing the agent ends its turn, and undoing that brings its conversation back", async () => {
  const { app, send, model, messages } = await builtinAgent();
  await send("Think.", { hangs: true });
  await expect.poll(() => model.requests).toHaveLength(1);
  await app.apply({ op: "remove_node", id: "a" });
  await expect.poll(() => model.abandoned).toBe(1);
  await app.ok("canvas/undo");
  await expect.poll(async () => (await messages()).map((it) => it.ending)).toEqual(["continued", "aborted"]);
});

test("a steering message joins the turn, and a queued one waits for its end", async () => {
  const { app, send, ended, model, messages } = await builtinAgent(folders({ "a.txt": "" }));
  const first = held(use("read", { path: "a.txt" }));
  await send("Begin.", first, "Steered.", "Queued one answered.");
  await expect.poll(() => model.requests).toHaveLength(1);
  await send("Afterwards.");
  await app.ok("messages/send", { node: "a", text: "Use tabs.", steer: true });
  first.release();
  await ended();
  expect(model.requests[1].text).toMatch(/Use tabs\.$/);
  const said = (await messages()).map((it) => it.parts[0].text ?? "call");
  expect(said).toEqual(["Begin.", "call", "Use tabs.", "Steered.", "Afterwards.", "Queued one answered."]);
});

test("a 429 is tried again when the provider says, and the wait is shown", async () => {
  const { app, turn, model } = await builtinAgent();
  const [events, times] = [await app.events(), []];
  const timed = (step) => () => times.push(performance.now()) && step;
  const busy = refuse(429, "Slow down", { "retry-after": "1" });
  expect((await turn("Go.", timed(busy), timed(refuse(503, "Overloaded")), "At last.")).answer).toBe("At last.");
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  const waits = events.flatMap((it) =>
    it.message?.retry ? [[it.message.retry.attempt, it.message.error.message]] : [],
  );
  expect(waits).toEqual([
    [1, expect.stringContaining("Slow down")],
    [2, expect.stringContaining("Overloaded")],
  ]);

  const always = Array(6).fill(refuse(500, "Broken", { "retry-after": "0" }));
  expect((await turn("Go.", ...always)).error.message).toMatch(/Broken.*tried 6 times/);
  expect((await turn("Go.", refuse(429, "Quota", { "retry-after": "3600" }))).error.message).toMatch(/60 minutes/);
  expect(model.steps).toEqual([]);
});

test("a failed turn says why, in the conversation and to the human", async () => {
  const { app, turn, status } = await builtinAgent();
  await app.apply({ op: "update_node", id: "a", model: "nowhere/small" });
  const { ending, error } = await turn("Go.");
  expect([ending, error.message]).toEqual(["failed", expect.stringContaining("nowhere")]);
  expect((await status()).notices).toMatchObject([{ kind: "failed", text: error.message }]);
  await app.apply({ op: "update_node", id: "a", model: "local/small" });
  expect((await turn("Go.")).answer).toBe(DONE);
});

test("the third try of a failing call asks, unless something has changed", async () => {
  const { app, send, ended, turn, asked } = await builtinAgent();
  const miss = use("read", { path: "missing.txt" });
  const change = use("write", { path: "other.txt", content: "" });
  expect((await turn("Go.", miss, miss, change, miss)).ending).toBe("done");
  await send("Go.", miss, miss, miss);
  const approval = await asked();
  expect(approval).toMatchObject({ tool: "read", always: [], parts: [{ reason: expect.stringContaining("twice") }] });
  await app.ok("approvals/answer", { id: approval.id, answer: "reject" });
  expect((await ended()).ending).toBe("rejected");
});

test("a rejection with a reason goes to the model, and one without ends the turn", async () => {
  const { app, send, ended, asked, model, status } = await builtinAgent(careful());
  await send("Go.", use("shell", { command: "touch one" }), [
    use("shell", { command: "touch two" }),
    use("todo", { items: [] }),
  ]);
  await app.ok("approvals/answer", { id: (await asked()).id, answer: "reject", reason: "Call it two." });
  await expect.poll(async () => (await asked()).command).toBe("touch two");
  expect(await status()).toMatchObject({ state: "needs_you", needs: "approval" });
  await app.ok("approvals/answer", { id: (await asked()).id, answer: "reject" });
  const { ending, calls } = await ended();
  expect([ending, calls.at(-1).output]).toEqual(["rejected", expect.stringContaining("not run")]);
  expect(model.requests.map((it) => it.results)).toEqual([[], [expect.stringContaining("Call it two.")]]);
});

test("at the step limit the model gives a last answer, and no call of its is run", async () => {
  const { app, turn, model } = await builtinAgent(folders(), { settings: { max_steps: 2 } });
  const write = (path) => use("write", { path, content: "" });
  const { answer, ending } = await turn("Go.", write("1"), write("2"), { words: "Two of three.", calls: [write("3")] });
  expect([answer, ending]).toEqual(["Two of three.", "step_limit"]);
  expect(model.requests[2].body.tool_choice ?? model.requests[2].tools.length).toBeOneOf(["none", 0]);
  expect(["1", "2", "3"].map((it) => existsSync(join(app.workspace, it)))).toEqual([true, true, false]);
  expect(await app.refused("canvas/apply", { changes: [builtin("b", { max_steps: 0 })] })).toMatchObject({
    code: "invalid",
  });
});

test("totals are kept for each agent and the workspace, and a cap stops the next request", async () => {
  const config = "price = { input = 1000.0, output = 2000.0 }";
  const { app, turn, model, session } = await builtinAgent(folders(), { config });
  await app.apply(builtin("b"));
  const other = driving(app, "b", model);
  const usage = { prompt_tokens: 800, completion_tokens: 100 };
  await app.ok("usage/set_cap", { node: "a", cap: { tokens: 1000 } });
  await app.ok("usage/set_cap", { cap: { cost: 2.5 } });
  const step = { calls: [use("graph")], usage };
  expect((await turn("Go.", step, step)).error.message).toContain("The agent has reached its cap of 1000 tokens");
  expect((await other.turn("Go.", step)).error.message).toContain("The workspace has reached its cap of $2.5");
  expect(model.requests).toHaveLength(3);
  expect(await app.ok("usage/list")).toMatchObject([
    { usage: { input: 2400, output: 300, cost: 3 } },
    { node: "a", usage: { cost: 2 } },
    { node: "b", usage: { cost: 1 } },
  ]);
  await app.ok("sessions/remove", { id: (await session()).id });
  expect((await turn("Go.")).ending).toBe("failed");
  await app.ok("usage/reset");
  expect((await other.turn("Go.")).ending).toBe("done");
});

test("a question waits for the human's answer", async () => {
  const { app, send, ended, status, messages, model } = await builtinAgent();
  await send("Go.", use("question", { text: "Which port?", options: ["80", "8080"] }));
  await expect.poll(status).toMatchObject({ state: "needs_you", needs: "answer" });
  const { session: id, parts } = (await messages()).at(-1);
  expect(parts[0].details.question).toEqual({ text: "Which port?", options: ["80", "8080"] });
  await app.ok("sessions/answer", { id, call: parts[0].id, text: "9000" });
  await ended();
  expect(model.requests[1].results).toEqual(["The human answered: 9000"]);
  expect(await app.refused("sessions/answer", { id, call: parts[0].id, text: "80" })).toMatchObject({
    code: "not_found",
  });
});

test("plan mode changes nothing, whatever the rules allow, until the human accepts the plan", async () => {
  const { app, send, ended, asked, model, session } = await builtinAgent();
  await app.apply(add("n", "note"), add("t", "terminal"), wire("a", "n"), wire("a", "t"));
  await app.ok("sessions/create", { node: "a", plan: true });
  const write = use("write", { path: "x", content: "" });
  const attempts = [
    write,
    use("shell", { command: "touch x" }),
    use("terminal_run", { node: "t", command: "touch x" }),
    use("note_append", { node: "n", text: "x" }),
  ];
  await send(
    "Plan it.",
    attempts,
    use("subagent", { task: "Write x." }),
    write,
    "Could not.",
    use("plan", { text: "Write y." }),
  );
  await app.ok("approvals/answer", { id: (await asked()).id, answer: "reject", reason: "x, not y." });
  model.steps.push(use("plan", { text: "Write x." }), write);
  await expect.poll(asked).toMatchObject({ tool: "plan", command: "Write x." });
  expect(existsSync(join(app.workspace, "x"))).toBe(false);
  expect(model.requests[0].tools).not.toContain("write");
  await app.ok("approvals/answer", { id: (await asked()).id, answer: "once" });
  const { calls } = await ended();
  expect(calls.map((it) => it.state).join()).toBe("failed,failed,failed,failed,done,failed,done,done");
  expect([existsSync(join(app.workspace, "x")), (await session()).plan]).toEqual([true, false]);
});

test("a subagent works in a child conversation, and only its answer comes back", async () => {
  const { app, turn, model, session, messages } = await builtinAgent(folders({ "a.txt": "the needle\n" }));
  const { calls } = await turn(
    "Find it.",
    use("subagent", { task: "Look for the needle" }),
    [use("read", { path: "a.txt" }), use("subagent", { task: "Deeper" })],
    "It is in a.txt.",
  );
  expect(calls).toMatchObject([{ output: "It is in a.txt." }]);
  expect(model.requests[1].text).not.toContain("Find it.");
  expect(model.requests[2].results).toEqual([
    expect.stringContaining("the needle"),
    expect.stringContaining("cannot start"),
  ]);
  const [parent, id] = [await session(), calls[0].details.session];
  expect(await app.ok("sessions/list")).toContainEqual(
    expect.objectContaining({ id, parent: parent.id, title: "Look for the needle" }),
  );
  expect([(await messages(id)).length, parent.usage.output]).toEqual([3, 40]);
  await app.ok("sessions/remove", { id: parent.id });
  expect(await app.ok("sessions/list")).toEqual([]);
});

test("the canvas tools follow the wires, and another agent's message is marked as such", async () => {
  const { app, turn, ended, model } = await builtinAgent();
  await turn("Hello.");
  await app.apply(add("n", "note", { text: "Ship it" }), external("x", "Reviewer"));
  await app.apply(wire("a", "n", { guardrail: "note_read_only" }), wire("a", "x"));
  const reviewer = await app.agent("x");
  model.steps.push([use("note_read", { node: "n" }), use("note_append", { node: "n", text: "no" })]);
  model.steps.push(use("message_send", { node: "Reviewer", text: "Read it." }));
  await reviewer.ok("message_send", { node: "a", text: "Read the note." });
  const { calls } = await ended();
  expect(model.requests.slice(0, 2).map((it) => it.tools.includes("note_read"))).toEqual([false, true]);
  expect(model.requests[1].text).toContain('from the agent "Reviewer", not from the human');
  expect(calls.map((it) => it.output)).toEqual(
    [/Ship it/, /read-only/, /queued/].map((it) => expect.stringMatching(it)),
  );
  expect((await reviewer.ok("message_fetch")).messages).toMatchObject([{ text: "Read it." }]);
});

test("attached text and images reach the model, and what it could not take is refused first", async () => {
  const { app, ended, model } = await builtinAgent(folders(), { config: "vision = true" });
  const files = [
    { name: "log.txt", mime: "text/plain", data: base64("line one") },
    { name: "dot.png", mime: "image/png", data: PNG },
  ];
  await app.ok("messages/send", { node: "a", text: "Look.", files });
  await ended();
  expect(model.requests[0].text).toContain('<file name="log.txt">\nline one\n</file>');
  expect(JSON.stringify(model.requests[0].body)).toContain(`data:image/png;base64,${PNG}`);
  for (const [file, cause] of [
    [{ ...files[1], data: base64("not a picture") }, "is not the image/png"],
    [{ ...files[1], mime: "application/pdf" }, "neither UTF-8 text nor"],
    [{ ...files[0], data: "%%%" }, "not Base64"],
  ]) {
    expect((await app.refused("messages/send", { node: "a", text: "Look.", files: [file] })).message).toContain(cause);
  }
  await app.apply(external("x"));
  expect(await app.refused("messages/send", { node: "x", text: "Look.", files })).toMatchObject({
    code: "unsupported",
  });
});

test("plan mode that is set in the middle of a turn holds for the next call, and for a subagent", async () => {
  const { app, turn, session } = await builtinAgent();
  const write = use("write", { path: "x", content: "" });
  const planning = async () => (await app.ok("sessions/set", { id: (await session()).id, plan: true }), write);
  expect((await turn("Go.", planning)).calls).toMatchObject([{ state: "failed" }]);
  await app.ok("sessions/create", { node: "a" });
  await turn("Go.", use("subagent", { task: "Write x." }), planning, use("shell", { command: "touch x" }));
  expect(existsSync(join(app.workspace, "x"))).toBe(false);
});

test("a Schedule's prompt begins a turn of an idle agent", async () => {
  const box = folders();
  const set = clock(box, "2027-03-01T08:59:00Z");
  const { app, model } = await builtinAgent(box);
  const schedule = { payload: "Tidy up.", at: "2027-03-01T09:00", zone: "UTC", paused: false };
  await app.apply(add("s", "schedule", schedule), wire("s", "a"));
  set("2027-03-01T09:00:00Z");
  await expect.poll(() => model.requests[0]?.text).toMatch(/from the Schedule[^]*Tidy up/);
});

test("fetching messages leaves the human's for a turn of their own, and a subagent can fetch none", async () => {
  const { app, send, ended, model } = await builtinAgent();
  const first = held(use("message_fetch"));
  await send("Go.", first, use("subagent", { task: "Look." }), use("message_fetch"));
  await send("Afterwards.");
  first.release();
  await ended();
  expect(model.requests[1].text).not.toContain("Afterwards.");
  expect(model.requests[3].results).toEqual([expect.stringContaining("gave you this task")]);
  expect(model.requests.at(-1).text).toMatch(/Afterwards\.$/);
  expect(await app.ok("messages/list")).toMatchObject([{ status: "delivered" }, { status: "delivered" }]);
});

test("a token that begins a line is taken out of a canvas tool's result", async () => {
  const token = `ghp_${"aB3".repeat(12)}`;
  const { app, call } = await builtinAgent();
  await app.apply(add("n", "note", { text: `Use this:\n${token}` }), wire("a", "n"));
  expect((await call("note_read", { node: "n" })).output).toContain("Use this:\\n[redacted]");
});
