// What every integrated shell must do, asked of each real one in the same way.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { durableFolders } from "../support/durable";
import { add, folders, sharedShell, wire } from "../support/serve";
import { home, installed, SHELLS } from "../support/shells";

/** Set PATCHBAY_DURABLE to ask it of durable Terminals. */
const durable = !!process.env.PATCHBAY_DURABLE;

describe.each(SHELLS)("$name", (shell) => {
  const start = (lines = [], files = {}) =>
    sharedShell(durableFolders({ ...home(shell, ...lines), ...files }), { shell: shell.path, durable });

  test("shows a run under its author, and gives its own output and exit code", async () => {
    const { app, run } = await start();
    const command = "sh -c 'echo out; echo err >&2; exit 7'";
    expect(await run(command)).toMatchObject({ status: "exited", exit_code: 7, output: "out\nerr\n" });
    await app.shows("t", new RegExp(`(^|\\n)\\$ \\[Builder\\] ${command}\\nout\\nerr\\n\\$$`));
    expect(await run("echo fine")).toMatchObject({ exit_code: 0, output: "fine\n" });
    expect(await run("printf partial")).toMatchObject({ exit_code: 0, output: expect.stringMatching(/^partial\n?$/) });
    await run("sh -c 'exit 7'");
    expect([0, 7]).not.toContain((await run("cd /no/such/folder")).exit_code);
    expect(await app.read("t")).not.toContain("patchbay_");
  });

  test("keeps cd and export, and a wire's variable beats the user's own", async () => {
    const { app, run } = await start([shell.export("SQL", "mine")], { "sub/a b.sql": "" });
    await run(`cd sub; ${shell.export("KEPT", "yes")}`);
    expect((await run("printenv KEPT; /bin/pwd")).output).toBe(`yes\n${app.workspace}/sub\n`);
    await expect.poll(() => app.status("t")).toMatchObject({ cwd: `${app.workspace}/sub` });
    await app.apply(add("f", "file", { path: "sub/a b.sql" }), wire("f", "t", { env: "SQL" }));
    await app.ok("pty/restart", { node: "t" });
    expect((await run(`echo "${shell.variable("SQL")}"; ls`)).output).toBe(`${app.workspace}/sub/a b.sql\n'a b.sql'\n`);
  });

  test("gives a check its own exit code, and stays where it was whatever the check does", async () => {
    const checks = ["cd sub; sh -c 'exit 3'", "sh -c 'test -d sub'", "no-such-program", "cd nowhere", "exit 0"];
    const spec = checks.map((check) => `- [ ] It works \`$ ${check}\`\n`).join("");
    const { app, agent } = await start([], { "spec.md": spec, "sub/a": "" });
    await app.apply(add("s", "specification", { path: "spec.md" }), wire("a", "s"));
    const { criteria } = await agent.ok("spec_verify", { node: "s", terminal: "t" });
    expect(criteria.map((it) => it.state)).toEqual(["failed", "passed", "failed", "failed", "passed"]);
    expect(criteria[0].evidence.exit_code).toBe(3);
  });

  test("delivers a command byte for byte", async () => {
    const { run } = await start();
    const script = `sh -c 'printf %s "$1" | od -An -tx1' -`;
    for (const [command, output] of [
      ['echo "wow!!"', "wow!!\n"],
      [`${script} 'a\tb\x01é'`, " 61 09 62 01 c3 a9\n"],
      [shell.heredoc, "first\nsecond\n"],
      ["echo a # ; echo b", "a\n"],
      ["# only a comment", ""],
      [`sh -c 'printf %s "$1" | wc -c' - ${"x".repeat(100_000)}`, "100000\n"],
    ]) {
      expect(await run(command)).toMatchObject({ exit_code: 0, output });
    }
  });

  test("treats what does not parse as an ordinary error, and harms nobody's next line", async () => {
    const { app, run } = await start();
    for (const command of ["echo 'open", 'echo "open', "echo $(", "echo a |", ")"]) {
      expect(await run(command)).toMatchObject({ status: "exited", exit_code: expect.toSatisfy((it) => it > 0) });
    }
    for (const command of ["echo a \\", "echo a \\\n", "cat <<EOF\nno end"]) {
      expect((await run(command)).status).toBe("exited");
    }
    await app.type("t", "echo still-mine\r");
    await app.shows("t", /^still-mine$/m);
  });

  test("survives a command that exits or fails strictly", async () => {
    const { run } = await start();
    const pid = (await run(shell.pid)).output;
    expect(await run("exit 3")).toMatchObject({ exit_code: 3, subshell: expect.stringContaining("persist") });
    expect(await run(shell.strict)).toMatchObject({ exit_code: 1, output: expect.not.stringMatching(/^no$/m) });
    expect((await run(shell.pid)).output).toBe(pid);
  });

  test("has paging off for that run only", async () => {
    const { app, run } = await start([shell.export("PAGER", "less")]);
    const commit = (n) => `commit refs/heads/main\ncommitter n <e> ${n} +0000\ndata <<EOF\n${n}\nEOF\n`;
    execFileSync("git", ["init", "-q", "-b", "main"], { cwd: app.workspace, env: app.env });
    const input = Array.from({ length: 500 }, (_, n) => commit(n)).join("");
    execFileSync("git", ["fast-import", "--quiet"], { cwd: app.workspace, env: app.env, input });
    expect((await run("git status -s; git log --format=%s")).output.split("\n")).toHaveLength(501);
    await app.type("t", "sh -c 'echo pager=$PAGER,$GIT_PAGER,$PATCHBAY_RUN.'\r");
    await app.shows("t", "pager=less,,.");
  });

  test("is not fooled by printed marks", async () => {
    const marks = "\x1b]133;D;0\x07\x1b]633;D;0\x07\x1b]7770;x;99;end;0\x07\x1b]7770;x;100;prompt;0;/\x07";
    const { run } = await start([], { marks });
    expect(await run("cat marks; sh -c 'echo still; exit 4'")).toMatchObject({ exit_code: 4, output: "still\n" });
  });

  test.each([
    ["a plain prompt", [], /\$ \[Builder\] hello/],
    ["vi mode", [shell.vi], /\$ \[Builder\] hello/],
    ["starship", [shell.starship(installed("starship"))], /❯ \[Builder\] hello/],
  ])("keeps the user's aliases, hooks and %s", async (_, lines, prompt) => {
    const { app, run } = await start([shell.alias, shell.hook, ...lines]);
    for (const round of [1, 2]) expect(await run("hello"), `round ${round}`).toMatchObject({ output: "hi\n" });
    expect((await run("sh -c 'exit 9'")).exit_code).toBe(9);
    expect(await app.read("t")).toMatch(prompt);
    expect(await app.read("t")).not.toContain("patchbay_");
    // In PowerShell the hook is the prompt, which starship replaces.
    if (!(shell.name === "pwsh" && lines.join().includes("starship"))) {
      expect(readFileSync(join(app.home, "hook"), "utf8")).toMatch(/^(x\n){3,}$/);
    }
  });

  test("goes on after a theme replaces the prompt and its hooks", async () => {
    const { app, run } = await start();
    await app.type("t", `${shell.retheme}\r`);
    await app.shows("t", /^new>$/m);
    expect(await run("echo a")).toMatchObject({ exit_code: 0, output: "a\n" });
    expect(await run("echo b")).toMatchObject({ exit_code: 0, output: "b\n" });
    expect(await app.read("t")).toContain("new> [Builder] echo b");
  });

  test("leaves the human's line alone in every state, and runs once it is free", async () => {
    const { app, run, refusedRun } = await start();
    for (const [keys, shown, finish, result] of [
      ["echo git com", "git com", "mit-x\r", /^(git com|git\ncom)mit-x$/m],
      ["echo abx\x7f\x01", "echo ab", "\x05c\r", /^abc$/m],
      ["\x12", /search|bck/, "\x03", /\$$/],
      [shell.unfinished[0], "'one", shell.unfinished[1], /^one\ntwo$/m],
      [`${shell.secret}\r`, "secret", "four\r", /\$$/],
      ["python3 -q\r", ">>>", "6 * 7\r\x04", /^42$/m],
      ["vim -u NONE\r", /^~$/m, ":q\r", /\$$/],
      ["sleep 600\r", "sleep 600", "\x03", /\$$/],
    ]) {
      await app.type("t", keys);
      await app.shows("t", shown);
      expect((await refusedRun("touch ran", { wait_ms: 400 })).code, keys).toBe("busy");
      await app.type("t", finish.replace("\r\x04", "\r"));
      await app.shows("t", result);
      if (finish.endsWith("\x04")) await app.type("t", "\x04");
      expect((await run("echo free")).output, keys).toBe("free\n");
    }
    await app.type("t", "typo");
    await app.type("t", shell.eraseLine);
    expect((await run("echo erased")).output).toBe("erased\n");
    expect(await app.read("t")).not.toMatch(/24;8|touch|patchbay_/);
    expect(existsSync(join(app.workspace, "ran"))).toBe(false);
  });

  test("keeps runs out of the human's history", async () => {
    const { app, run } = await start();
    await app.type("t", "echo mine\r");
    await run("echo theirs");
    await app.shows("t", /\ntheirs\n\$$/);
    await app.type("t", "\x1b[A");
    await app.shows("t", /\$ echo mine$/);
  });

  test.each([
    ["stops at once", "sh -c 'echo started; sleep 600'"],
    ["handles the interrupt", `sh -c 'trap "exit 0" INT; echo started; while :; do sleep 0.1; done'`],
    ["ignores the interrupt", `sh -c 'trap "" INT; echo started; sleep 600'`],
  ])("cancels all of a command whose program %s", async (_, program) => {
    const { app, agent, run } = await start();
    const { run: id } = await run(`${program}; touch after`, { wait_ms: 0 });
    await app.shows("t", /^started/m);
    const cancelled = await agent.ok("terminal_cancel", { run: id });
    expect(cancelled).toMatchObject({ status: "cancelled", exit_code: expect.toSatisfy((it) => it > 0) });
    expect((await run("ls; pgrep --runstates S,R --session 0 sleep")).output).toBe("");
  });

  test("lets the agent answer its run's prompt, and discards what the program did not read", async () => {
    const { app, agent, run } = await start();
    const asked = await run(`sh -c 'printf "Name? "; read name; echo "hi $name"'`);
    expect(asked).toMatchObject({ status: "needs_input", needs: "answer", output: "Name? " });
    await agent.ok("terminal_send", { node: "t", data: "you\rtouch smuggled\rtouch half" });
    const done = await agent.ok("terminal_wait", { run: asked.run });
    expect(done).toMatchObject({ status: "exited", exit_code: 0, output: expect.stringContaining("hi you\n") });
    expect((await run("ls")).output).toBe("");
    expect(await app.ok("runs/list")).toContainEqual(expect.objectContaining({ actor: "a", keys: true }));
  });

  test("lists what a run left behind, and ends it", async () => {
    const { app, run } = await start();
    const { run: id } = await run("sh -c 'setsid sleep 601 > /dev/null 2>&1 &'");
    await expect.poll(() => app.status("t")).toMatchObject({ leftovers: [{ command: "sleep 601", run: id }] });
    const [{ pid }] = (await app.status("t")).leftovers;
    await app.ok("pty/end_leftovers", { node: "t" });
    expect((await app.status("t")).leftovers).toEqual([]);
    expect(existsSync(`/proc/${pid}/exe`)).toBe(false);
  });

  test("says that integration is lost after exec, until a restart", async () => {
    const { app, run, refusedRun } = await start();
    await app.type("t", "exec bash\r");
    await expect.poll(() => app.status("t")).toMatchObject({ integration: "lost", foreground: "bash" });
    expect(await refusedRun("true")).toMatchObject({ code: "unsupported", message: expect.stringContaining("lost") });
    await app.ok("pty/restart", { node: "t" });
    expect((await run("echo back")).output).toBe("back\n");
  });
});

// PowerShell has no job control.
test.each(SHELLS.slice(0, -1))("in $name, Ctrl-Z ends a run without running the rest of it", async (shell) => {
  const { app, agent, run } = await sharedShell(folders(home(shell)), { shell: shell.path });
  await run("true");
  const { run: id } = await run("sh -c 'echo started; exec sleep 600'; touch after", { wait_ms: 0 });
  await app.shows("t", /^started/m);
  await app.type("t", "\x13\x11\x1a");
  expect((await agent.ok("terminal_wait", { run: id })).status).toBe("cancelled");
  expect((await run("ls")).output).toBe("");
});

test("what replaced the shell is named, and not a job that was left in its group", async () => {
  const { app } = await sharedShell();
  await app.type("t", "set +m; sleep 600 & exec cat\r");
  await expect.poll(() => app.status("t")).toMatchObject({ integration: "lost", foreground: "cat" });
});

test("PowerShell never goes on to the statement after a cancelled program", async () => {
  const pwsh = SHELLS[4];
  const { app, agent, run } = await sharedShell(folders(home(pwsh)), { shell: pwsh.path });
  // It is a race, which a statement that starts no program is the likeliest to win.
  for (let round = 0; round < 8; round++) {
    const command = `sh -c 'echo started ${round}; exec sleep 600'; [IO.File]::WriteAllText("$PWD/after", '')`;
    const running = run(command);
    await app.shows("t", new RegExp(`^started ${round}`, "m"));
    await agent.ok("terminal_cancel", { run: (await app.ok("runs/list"))[0].id });
    expect(await running).toMatchObject({ status: "cancelled", exit_code: 130 });
  }
  expect((await run("ls")).output).toBe("");
});

test("an agent's request does not disturb zsh's walk through the history", async () => {
  const zsh = SHELLS[1];
  const widget = "up-line-or-beginning-search";
  const rc = home(zsh, `autoload ${widget}; zle -N ${widget}; bindkey '^[[A' ${widget}`);
  const { app, refusedRun } = await sharedShell(folders(rc), { shell: zsh.path });
  for (const word of ["one", "two"]) {
    await app.type("t", `echo ${word}\r`);
    await app.shows("t", new RegExp(`\n${word}\n\\$$`));
  }
  await app.type("t", "\x1b[A");
  expect((await refusedRun("true", { wait_ms: 1000 })).code).toBe("busy");
  await app.type("t", "\x1b[A");
  await app.shows("t", /\$ echo one$/);
});
