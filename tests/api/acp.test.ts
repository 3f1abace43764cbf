// A scripted ACP agent as a chat: what it says, its sessions, and its process.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acp, acpAgent, acpCommand, chatting, toolCall } from "../support/acp";
import { connect } from "../support/mcp";
import { isAlive } from "../support/programs";
import { add, external, folders, serve, wire } from "../support/serve";

const PNG = { name: "dot.png", mime: "image/png", data: Buffer.from("\x89PNG\r\n", "latin1").toString("base64") };
const text = (words) => ({ type: "content", content: { type: "text", text: words } });
const update = (sessionUpdate, fields) => ({ update: { sessionUpdate, ...fields } });
const spent = (amount) => update("usage_update", { used: 1200, size: 8000, cost: { amount, currency: "USD" } });

test("what it says becomes messages, with the built-in agent's names for calls", async () => {
  const it = await acpAgent(folders({ ".env": "API_TOKEN=hunter2-hunter2-hunter2\n" }));
  const path = join(it.app.workspace, "a.txt");
  const usage = { totalTokens: 150, inputTokens: 100, cachedReadTokens: 30, outputTokens: 20 };
  const turn = await it.run(
    update("agent_thought_chunk", { content: { type: "text", text: "Hm." } }),
    "Let me ",
    "look.",
    update("plan", { entries: [{ content: "Test", status: "in_progress", priority: "high" }] }),
    toolCall("1", { title: "Run tests", kind: "execute", rawInput: { command: ["make", "a b"] } }),
    toolCall("2", { kind: "edit", content: [{ type: "diff", path, oldText: "one\n", newText: "two\n" }] }),
    toolCall("1", { status: "completed", content: [text("hunter2-hunter2-hunter2")], rawOutput: { exit_code: 2 } }),
    toolCall("2", { status: "completed" }),
    { print: "A stray line\n[1]\n" },
    update("no_such_update", {}),
    update("tool_call", { toolCallId: 5 }),
    "Half of \ud83d, all of 😀.",
    spent(0.25),
    { end: { stopReason: "end_turn", usage } },
  );
  expect(turn.messages).toMatchObject([
    { model: "acme/small", ending: "continued", parts: [{ text: "Hm." }, { text: "Let me look." }, {}, {}] },
    { ending: "done", parts: [{ text: "Half of \ufffd, all of 😀." }], usage: { input: 130, output: 20, cost: 0.25 } },
  ]);
  expect(turn.calls).toMatchObject([
    {
      name: "shell",
      arguments: { command: "make 'a b'" },
      state: "done",
      details: { title: "Run tests", exit_code: 2 },
    },
    {
      name: "edit",
      arguments: { path: "a.txt" },
      details: { diff: "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n" },
    },
  ]);
  expect(turn.calls[0].output).toMatch(/redacted/i);
  expect(await it.status()).toMatchObject({ notices: [{ kind: "finished" }], own_shell: true, can_fork: true });

  // As the adapters for Claude Code and Codex write them.
  const streamed = (_meta) => toolCall("sh", { _meta });
  const input = { server: "patchbay", tool: "note_read", arguments: { node: "n" } };
  const adapted = await it.run(
    toolCall("sh", { kind: "execute", rawInput: { command: "ls" }, content: [{ type: "terminal", terminalId: "sh" }] }),
    ...["a", "b"].map((data) => streamed({ terminal_output: { data } })),
    toolCall("sh", { status: "completed", _meta: { terminal_exit: { exit_code: 1 } } }),
    toolCall("w", { kind: "edit", rawInput: { file_path: path }, _meta: { claudeCode: { toolName: "Write" } } }),
    toolCall("m", { kind: "execute", rawInput: input, _meta: { is_mcp_tool_call: true } }),
  );
  expect(adapted.calls).toMatchObject([
    { name: "shell", output: "ab", details: { exit_code: 1 } },
    { name: "write", arguments: { path: "a.txt" } },
    { name: "note_read", arguments: { node: "n" } },
  ]);

  const [long] = (await it.run({ output: 60_000 }, spent(0.75))).calls;
  const whole = await it.app.ok("sessions/output", { id: (await it.session()).id, call: long.id });
  expect([long.id === "1", long.truncated, whole.text.length]).toEqual([false, true, 60_000]);
  expect(await it.session()).toMatchObject({
    todos: [{ text: "Test", status: "in_progress" }],
    context: { used: 1200, size: 8000 },
    usage: { cost: 0.75, cache_read: 30 },
  });
  expect(await it.run({ end: { stopReason: "max_turn_requests" } })).toMatchObject({ ending: "step_limit" });
  expect(await it.run({ end: { stopReason: "max_tokens" } })).toMatchObject({ error: { code: "too_large" } });
  expect((await it.run({ end: { stopReason: 7 } })).error.message).toContain("ended its turn badly");
  expect((await it.run({ fail: { code: -32603, message: "Quota used" } })).error.message).toContain("Quota used");
  await it.app.ok("usage/set_cap", { node: "a", cap: { cost: 0.5 } });
  expect((await it.turn("More")).error.message).toContain("cap of $0.5");
});

test("it gets the canvas tools, its role, files, the human's commands, and others' messages marked as theirs", async () => {
  const changes = [external("b", "Planner"), wire("a", "b")];
  const it = await acpAgent(folders(), { settings: { instructions: "Be brief." }, changes });
  const [{ url, headers }] = (await it.given()).mcpServers;
  const tools = await connect({ url, token: headers[0].value.replace("Bearer ", "") }, "http");
  expect(tools.client.getInstructions()).toContain("Be brief.");
  expect((await tools.ok("graph", {})).nodes).toHaveLength(2);
  await tools.client.close();

  await it.app.ok("chats/run", { node: "a", command: "echo $((6 * 7))" });
  await expect
    .poll(async () => [(await it.messages()).at(-1).ending, (await it.status()).state])
    .toEqual(["done", "idle"]);
  expect(await it.app.ok("chats/commands", { node: "a" })).toMatchObject([{ name: "review" }]);
  expect((await it.turn("/review all")).answer).toBe("You said: /review all");
  const notes = { name: "notes.txt", mime: "text/plain", data: btoa("Remember") };
  await it.app.ok("messages/send", { node: "a", text: '[{"tell":true}]', files: [PNG, notes] });
  const [{ prompt }] = await it.said();
  expect(prompt).toMatchObject([
    { text: expect.stringMatching(/^I ran this.*42.*notes.txt.*Remember/s) },
    { data: PNG.data },
  ]);

  await (await it.app.agent("b")).ok("message_send", { node: "a", text: "/review" });
  expect((await it.ended()).answer).toMatch(/^You said: \[Patchbay \S+ from the agent "Planner".*\n\/review\n/);
  const at = new Date(Date.now() + 3_600_000).toISOString();
  await it.app.apply(add("s", "schedule", { payload: "Wake up", at, label: "Alarm" }), wire("s", "a"));
  await it.app.ok("schedules/run", { node: "s" });
  await expect.poll(async () => JSON.stringify((await it.messages()).at(-1))).toMatch(/Schedule.*Alarm.*Wake up/);
});

test("its modes and models are its own, and what it lacks is unsupported", async () => {
  const it = await acpAgent();
  const { app } = it;
  expect(await app.ok("chats/models", { node: "a" })).toMatchObject([{ id: "acme/small", is_default: true }, {}]);
  await app.ok("chats/set_mode", { node: "a", mode: "plan" });
  await app.apply({ op: "update_node", id: "a", model: "acme/large" });
  expect(await it.given()).toMatchObject({ mode: "plan", model: "acme/large" });
  await app.ok("chats/restart", { node: "a" });
  expect(await it.given()).toMatchObject({ mode: "plan", model: "acme/large" });
  expect((await app.refused("chats/set_mode", { node: "a", mode: "x" })).message).toContain("It has: build, plan.");
  await app.apply({ op: "update_node", id: "a", model: "other/one" });
  expect((await it.turn("Hello")).error.message).toMatch(/`other\/one` cannot be used.*No such model/);
  await app.apply({ op: "update_node", id: "a", model: null });
  await expect.poll(it.chat).toMatchObject({ model: "acme/small", mode: "plan" });

  await app.apply(acp("p", {}, "--plain"));
  const plain = chatting(app, "p");
  expect((await plain.given()).mcpServers).toMatchObject([{ name: "patchbay", args: ["mcp"] }]);
  expect(Object.entries((await plain.chat()).can).filter(([, can]) => can)).toEqual([]);
  const { id } = await plain.session();
  await app.ok("sessions/create", { node: "p" });
  for (const [command, body] of [
    ["messages/send", { node: "p", text: "x", steer: true }],
    ["messages/send", { node: "p", text: "x", files: [PNG] }],
    ["chats/set_mode", { node: "p", mode: "plan" }],
    ["sessions/create", { node: "p", plan: true }],
    ["sessions/find", { node: "p" }],
    ["agents/fork", { node: "p" }],
    ["sessions/open", { id }],
    ["sessions/clone", { id }],
    ["sessions/fork", { id, message: 0 }],
    ["sessions/rewind", { id, message: 0 }],
  ]) {
    expect(await app.refused(command, body), command).toMatchObject({ code: "unsupported" });
  }
});

test("a session is resumed, reopened, cloned, adopted, and begun afresh once the agent has lost it", async () => {
  const box = folders();
  const first = await acpAgent(box);
  const [{ sessionId }, { id }] = [await first.given(), await first.session()];
  await first.app.stop();
  const app = await serve(box);
  const it = chatting(app, "a");
  expect(await it.given()).toMatchObject({ sessionId, history: 3 });
  expect(await it.messages()).toHaveLength(4);

  await app.ok("agents/reset", { node: "a" });
  await it.run("Looking.", toolCall("1", { title: "grep", status: "completed", content: [text("a.txt")] }), "Found.");
  const second = await it.session();
  await app.ok("sessions/open", { id });
  expect(await it.given()).toMatchObject({ sessionId });
  await app.ok("sessions/clone", { id });
  expect(await it.given()).toMatchObject({ sessionId: expect.not.stringContaining(sessionId), history: 7 });
  expect(await chatting(app, await app.ok("agents/fork", { node: "a" })).given()).toMatchObject({ history: 9 });

  expect(await app.ok("sessions/find", { node: "a" })).toEqual([]);
  await app.ok("sessions/remove", { id: second.id });
  const [found] = await app.ok("sessions/find", { node: "a" });
  expect(await app.refused("sessions/adopt", { node: "a", id: "../x" })).toMatchObject({ code: "not_found" });
  await app.ok("sessions/adopt", { node: "a", id: found.id });
  expect(await it.messages()).toMatchObject([
    { role: "user" },
    { parts: [{ text: "Looking." }, { name: "grep", output: "a.txt" }] },
    { parts: [{ text: "Found." }], ending: "done" },
  ]);
  expect(await it.given()).toMatchObject({ sessionId: found.id });

  rmSync(first.state, { recursive: true });
  const lost = await it.session();
  await app.ok("chats/restart", { node: "a" });
  expect(await it.given()).toMatchObject({ history: 1 });
  expect((await it.status()).notices).toContainEqual(expect.objectContaining({ kind: "not_resumed" }));
  await app.refused("sessions/open", { id: lost.id });
  expect([await it.messages(lost.id), await it.messages()].map((all) => all.length)).toEqual([5, 2]);
});

test("messages queue, an abort ends the turn, work that no prompt began is shown, and a deaf agent is restarted", async () => {
  const it = await acpAgent();
  const isSaid = (words) => expect.poll(async () => (await it.messages()).at(-1).parts[0]?.text).toBe(words);
  const { pid, sessionId } = await it.given();
  await it.begin("Working", toolCall("1", { status: "in_progress", content: [text("So far")] }), { hang: true });
  await expect
    .poll(async () => (await it.messages()).at(-1).parts[1])
    .toMatchObject({ state: "running", output: "So far" });
  const queued = await it.send("Next");
  await it.app.ok("messages/abort", { node: "a" });
  expect(await it.ended()).toMatchObject({ ending: "aborted", calls: [{ state: "failed" }] });
  await it.app.ok("messages/push", { id: queued.id });
  expect((await it.ended()).answer).toBe("You said: Next");

  await it.run({ later: ["The build has finished."] });
  await isSaid("The build has finished.");
  expect(await it.ended()).toMatchObject({ ending: "done" });

  await it.run({ later: ["Watching.", toolCall("job", { kind: "execute", status: "in_progress" })] });
  await isSaid("Watching.");
  expect((await it.turn("Past the job")).answer).toBe("You said: Past the job");

  await it.begin("Deaf", { hang: "deaf" });
  await isSaid("Deaf");
  await it.app.ok("messages/abort", { node: "a" });
  expect(await it.ended()).toMatchObject({ ending: "aborted" });
  expect([await it.given(), isAlive(pid)]).toMatchObject([{ sessionId }, false]);
});

test("a patch of several files is named by a real one", async () => {
  const it = await acpAgent();
  const locations = ["a.txt", "b.txt"].map((name) => ({ path: join(it.app.workspace, name) }));
  const rawInput = { filepath: "a.txt, b.txt", files: [{}, {}] };
  const { calls } = await it.run(toolCall("1", { kind: "edit", status: "completed", rawInput, locations }));
  expect(calls[0].arguments.path).toBe("a.txt");
});

test("a death shows its cause and stderr, messages wait for a restart, and no process is left behind", async () => {
  const box = folders({ ".env": "API_TOKEN=hunter2-hunter2-hunter2\n" });
  const it = await acpAgent(box);
  const processes = async (agent = it) => {
    const [daemon, { pid }] = await agent.outcomes({ daemon: true }, { tell: true });
    expect([daemon, pid].map(isAlive)).toEqual([true, true]);
    return () => expect.poll(() => [daemon, pid].filter(isAlive)).toEqual([]);
  };
  const diedWithIt = await processes();
  await it.begin("Dying", { stderr: "\x1b[31mBad key\x1b[0m hunter2-hunter2-hunter2\n" }, { exit: 3 });
  const { cause, stderr } = await it.becomes("dead");
  expect([cause, stderr]).toEqual([
    expect.stringContaining("exited with code 3."),
    expect.stringMatching(/^Bad key \W*redacted/i),
  ]);
  await expect.poll(it.status).toMatchObject({ state: "exited", notices: [{ kind: "failed", text: cause }] });
  expect((await it.messages()).at(-1)).toMatchObject({ parts: [{ text: "Dying" }], ending: "failed" });
  await diedWithIt();

  await it.send("Are you there?");
  expect((await it.app.ok("messages/list"))[0]).toMatchObject({ status: "queued" });
  expect(await it.app.refused("sessions/find", { node: "a" })).toMatchObject({ code: "conflict" });
  await it.app.ok("chats/restart", { node: "a" });
  expect((await it.ended()).answer).toBe("You said: Are you there?");

  for (const end of [
    () => it.app.ok("pty/restart", { node: "a" }),
    () => it.app.apply({ op: "update_node", id: "a", instructions: "A new role" }),
    () => it.app.apply({ op: "update_node", id: "a", driver: "external", command: null }),
  ]) {
    const areGone = await processes();
    await end();
    await areGone();
  }
  await it.app.apply(acp("b"), acp("c"));
  const [removed, killed] = [await processes(chatting(it.app, "b")), await processes(chatting(it.app, "c"))];
  await it.app.apply({ op: "remove_node", id: "b" });
  await removed();
  await it.app.stop();
  await killed();
});

test("a program that is missing, signed out or not an ACP agent says so", async () => {
  const box = folders();
  const [lock, script] = [join(box.root, "signed-out"), join(box.workspace, "agent")];
  writeFileSync(lock, "");
  writeFileSync(script, `#!/bin/sh\nexec ${acpCommand().join(" ")}\n`, { mode: 0o755 });
  const app = await serve(box);
  const programs = await app.ok("chats/programs");
  expect(programs.map((it) => it.command?.join(" ") ?? it.driver)).toContain("opencode acp");
  expect(programs.filter((it) => !it.can_lose_shell).map((it) => it.name)).toEqual(["Codex"]);
  for (const { driver, command, install, installed } of programs) {
    const refusal = await app.refused("canvas/apply", { changes: [add("x", "agent", { driver, command })] });
    expect([installed, refusal.message]).toEqual([false, expect.stringContaining(install)]);
  }

  const sh = (id, line) => acp(id, { command: ["sh", "-c", line] });
  await app.apply(
    acp("out", {}, `--signed-out=${lock}`),
    sh("usage", "echo 'Usage: tool [options]'; exit 2"),
    sh("flood", "yes Welcome"),
    sh("future", `read line; echo '{"id":1,"result":{"protocolVersion":2}}'; sleep 600`),
    acp("gone", { command: ["./agent"] }),
  );
  const dead = (node) => chatting(app, node).becomes("dead");
  expect((await dead("out")).cause).toMatch(/not signed in.*Sign in with a browser/);
  expect(await dead("usage")).toMatchObject({
    cause: expect.stringMatching(/code 2.*not ACP/),
    stderr: "Usage: tool [options]",
  });
  expect((await dead("flood")).cause).toContain("not ACP");
  expect((await dead("future")).cause).toContain("version 2 of ACP");
  await chatting(app, "gone").becomes("running");
  rmSync(script);
  await app.ok("chats/restart", { node: "gone" });
  expect((await dead("gone")).cause).toContain("`./agent` was not found");

  const out = chatting(app, "out");
  await out.send("Hello");
  expect(await out.status()).toMatchObject({ state: "exited", notices: [{ kind: "crashed" }] });
  rmSync(lock);
  await app.ok("chats/restart", { node: "out" });
  expect((await out.ended()).answer).toBe("You said: Hello");
  await out.begin({ fail: { code: -32000, message: "The login has expired" } });
  expect((await dead("out")).cause).toContain("not signed in (The login has expired)");
});
