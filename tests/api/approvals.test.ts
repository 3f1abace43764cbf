// Commands that ask, and the human's answers.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { add, careful, external, serve, sharedShell, wire } from "../support/serve";

/** `ask` makes a call that must come back awaiting approval, and gives that approval. */
async function setUp(files = {}) {
  const shared = await sharedShell(careful(files));
  const { app, agent, run } = shared;
  const pending = () => app.ok("approvals/list");
  return {
    ...shared,
    pending,
    has: (file) => existsSync(join(app.workspace, file)),
    async ask(command) {
      const { run: id, status } = await run(command, { wait_ms: 0 });
      expect(status, command).toBe("awaiting_approval");
      return (await pending()).find((approval) => approval.run === id);
    },
    answer: ({ id }, answer, more = {}) => app.ok("approvals/answer", { id, answer, ...more }),
    result: ({ run: id }) => agent.ok("terminal_wait", { run: id }),
    refusal: ({ run: id }) => agent.refused("terminal_wait", { run: id }),
  };
}

describe("an answer", () => {
  test("of once runs the exact text, and blocks no other call meanwhile", async () => {
    const { app, run, ask, answer, result, has, pending } = await setUp();
    const events = await app.events();
    const approval = await ask("touch 'a\u202eb'; echo made");
    expect(approval).toMatchObject({
      agent: "a",
      node: "t",
      cwd: app.workspace,
      command: "touch 'a\u202eb'; echo made",
    });
    expect((await run("ls")).exit_code).toBe(0);
    expect(has("a\u202eb")).toBe(false);

    await answer(approval, "once");
    expect(await result(approval)).toMatchObject({ status: "exited", exit_code: 0, output: "made\n" });
    expect([has("a\u202eb"), await pending()]).toEqual([true, []]);
    expect(await app.ok("runs/list")).toMatchObject([
      { command: "ls", verdict: "allow" },
      { verdict: "ask", approver: "human", exit_code: 0 },
    ]);
    expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(["approval", "approval_ended"]));
    expect((await app.refused("approvals/answer", { id: approval.id, answer: "once" })).code).toBe("not_found");
    await ask(approval.command);
  });

  test("of reject reaches the waiting agent with its reason", async () => {
    const { app, refusedRun, answer, refusal, pending, has } = await setUp();
    const refused = refusedRun("touch x");
    await expect.poll(pending).toHaveLength(1);
    const [approval] = await pending();
    await answer(approval, "reject", { reason: "Use the script." });
    const error = { code: "denied", message: expect.stringContaining("Use the script.") };
    expect([await refused, await refusal(approval), has("x")]).toEqual([error, error, false]);
    expect(await app.ok("runs/list")).toMatchObject([{ status: "cancelled", verdict: "ask", refusal: error }]);
  });

  test("of always lasts for its scope, and never overrides a deny", async () => {
    const { app, ask, answer, result, run, refusedRun } = await setUp();
    await app.apply(external("b"), wire("b", "t"));
    await app.ok("policy/set", { rules: [{ permission: "shell", pattern: "git init --bare*", action: "deny" }] });
    const [init, add] = [await ask("git init -q"), await ask("git add .")];
    expect(init.always).toEqual([{ permission: "shell", pattern: "git init *" }]);
    await answer(init, "always");
    await result(init);
    await answer(add, "always", { scope: "conversation" });
    await result(add);
    expect((await run("git init . && git add -A")).exit_code).toBe(0);
    expect((await refusedRun("git init --bare x")).code).toBe("denied");
    const status = async (agent, command) =>
      (await agent.ok("terminal_run", { node: "t", command, wait_ms: 0 })).status;
    expect(await status(await app.agent("b"), "git add -A")).toBe("awaiting_approval");

    await app.stop();
    const next = await serve(app);
    await next.ready("t");
    expect((await next.ok("runs/list"))[0]).toMatchObject({ command: "git add -A", status: "cancelled" });
    const agent = await next.agent("a");
    expect(await status(agent, "git add -A")).toBe("awaiting_approval");
    expect(await status(agent, "git init -q")).not.toBe("awaiting_approval");
    await next.ok("allowances/remove", { allowances: init.always });
    expect(await status(agent, "git init -q")).toBe("awaiting_approval");
  });

  test("of project lets a failing test be fixed after one prompt, and is offered once", async () => {
    const { ask, answer, result, run } = await setUp({ Makefile: "test:\n\tgrep -q right code\n", code: "wrong\n" });
    expect((await ask("curl example.com")).project).toEqual([]);
    const approval = await ask("make test");
    expect(approval.project.map(({ pattern }) => pattern)).toEqual(expect.arrayContaining(["*", "make test *"]));
    await answer(approval, "project");
    expect((await result(approval)).exit_code).toBe(2);
    expect((await run("sed -i s/wrong/right/ code && echo done > log && make test")).exit_code).toBe(0);
    for (const command of ["make install", "touch ../outside", "echo x > .git/config"]) {
      expect((await ask(command)).project).toEqual([]);
    }
  });
});

describe("what was approved is checked again when it starts", () => {
  test("in another directory it asks again, even if the rules would allow it there", async () => {
    const { app, ask, answer, pending, result, has } = await setUp({ "sub/x": "" });
    const approval = await ask("touch made");
    await app.type("t", "cd sub\r");
    await expect.poll(() => app.status("t")).toMatchObject({ cwd: `${app.workspace}/sub` });
    await app.ok("policy/set", { rules: [{ permission: "*", pattern: "*", action: "allow" }] });
    await answer(approval, "once");
    await expect.poll(pending).toMatchObject([{ run: approval.run, cwd: `${app.workspace}/sub` }]);
    await answer((await pending())[0], "once");
    await result(approval);
    expect([has("made"), has("sub/made")]).toEqual([false, true]);
  });

  test("a guardrail or a rule that came meanwhile stops it", async () => {
    const { app, ask, answer, refusal, pending } = await setUp({ kept: "" });
    const [write, remove, last] = [await ask("echo x > kept"), await ask("rmdir y"), await ask("touch z")];
    await app.apply(add("f", "file", { path: "kept" }), wire("a", "f", { guardrail: "file_read_only" }));
    await answer(write, "once");
    expect((await refusal(write)).code).toBe("guardrail");

    await app.type("t", "the human's line");
    await answer(remove, "once");
    await expect.poll(() => app.status("t")).toMatchObject({ waiting: ["a"] });
    await app.ok("policy/set", { rules: [{ permission: "shell", pattern: "rmdir *", action: "deny" }] });
    expect((await refusal(remove)).code).toBe("denied");

    await app.apply({ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" });
    expect([(await refusal(last)).code, await pending()]).toEqual(["guardrail", []]);
  });
});

test("an agent can withdraw its own question, and cannot flood the inbox", async () => {
  const { agent, ask, pending, refusedRun } = await setUp();
  const { run } = await ask("touch x");
  expect(await agent.ok("terminal_cancel", { run })).toMatchObject({ status: "cancelled" });
  expect(await pending()).toEqual([]);
  for (let count = 0; count < 20; count++) await ask(`touch ${count}`);
  expect((await refusedRun("touch more")).code).toBe("busy");
});

test("stop everything ends what runs, what waits for the line and what awaits approval", async () => {
  const { app, run, refusedRun, ask, result, refusal, pending, has } = await setUp();
  const [running, approval] = [await run("sleep 600", { wait_ms: 300 }), await ask("touch x")];
  const queued = refusedRun("echo queued");
  await expect.poll(() => app.status("t")).toMatchObject({ waiting: ["a"] });
  await app.ok("runs/stop_all");
  const stopped = { code: "denied", message: expect.stringContaining("stopped everything") };
  expect((await result(running)).status).toBe("cancelled");
  expect([await refusal(approval), await queued, await pending(), has("x")]).toEqual([stopped, stopped, [], false]);
  expect((await run("echo again")).output).toBe("again\n");
});

test("the third identical failure asks, whatever the rules, unless a file has changed", async () => {
  const { app, run, ask, answer, result } = await setUp();
  await app.ok("policy/set", { rules: [{ permission: "*", pattern: "*", action: "allow" }] });
  const fail = async () => expect((await run("test -e missing")).exit_code).toBe(1);
  await fail();
  await fail();
  const approval = await ask("test -e missing");
  expect(approval).toMatchObject({ always: [], parts: [{ reason: expect.stringContaining("failed twice") }] });
  await answer(approval, "once");
  await result(approval);
  writeFileSync(join(app.workspace, "edited"), "");
  await fail();
});

test("keys for a prompt are judged and recorded", async () => {
  const { app, agent, run, pending, answer, result } = await setUp();
  const reading = await run("head -1");
  expect(reading.status).toBe("needs_input");
  const sent = agent.ok("terminal_send", { node: "t", data: "yes\r" });
  await expect.poll(pending).toMatchObject([{ tool: "terminal_send", command: "yes\r" }]);
  await answer((await pending())[0], "once");
  await sent;
  expect((await result(reading)).output).toBe("yes\nyes\n");
  expect((await app.ok("runs/list"))[0]).toMatchObject({ keys: true, verdict: "ask", approver: "human" });
});

test("keys that were approved for one prompt do not answer the next", async () => {
  const { app, agent, run, pending, answer } = await setUp();
  await app.ok("policy/set", { rules: [{ permission: "shell", pattern: "read *", action: "allow" }] });
  await run("read -p 'First? ' a; read -p 'Second? ' b");
  const sent = agent.refused("terminal_send", { node: "t", data: "y\r" });
  await expect.poll(pending).toMatchObject([{ parts: [{ reason: expect.stringContaining("First?") }] }]);
  await app.type("t", "n\r");
  await app.shows("t", /Second\?$/);
  await expect.poll(() => app.status("t")).toMatchObject({ run: { needs: "answer" } });
  await answer((await pending())[0], "once");
  expect((await sent).code).toBe("conflict");
});

test("an agent's token can neither see nor answer approvals, nor change rules", async () => {
  const { app, ask, pending } = await setUp();
  const [{ id }, { token }] = [await ask("touch x"), await app.ok("agents/endpoint", { node: "a" })];
  for (const command of ["approvals/list", "approvals/answer", "policy/set", "allowances/add"]) {
    const request = {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify({ id, answer: "once" }),
    };
    expect((await fetch(`${app.url}/api/${command}`, request)).status, command).toBe(401);
  }
  expect(await pending()).toHaveLength(1);
});
