// The human's ssh connection and REPL, and what a grant allows in them.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ALLOW_ON_STAGING } from "../support/programs";
import { external, folders, sharedShell, wire } from "../support/serve";
import { home, SHELLS } from "../support/shells";
import { startSshd } from "../support/sshd";

const GRANT = { node: "t", agent: "a" };

async function connected(remoteShell = "/bin/bash", local = SHELLS[0]) {
  const shared = await sharedShell(folders(home(local)), { shell: local.path });
  const sshd = await startSshd(shared.app.root, remoteShell);
  onTestFinished(sshd.stop);
  await shared.app.ok("allowances/add", ALLOW_ON_STAGING);
  await shared.app.type("t", `${sshd.command}\r`);
  await shared.app.shows("t", /\n(remote\$|[#$])$/);
  return { ...shared, sshd, guest: async () => (await shared.app.status("t")).guest };
}

test("on a host each command asks, whatever the local rules, until it is allowed for that host", async () => {
  const { app, agent, run } = await connected();
  await app.ok("allowances/remove", ALLOW_ON_STAGING);
  await app.ok("pty/grant", GRANT);
  const { run: id } = await run("uname", { wait_ms: 0 });
  const [approval] = await app.ok("approvals/list");
  expect(approval).toMatchObject({ host: "staging", always: [{ pattern: "uname", host: "staging" }], project: [] });
  await app.ok("approvals/answer", { id: approval.id, answer: "always" });
  expect(await agent.ok("terminal_wait", { run: id })).toMatchObject({ output: "Linux\n", host: "staging" });
  expect((await run("uname")).exit_code).toBe(0);
  expect((await run("pwd", { wait_ms: 0 })).status).toBe("awaiting_approval");
});

describe.each(["/bin/bash", "/usr/bin/zsh"])("on a host with %s", (shell) => {
  test("an agent reads, and once granted runs with true exit codes", async () => {
    const { app, agent, run, refusedRun, sshd, guest } = await connected(shell);
    expect((await agent.ok("terminal_read", { node: "t", view: "screen" })).text).toMatch(/remote\$$/);
    expect(await refusedRun("true", { wait_ms: 100 })).toEqual({
      code: "busy",
      message: expect.stringContaining("grant"),
    });

    await app.ok("pty/grant", GRANT);
    expect(await guest()).toMatchObject({ host: "staging", granted: ["a"], identity: expect.stringContaining("@") });
    expect(await run("echo $HOME; (exit 9)")).toMatchObject({
      exit_code: 9,
      output: `${sshd.home}\n`,
      host: "staging",
    });
    await run("mkdir sub; cd sub; export KEPT=yes");
    expect((await run('echo "$KEPT!!" ${PWD##*/} é\n# done')).output).toBe("yes!! sub é\n");
    expect((await run(`printf %s '\n~.${"x".repeat(100_000)}\t\x03' | wc -c`)).output).toBe("100005\n");
    expect((await run("exit 3")).exit_code).toBe(3);
    expect((await run("echo 'open")).exit_code).toBeGreaterThan(0);
    const { run: id } = await run("echo started; sleep 600", { wait_ms: 500 });
    await app.shows("t", /^started/m);
    expect(await agent.ok("terminal_cancel", { run: id })).toMatchObject({ status: "cancelled", exit_code: 130 });

    const text = await app.read("t");
    expect(text).toContain("\nremote$ [Builder] echo $HOME; (exit 9)\n");
    expect(text).not.toMatch(/patchbay_|7770/);
    expect((await app.ok("runs/list"))[0]).toMatchObject({ host: "staging", cwd: `${sshd.home}/sub` });
  });

  test("the human's line is protected there, before the grant and after it", async () => {
    const { app, run, refusedRun } = await connected(shell);
    await app.type("t", "echo bef");
    expect((await app.refused("pty/grant", GRANT)).code).toBe("busy");
    await app.type("t", "ore\r");
    await app.shows("t", /\nbefore\nremote\$$/);
    await app.ok("pty/grant", GRANT);
    await app.type("t", "echo afx\x7f");
    expect((await refusedRun("true", { wait_ms: 1200 })).code).toBe("busy");
    await app.type("t", "ter\r");
    expect((await run("echo mine")).output).toBe("mine\n");
    expect(await app.read("t")).toContain("\nafter\n");
  });

  test("a grant is suspended in a nested ssh or shell, and ends with the connection", async () => {
    const { app, agent, run, refusedRun, sshd, guest } = await connected(shell);
    await app.ok("pty/grant", GRANT);
    for (const nested of [sshd.command, "bash"]) {
      await app.type("t", `${nested}\r`);
      await expect.poll(guest).toMatchObject({ suspended: true });
      expect((await refusedRun("touch ran", { wait_ms: 1000 })).message).toContain("suspended");
      expect((await agent.refused("terminal_send", { node: "t", data: "touch ran\r" })).code).toBe("denied");
      expect((await app.refused("pty/grant", GRANT)).code).toBe("busy");
      await app.type("t", "exit\r");
      expect((await run("ls")).output).toBe("");
    }
    await app.type("t", "exit\r");
    await expect.poll(guest).toBeUndefined();
    expect(await run("pwd")).toEqual(expect.not.objectContaining({ host: "staging" }));
    await app.type("t", `${sshd.command}\r`);
    await expect.poll(guest).toMatchObject({ host: "staging", granted: [] });
    expect((await refusedRun("true", { wait_ms: 100 })).code).toBe("busy");
  });

  test("a password prompt is known by its text, and is the human's to answer", async () => {
    const { app, agent, run } = await connected(shell);
    await app.ok("pty/grant", GRANT);
    const asked = await run(`python3 -c 'import getpass; print(len(getpass.getpass("[sudo] password for you: ")))'`);
    expect(asked).toMatchObject({ status: "needs_input", needs: "password" });
    expect((await agent.refused("terminal_send", { node: "t", data: "guess\r" })).code).toBe("denied");
    await app.type("t", "hunter2\r");
    expect((await agent.ok("terminal_wait", { run: asked.run })).output).toBe("[sudo] password for you: \n7\n");
  });
});

test.each(SHELLS.slice(1))("ssh can be granted from $name too", async (local) => {
  const { app, run, sshd } = await connected("/bin/bash", local);
  await app.ok("pty/grant", GRANT);
  expect((await run("pwd")).output).toBe(`${sshd.home}\n`);
});

test("a grant names one agent, and ends when it is revoked or the wire is guarded", async () => {
  const { app, run, refusedRun, guest } = await connected();
  await app.apply(external("b"), wire("b", "t"));
  const other = await app.agent("b");
  expect((await app.refused("pty/grant", { ...GRANT, pid: 1 })).code).toBe("conflict");
  await app.ok("pty/grant", { ...GRANT, pid: (await guest()).pid });
  const refusal = other.refused("terminal_run", { node: "t", command: "touch ran", wait_ms: 2000 });
  await expect.poll(async () => (await app.status("t")).waiting).toEqual(["b"]);
  expect((await run("ls", { wait_ms: 1500 })).output).toBe("");
  expect((await refusal).code).toBe("busy");

  await app.ok("pty/revoke", GRANT);
  expect((await refusedRun("true", { wait_ms: 100 })).code).toBe("busy");
  await app.ok("pty/grant", GRANT);
  await app.apply({ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" });
  expect((await app.refused("pty/grant", GRANT)).message).toContain("read-only");
  await app.apply({ op: "set_guardrail", id: "a-t", guardrail: null });
  expect((await guest()).granted).toEqual([]);
});

test("a run is lost when the connection drops, and a host with another shell is refused", async () => {
  const { app, agent, run, guest } = await connected();
  await app.ok("pty/grant", GRANT);
  const { run: id } = await run("sleep 5", { wait_ms: 500 });
  process.kill((await guest()).pid, "SIGKILL");
  expect((await agent.ok("terminal_wait", { run: id })).status).toBe("lost");

  const dash = await connected("/bin/dash");
  expect((await dash.app.refused("pty/grant", GRANT)).message).toContain("neither bash nor zsh");
  await dash.app.type("t", "echo $((6 * 7))\r");
  await dash.app.shows("t", /42$/m);
  expect(await dash.app.read("t")).not.toContain("7770");
});

test("a granted REPL takes raw keys, but not over the human's, through a door, or after it ends", async () => {
  const { app, agent, run } = await sharedShell();
  const [send, refusal] = [agent.ok, agent.refused].map((call) => (data) => call("terminal_send", { node: "t", data }));
  writeFileSync(join(app.workspace, "sudo"), "#!/bin/sh\necho inside; read line\n", { mode: 0o755 });
  await app.type("t", "python3 -q\r");
  await app.shows("t", />>>$/);
  expect((await refusal("1\r")).code).toBe("denied");
  await app.ok("pty/grant", GRANT);
  await send("import os; 6 * 7\r");
  await app.shows("t", /^42$/m);

  await app.type("t", "os.system('./su");
  expect((await refusal("1\r")).code).toBe("busy");
  await app.type("t", "do')\r");
  await app.shows("t", /^inside$/m);
  expect((await refusal("1\r")).message).toContain("suspended");
  await app.type("t", "\r");
  await app.shows("t", /\n0\n>>>$/);

  await send("exit()\rtouch smuggled\r");
  await expect.poll(async () => (await app.status("t")).guest).toBeUndefined();
  await run("true");
  expect(existsSync(join(app.workspace, "smuggled"))).toBe(false);
  expect((await refusal("ls\r")).code).toBe("denied");
});

test("no keys get through ssh by the agent's own run, by exec or by tmux", async () => {
  const { app, agent, run } = await sharedShell();
  const sshd = await startSshd(app.root);
  onTestFinished(sshd.stop);
  const refusal = async () => (await agent.refused("terminal_send", { node: "t", data: "ls\r" })).message;
  const own = await run(sshd.command);
  expect(await refusal()).toContain("another shell or machine");
  await agent.ok("terminal_cancel", { run: own.run });
  await run("true");

  await app.type("t", "PS1='inner$ ' sh\r");
  await app.shows("t", /\ninner\$$/);
  await app.ok("pty/grant", GRANT);
  await app.type("t", `exec ${sshd.command}\r`);
  await app.shows("t", /\nremote\$$/);
  expect(await refusal()).toContain("suspended");
  await app.type("t", "exit\r");
  await run("true");

  await app.type("t", "tmux -S socket new 'echo in tmux; read line'\r");
  await app.shows("t", /^in tmux$/m);
  expect((await app.refused("pty/grant", GRANT)).message).toContain("nothing to grant");
  await app.type("t", "\r");
  await run("true");
});

test("the set-up line is not typed into a remote REPL", async () => {
  const { app } = await connected();
  await app.type("t", "python3 -q\r");
  await app.shows("t", />>>$/);
  expect((await app.refused("pty/grant", GRANT)).code).toBe("busy");
});
