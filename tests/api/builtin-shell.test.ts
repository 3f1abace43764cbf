// The built-in agent's `shell`: in a process of its own, and in a Terminal.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtinAgent, use } from "../support/builtin";
import { expectGaps, text } from "../support/confined";
import { isAlive } from "../support/programs";
import { add, careful, folders, serve, wire } from "../support/serve";

const shell = (command, more = {}) => use("shell", { command, ...more });
const rule = (permission, pattern, action) => ({ permission, pattern, action });
/** Leaves the ids of the shell, a job and a daemon in the file `ids`. */
const SPAWNING = "sleep 300 & job=$!; setsid sleep 300 & echo $$ $job $! > ids.part; mv ids.part ids";

async function direct(box = folders(), options = {}) {
  const agent = await builtinAgent(box, options);
  const has = (name) => existsSync(join(box.workspace, name));
  return {
    ...agent,
    has,
    run: (command, more = {}) => agent.call("shell", { command, ...more }),
    lastRun: async () => (await agent.app.ok("runs/list"))[0],
    /** Waits for the processes of `SPAWNING`, and gives a function that lists those still alive. */
    async spawned() {
      await expect.poll(() => has("ids")).toBe(true);
      const ids = readFileSync(join(box.workspace, "ids"), "utf8").trim().split(" ");
      return () => ids.filter(isAlive);
    },
  };
}

async function wired(box = folders(), terminal = {}) {
  const agent = await direct(box);
  await agent.app.apply(add("t", "terminal", { label: "Build", ...terminal }), wire("a", "t"));
  await agent.app.ready("t");
  return agent;
}

describe("with no Terminal", () => {
  test("a command's output and exit code are a result, and it is in the record", async () => {
    const { app, run } = await direct(folders({ "sub/file": "" }));
    const command = "pwd; echo two >&2; printf '\\e[31mthree\\e[m \\xff\\n 1%%\\rend'; exit 3";
    const { state, output, details } = await run(command, { cwd: "sub" });
    const printed = `${app.workspace}/sub\ntwo\nthree �\nend`;
    expect([state, output, details.exit_code]).toEqual(["done", `${printed}\n[Exit code 3.]`, 3]);
    expect(await app.ok("runs/get", { id: details.run })).toMatchObject({
      ...{ actor: "a", terminal: "a", cwd: `${app.workspace}/sub`, command },
      ...{ status: "exited", exit_code: 3, verdict: "allow", output: printed },
    });
  });

  test("it reads no start-up file, has no input or terminal, and keeps git from paging or asking", async () => {
    const box = folders({ "~/.bashrc": "echo started", "~/env.sh": "echo started" });
    const { run } = await direct(box, { env: { BASH_ENV: join(box.home, "env.sh"), GIT_PAGER: "less" } });
    const { output } = await run("cat; (: < /dev/tty) 2> /dev/null || echo none; echo $GIT_PAGER $GIT_TERMINAL_PROMPT");
    expect(output).toBe("none\ncat 0\n[Exit code 0.]");
  });

  test("bad arguments name their cause, and a command too long for one argument still runs", async () => {
    const { run } = await direct();
    expect((await run("ls", { cwd: "nowhere" })).output).toContain("`cwd` is not a folder: nowhere");
    expect((await run("ls", { workdir: "nowhere", description: "Lists." })).output).toContain("is not a folder");
    expect((await run("ls", { directory: "nowhere" })).output).toMatch(/unknown field `directory`.*`cwd`/);
    expect((await run(" ")).output).toContain("The command is empty.");
    expect((await run("true", { timeout_ms: Number.MAX_SAFE_INTEGER })).output).toBe("[Exit code 0.]");
    expect((await run("-x")).output).toContain("-x: command not found");
    expect((await run(`wc -c <<EOF\n${"x".repeat(140_000)}\nEOF`)).output).toBe("140001\n[Exit code 0.]");
  });

  test("of a flood the record keeps the head and the tail", async () => {
    const { app, run } = await direct();
    const { output, details } = await run(`echo first; yes ${"x".repeat(999)} | head -c 17000000; echo last`);
    expect(output).toMatch(/^first\n.*\nlast\n\[Exit code 0\.\]$/s);
    expect(await app.ok("runs/get", { id: details.run })).toMatchObject({ truncated: true });
  });

  test("a timeout ends the whole tree and returns what was printed", async () => {
    const { run, spawned, lastRun } = await direct();
    const { state, output } = await run(`echo begun; trap '' HUP; ${SPAWNING}; sleep 300`, { timeout_ms: 1000 });
    expect([state, output]).toEqual(["failed", expect.stringMatching(/^begun\n.*timed out after 1000 ms/s)]);
    await expect.poll(await spawned()).toEqual([]);
    expect(await lastRun()).toMatchObject({ status: "cancelled" });
  });

  test("the record shows the timeout as the deadline, and the human can lift it", async () => {
    const { app, send, ended, lastRun } = await direct();
    await send("Wait.", shell("until [ -e go ]; do sleep 0.02; done", { timeout_ms: 2000 }));
    await expect.poll(lastRun).toMatchObject({ status: "running" });
    const { id, deadline, started_at } = await lastRun();
    await app.ok("runs/lift_limits", { id });
    expect(Date.parse(deadline) - Date.parse(started_at)).toBeLessThan(3000);
    await expect.poll(() => Date.now() - Date.parse(deadline)).toBeGreaterThan(200);
    writeFileSync(join(app.workspace, "go"), "");
    expect((await ended()).calls[0].output).toBe("[Exit code 0.]");
  });

  test.each([
    ["runs/cancel", (run) => ({ id: run.id })],
    ["runs/stop_all", () => ({})],
    ["messages/abort", () => ({ node: "a" })],
  ])("its output shows while it runs, and %s ends it", async (command, body) => {
    const { app, send, ended, messages, spawned, lastRun } = await direct();
    await send("Wait.", shell(`echo begun; ${SPAWNING}; sleep 300`));
    const alive = await spawned();
    await expect.poll(async () => (await messages()).at(-1).parts[0]).toMatchObject({ output: "begun\n" });
    await app.ok(command, body(await lastRun()));
    expect((await ended()).calls[0].output).toBe("begun\n[The human stopped it.]");
    expect([alive(), (await lastRun()).status]).toEqual([[], "cancelled"]);
  });

  test.each([
    ["the agent", (app) => app.apply({ op: "remove_node", id: "a" })],
    ["the app", (app) => app.stop()],
  ])("what it leaves running does not hold up the call, and ends with %s", async (_, end) => {
    const { app, run, spawned, has } = await direct();
    const server = "(until [ -e go ]; do sleep 0.02; done; echo late && touch survived) &";
    expect((await run(`${server} ${SPAWNING}`)).output).toBe("[Exit code 0.]");
    await run("touch go");
    await expect.poll(() => has("survived")).toBe(true);
    const alive = await spawned();
    expect(alive()).toHaveLength(2);
    await end(app);
    await expect.poll(alive).toEqual([]);
  });

  test("after a crash the run is lost and its processes are gone", async () => {
    const box = folders();
    const { app, send, spawned, lastRun } = await direct(box);
    await send("Wait.", shell(`${SPAWNING}; sleep 300`));
    const alive = await spawned();
    await expect.poll(lastRun).toMatchObject({ status: "running" });
    await app.stop("SIGKILL");
    await expect.poll(alive).toEqual([]);
    expect(await (await serve(box)).ok("runs/list")).toMatchObject([{ status: "lost" }]);
  });

  test("neighbouring calls run side by side", async () => {
    const { turn } = await direct();
    const meeting = (own, other) => shell(`touch ${own}; until [ -e ${other} ]; do sleep 0.02; done`);
    const { calls } = await turn("Meet.", [meeting("a", "b"), meeting("b", "a")]);
    expect(calls.map((it) => it.details.exit_code)).toEqual([0, 0]);
  });

  test("it asks as terminal_run does, with its folder and the project's offer, and a rejection ends the turn", async () => {
    const { app, send, ended, asked, has, lastRun } = await direct(careful({ Makefile: "test:\n", "sub/x": "" }));
    await send("Go.", shell("touch made", { cwd: "sub" }), shell("rm Makefile"));
    const approval = await asked();
    expect(approval).toMatchObject({ tool: "shell", command: "touch made", cwd: `${app.workspace}/sub` });
    expect(approval.project).toContainEqual({ permission: "shell", pattern: "make test *" });
    expect(await lastRun()).toMatchObject({ id: approval.run, status: "awaiting_approval" });
    await app.ok("approvals/answer", { id: approval.id, answer: "once" });
    await expect.poll(() => app.ok("approvals/list")).toMatchObject([{ command: "rm Makefile" }]);
    await app.ok("approvals/answer", { id: (await asked()).id, answer: "reject" });
    expect([(await ended()).ending, has("sub/made"), has("Makefile")]).toEqual(["rejected", true, true]);
  });

  test("cwd is judged by where it leads, and a command that keeps failing asks", async () => {
    const box = folders();
    symlinkSync(box.home, join(box.workspace, "link"));
    const { app, run, send, asked } = await direct(box);
    await app.ok("policy/set", { rules: [rule("external_directory", "*", "deny")] });
    expect((await run("echo hello", { cwd: "link" })).output).toContain(`Nothing was done. \`${box.home}\``);
    await run("sleep 0.05");
    await send("Insist.", shell("false"), shell("false"), shell("false"));
    expect((await asked()).parts).toMatchObject([{ reason: expect.stringContaining("failed twice") }]);
  });

  test("in plan mode only what reads is run, whatever the rules allow", async () => {
    const { app, run, has } = await direct(folders({ file: "text\n" }));
    await app.ok("sessions/create", { node: "a", plan: true });
    expect((await run("cat file")).output).toBe("text\n[Exit code 0.]");
    for (const command of ["touch made", "echo x > made", "sed -i s/t/x/ file", "$(echo touch) made"]) {
      expect((await run(command)).output).toContain("you may only read");
    }
    expect([has("made"), text(app.workspace, "file")]).toEqual([false, "text\n"]);
  });

  const GUARDED = [add("f", "file", { path: "kept" }), wire("a", "f", { guardrail: "file_read_only" })];
  const SLY_WRITE = `python3 -c "open('ke' + 'pt', 'w').write('changed')"`;

  test("a guarded file is refused, and a change that gets past the rules raises an alert", async () => {
    const { app, run } = await direct(folders({ kept: "text" }));
    await app.apply(...GUARDED);
    await expectGaps(app, "a-f", "agent_unconfined a");
    expect((await run("echo x > kept")).output).toContain("A guardrail makes this file read-only.");
    await run(SLY_WRITE);
    await expect.poll(() => app.ok("alerts/list")).toMatchObject([{ node: "f", agents: ["a"] }]);
  });

  test("a confined agent's commands are in its sandbox, and the wire says so only while that is true", async () => {
    const { app, run, spawned } = await direct(folders({ kept: "text", "~/.ssh/key": "" }));
    await run(SPAWNING);
    const alive = await spawned();
    await app.apply(...GUARDED, { op: "update_node", id: "a", confined: true });
    await expectGaps(app, "a-f", "restart_pending a");
    await app.ok("pty/restart", { node: "a" });
    await expectGaps(app, "a-f");
    await expect.poll(alive).toEqual([]);

    expect((await run(SLY_WRITE)).output).toContain("Read-only file system");
    expect((await run("ls", { cwd: "~/.ssh" })).output).toContain("hides");
    expect((await run("sleep 300 &")).output).toContain("ends with it");
    expect(text(app.workspace, "kept")).toBe("text");
  });

  test("its change to a Specification is put down to the agent", async () => {
    const { app, run } = await direct(folders({ "spec.md": "# Cart\n\n- [ ] It adds up\n- [ ] It is quick\n" }));
    await app.apply(add("s", "specification", { path: "spec.md" }), wire("a", "s"));
    await app.ok("specs/get", { node: "s" });
    await run("sed -i /quick/d spec.md");
    expect(JSON.stringify((await app.ok("specs/get", { node: "s" })).changes)).toContain("Builder");
  });
});

describe("with a Terminal", () => {
  test("the human sees the command, and the model is told if the shell is elsewhere", async () => {
    const { app, run, lastRun } = await wired(folders({ "sub/x": "" }));
    expect(await run("echo $((6 * 7)); false")).toMatchObject({ state: "done", output: "42\n[Exit code 1.]" });
    await app.shows("t", /echo \$\(\(6 \* 7\)\)[^]*42/);
    expect(await lastRun()).toMatchObject({ actor: "a", terminal: "t", exit_code: 1 });
    await run("cd sub");
    expect((await run("true")).output).toContain(`It ran in ${app.workspace}/sub`);
  });

  test.each(["bash", "zsh", "fish"])("cwd does not move the human's %s", async (program) => {
    const odd = "it's $HOME \\ `x`";
    const { app, run, lastRun } = await wired(folders({ [`${odd}/x`]: "", "~/.zshrc": "" }), { shell: program });
    expect((await run("pwd", { cwd: odd })).output).toBe(`${app.workspace}/${odd}\n[Exit code 0.]`);
    expect(await lastRun()).toMatchObject({ command: "pwd", cwd: `${app.workspace}/${odd}` });
    expect((await run("pwd")).output).toBe(`${app.workspace}\n[Exit code 0.]`);
  });

  test("neighbouring calls run in their order, and waiting for one is not counted against the next", async () => {
    const { app, turn } = await wired();
    const quick = [2, 3, 4].map((it) => shell(`echo ${it} >> order`, { timeout_ms: 1000 }));
    const { calls } = await turn("Count.", [shell("sleep 1.2; echo 1 >> order"), ...quick]);
    expect(calls.map((it) => it.details.exit_code)).toEqual([0, 0, 0, 0]);
    expect(text(app.workspace, "order")).toBe("1\n2\n3\n4\n");
  });

  test("the timeout starts after approval, and stops the command", async () => {
    const { app, send, ended, asked, run } = await wired(careful());
    await send("Go.", shell("touch made; echo begun; sleep 300", { timeout_ms: 700 }));
    const { id, asked_at, tool, node } = await asked();
    expect([tool, node]).toEqual(["terminal_run", "t"]);
    await expect.poll(() => Date.now() - Date.parse(asked_at)).toBeGreaterThan(800);
    await app.ok("approvals/answer", { id, answer: "once" });
    expect((await ended()).calls[0].output).toMatch(/^begun\n.*timed out/s);
    expect((await run("echo free")).output).toBe("free\n[Exit code 0.]");
  });

  test("an abort withdraws a command that awaits approval", async () => {
    const { app, send, ended, asked, lastRun } = await wired(careful());
    await send("Go.", shell("touch made"));
    await asked();
    await app.ok("messages/abort", { node: "a" });
    expect([(await ended()).ending, await app.ok("approvals/list")]).toEqual(["aborted", []]);
    expect(await lastRun()).toMatchObject({ status: "cancelled" });
  });

  test("a prompt is handed back with the run's id, to be answered", async () => {
    const { run, call } = await wired();
    const { output, details } = await run("read -p 'Name? ' name; echo hello $name");
    expect(output).toContain(`needs_input: the run ${details.run} is at a prompt`);
    expect((await run("true")).output).toContain(`your run ${details.run} is at a prompt`);
    await call("terminal_send", { node: "t", data: "Ada\r" });
    expect((await call("terminal_wait", { run: details.run })).output).toContain("hello Ada");
  });

  test("while the human has the line it uses another Terminal, or else runs nothing", async () => {
    const { app, run, has, lastRun } = await wired();
    await app.type("t", "half a comm");
    await app.shows("t", /half a comm/);
    expect(await run("touch made", { timeout_ms: 300 })).toMatchObject({ state: "failed" });
    expect(has("made")).toBe(false);
    await app.apply(add("u", "terminal"), wire("a", "u"));
    await app.ready("u");
    await run("touch made");
    expect(await lastRun()).toMatchObject({ terminal: "u", exit_code: 0 });
  });

  test("neither a rule against the Terminal nor a read-only wire leads to a process of its own", async () => {
    const { app, run, has } = await wired();
    await app.ok("policy/set", { rules: [rule("terminal_run", "Build", "deny")] });
    expect((await run("touch made")).output).toContain("The rule `Build` denies it.");
    await app.apply({ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" });
    expect((await run("touch made")).output).toContain("Your Terminals are read-only");
    expect(has("made")).toBe(false);
  });
});
