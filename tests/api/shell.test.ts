// One shell, shared by a human and agents.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

describe("an agent's run", () => {
  test("shows under its name, returns the output and the exit code, and is recorded", async () => {
    const { app, run } = await sharedShell();
    const command = "echo out; echo err >&2; (exit 7)";
    const result = await run(command);
    expect(result).toEqual({ run: result.run, status: "exited", exit_code: 7, output: "out\nerr\n", truncated: false });
    await expect.poll(() => app.read("t")).toBe(`$ [Builder] ${command}\nout\nerr\n$`);
    expect(await app.ok("runs/list")).toMatchObject([
      { id: result.run, actor: "a", terminal: "t", cwd: app.workspace, command, status: "exited", exit_code: 7 },
    ]);
    expect((await app.ok("runs/get", { id: result.run })).output).toBe("out\nerr\n");
  });

  test("keeps its cd and export, and stays out of the human's history", async () => {
    const { app, agent, run } = await sharedShell(folders({ "sub/x": "" }));
    await run("cd sub && export KEPT=yes");
    expect((await run('echo "$KEPT $PWD"')).output).toBe(`yes ${app.workspace}/sub\n`);
    expect((await agent.ok("terminal_read", { node: "t", view: "screen" })).cwd).toBe(`${app.workspace}/sub`);
    await app.type("t", "history; echo end-$KEPT\r");
    await app.shows("t", /\n +1 +history; echo end-\$KEPT\nend-yes/);
    expect(await app.ok("runs/list")).toHaveLength(2);
  });

  test("that does not parse is an ordinary error, and harms nobody's next line", async () => {
    const { app, run } = await sharedShell();
    for (const [index, command] of [
      "echo 'open",
      'echo "open',
      "echo $(",
      "echo `",
      "if true; then",
      "a |",
      ")",
    ].entries()) {
      expect(await run(command)).toMatchObject({ exit_code: 2, output: expect.stringContaining("unexpected") });
      await run("echo a \\");
      await app.type("t", `if true; then echo fine-${index}; fi\r`);
      await app.shows("t", `\nfine-${index}\n`);
    }
  });

  test("cannot end the human's shell", async () => {
    const { run } = await sharedShell(folders({ "strict.sh": "set -eu\n" }));
    const shell = (await run("echo $$")).output;
    expect(await run("set -e; false; echo no")).toMatchObject({ exit_code: 1, output: "" });
    expect(await run("exit 3")).toMatchObject({ exit_code: 3, output: "" });
    expect(await run("exec echo replaced")).toMatchObject({ exit_code: 0, output: "replaced\n" });
    await run(". ./strict.sh");
    expect((await run("false")).exit_code).toBe(1);
    expect((await run("echo $$")).output).toBe(shell);
  });

  test("does not leave tracing on", async () => {
    const { run } = await sharedShell();
    expect((await run("set -x; echo x")).output).toMatch(/^\++ echo x\nx\n$/);
    expect((await run("echo y")).output).toBe("y\n");
  });

  test("does not end at a replay of its own Terminal", async () => {
    const { run } = await sharedShell();
    // Every mark that this shell has made so far, as a recording of it would hold them.
    const marks = String.raw`for n in $(seq $__patchbay_serial); do printf '\e]7770;%s;%s;end;0\a' $__patchbay_nonce $n; done`;
    expect(await run(`${marks}; echo still; false`)).toMatchObject({ exit_code: 1, output: "still\n" });
  });

  test("returns the start and end of long output, and pages the rest", async () => {
    const { agent, run } = await sharedShell();
    const first = await run("seq 50000");
    expect(first).toMatchObject({ truncated: true, output: expect.stringMatching(/^1\n2\n[^]*omitted[^]*\n50000\n$/) });
    let [whole, offset] = ["", 0];
    while (offset !== undefined) {
      const page = await agent.ok("terminal_wait", { run: first.run, offset });
      [whole, offset] = [whole + page.output, page.next_offset];
    }
    expect(whole).toBe(execFileSync("seq", ["50000"], { encoding: "utf8" }));
  });

  test("can be waited for and cancelled by its own agent only", async () => {
    const { app, agent, run } = await sharedShell();
    await app.apply(external("b"), wire("b", "t"));
    const other = await app.agent("b");
    const started = await run("echo started; sleep 600; echo never", { wait_ms: 0 });
    expect(started.status).toBe("running");
    await expect
      .poll(() => agent.ok("terminal_wait", { run: started.run, wait_ms: 10 }))
      .toMatchObject({ status: "running", output: "started\n" });
    const refusal = await other.refused("terminal_cancel", { run: started.run });
    expect(refusal).toEqual(await other.refused("terminal_wait", { run: "no-such-run" }));
    expect((await other.refused("terminal_run", { node: "t", command: "ls", wait_ms: 0 })).message).toContain(
      "Builder",
    );

    const cancelled = await agent.ok("terminal_cancel", { run: started.run });
    expect(cancelled).toMatchObject({ status: "cancelled", exit_code: 130 });
    expect(cancelled.output).not.toContain("never");
    expect((await run("echo ${GIT_PAGER}")).output).toBe("cat\n");
  });

  test("is killed if it ignores the interrupt, and the human can stop it too", async () => {
    const { app, agent, run } = await sharedShell();
    const { run: id } = await run(`sh -c 'trap "" INT; echo deaf; sleep 600'`, { wait_ms: 0 });
    await app.shows("t", /^deaf/m);
    await app.ok("runs/cancel", { id });
    expect(await agent.ok("terminal_wait", { run: id })).toMatchObject({ status: "cancelled" });
  });

  test("is lost if the shell is restarted under it", async () => {
    const { app, agent, run } = await sharedShell();
    const { run: id } = await run("sleep 600", { wait_ms: 0 });
    await app.ok("pty/restart", { node: "t" });
    const lost = await agent.ok("terminal_wait", { run: id });
    expect([lost.status, lost.exit_code]).toEqual(["lost", undefined]);
  });

  test("is lost, rather than an error, when the app quits under it", async () => {
    const { app, run } = await sharedShell();
    const running = run("echo started; sleep 600");
    await app.shows("t", /^started/m);
    await app.stop();
    expect((await running).status).toBe("lost");
  });

  test("that is turned away hears of the free Terminals, or else the human is offered one", async () => {
    const { app, refusedRun } = await sharedShell();
    await app.type("t", "x");
    await app.apply(add("guarded", "terminal"), wire("a", "guarded", { guardrail: "terminal_read_only" }));
    await app.ready("guarded");
    expect((await refusedRun("true", { wait_ms: 0 })).message).toContain("No other Terminal");
    expect((await app.status("t")).turned_away).toEqual(["a"]);

    await app.apply(add("u", "terminal", { label: "Spare" }), wire("a", "u"));
    await expect.poll(async () => (await app.status("t")).turned_away).toEqual([]);
    expect((await refusedRun("true", { wait_ms: 0 })).message).toMatch(/Free now: Terminal "Spare" \(id u\)\.$/);
  });

  test("takes its turn with other agents' runs", async () => {
    const { app, run } = await sharedShell();
    await app.apply(external("b"), wire("b", "t"));
    const other = await app.agent("b");
    await app.type("t", "x");
    const runs = [];
    for (const [index, actor] of ["a", "b", "a", "b"].entries()) {
      const command = `echo ${index} >> order; echo ${index}`;
      runs.push(actor === "a" ? run(command) : other.ok("terminal_run", { node: "t", command }));
      await expect.poll(async () => (await app.status("t")).waiting).toHaveLength(index + 1);
    }
    await app.type("t", "\x7f");
    expect((await Promise.all(runs)).map((it) => it.output)).toEqual(["0\n", "1\n", "2\n", "3\n"]);
    expect(readFileSync(join(app.workspace, "order"), "utf8")).toBe("0\n1\n2\n3\n");
  });
});

describe("the human has priority", () => {
  test("half a line makes a run busy, stays intact, and the run never happens", async () => {
    const { app, run, refusedRun } = await sharedShell();
    await app.type("t", "echo hal");
    expect(await refusedRun("touch ran", { wait_ms: 500 })).toEqual({
      code: "busy",
      message: expect.stringContaining("the human has typed"),
    });
    expect(await app.read("t")).toBe("$ echo hal");
    await app.type("t", "f\r");
    await run("true");
    expect(await app.read("t")).toMatch(/^\$ echo half\nhalf\n/);
    expect(existsSync(join(app.workspace, "ran"))).toBe(false);
    expect(await app.ok("runs/list")).toHaveLength(1);
  });

  test.each([
    ["edited text", "echo abx\x7f\x01", "\x05c\r", /^abc$/m],
    ["a recalled command", "echo again\r", "", /^again$/m],
    ["a search", "\x12ech", "\x07echo ok\r", /^ok$/m],
    ["an unfinished command", "echo 'one\r", "two'\r", /^one\ntwo$/m],
    ["a quoted key", "echo a\x16", "\tb | od -An -c\r", /a +b/],
    ["a prompt of the shell's own", "read -e answer; echo got:$answer\r", "mine\r", /^got:mine$/m],
    ["a password prompt", "read -s secret; echo got:${#secret}\r", "four\r", /got:4$/m],
    ["a program that reads", "cat\r", "\x04echo ok\r", /^ok$/m],
  ])("%s is left alone", async (name, before, after, result) => {
    const { app, refusedRun } = await sharedShell();
    await app.type("t", name === "a recalled command" ? `${before}\x1b[A` : before);
    expect((await refusedRun("touch ran", { wait_ms: 1200 })).code).toBe("busy");
    await app.type("t", after);
    await app.shows("t", result);
    expect(await app.read("t")).not.toMatch(/777|touch/);
  });

  test("the human's process is named, and never interrupted", async () => {
    const { app, agent, run, refusedRun } = await sharedShell();
    const earlier = await run("true");
    await app.type("t", "true | sleep 600\r");
    await expect.poll(() => app.status("t")).toMatchObject({ foreground: "sleep 600" });
    expect((await refusedRun("ls", { wait_ms: 100 })).message).toContain("the human is running `sleep 600`");
    expect((await agent.ok("terminal_cancel", { run: earlier.run })).status).toBe("exited");
    expect((await agent.ok("terminal_read", { node: "t", view: "tail" })).foreground).toBe("sleep 600");
  });

  test.each(["http", "stdio"])("a waiting run is dropped when its agent hangs up over %s", async (transport) => {
    const { app } = await sharedShell();
    const agent = await app.agent("a", transport);
    await app.type("t", "x");
    const call = agent.ok("terminal_run", { node: "t", command: "true", wait_ms: 600_000 });
    await expect.poll(async () => (await app.status("t")).waiting).toEqual(["a"]);
    await Promise.all([agent.client.close(), expect(call).rejects.toThrow("closed")]);
    await expect.poll(async () => (await app.status("t")).waiting).toEqual([]);
  });

  test("a waiting run is dropped when its guardrail is set or its call is cancelled", async () => {
    const { app, agent, run, refusedRun } = await sharedShell();
    const waiting = (count) => expect.poll(async () => (await app.status("t")).waiting).toHaveLength(count);
    await app.type("t", "x");

    const abort = new AbortController();
    const call = { name: "terminal_run", arguments: { node: "t", command: "touch ran" } };
    const cancelled = agent.client.callTool(call, undefined, { signal: abort.signal });
    await waiting(1);
    abort.abort();
    await expect(cancelled).rejects.toThrow("abort");
    await waiting(0);

    const refusal = refusedRun("touch ran");
    await waiting(1);
    await app.apply({ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" });
    expect((await refusal).code).toBe("guardrail");
    await app.apply({ op: "set_guardrail", id: "a-t", guardrail: null });
    await app.type("t", "\x7f");
    expect((await run("ls")).output).toBe("");
  });
});

describe("the user's shell", () => {
  test.each([
    ["a theme that rebuilds the prompt", `theme() { PS1="[$?] "; }; PROMPT_COMMAND=theme`],
    ["vi mode", "set -o vi"],
    ["strict options", "set -uaC; shopt -u promptvars"],
    ["aliases for builtins", "alias read=false local=false eval=false bind=false printf=false"],
    ["a DEBUG trap and a two-line prompt", String.raw`trap 'last=$BASH_COMMAND' DEBUG; PS1='\w\n> '`],
  ])("works with %s", async (_, rc) => {
    const { run } = await sharedShell(folders({ "~/.bashrc": `alias hello='echo a'\n${rc}\n` }));
    expect(await run("hello")).toMatchObject({ exit_code: 0, output: "a\n" });
    expect(await run("echo b; false")).toMatchObject({ exit_code: 1, output: "b\n" });
  });

  test("survives having its hooks replaced later", async () => {
    const { app, run } = await sharedShell();
    await app.type("t", `PROMPT_COMMAND='PS1="new> "'\r`);
    expect((await run("unset PROMPT_COMMAND; PS1='newer> '; echo a")).output).toBe("a\n");
    expect((await run("echo b")).output).toBe("b\n");
    expect(await app.read("t")).toContain("newer> [Builder] echo b");
  });

  test("that cannot take the integration says why", async () => {
    const app = await serve(folders({ "~/.bashrc": "set +o emacs" }));
    await app.apply(add("t", "terminal"), external("a"), wire("a", "t"));
    expect(await (await app.agent("a")).refused("terminal_run", { node: "t", command: "true" })).toEqual({
      code: "unsupported",
      message: expect.stringContaining("line editing is turned off"),
    });
  });

  test("without integration still works for the human and for reading", async () => {
    const app = await serve();
    await app.apply(add("t", "terminal", { shell: "dash" }), external("a"), wire("a", "t"));
    const agent = await app.agent("a");
    await app.type("t", "echo $((6 * 7))\r");
    expect((await agent.ok("terminal_read", { node: "t", view: "screen", until: "42$" })).matched).toBe(true);
    expect(await agent.refused("terminal_run", { node: "t", command: "true" })).toEqual({
      code: "unsupported",
      message: expect.stringContaining("dash"),
    });
  });
});
