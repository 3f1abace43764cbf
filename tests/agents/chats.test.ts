// The real `opencode acp`, `gemini --acp` and `pi --mode rpc` as chats, against a scripted model.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { chatting } from "../support/acp";
import { chatModel, driving, refuse, use } from "../support/builtin";
import { GEMINI, OPENCODE, pathWithClis, PI } from "../support/clis";
import { text } from "../support/confined";
import { call, CLOSING_WORDS, scriptedModel, STALL } from "../support/model";
import { add, careful, serve, wire } from "../support/serve";
import { SLOW } from "../support/team";

vi.setConfig({ testTimeout: 400_000 });

const ROLE = "Keep the notes.";
const APPEND = call("note_append", { node: "n", text: "From the agent" });
const FILES = { "spec.md": "Spec\n", "a.txt": "one\n" };

/** An agent `a` with a Note and a guarded File, under the default rules. */
async function start(box, env, settings) {
  const it = { app: await serve(box, { PATH: pathWithClis(), ...env }) };
  const drive = () => Object.assign(it, chatting(it.app, "a", SLOW.timeout));
  await it.app.apply(
    add("a", "agent", { instructions: ROLE, ...settings }),
    add("n", "note"),
    add("f", "file", { path: "spec.md" }),
    wire("a", "n"),
    wire("a", "f", { guardrail: "file_read_only" }),
  );
  await drive().becomes("running");
  return Object.assign(it, {
    async reopen() {
      await it.app.stop();
      it.app = await serve(box, { PATH: pathWithClis(), ...env });
      await drive().becomes("running");
    },
    async answer(answer, reason = undefined) {
      await expect.poll(() => it.app.ok("approvals/list"), SLOW).toHaveLength(1);
      const approval = await it.asked();
      await it.app.ok("approvals/answer", { id: approval.id, answer, reason });
      return approval;
    },
    note: async () => (await it.app.ok("canvas/get")).nodes.find((node) => node.id === "n").text,
  });
}

/** One turn with a canvas tool, a command and an edit that the human approves, and an edit that a guardrail refuses. */
async function work(it, model, shell, edit) {
  const script = model.on("Do the work", APPEND, shell, edit("a.txt", "one", "two"), edit("spec.md", "Spec", "Mine"));
  await it.send(script.cue);
  expect(await it.answer("once")).toMatchObject({ tool: "shell", command: "touch made" });
  expect(await it.answer("once")).toMatchObject({ tool: "edit", command: expect.stringContaining("+two") });
  const turn = await it.ended(SLOW.timeout);
  expect(turn.calls).toMatchObject([
    { name: "note_append", state: "done" },
    { name: "shell", state: "done", arguments: { command: "touch made" } },
    { name: "edit", state: "done", arguments: { path: "a.txt" }, details: { diff: expect.stringContaining("-one") } },
    { name: "edit", state: "failed", output: expect.stringContaining("guardrail") },
  ]);
  expect(turn).toMatchObject({ ending: "done", answer: CLOSING_WORDS });
  expect(turn.parts("patch")).toMatchObject([{ file_count: 2 }]);
  expect([await it.note(), text(it.app.workspace, "a.txt"), text(it.app.workspace, "spec.md")]).toEqual([
    expect.stringContaining("From the agent"),
    "two\n",
    "Spec\n",
  ]);
  expect(script.requests[0].text.split(ROLE)).toHaveLength(2);
  return turn;
}

/** Returns the request that the model gets for a prompt. */
async function requestFor(it, model, cue) {
  const script = model.on(cue);
  await it.send(cue);
  expect(await it.ended(SLOW.timeout)).toMatchObject({ ending: "done" });
  return script.requests[0];
}

/** Has Patchbay forget the conversation, and take it from the program again. */
async function adopt(it, model) {
  await it.app.ok("sessions/remove", { id: (await it.session()).id });
  // The program is leaving it at this moment.
  const [{ id }, ...others] = await it.app.ok("sessions/find", { node: "a" });
  expect(others).toEqual([]);
  await it.app.ok("sessions/adopt", { node: "a", id });
  const [prompt, ...rest] = await it.messages();
  const names = rest.flatMap((message) => message.parts.flatMap((part) => part.name ?? []));
  expect([prompt.parts, names]).toMatchObject([[{ text: "Do the work" }], ["note_append", "shell", "edit", "edit"]]);
  expect((await requestFor(it, model, "After adoption")).text).toContain("Do the work");
}

/** With a Terminal, it is restarted without its own shell, in the same conversation. */
async function expectResumedWithTerminal(it, model, cli) {
  await it.app.apply(add("t", "terminal"), wire("a", "t"));
  const request = await requestFor(it, model, "With a Terminal");
  expect([request.text.includes("Do the work"), request.tools.includes(cli.shell("").tool)]).toEqual([true, false]);
  expect(await it.status()).toMatchObject({ own_shell: false, stale: false });
}

test("OpenCode, confined", async () => {
  const [model, box] = [await scriptedModel(), careful(FILES)];
  const env = OPENCODE.prepare(box, model.url);
  // By default it would ask about nothing.
  writeFileSync(join(box.home, OPENCODE.settings), "{}");
  const it = await start(box, env, { driver: "acp", command: ["opencode", "acp"], confined: true });
  expect(await it.chat()).toMatchObject({
    model: "local/scripted",
    modes: [{ id: "build" }, { id: "plan" }],
    can: { reopen: true, clone: true, adopt: true, fork: false, steer: false },
  });
  const edit = (filePath, oldString, newString) => call("edit", { filePath, oldString, newString });
  const { calls } = await work(it, model, OPENCODE.shell("touch made"), edit);
  expect(calls[1].details.exit_code).toBe(0);
  await adopt(it, model);

  const errand = model.on("Run the errand", OPENCODE.shell("touch unjudged"));
  const delegating = call("task", { description: "Errand", prompt: errand.cue, subagent_type: "general" });
  await it.send(model.on("Delegate", delegating).cue);
  expect(await it.ended(SLOW.timeout)).toMatchObject({ ending: "done" });
  expect(errand.results).toEqual([expect.stringContaining("leave this to the main agent")]);
  expect(existsSync(join(box.workspace, "unjudged"))).toBe(false);
  await expectResumedWithTerminal(it, model, OPENCODE);

  await it.app.ok("sessions/clone", { id: (await it.session()).id });
  expect((await requestFor(it, model, "In the clone")).text).toContain("With a Terminal");
  await it.app.ok("chats/set_mode", { node: "a", mode: "plan" });
  await expect.poll(it.chat).toMatchObject({ mode: "plan" });
  const planned = model.on("Plan it", edit("a.txt", "two", "three"), STALL);
  await it.send(planned.cue);
  await expect.poll(() => planned.results, SLOW).toHaveLength(1);
  await it.app.ok("messages/abort", { node: "a" });
  expect([(await it.ended()).ending, text(box.workspace, "a.txt")]).toEqual(["aborted", "two\n"]);
});

test("Gemini CLI", async () => {
  const [model, box] = [await scriptedModel(), careful(FILES)];
  const it = await start(box, GEMINI.prepare(box, model.url), { driver: "acp", command: ["gemini", "--acp"] });
  const edit = (file_path, old_string, new_string) =>
    call("replace", { file_path, old_string, new_string, instruction: "Edit" });
  await work(it, model, GEMINI.shell("touch made"), edit);
  await expectResumedWithTerminal(it, model, GEMINI);
  const { id } = await it.session();
  await it.app.ok("agents/reset", { node: "a" });
  expect((await requestFor(it, model, "Afresh")).text).not.toContain("Do the work");
  await it.app.ok("sessions/open", { id });
  expect((await requestFor(it, model, "Back again")).text).toContain("With a Terminal");
  await it.app.apply({ op: "update_node", id: "a", model: "gemini-2.5-pro" });
  await expect.poll(it.chat).toMatchObject({ model: "gemini-2.5-pro", can: { adopt: false, clone: false } });
});

test("Pi, confined", async () => {
  const [model, box] = [await scriptedModel(), careful(FILES)];
  const it = await start(box, PI.prepare(box, model.url), { driver: "pi-rpc", confined: true });
  const edit = (path, oldText, newText) => call("edit", { path: `@${path}`, edits: [{ oldText, newText }] });
  await work(it, model, PI.shell("touch made"), edit);
  await adopt(it, model);
  await it.reopen();
  const { id } = await it.session();
  await it.app.ok("sessions/fork", { id, message: 1 });
  const { text: forked } = await requestFor(it, model, "In the fork");
  expect(["From the agent", "touch made"].map((words) => forked.includes(words))).toEqual([true, false]);
  await it.app.ok("sessions/open", { id });
  await expectResumedWithTerminal(it, model, PI);
});

const EXTENSION = `export default function (pi) {
  pi.registerCommand("pick", { description: "Picks", handler: async (_, { ui }) => ui.notify(await ui.select("Which?", ["Red", "Blue"])) });
}`;

test("Pi's models, retries, steering, dialogs, aborts and rewinds", async () => {
  const [model, box] = [await chatModel(), careful({ ...FILES, "~/.pi/agent/extensions/pick.js": EXTENSION })];
  const env = PI.prepare(box, "");
  const models = [
    { id: "scripted" },
    {
      id: "large",
      reasoning: true,
      input: ["text", "image"],
      contextWindow: 50_000,
      cost: { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 },
    },
  ];
  const local = { baseUrl: model.url, apiKey: "made-up", api: "openai-completions", models };
  writeFileSync(join(box.home, ".pi/agent/models.json"), JSON.stringify({ providers: { local } }));
  const settings = {
    defaultProvider: "local",
    defaultModel: "scripted",
    retry: { baseDelayMs: 300 },
    compaction: { keepRecentTokens: 1 },
  };
  writeFileSync(join(box.home, PI.settings), JSON.stringify(settings));
  const it = await start(box, env, { driver: "pi-rpc" });
  const { app } = it;
  const { send } = driving(app, "a", model);
  expect(await it.chat()).toMatchObject({ model: "local/scripted", modes: [], can: { images: false, steer: true } });
  expect(await app.ok("chats/models", { node: "a" })).toMatchObject([
    { is_default: true },
    { id: "local/large", context: 50_000, price: { output: 2 } },
  ]);
  await app.apply({ op: "update_node", id: "a", model: "local/large" });
  await expect.poll(it.chat).toMatchObject({ model: "local/large", can: { images: true } });
  await app.ok("chats/set_mode", { node: "a", mode: "high" });

  const events = await app.events();
  await send("Hello", refuse(503, "Overloaded"), {
    reasoning: "Hm.",
    words: "Hi.",
    usage: { prompt_tokens: 1000, completion_tokens: 500 },
  });
  expect((await it.ended()).messages).toMatchObject([
    { model: "local/large", parts: [{ type: "reasoning" }, { text: "Hi." }], ending: "done" },
  ]);
  expect(JSON.stringify(events)).toMatch(/Overloaded.*"retry":\{"attempt":1/);
  expect(await it.session()).toMatchObject({
    usage: { input: 1000, cost: 0.002 },
    context: { used: 1500, size: 50_000 },
  });
  expect(model.requests.at(-1).body).toMatchObject({ model: "large", reasoning_effort: "high" });

  await send("Write it", use("write", { path: "new.txt", content: "New\n" }), use("bash", { command: "false" }));
  await it.asked();
  const steer = await app.ok("messages/send", { node: "a", text: "And be quick", steer: true });
  await expect
    .poll(async () => (await app.ok("messages/list")).find(({ id }) => id === steer.id).status)
    .toBe("delivering");
  await it.answer("once");
  const steered = await it.ended();
  expect(steered.messages.map((message) => message.sender?.steered)).toEqual([undefined, true, undefined, undefined]);
  expect(steered.calls).toMatchObject([
    { details: { diff: expect.stringContaining("+New") } },
    { details: { exit_code: 1 } },
  ]);

  await app.ok("sessions/rewind", { id: (await it.session()).id, message: 2 });
  await send("Publish", use("bash", { command: "npm publish" }), use("bash", { command: "npm pack" }));
  await it.answer("reject", "Pack it instead.");
  await it.answer("reject");
  expect(await it.ended()).toMatchObject({ ending: "rejected" });
  const { text: said, results } = model.requests.findLast((request) => request.results.length === 1);
  expect([said.includes("Hello"), said.includes("Write it"), existsSync(join(box.workspace, "new.txt"))]).toEqual([
    true,
    false,
    false,
  ]);
  expect(results[0]).toContain("Pack it instead.");

  expect((await app.ok("chats/commands", { node: "a" })).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["compact", "pick"]),
  );
  await it.send("/pick");
  await expect.poll(it.status).toMatchObject({ state: "needs_you", needs: "answer" });
  await expect
    .poll(async () => (await it.messages()).at(-1).parts[0]?.details?.question)
    .toEqual({ text: "Which?", options: ["Red", "Blue"] });
  const { session, parts } = (await it.messages()).at(-1);
  await app.ok("sessions/answer", { id: session, call: parts[0].id, text: "blue" });
  expect((await it.ended()).answer.trim()).toBe("Blue");

  await send("Think", { words: "Thinking", hangs: true });
  await expect.poll(async () => (await it.messages()).at(-1).parts[0]?.text).toBe("Thinking");
  await app.ok("messages/abort", { node: "a" });
  expect(await it.ended()).toMatchObject({ ending: "aborted" });
  await send("Fail", refuse(401, "Incorrect API key"));
  expect((await it.ended()).error.message).toContain("Incorrect API key");
  model.steps.push(...Array(2).fill("The story so far."));
  await send("/compact");
  expect((await it.ended()).parts("compaction")).toMatchObject([{ summary: expect.stringContaining("story so far") }]);
});

test("Pi and Gemini CLI say that they are not signed in", async () => {
  const app = await serve(careful(), { PATH: pathWithClis(), PI_OFFLINE: "1" });
  await app.apply(
    add("p", "agent", { driver: "pi-rpc" }),
    add("g", "agent", { driver: "acp", command: ["gemini", "--acp"] }),
  );
  await app.ok("messages/send", { node: "p", text: "Hello" });
  for (const node of ["p", "g"]) {
    expect((await chatting(app, node, SLOW.timeout).becomes("dead")).cause).toMatch(/is not signed in.*in a Terminal/);
  }
});
