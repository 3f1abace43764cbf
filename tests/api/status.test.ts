// An agent's status, its calls to the human, its brief and its reach.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentStatus, becomes, scripted } from "../support/scripted";
import { add, careful, external, folders, serve, wire } from "../support/serve";

async function hosted(box = folders()) {
  const app = await serve(box);
  await app.apply(scripted(box, "a"));
  await becomes(app, "a", { state: "idle", own_shell: true, notices: [] });
  return app;
}

test("status follows a turn, a question, Esc, an error and a crash, and only what is news reaches the inbox", async () => {
  const app = await hosted();
  const events = await app.events();
  const steps = [
    ["ASK\r", { state: "needs_you", needs: "answer", notices: [] }],
    ["y", { state: "idle", has_draft: false, notices: [{ kind: "finished" }] }],
    ["HOLD\r", { state: "working", notices: [] }],
    ["\x1b", { state: "idle", notices: [] }],
    ["FAIL\r", { state: "idle", notices: [{ kind: "failed" }] }],
    ["quick\r", { state: "idle", notices: [{ kind: "finished" }] }],
    ["HOLD\r", { state: "working" }],
  ];
  for (const [keys, status] of steps) {
    await app.type("a", keys);
    await expect.poll(() => events.findLast((it) => it.type === "agent_status")?.status).toMatchObject(status);
  }
  await app.ok("pty/restart", { node: "a" });
  await becomes(app, "a", { state: "idle", notices: [] });
  await app.type("a", "CRASH\r");
  await becomes(app, "a", { state: "exited", notices: [{ kind: "crashed" }] });
  await app.ok("agents/dismiss", { node: "a" });
  expect(await agentStatus(app, "a")).toMatchObject({ notices: [] });
});

test("a failed turn stays in the inbox when a message begins the next", async () => {
  const app = await hosted();
  for (const text of ["FAIL", "FAIL again", "Fine"]) await app.ok("messages/send", { node: "a", text });
  await becomes(app, "a", { notices: [{ kind: "failed" }, { kind: "finished" }] });
});

test("what a replaced process says as it ends does not count", async () => {
  const say = (state) => `printf '\\033]7501;state=${state}\\033\\\\'`;
  const script = `trap "${say("working")}; exit" HUP TERM; ${say("idle")}; echo up; while :; do sleep 0.1; done`;
  const app = await serve();
  await app.apply(add("a", "agent", { driver: "command", command: ["sh", "-c", script] }));
  await becomes(app, "a", { state: "idle" });
  const events = await app.events();
  await app.ok("pty/restart", { node: "a" });
  await app.shows("a", /up[^]*up/);
  await becomes(app, "a", { state: "idle", notices: [] });
  expect(events.map((it) => it.status?.state)).not.toContain("working");
});

test("an agent whose command awaits approval needs the human, though it is external", async () => {
  const app = await serve(careful());
  await app.apply(external("a"), add("t", "terminal"), wire("a", "t"));
  expect(await agentStatus(app, "a")).toMatchObject({ state: "unknown" });
  await app.ready("t");
  await (await app.agent("a")).ok("terminal_run", { node: "t", command: "touch x", wait_ms: 300 });
  await becomes(app, "a", { state: "needs_you", needs: "approval" });
  await app.ok("approvals/answer", { id: (await app.ok("approvals/list"))[0].id, answer: "reject" });
  await becomes(app, "a", { state: "unknown" });
});

test("notify calls the human, needs no wire, and cannot flood the inbox", async () => {
  const app = await serve(careful());
  await app.apply(external("a"));
  const agent = await app.agent("a");
  for (let count = 1; count <= 25; count++) await agent.ok("notify", { text: `<b>${count}`, sound: count === 25 });
  const { notices } = await agentStatus(app, "a");
  expect([notices.length, notices.at(-1)]).toMatchObject([20, { kind: "call", text: "<b>25", sound: true }]);
  expect(await agent.refused("notify", { text: " " })).toMatchObject({ code: "invalid" });
});

test("an external agent gets its role and its graph with its tools, and a hosted one says when they are stale", async () => {
  const app = await hosted();
  await app.apply(
    add("e", "agent", { driver: "external", label: "Critic", instructions: "Find faults." }),
    add("n", "note", { label: "Plan" }),
    wire("e", "n", { guardrail: "note_read_only" }),
    { op: "update_node", id: "a", instructions: "Build." },
  );
  expect((await app.agent("e")).client.getInstructions()).toMatch(
    /"Critic"[^]*- Note "Plan", read-only[^]*Find faults\.$/,
  );
  await becomes(app, "a", { stale: true });
  await app.ok("pty/restart", { node: "a" });
  await becomes(app, "a", { stale: false });
});

test("reach names each node, the wires that lead there and the tools that work on it", async () => {
  const app = await serve(folders({ "a.txt": "" }));
  await app.apply(
    ...[external("a"), external("b"), add("f", "file", { path: "a.txt" }), add("n", "note"), add("far", "note")],
    ...[
      wire("a", "b", { guardrail: "messages_held" }),
      wire("b", "n"),
      wire("a", "f", { guardrail: "file_read_only" }),
    ],
  );
  expect(await app.ok("agents/reach", { node: "a" })).toEqual([
    { node: "b", wires: ["a-b"], tools: ["message_send"], guardrail: "messages_held" },
    { node: "f", wires: ["a-f"], tools: ["file_read"], guardrail: "file_read_only" },
    { node: "n", wires: ["a-b", "b-n"], tools: ["note_read", "note_append", "note_replace"] },
  ]);
});

test("an agent gets the variables of the login shell, but for another agent's markers, and their secrets are redacted", async () => {
  const box = folders();
  const profile = "export MY_KEY='two\nlines' CLAUDECODE=1 CHOSEN=profile MY_TOKEN=x7Kq92mZp4Lw\n";
  writeFileSync(join(box.home, ".bash_profile"), profile);
  const app = await serve(box, { CHOSEN: "launch" });
  await app.apply(
    add("a", "agent", { driver: "command", command: ["sh", "-c", 'echo "<$MY_KEY|$CLAUDECODE|$CHOSEN>"'] }),
  );
  await app.shows("a", /<two\nlines\|\|launch>/);
  await app.apply(external("e"), add("t", "terminal"), wire("e", "t"));
  await app.ready("t");
  const run = await (await app.agent("e")).ok("terminal_run", { node: "t", command: "echo x7Kq92mZp4Lw" });
  expect(run).toMatchObject({ exit_code: 0, output: expect.not.stringContaining("x7Kq92mZp4Lw") });
});

test("settings that cannot work are refused, and so is a fork of what has none", async () => {
  const app = await hosted();
  const refusal = async (settings) =>
    (await app.refused("canvas/apply", { changes: [{ op: "update_node", id: "a", ...settings }] })).message;
  expect(await refusal({ args: ["-x"] })).toContain("only for a vendor's CLI");
  expect(await refusal({ instructions: "x".repeat(17_000) })).toContain("16 KiB");
  expect(await app.refused("agents/fork", { node: "a" })).toMatchObject({ code: "unsupported" });
  expect(await app.refused("agents/set_up", { driver: "pi" })).toMatchObject({ code: "invalid" });
});
