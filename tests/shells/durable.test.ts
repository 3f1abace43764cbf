// Terminals that tmux keeps: they outlive the app, and are shared with agents as any other is.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { attachByHand, durableFolders, durableShell, endServers, sockets, tmux } from "../support/durable";
import { isAlive, program } from "../support/programs";
import { add, external, serve, wire } from "../support/serve";
import { home, SHELLS } from "../support/shells";
import { textOf, watch } from "../support/viewer";

const until = (file) => `sh -c 'until [ -e ${file} ]; do sleep 0.02; done'`;
const touch = (box, file) => writeFileSync(join(box.workspace, file), "");
const inTmux = (socket, pattern) => expect.poll(() => tmux(socket, "capture-pane", "-p").trimEnd()).toMatch(pattern);
const ask = (socket, format) => tmux(socket, "display", "-p", `#{${format}}`).trim();
const gone = (pid) => expect.poll(() => isAlive(pid)).toBe(false);
const update = (settings) => ({ op: "update_node", id: "t", ...settings });

describe.each(SHELLS)("$name", (shell) => {
  test("outlives a crash in mid-run and a quit in mid-line, and is never typed over", async () => {
    const box = durableFolders(home(shell));
    let { app, run, busy, socket } = await durableShell(box, { shell: shell.path });
    const pid = (await run(shell.pid)).output;
    expect(await run("sh -c 'echo out; exit 7'")).toMatchObject({ exit_code: 7, output: "out\n" });
    const slow = `${until("one")}; echo meanwhile; ${until("two")}`;
    const { run: id } = await run(slow, { wait_ms: 0 });
    await expect.poll(() => readFileSync(join(socket, "../marks"), "utf8")).toContain("begin");
    await app.stop("SIGKILL");
    touch(box, "one");
    await inTmux(socket, /\nmeanwhile$/);

    ({ app, run, busy } = await durableShell(box));
    expect(await app.read("t")).toContain(`$ [Builder] sh -c 'echo out; exit 7'\nout\n$ [Builder] ${slow}\nmeanwhile`);
    expect((await app.ok("runs/list")).find((it) => it.id === id).status).toBe("lost");
    expect(await busy()).toContain("from before Patchbay restarted");
    touch(box, "two");
    expect(await run(shell.pid)).toMatchObject({ exit_code: 0, output: pid });
    await app.type("t", "echo ha");
    await app.shows("t", /\$ echo ha/);
    await app.stop();

    ({ app, run, busy } = await durableShell(box));
    await expect.poll(() => busy()).toContain("typed on the line");
    await app.type("t", "lf\r");
    await app.shows("t", /\nhalf\n/);
    expect(await run("sh -c 'exit 3'")).toMatchObject({ exit_code: 3 });
    expect(await app.read("t")).not.toMatch(/patchbay_|restarted/);
    expect(existsSync(join(box.workspace, "ran"))).toBe(false);
  });
});

test("a builtin that reads keys, an unfinished command and an open search are all found again", async () => {
  const box = durableFolders();
  let { app, busy, socket } = await durableShell(box);
  for (const [keys, shown, reason] of [
    ["read -e -p name:\r", /\nname:$/, "is running"],
    ["\recho 'one\r", /\n>$/, "several lines"],
    ["'\r\x12", /i-search.*$/, "using the line"],
  ]) {
    for (const piece of keys.split(/(?<=\r)/)) await app.type("t", piece);
    await inTmux(socket, shown);
    await app.stop("SIGKILL");
    ({ app, busy } = await durableShell(box));
    expect(await busy(900)).toContain(reason);
  }
});

test("vim is on screen again after a crash, over the history and with its modes", async () => {
  const box = durableFolders({ "a.txt": "première ligne 漢\nsecond\n" });
  const first = await durableShell(box);
  await first.run("seq 100; printf '%0150d\\n' 0");
  await first.app.type("t", "vim -u NONE -N -c 'set mouse=a' a.txt\r");
  await first.app.shows("t", /"a.txt"/);
  const [screen, whole] = [await first.app.read("t", "screen"), await first.app.read("t")];
  await first.app.stop("SIGKILL");

  const { app, run, busy } = await durableShell(box);
  expect([await app.read("t", "screen"), await app.read("t")]).toEqual([screen, whole]);
  const { terminal } = await watch(app, "t");
  await expect.poll(() => textOf(terminal)).toBe(screen);
  expect(terminal.buffer.active.type).toBe("alternate");
  expect(terminal.modes).toMatchObject({ applicationCursorKeysMode: true, bracketedPasteMode: true });
  expect(terminal.modes.mouseTrackingMode).not.toBe("none");
  expect(await busy()).toContain("vim");
  await app.type("t", "dd:wq\r");
  expect((await run("cat a.txt")).output).toBe("second\n");
  expect(await app.read("t")).toMatch(/\n100\n0{150}\n\$ vim.*\n\$ \[Builder\] cat/);
});

test("colours stay on their own lines, and the cursor after a line that was typed up to the margin", async () => {
  const box = durableFolders();
  const first = await durableShell(box);
  await first.run(`seq 50; printf '\\033[41mred\\nmore\\033[m\\nplain\\n'`);
  const line = `echo ${"x".repeat(113)}`;
  await first.app.type("t", line);
  await expect
    .poll(() => [ask(first.socket, "cursor_x"), tmux(first.socket, "capture-pane", "-p")])
    .toEqual(["0", expect.stringContaining(line)]);
  await first.app.stop("SIGKILL");

  const { app } = await durableShell(box);
  await app.type("t", "yz");
  await app.shows("t", /yz/);
  expect((await app.read("t")).split("\n").slice(-2)).toEqual(["plain", `$ ${line}yz`]);
  const { buffer } = (await watch(app, "t")).terminal;
  const row = (up) => buffer.active.getLine(buffer.active.length - up);
  const ends = [5, 4, 3].map((up) => [row(up).getCell(0).getBgColor(), row(up).getCell(60).getBgColor()]);
  expect(ends).toEqual([
    [1, -1],
    [1, -1],
    [-1, -1],
  ]);
});

test("it outlives the program that started it being removed, in folders with odd names", async () => {
  const box = durableFolders();
  const odd = (name) => join(box.root, `${name} '#{x};$y,é"`);
  const [data, workspace, old] = [odd("data"), odd("shop"), join(box.root, "old", "patchbay")];
  [data, workspace, join(old, "..")].forEach((folder) => mkdirSync(folder));
  symlinkSync(join(box.data, "config.toml"), join(data, "config.toml"));
  // A link costs nothing, but is not possible across file systems.
  expect(spawnSync("sh", ["-c", 'ln "$0" "$1" || cp "$0" "$1"', program("patchbay"), old]).status).toBe(0);
  const moved = { ...box, data, workspace, env: { ...box.env, PATCHBAY_HOME: data } };
  onTestFinished(() => endServers(moved));
  const first = await durableShell({ ...moved, launcher: [old] });
  const before = await first.run('echo $$ "$PWD"');
  expect(before.output).toContain(workspace);
  await first.app.stop();
  rmSync(join(old, ".."), { recursive: true });

  const { app, run } = await durableShell(moved);
  await (await attachByHand(app)).detach();
  expect(await run('echo $$ "$PWD"')).toMatchObject({ exit_code: 0, output: before.output });
});

test("tmux is given no token, and no variable's value on a command line or in a file", async () => {
  const box = durableFolders();
  Object.assign(box.env, { PATCHBAY_MCP_TOKEN: "outer-token", MY_KEY: "users-key" });
  for (const signal of ["SIGKILL", "SIGTERM"]) {
    const { app, run, socket } = await durableShell(box);
    expect((await run('test "${#MY_KEY}" = 9')).exit_code).toBe(0);
    await expect.poll(() => ask(socket, "session_attached")).toBe("1");
    const pids = [
      ask(socket, "pid"),
      ask(socket, "pane_pid"),
      tmux(socket, "list-clients", "-F", "#{client_pid}").trim(),
    ];
    const of = (name) => pids.map((pid) => readFileSync(`/proc/${pid}/${name}`, "utf8")).join();
    const files = readdirSync(join(socket, "..")).filter((name) => name !== "socket");
    const written = of("cmdline") + files.map((name) => readFileSync(join(socket, "..", name), "utf8")).join();
    expect(written).not.toContain("users-key");
    const everything = written + of("environ") + tmux(socket, "show-environment", "-g");
    const { token } = await app.ok("agents/endpoint", { node: "a" });
    expect([app.token, token, "outer-token"].filter((it) => everything.includes(it))).toEqual([]);
    await app.stop(signal);
  }
});

test("a large paste arrives whole, and so does a run's long output", async () => {
  const { app, run } = await durableShell();
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
  await app.type("t", `stty raw -echo; echo pas''te; head -c ${bytes.length} | sha256sum; stty sane\r`);
  await app.shows("t", /paste/);
  await app.ok("pty/input", { node: "t", data: bytes.toString("latin1"), binary: true });
  await app.shows("t", new RegExp(createHash("sha256").update(bytes).digest("hex")));
  // An Esc among the bytes might have been left for the line editor.
  await app.shows("t", /\$$/);
  await app.type("t", "\x03");
  const { run: id } = await run("seq 200000");
  const { output, truncated } = await app.ok("runs/get", { id });
  expect([output.split("\n").length, truncated]).toEqual([200_001, false]);
});

test("a run keeps its exit code if Patchbay's client is detached, and says that output may be missing", async () => {
  const box = durableFolders();
  const { app, agent, run, socket } = await durableShell(box);
  const { run: id } = await run(`echo first; ${until("go")}; sh -c 'exit 9'`, { wait_ms: 0 });
  await app.shows("t", /\nfirst/);
  tmux(socket, "detach-client", "-s", "patchbay");
  touch(box, "go");
  expect(await agent.ok("terminal_wait", { run: id })).toMatchObject({
    exit_code: 9,
    truncated: true,
    output: expect.stringMatching(/^first\n+\[output may be missing/),
  });
});

test("a query gets one reply, and the shell knows nothing of tmux", async () => {
  const { app, run } = await durableShell();
  const viewers = [await watch(app, "t"), await watch(app, "t")];
  const replies = `stty -icanon -echo min 0 time 3; printf '\\033[6n\\033[c'; cat -v; stty sane`;
  expect((await run(replies)).output).toMatch(/^\^\[\[2;1R\^\[\[\?[\d;]+c$/);
  expect((await run("echo ${TMUX-none} ${TMUX_PANE-none} $TERM $TERM_PROGRAM")).output).toBe(
    "none none xterm-256color Patchbay\n",
  );
  expect(viewers.flatMap((viewer) => viewer.replies)).toEqual([]);
});

test("a client attached by hand shares the shell, keeps agents out and leaves the size alone", async () => {
  const { app, run, busy, socket } = await durableShell(durableFolders({ "~/.tmux.conf": "set -g @mine 1" }));
  expect(ask(socket, "@mine")).toBe("");
  await app.ok("pty/resize", { node: "t", cols: 100, rows: 30 });
  const hand = await attachByHand(app);
  hand.type("stty size\r");
  await app.shows("t", /\n30 100\n/);
  await expect.poll(hand.seen).toContain("30 100");
  expect(await busy()).toContain("by hand");
  hand.type("\x12");
  await app.shows("t", /i-search/);
  // It leaves in copy mode, which must not take the window's keys.
  hand.type("\x02[");
  await expect.poll(() => ask(socket, "pane_in_mode")).toBe("1");
  await hand.detach();
  expect(await busy(900)).toContain("using the line");
  await app.type("t", "\x03");
  expect(await run("echo free")).toMatchObject({ output: "free\n" });

  tmux(socket, "detach-client", "-s", "patchbay");
  await expect.poll(() => ask(socket, "session_attached")).toBe("1");
  expect(await run("echo again")).toMatchObject({ output: "again\n" });
});

test("a flood stalls no other Terminal, and goes on through a crash", async () => {
  const box = durableFolders();
  const { app, run } = await durableShell(box);
  await app.apply(add("flood", "terminal", { durable: true }));
  await app.type("flood", `yes & ${until("enough")}; kill $!; wait; touch ended\r`);
  await expect.poll(() => app.read("flood", "screen")).toMatch(/y\ny\ny/);
  expect(await run("echo calm")).toMatchObject({ output: "calm\n" });
  const { socket } = (await app.status("flood")).durable;
  await app.stop("SIGKILL");
  await expect.poll(() => ask(socket, "session_attached")).toBe("0");
  touch(box, "enough");
  await expect.poll(() => existsSync(join(box.workspace, "ended"))).toBe(true);
});

test("a restart, switching it off and removing it each end the shell and its server", async () => {
  const box = durableFolders();
  const { app, run } = await durableShell(box);
  for (const [end, left] of [
    [() => app.ok("pty/restart", { node: "t" }), 1],
    [() => app.apply(update({ durable: false })), 0],
    [() => app.apply({ op: "remove_node", id: "t" }), 0],
  ]) {
    await app.apply(update({ durable: true }));
    const pids = (await run("sleep 600 & echo ids $! $$ $PPID")).output.split("ids ")[1].trim().split(" ");
    await end();
    for (const pid of pids) await gone(pid);
    await expect.poll(() => sockets(box).length).toBe(left);
  }
});

test("undoing a removal gives a new durable shell below the old text", async () => {
  const box = durableFolders();
  const first = await durableShell(box);
  const pid = (await first.run("echo $$")).output.trim();
  await first.app.apply({ op: "remove_node", id: "t" });
  await first.app.ok("canvas/undo");
  await gone(pid);
  await first.app.ready("t");
  await first.app.stop("SIGKILL");
  const { app, run } = await durableShell(box);
  expect((await run("echo new")).output).toBe("new\n");
  expect(await app.read("t")).toBe(`$ [Builder] echo $$\n${pid}\n$\n── restarted ──\n$ [Builder] echo new\nnew\n$`);
});

test("without tmux the shell is left running, and trying again finds it once tmux is back", async () => {
  const box = durableFolders();
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  writeFileSync(join(box.home, ".bash_profile"), `PATH=${bin}`);
  const first = await durableShell(box);
  const pid = (await first.run("echo $$")).output;
  await first.app.stop();

  const { app, run } = await durableShell({ ...box, env: { ...box.env, PATH: bin } });
  const message = expect.stringMatching(/needs tmux.*still running/);
  expect((await app.status("t")).process).toEqual({ state: "failed", message });
  writeFileSync(join(bin, "tmux"), "#!/bin/sh\necho protocol version mismatch; exit 1\n", { mode: 0o755 });
  expect((await app.refused("pty/restart", { node: "t" })).message).toMatch(/version mismatch\. Its shell is still/);
  rmSync(join(bin, "tmux"));
  symlinkSync("/usr/bin/tmux", join(bin, "tmux"));
  await app.ok("pty/restart", { node: "t" });
  expect((await run("echo $$")).output).toBe(pid);
  await app.stop();

  rmSync(join(bin, "tmux"));
  await (await serve(box, { PATH: bin })).apply(update({ durable: false }));
  await gone(pid.trim());
});

test("a shell that exited meanwhile shows its code, and a process that no node wants is ended", async () => {
  const box = durableFolders();
  const { app: first, socket } = await durableShell(box);
  await first.apply(add("other", "terminal", { durable: true }));
  const other = (await first.status("other")).durable.socket;
  const server = ask(other, "pid");
  await first.type("t", `${until("go")}; echo last words; exit 42\r`);
  await first.shows("t", /exit 42/);
  await first.stop();
  touch(box, "go");
  await expect.poll(() => ask(socket, "pane_dead")).toBe("1");
  // As if the app had crashed between storing the node's removal and ending its shell.
  const [workspace] = readdirSync(join(box.data, "workspaces"));
  const record = join(box.data, "workspaces", workspace, "durable", other.split("/").at(-2));
  writeFileSync(record, readFileSync(record, "utf8").replace('"other"', '"removed"'));

  const app = await serve(box);
  expect((await app.status("t")).process).toEqual({ state: "exited", code: 42 });
  expect(await app.read("t")).toContain("\nlast words\n");
  await gone(server);
  await app.ready("other");
  await app.type("other", "exit 5\r");
  await expect.poll(async () => (await app.status("other")).process).toEqual({ state: "exited", code: 5 });
  await expect.poll(() => sockets(box)).toEqual([]);
});

test("a server that dies is reported, and one that died meanwhile is replaced below the old text", async () => {
  const box = durableFolders();
  const { app, run, socket } = await durableShell(box);
  await run("echo before");
  const waiting = run("sleep 600");
  await expect.poll(async () => (await app.status("t")).run).toBeDefined();
  process.kill(Number(ask(socket, "pid")), "SIGKILL");
  expect(await waiting).toMatchObject({ status: "lost" });
  expect((await app.status("t")).process).toEqual({ state: "failed", message: expect.stringMatching(/tmux server/) });
  await app.ok("pty/restart", { node: "t" });
  await app.ready("t");
  await app.stop();
  sockets(box).forEach((it) => tmux(it, "kill-server"));
  await (await serve(box)).stop();
  const again = await durableShell(box);
  await again.run("echo after");
  expect(await again.app.read("t")).toMatch(/\nbefore\n[^]*── restarted ──\n\$ \[Builder\] echo after\nafter\n/);
});

test("what cannot be durable is refused with the reason", async () => {
  const box = durableFolders();
  const [bin, deep] = [join(box.root, "bin"), join(box.root, "d".repeat(100))];
  [bin, deep].forEach((folder) => mkdirSync(folder));
  symlinkSync("/bin/bash", join(bin, "bash"));
  writeFileSync(join(box.home, ".bash_profile"), `PATH=${bin}`);
  const refusal = async (app, more = {}) =>
    (await app.refused("canvas/apply", { changes: [add("t", "terminal", { durable: true, ...more })] })).message;

  const bare = await serve(box, { PATH: bin });
  expect(await refusal(bare)).toContain("none was found");
  writeFileSync(join(bin, "tmux"), "#!/bin/sh\necho tmux 3.0a\n", { mode: 0o755 });
  expect(await refusal(bare)).toMatch(/3\.2 or later.*3\.0a/);
  expect(await refusal(bare, { confined: true })).toContain("both `durable` and `confined`");
  expect(await refusal(await serve(box, { PATCHBAY_HOME: deep }))).toContain("shorter path");
});

test("an agent cannot make a Terminal durable, nor reach a socket from a sandbox", async () => {
  // Any sandbox hides the temporary folder, so the sockets are put where this one would otherwise see them.
  const box = durableFolders();
  mkdirSync(join(box.workspace, "sockets"));
  symlinkSync(join(box.workspace, "sockets"), join(box.data, "tmux"));
  const { app, socket } = await durableShell(box);
  await app.apply(
    { ...external("b"), can_edit_canvas: true },
    add("c", "terminal", { confined: true }),
    wire("b", "c"),
  );
  const agent = await app.agent("b");
  for (const change of [add("d", "terminal", { durable: true }), { op: "update_node", id: "c", durable: true }]) {
    expect(await agent.refused("canvas_edit", { changes: [change] })).toMatchObject({
      code: "denied",
      message: expect.stringContaining("`durable`"),
    });
  }
  const { exit_code, output } = await agent.ok("terminal_run", { node: "c", command: `tmux -N -S ${socket} ls` });
  expect([exit_code, output]).toEqual([1, expect.stringMatching(/No such file|no server|Permission/)]);
  await app.apply(
    add("cli", "agent", {
      driver: "command",
      confined: true,
      command: ["sh", "-c", `tmux -N -S ${socket} ls; echo code $?`],
    }),
  );
  await app.shows("cli", /code 1/);
  expect(tmux(socket, "ls")).toContain("patchbay");
});
