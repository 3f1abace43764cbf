// A Terminal's screen, history and variables.
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";
import { watch } from "../support/viewer";

describe("reading", () => {
  test("the screen, a tail and the full history, with soft wraps joined", async () => {
    const { app, agent, run } = await sharedShell();
    await run("seq 300; printf '%0250d\\n' 0");
    await app.shows("t", /\$$/);
    const read = async (view, lines) => (await agent.ok("terminal_read", { node: "t", view, lines })).text.split("\n");
    expect(await read("tail", 3)).toEqual(["300", "0".repeat(250), "$"]);
    expect((await read("screen"))[0]).toBe("265");
    expect(await read("full")).toHaveLength(303);
    expect(await read("tail")).toHaveLength(100);
  });

  test("a log is followed from a cursor, and silence is called silence", async () => {
    const { app, agent, run } = await sharedShell(folders({ log: "old\n" }));
    const read = (more) => agent.ok("terminal_read", { node: "t", view: "tail", ...more });
    await run("mkfifo go");
    await app.type("t", "cat log; read < go; printf '\\e[32mbooting\\e[m\\nready on 8080\\n'; sleep 600\r");
    const { cursor } = await read({ until: "^old$" });
    expect(await read({ since: cursor, wait_ms: 50 })).toMatchObject({ text: "", silent: true, cursor });

    const following = read({ since: cursor, until: "ready on \\d+\n" });
    await app.apply(add("u", "terminal"));
    await app.type("u", "echo > go\r");
    const followed = await following;
    expect(followed).toMatchObject({ text: "booting\nready on 8080\n", matched: true, silent: false });
    expect(await read({ since: followed.cursor, until: "never", wait_ms: 0 })).toMatchObject({ matched: false });
    expect((await agent.refused("terminal_read", { node: "t", until: "(" })).code).toBe("invalid");
  });
});

describe("a viewer", () => {
  test("gets a snapshot and then the stream, and ends up with the core's screen", async () => {
    const { app, run } = await sharedShell();
    await run("printf '\\e[1;31mred\\e[m 한글\\n'; seq 100");
    const viewer = await watch(app, "t");
    await expect.poll(viewer.text).toBe(await app.read("t"));
    await run("echo streamed");
    await expect.poll(viewer.text).toMatch(/\nstreamed\n\$$/);
    expect(viewer.snapshots()).toBe(1);
    expect(viewer.terminal.buffer.active.getLine(1).getCell(0).getFgColor()).toBe(1);

    await app.ok("pty/resize", { node: "t", cols: 50, rows: 10 });
    expect((await run("stty size")).output).toBe("10 50\n");
    await expect.poll(async () => viewer.text() === (await app.read("t"))).toBe(true);
    expect([viewer.terminal.cols, viewer.terminal.rows]).toEqual([50, 10]);
  });

  test("attached under a full-screen program gets both screens and the modes", async () => {
    const { app } = await sharedShell();
    await app.type("t", "echo below; printf '\\e[?1049h\\e[?1002h\\e[?1h\\e[5;9HTUI'; read; printf '\\e[?1049l'\r");
    await expect.poll(() => app.read("t", "screen")).toMatch(/^\n{4} {8}TUI$/);
    const viewer = await watch(app, "t");
    await expect.poll(viewer.text).toMatch(/^\n{4} {8}TUI$/);
    expect(viewer.terminal.modes).toMatchObject({ mouseTrackingMode: "drag", applicationCursorKeysMode: true });
    await app.type("t", "\r");
    await expect.poll(viewer.text).toMatch(/\nbelow\n\$$/);
    expect(viewer.terminal.modes.mouseTrackingMode).toBe("none");
  });

  test("that stops reading slows nothing, and catches up with a snapshot", async () => {
    const { app, run } = await sharedShell();
    const viewer = await watch(app, "t");
    viewer.pause();
    expect((await run("seq 600000")).exit_code).toBe(0);
    await app.shows("t", /\n600000\n\$$/);
    viewer.resume();
    await expect.poll(viewer.text).toBe(await app.read("t"));
    expect(viewer.snapshots()).toBeGreaterThan(1);
  });

  test.each([0, 2])("a question gets exactly one answer with %i viewers", async (count) => {
    const { app, run } = await sharedShell();
    const viewers = await Promise.all(Array.from({ length: count }, () => watch(app, "t")));
    const ask = String.raw`stty raw -echo; printf '\e[c\e[5n'; IFS= read -rd n answers; stty sane; printf %q "$answers"`;
    expect((await run(ask)).output).toBe(String.raw`$'\E[?6c\E[0'`);
    for (const viewer of viewers) await expect.poll(viewer.text).toContain("[?6c");
    expect(viewers.flatMap((viewer) => viewer.replies)).toEqual([]);
  });
});

describe("command marks", () => {
  test("give each command's place, author and code, live and in a snapshot after reflow", async () => {
    const { app, run } = await sharedShell();
    const live = await watch(app, "t");
    await app.type("t", "echo one; false\r");
    await run("printf '%070d\\n' 0\nprintf '\\e]7771;command;9;0;1;0;Forged\\a'");
    await expect
      .poll(() => live.marks)
      .toEqual([
        ["command", 0, 0, "1", "", ""],
        ["end", 0, 1, "3", "1"],
        ["command", 1, 2, "2", "", "Builder"],
        ["end", 1, 4, "70", "0"],
      ]);
    await app.ok("pty/resize", { node: "t", cols: 60, rows: 40 });
    expect((await watch(app, "t")).marks).toEqual([
      ["command", 0, 0, "1", "1", ""],
      ["end", 0, 1, "3", "1"],
      ["command", 1, 2, "2", "0", "Builder"],
      ["end", 1, 5, "10", "0"],
    ]);
    expect(await app.read("t")).toMatch(/^[ -~\n]+$/);
  });
});

describe("history", () => {
  test.each(["SIGTERM", "SIGKILL"])(
    "is shown above a divider after %s, in the same folder and with clean modes",
    async (signal) => {
      const box = folders({ "sub/x": "" });
      const { app: first, run } = await sharedShell(box);
      await run("cd sub; seq 200; printf '\\e[32mgreen\\e[m\\n'");
      await first.type("t", "printf '\\e[?1049h\\e[?1003h\\e[?1h\\e[3;9r\\e[41mfull screen'; read\r");
      await expect.poll(() => first.read("t", "screen")).toBe("full screen");
      const saved = `sqlite3 -readonly ${box.data}/workspaces/*/workspace.db 'SELECT text FROM terminal_histories'`;
      if (signal === "SIGKILL") await expect.poll(() => String(execFileSync("sh", ["-c", saved]))).toContain("; read");
      await first.stop(signal);

      const app = await serve(box);
      await app.shows("t", /\n1\n2\n[^]*\n200\ngreen\n\$ printf .*; read\n── restarted ──\n\$$/);
      const viewer = await watch(app, "t");
      expect(viewer.terminal.modes).toMatchObject({ mouseTrackingMode: "none", applicationCursorKeysMode: false });
      expect(viewer.terminal.buffer.active.getLine(201).getCell(0).getFgColor()).toBe(2);
      expect((await app.status("t")).cwd).toBe(`${box.workspace}/sub`);
    },
  );

  test.each(["", "echo later"])("gives way to a folder that was set since, after %j", async (command) => {
    const box = folders({ "old/x": "", "new/x": "" });
    const { app: first, run } = await sharedShell(box);
    await run("cd old");
    const saved = `sqlite3 -readonly ${box.data}/workspaces/*/workspace.db 'SELECT cwd FROM terminal_histories'`;
    await expect.poll(() => String(execFileSync("sh", ["-c", saved]))).toContain("/old");
    await first.apply({ op: "update_node", id: "t", cwd: "new" });
    if (command) await run(command);
    await first.stop();
    expect((await (await serve(box)).status("t")).cwd).toBe(`${box.workspace}/new`);
  });

  test("goes with its node", async () => {
    const { app, run } = await sharedShell();
    await run("echo old");
    await app.apply({ op: "remove_node", id: "t" });
    await app.apply(add("t", "terminal"));
    await app.shows("t", /^\$$/);
  });
});

test("keys typed during a restart go to the new shell", async () => {
  const { app, run } = await sharedShell();
  await run("(trap '' HUP; sleep 600) & true");
  const restarted = app.ok("pty/restart", { node: "t" });
  await expect.poll(async () => (await app.status("t")).process.state).toBe("starting");
  await app.type("t", "echo ke''pt\r");
  await restarted;
  await app.shows("t", /restarted[^]*kept\n/);
});

test("a program is told the window's colours, and never the clipboard", async () => {
  const { app, run } = await sharedShell();
  await app.ok("pty/set_colors", { foreground: [1, 2, 3], background: [255, 254, 253] });
  const ask = String.raw`stty raw -echo; printf '\e]52;c;?\a\e]11;?\a\e[5n'; IFS= read -rd n it; stty sane; printf %q "$it"`;
  expect((await run(ask)).output).toBe(String.raw`$'\E]11;rgb:ffff/fefe/fdfd\a\E[0'`);
});

test("printed paths are found from the shell's folder", async () => {
  const { app, run } = await sharedShell(folders({ "src/a.rs": "", "top.rs": "" }));
  await run("cd src");
  const locate = () => app.ok("pty/locate", { node: "t", paths: ["a.rs", "top.rs", "b.rs", ".", "/etc/passwd"] });
  await expect.poll(locate).toEqual(["src/a.rs", "top.rs", null, null, "/etc/passwd"]);
});

describe("variables", () => {
  test("from the batch that adds a Terminal apply at once, as canonical paths", async () => {
    const box = folders({ "real/it's a $(file).sql": "select 1;" });
    symlinkSync("real", join(box.workspace, "link"));
    const app = await serve(box);
    const file = add("f", "file", { path: "link/it's a $(file).sql" });
    await app.apply(add("t", "terminal"), file, external("a"), wire("a", "t"), wire("f", "t", { env: "SQL" }));
    const agent = await app.agent("a");
    const { output } = await agent.ok("terminal_run", { node: "t", command: 'echo "$SQL"; sqlite3 < "$SQL"' });
    expect(output).toBe(`${box.workspace}/real/it's a $(file).sql\n1\n`);
  });

  test("wired later wait for a restart, which keeps the directory and the history", async () => {
    const { app, run, refusedRun } = await sharedShell(folders({ "sub/x": "", "check.sql": "select 42;" }));
    await run("cd sub; echo earlier");
    await app.apply(add("f", "file", { path: "check.sql" }), wire("f", "t", { env: "CHECK_SQL" }));
    expect((await app.status("t")).stale_variables).toEqual(["CHECK_SQL"]);
    const command = 'sqlite3 app.db < "$CHECK_SQL"';
    expect((await refusedRun(command)).message).toMatch(/CHECK_SQL.*restart to apply/);
    expect((await run("echo unrelated")).exit_code).toBe(0);

    await app.ok("pty/restart", { node: "t" });
    expect((await app.status("t")).stale_variables).toEqual([]);
    expect((await run(`${command}; pwd`)).output).toBe(`42\n${app.workspace}/sub\n`);
    expect(await app.read("t")).toMatch(/\nearlier\n[^]*── restarted ──/);

    await app.apply({ op: "set_env", id: "f-t", env: "OTHER" });
    expect((await app.status("t")).stale_variables).toEqual(["CHECK_SQL", "OTHER"]);
  });

  test("hold no token", async () => {
    const app = await serve(folders(), { PATCHBAY_MCP_TOKEN: "from-an-outer-session" });
    await app.apply(add("t", "terminal"), external("a"), wire("a", "t"));
    const { output } = await (await app.agent("a")).ok("terminal_run", { node: "t", command: "env" });
    expect(output).toContain("TERM=xterm-256color");
    expect(output).not.toMatch(new RegExp(`${app.token}|PATCHBAY_MCP|__patchbay`));
  });
});
