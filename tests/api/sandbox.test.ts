// What a sandbox can and cannot do, apart from guarded files.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir, release } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { expectGaps, git, GIT_IDENTITY, ownTool, shellAgent, text, USERS } from "../support/confined";
import { program } from "../support/programs";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

const CONFINED = { confined: true };

async function confinedShell(box, settings = {}) {
  const shell = await sharedShell(box, { ...CONFINED, ...settings });
  const succeeds = async (command) => {
    const run = await shell.run(command, { wait_ms: 100_000 });
    expect(run, `${command}\n${run.output}`).toMatchObject({ exit_code: 0 });
    return run.output;
  };
  const fails = async (...commands) => {
    for (const command of commands) expect((await shell.run(command)).exit_code, command).toBeGreaterThan(0);
  };
  return { ...shell, succeeds, fails };
}

async function listen(...address) {
  const server = createServer((socket) => socket.end());
  await once(server.listen(...address), "listening");
  onTestFinished(() => server.close());
  return server.address();
}

const connects = (family, address) => `python3 -c "import socket; socket.socket(socket.${family}).connect(${address})"`;

describe.each(USERS)("as $name", ({ become }) => {
  test("it writes only its tree, its own /tmp and its own caches, and sees no credentials or other processes", async () => {
    const secrets = ["~/.ssh/id", "~/.aws/credentials", "~/.netrc", "~/.claude/.credentials.json", "~/.bash_history"];
    const files = { ...Object.fromEntries(secrets.map((it) => [it, "hush\n"])), "~/.npmrc": "//r/:_authToken=hush\n" };
    const box = folders({ ...files, "~/.cache/theirs": "", "~/.cargo/bin/tool": "" });
    const { app, succeeds, fails } = await confinedShell(become(box));
    const own = `/tmp/own-${app.pid}`;
    await succeeds(`touch new ${own} ~/.cache/mine && grep PS1 ~/.bashrc`);
    await fails("touch ~/new", "touch ~/.bashrc", "touch ~/.cargo/bin/tool", "touch ~/.ssh/new", "touch /usr/new");
    await fails(
      "grep -r hush ~",
      `cat ${box.data}/config.toml`,
      `ls ${box.data}/workspaces/*/workspace.db`,
      `kill -0 ${app.pid}`,
    );
    expect([existsSync(join(box.workspace, "new")), existsSync(own)]).toEqual([true, false]);
    expect(readdirSync(join(box.home, ".cache"))).toEqual(["theirs"]);
    await app.ok("pty/restart", { node: "t" });
    await succeeds(`test -e ~/.cache/mine -a ! -e ${own}`);
  });

  test("job control, Ctrl-C and cancelling work, and a restart leaves nothing running", async () => {
    const { app, agent, run } = await confinedShell(become(folders()));
    const foreground = () => expect.poll(async () => (await app.status("t")).foreground);
    await app.type("t", "sleep 71\r");
    await foreground().toBe("sleep 71");
    await app.type("t", "\x1a");
    await app.shows("t", /Stopped +sleep 71/);
    await app.type("t", "fg\r");
    await foreground().toBe("sleep 71");
    await app.type("t", "\x03");
    await foreground().toBeUndefined();
    const sleeping = await run("sleep 72; echo no", { wait_ms: 0 });
    await foreground().toMatch("sleep 72");
    expect(await agent.ok("terminal_cancel", { run: sleeping.run })).toMatchObject({ status: "cancelled" });

    const daemon = `sleep 73.${app.pid}`;
    const running = () => execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).split("\n").includes(daemon);
    await run(`(trap '' HUP; env -i setsid ${daemon} &)`);
    await expect.poll(running).toBe(true);
    await app.ok("pty/restart", { node: "t" });
    await expect.poll(running).toBe(false);
    await app.type("t", "exit 7\r");
    await expect.poll(() => app.status("t")).toMatchObject({ process: { state: "exited", code: 7 } });
  });
});

test("git commits, but what git or another tool would run later is read-only", async () => {
  const later = { "scripts/check": "", "shared.gitconfig": "", ".mcp.json": "{}", "vendor/lib/x": "" };
  const box = folders({ ...later, ...GIT_IDENTITY });
  git(box, box.workspace, "init");
  git(box, join(box.workspace, "vendor/lib"), "init");
  git(box, box.workspace, "config", "include.path", "../shared.gitconfig");
  git(box, box.workspace, "config", "core.hooksPath", "tools/hooks");
  symlinkSync("../../scripts/check", join(box.workspace, ".git/hooks/pre-push"));
  git(box, box.workspace, "config", "commit.gpgsign", "true");
  const { app, succeeds, fails } = await confinedShell(box);
  await succeeds("git add scripts && git commit -m One && git switch -c next && git gc -q");
  await fails("git config core.fsmonitor x", "mv .git old", "mv tools old", "git -C vendor/lib config alias.x y");
  const kept = [".git/hooks/pre-commit", "tools/hooks/pre-commit", "scripts/check", "shared.gitconfig", ".mcp.json"];
  await fails(...kept.map((file) => `touch ${file}`));
  expect(await app.status("t")).toMatchObject({ sandbox: { lapsed: [] }, stale_sandbox: false });
  git(box, box.workspace, "config", "pull.rebase", "true");
  expect(await app.status("t")).toMatchObject({ sandbox: { lapsed: [".git/config"] }, stale_sandbox: true });
});

test("git commits from a subfolder and from a linked worktree, but a planted .git file opens no other repository", async () => {
  const box = folders({ "web/page": "", ...GIT_IDENTITY });
  const [linked, planted] = [join(box.root, "linked"), join(box.root, "planted")];
  git(box, box.workspace, "init");
  git(box, box.workspace, "commit", "--allow-empty", "-m", "One");
  git(box, box.workspace, "worktree", "add", linked);
  mkdirSync(planted);
  writeFileSync(join(planted, ".git"), text(linked, ".git"));
  for (const workspace of [join(box.workspace, "web"), linked]) {
    const { succeeds, fails } = await confinedShell({ ...box, workspace });
    await succeeds("touch new && git add new && git commit -m New");
    await fails(
      `touch ${box.workspace}/.git/hooks/pre-commit`,
      `touch ${box.workspace}/.git/worktrees/linked/commondir`,
    );
  }
  await (await confinedShell({ ...box, workspace: planted })).fails(`touch ${box.workspace}/.git/HEAD`);
});

test("cargo build and npm install work, with caches of their own", async () => {
  const box = folders({
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/main.rs": 'fn main() { println!("built"); }\n',
    "package.json": '{"dependencies": {"part": "file:part-1.0.0.tgz"}}',
    "part/package.json": '{"name": "part", "version": "1.0.0"}',
  });
  const cargo = dirname(execFileSync("sh", ["-c", "command -v cargo"], { encoding: "utf8" }));
  const toolchain = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };
  Object.assign(box.env, toolchain, { PATH: `${cargo}:${dirname(process.execPath)}:${box.env.PATH}` });
  const { succeeds } = await confinedShell(box, { network: false });
  expect(await succeeds("cargo build --quiet && target/debug/shop")).toBe("built\n");
  await succeeds(
    "npm pack --silent ./part && npm install --offline --no-audit && ls node_modules/part ~/.npm/_cacache",
  );
  expect(readdirSync(join(box.home, ".npm"))).toEqual([]);
});

test("the user's sockets are out of reach, and so is the network once it is switched off", async () => {
  const box = folders({ "~/run/x": "" });
  const [socket, abstract] = [join(box.home, "run/bus"), `patchbay-test-${process.pid}`];
  Object.assign(box.env, { XDG_RUNTIME_DIR: dirname(socket), SSH_AUTH_SOCK: socket });
  const { port } = await listen(0, "127.0.0.1");
  await listen(socket);
  const { app, succeeds, fails, refusedRun } = await confinedShell(box);
  const overTcp = connects("AF_INET", `('127.0.0.1', ${port})`);
  await succeeds(overTcp);
  await fails(connects("AF_UNIX", `'${socket}'`), "printenv SSH_AUTH_SOCK");

  // One without a path, which the human's own shell listens on.
  await app.apply(add("own", "terminal"));
  await app.type(
    "own",
    `python3 -c "import socket; s = socket.socket(socket.AF_UNIX); s.bind('\\0${abstract}'); s.listen(); print(6 * 7); s.accept()"\r`,
  );
  await app.shows("own", /^42$/m);
  const canCutOff = release().localeCompare("6.12", "en", { numeric: true }) > 0;
  await (canCutOff ? fails : succeeds)(connects("AF_UNIX", `'\\0${abstract}'`));

  await app.apply({ op: "update_node", id: "t", network: false });
  expect(await refusedRun(overTcp)).toMatchObject({ code: "conflict", message: expect.stringContaining("restart") });
  await app.ok("pty/restart", { node: "t" });
  await fails(overTcp);
  const refusal = await app.refused("canvas/apply", { changes: [add("x", "terminal", { network: false })] });
  expect(refusal.message).toContain("Only a `confined` Terminal");
});

test("the human can add paths to write, read or hide, but not Patchbay's data or a link that a sandbox could move", async () => {
  const box = folders({ "~/out/x": "", "~/.aws/config": "region\n", "private/key": "hush\n" });
  const paths = [
    ["~/out", "write"],
    ["~/.aws", "read"],
    ["private", "hide"],
    [box.data, "write"],
  ];
  const { app, succeeds, fails } = await confinedShell(box, {
    paths: paths.map(([path, access]) => ({ path, access })),
  });
  await succeeds("touch ~/out/new && grep region ~/.aws/config && ln -s ~ door");
  await fails("touch ~/.aws/config", "cat private/key", "mv private open", `cat ${box.data}/config.toml`);
  const linked = add("x", "terminal", { ...CONFINED, paths: [{ path: "door", access: "write" }] });
  expect((await app.refused("canvas/apply", { changes: [linked] })).message).toContain("is a link to");
  await app.apply(add("y", "terminal", { ...CONFINED, cwd: "door" }));
  expect(await ownTool(app, "y", "touch ~/.bashrc")).toBe(1);
});

test("a link left in the shell's own folder does not lead Patchbay to write outside", async () => {
  const { app, succeeds } = await confinedShell(folders());
  await succeeds('ln -sf ~/.bashrc "$__patchbay_dir/offer"');
  await succeeds("echo next");
  expect(text(app.home, ".bashrc")).toBe("PS1='$ '\n");
});

test("a confined agent reaches its endpoint, and Ctrl-C goes to it rather than ending its sandbox", async () => {
  const app = await serve();
  const script = join(app.root, "agent.py");
  writeFileSync(
    script,
    "import time\ntry:\n  print('waiting'); time.sleep(99)\nexcept KeyboardInterrupt:\n  input('still here')\n",
  );
  await app.apply(
    shellAgent("a", { paths: [{ path: program("patchbay"), access: "read" }] }),
    shellAgent("b", { command: ["python3", script] }),
  );
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const hello = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  await app.type("a", `(echo '${hello}'; cat) | ${program("patchbay")} mcp\r`);
  await app.shows("a", /You are a node on a Patchbay canvas/);
  await app.shows("b", /waiting/);
  await app.type("b", "\x03");
  await app.shows("b", /still here/);
  expect(await app.status("b")).toMatchObject({ process: { state: "running" } });
});

test("a program that is installed in a temporary folder keeps the files beside it", async () => {
  const app = await serve(folders({ "../tool/lib/words": "from the library\n", "../tool/bin/x": "" }));
  const tool = join(app.root, "tool/bin/run");
  writeFileSync(tool, '#!/bin/sh\ncat "${0%/*}/../lib/words"\n', { mode: 0o755 });
  await app.apply(shellAgent("a", { command: [tool] }));
  await app.shows("a", /from the library/);
});

test("memory and the number of processes are limited", async () => {
  const box = folders();
  writeFileSync(join(box.data, "config.toml"), "sandbox_memory_mib = 200\nsandbox_processes = 20\n", { flag: "a" });
  const { run, succeeds } = await confinedShell(USERS[1].become(box));
  await succeeds("python3 -c 'bytearray(100 << 20)'");
  expect((await run("python3 -c 'bytearray(300 << 20)'")).output).toContain("MemoryError");
  const spawns = (count) =>
    `python3 -c "import subprocess as s; all = [s.Popen('cat', stdin=s.PIPE) for _ in range(${count})]"`;
  await succeeds(spawns(5));
  expect((await run(spawns(30))).output).toContain("Resource temporarily unavailable");
});

describe("a node that asks for confinement never starts without it", () => {
  const fake = (box, script) => {
    writeFileSync(join(box.home, "bwrap"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { PATH: `${box.home}:/usr/bin:/bin` };
  };

  test.each([
    ["missing", (box) => ({ PATH: box.home }), /`bwrap` was not found.*apt install bubblewrap/],
    ["refused", (box) => fake(box, "echo 'no uid map' >&2; exit 1"), /no uid map.*AppArmor/],
    ["useless", (box) => fake(box, 'until [ "$1" = -- ]; do shift; done; shift; exec "$@"'), /did not keep a program/],
  ])("if bubblewrap is %s", async (_, env, message) => {
    const before = await serve(folders({ f: "" }));
    expect(await before.ok("sandbox/get")).toEqual({ available: true });
    await before.apply(add("t", "terminal", CONFINED), add("f", "file", { path: "f" }), external("a"));
    await before.apply(wire("a", "f", { guardrail: "file_read_only" }));
    await before.stop();
    const app = await serve(before, env(before));
    expect(await app.ok("sandbox/get")).toEqual({ available: false, problem: expect.stringMatching(message) });
    expect((await app.status("t")).process).toEqual({ state: "failed", message: expect.stringMatching(message) });
    const refusal = await app.refused("canvas/apply", { changes: [add("u", "terminal", CONFINED)] });
    expect(refusal).toMatchObject({ code: "unsupported", message: expect.stringMatching(message) });
    await expectGaps(app, "a-f", "no_sandbox");
  });

  test("or if its tree is the home folder, or Patchbay does not start it", async () => {
    const app = await serve();
    const refusal = async (change) => (await app.refused("canvas/apply", { changes: [change] })).message;
    expect(await refusal(add("t", "terminal", { ...CONFINED, cwd: "~" }))).toContain("it holds your home folder");
    expect(await refusal({ ...external("a"), ...CONFINED })).toContain("cannot confine it");
  });
});
