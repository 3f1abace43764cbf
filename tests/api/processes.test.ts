// The processes of Terminals and agents: what they start with, and how they end.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive } from "../support/programs";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

describe("the environment", () => {
  test("has the login shell's PATH for agents, when the app comes from a launcher", async () => {
    const box = folders({ "~/.profile": "echo noise; PATH=$HOME/tools:/usr/bin:/bin\n" });
    mkdirSync(join(box.home, "tools"));
    symlinkSync("/bin/sh", join(box.home, "tools/interpreter"));
    writeFileSync(join(box.home, "tools/opencode"), "#!/usr/bin/env interpreter\necho stand-in\n", { mode: 0o755 });
    const app = await serve(box);
    expect(await app.ok("agents/clis")).toContainEqual(
      expect.objectContaining({ driver: "opencode", installed: true }),
    );
    await app.apply(add("a", "agent", { driver: "opencode" }));
    await app.shows("a", "stand-in");
  });

  test("does without a login shell that hangs, and ends it", async () => {
    const app = await serve(folders({ "~/.profile": "echo $$ > ~/pid; exec sleep 600\n" }));
    await app.apply(add("a", "agent", { driver: "command", command: ["echo", "started"] }));
    await app.shows("a", "started");
    await expect.poll(() => isAlive(readFileSync(join(app.home, "pid"), "utf8").trim())).toBe(false);
  });

  test("has nothing of an AppImage or of an agent that started the app", async () => {
    const bundle = "/tmp/.mount_Patchb1";
    const app = await serve(folders(), {
      ...{ APPDIR: bundle, PYTHONHOME: `${bundle}/usr`, LD_LIBRARY_PATH: `${bundle}/usr/lib:/opt/mine:` },
      ...{ CLAUDECODE: "1", CODEX_SANDBOX_NETWORK_DISABLED: "1", CLAUDE_CONFIG_DIR: "/mine", TMUX: "x" },
    });
    const agent = add("c", "agent", { driver: "command", command: ["sh", "-c", "env; echo end"] });
    await app.apply(add("t", "terminal"), agent, external("a"), wire("a", "t"));
    const { output } = await (await app.agent("a")).ok("terminal_run", { node: "t", command: "env" });
    await app.shows("c", /^end$/m);
    for (const env of [output, await app.read("c")]) {
      expect(env).not.toMatch(/mount_|PYTHONHOME|CLAUDECODE|CODEX|TMUX/);
      expect(env.split("\n")).toEqual(expect.arrayContaining(["LD_LIBRARY_PATH=/opt/mine", "CLAUDE_CONFIG_DIR=/mine"]));
    }
  });
});

test("only agents' leftovers are listed, and each can be ended alone", async () => {
  const { app, run } = await sharedShell();
  const leftovers = async () => (await app.status("t")).leftovers;
  await app.type("t", "sleep 600 &\r");
  await run("sleep 601 & while :; do sleep 602; done &");
  await expect
    .poll(async () => (await leftovers()).map((it) => it.command).sort())
    .toEqual(["(bash)", "sleep 601", "sleep 602"]);
  const loop = (await leftovers()).find((it) => it.command === "(bash)");
  await app.ok("pty/end_leftovers", { node: "t", pid: loop.pid });
  expect(await leftovers()).toMatchObject([{ command: "sleep 601" }]);
  expect((await app.refused("pty/end_leftovers", { node: "t", pid: app.pid })).code).toBe("not_found");
  await app.ok("pty/end_leftovers", { node: "t" });
  expect((await run("pgrep --list-full --runstates S --session 0 sleep")).output).toMatch(/^\d+ sleep 600\n/);
});

describe("processes", () => {
  test("a shell that exits gives its code, refuses keys and restarts", async () => {
    const { app, run } = await sharedShell();
    await app.type("t", "exit 5\r");
    await expect.poll(async () => (await app.status("t")).process).toEqual({ state: "exited", code: 5 });
    expect((await app.refused("pty/input", { node: "t", data: "x" })).message).toContain("code 5");
    await app.ok("pty/restart", { node: "t" });
    expect((await run("echo again")).output).toBe("again\n");
  });

  test.each(["removing the Terminal", "stopping the server"])("%s ends its whole tree", async (how) => {
    const { app, run } = await sharedShell();
    const { output } = await run(
      "echo $$; (nohup sleep 600 &>/dev/null & echo $!); sh -c 'setsid sleep 600 & echo $!'",
    );
    const pids = output.trim().split("\n");
    expect(pids.map(isAlive)).toEqual([true, true, true]);
    await app.type("t", "touch never-submitted");
    if (how === "stopping the server") expect(await app.stop()).toBe(0);
    else await app.apply({ op: "remove_node", id: "t" });
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
    expect(() => readFileSync(join(app.workspace, "never-submitted"))).toThrow("ENOENT");
  });

  test("a shell that was uninstalled leaves its node, with the reason", async () => {
    const box = folders();
    const shell = join(box.workspace, "bash");
    symlinkSync("/bin/bash", shell);
    const first = await serve(box);
    await first.apply(add("t", "terminal", { shell }));
    await first.stop();
    rmSync(shell);

    const app = await serve(box);
    expect((await app.status("t")).process).toEqual({ state: "failed", message: expect.stringContaining(shell) });
    await app.apply({ op: "update_node", id: "t", x: 5 }, { op: "update_node", id: "t", shell: null });
    await app.ok("pty/restart", { node: "t" });
    await app.ready("t");
  });

  test("the command driver runs a program with its endpoint in two variables", async () => {
    const app = await serve();
    const script = 'echo "$1 $PATCHBAY_MCP_URL $PATCHBAY_MCP_TOKEN"; read -r line; echo "got $line"';
    await app.apply(add("a", "agent", { driver: "command", command: ["sh", "-c", script, "-", "a  $b"] }));
    const { url, token } = await app.ok("agents/endpoint", { node: "a" });
    await app.shows("a", `a  $b ${url} ${token}`);
    await app.type("a", "keys\r");
    await app.shows("a", "got keys");
  });
});
