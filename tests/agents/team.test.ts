// Real CLIs from different vendors together, and what is particular to one.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAUDE_CODE, CODEX, GEMINI, OPENCODE, pathWithClis, PI } from "../support/clis";
import { git, GIT_IDENTITY, text } from "../support/confined";
import { call, scriptedModel } from "../support/model";
import { add, folders, serve, wire } from "../support/serve";
import { SLOW, team } from "../support/team";
import { turnsOf } from "../support/turns";

const LONG = { timeout: 400_000 };

test("a Claude Code builder hands its work to a read-only Codex reviewer, and gets the answer", LONG, async () => {
  const it = await team([CLAUDE_CODE, CODEX], { "sum.py": "" });
  const { app, model } = it;
  const code = "print(2 + 2)\n";
  await app.apply(
    add("t", "terminal"),
    add("f", "file", { path: "sum.py" }),
    add("b", "agent", { driver: "claude-code", label: "Builder" }),
    add("r", "agent", { driver: "codex", label: "Reviewer", role: "reviewer", confined: true }),
    ...[wire("b", "t"), wire("b", "f"), wire("b", "r")],
  );
  const review = model.on(
    "Please review sum.py",
    call("file_read", { node: "sum.py" }),
    call("terminal_read", { node: "Terminal" }),
    call("file_write", { node: "sum.py", content: "" }),
    call("terminal_run", { node: "Terminal", command: "rm sum.py" }),
    call("message_send", { node: "Builder", text: "Reviewed: it adds up." }),
  );
  const answer = model.on("Reviewed: it adds up.", call("notify", { text: "The sum is reviewed." }));
  const build = model.on(
    "Build the sum",
    call("file_read", { node: "sum.py" }),
    call("file_write", { node: "sum.py", content: code }),
    call("terminal_run", { node: "Terminal", command: "python3 sum.py" }),
    call("message_send", { node: "Reviewer", text: "Please review sum.py" }),
  );
  await it.begin("b", build);
  await it.becomes("b", { notices: [{ kind: "call", text: "The sum is reviewed." }, { kind: "finished" }] });

  const refused = expect.stringContaining("read-only for you");
  const read = [expect.stringContaining("print(2 + 2)"), expect.stringContaining(String.raw`python3 sum.py\n4`)];
  expect(review.results).toEqual([...read, refused, refused, expect.stringContaining("queued")]);
  expect(answer.requests[0].text).toContain(String.raw`from the agent \"Reviewer\"`);
  expect(text(app.workspace, "sum.py")).toBe(code);
  expect((await app.ok("messages/list")).map((m) => [m.from_label, m.to, m.status]).toReversed()).toEqual([
    ["Human", "b", "delivered"],
    ["Builder", "r", "delivered"],
    ["Reviewer", "b", "delivered"],
  ]);
});

test("Claude Code at its question about the folder needs the human, and is typed no message", LONG, async () => {
  const [model, box] = [await scriptedModel(), folders()];
  const app = await serve(box, {
    PATH: pathWithClis(),
    ...CLAUDE_CODE.prepare({ ...box, workspace: "/x" }, model.url),
  });
  await app.apply(add("a", "agent", { driver: "claude-code" }));
  await app.ok("messages/send", { node: "a", text: "Hello" });
  await expect.poll(() => app.ok("agents/list"), SLOW).toMatchObject([{ state: "needs_you" }]);
  expect(await app.read("a", "screen")).toMatch(/trust/i);
  expect(await app.ok("messages/list")).toMatchObject([{ status: "queued" }]);
});

test("a conversation that the CLI has lost gives way to a new one, and a reset begins one too", LONG, async () => {
  const it = await team([CLAUDE_CODE]);
  await it.app.apply(add("a", "agent", { driver: "claude-code" }));
  await it.turn("a", "Remember the walrus");
  await it.app.ok("agents/reset", { node: "a" });
  expect((await it.turn("a", "What was it")).requests[0].text).not.toContain("walrus");
  await it.app.stop();
  rmSync(join(it.app.home, ".claude/projects"), { recursive: true });
  await it.reopen();
  await it.becomes("a", { state: "idle", notices: [{ kind: "not_resumed" }] });
});

test("Gemini CLI gets its extension only once the human has agreed, and it is what was shown", LONG, async () => {
  const [model, box] = [await scriptedModel(), folders()];
  const app = await serve(box, { PATH: pathWithClis(), ...GEMINI.prepare(box, model.url) });
  await app.apply(add("a", "agent", { driver: "gemini" }));
  await expect.poll(() => app.ok("agents/list"), SLOW).toMatchObject([{ state: "needs_you", needs: "set_up" }]);
  const extensions = join(box.home, ".gemini/extensions");
  expect(existsSync(extensions) ? readdirSync(extensions) : []).toEqual([]);
  const shown = (await app.ok("agents/clis")).flatMap((cli) => cli.set_up);
  await app.ok("agents/set_up", { driver: "gemini" });
  expect(shown.map(({ path }) => ({ path, content: text(path, "") }))).toEqual(shown);
  expect((await app.ok("agents/clis")).flatMap((cli) => cli.set_up)).toEqual([]);
  await expect.poll(() => app.ok("agents/list"), SLOW).toMatchObject([{ state: "idle" }]);

  await app.apply({ op: "remove_node", id: "a" }, add("t", "terminal"));
  await app.ready("t");
  await app.type("t", `PATH='${pathWithClis()}' gemini -p Hello; echo "ended $?"\r`);
  await expect.poll(() => app.read("t"), SLOW).toMatch(/ended \d/);
  expect(await app.read("t")).toMatch(/That is all from the script.\nended 0/);
  expect(await app.read("t")).not.toMatch(/MCP|error/i);
});

test("OpenCode's control port has a password, and a second OpenCode waits for the first", LONG, async () => {
  const free = createServer();
  await once(free.listen(0, "127.0.0.1"), "listening");
  const { port } = free.address();
  await once(free.close(), "close");
  const it = await team([OPENCODE]);
  // Two that make its database at once collide.
  await it.app.apply(
    add("a", "agent", { driver: "opencode", confined: true, args: ["--port", String(port)] }),
    add("b", "agent", { driver: "opencode", confined: true }),
  );
  expect((await it.app.ok("pty/list")).map((pty) => pty.process.state).toSorted()).toEqual(["running", "starting"]);
  for (const node of ["a", "b"]) await it.becomes(node, { state: "idle" });
  expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
});

test("Codex is offered no shell with a model that calls its tools from code", LONG, async () => {
  const it = await team([CODEX]);
  const agent = { driver: "codex", model: "gpt-6.1-sol" };
  await it.app.apply(add("a", "agent", agent), add("b", "agent", agent), add("t", "terminal"), wire("a", "t"));
  const offered = async (node) => {
    await it.app.ok("messages/send", { node, text: `Hello ${node}` });
    await it.becomes(node, { notices: [{ kind: "finished" }] });
    const requests = it.model.requests.map((request) => JSON.stringify(request));
    return requests.some((request) => request.includes(`Hello ${node}`) && /exec_command\(args/.test(request));
  };
  expect([await offered("a"), await offered("b")]).toEqual([false, true]);
});

test("an MCP server that the user's own flags start through npx ends with the app, whole", LONG, async () => {
  const it = await team([CLAUDE_CODE], { "server.js": "setInterval(() => {}, 1000); process.on('SIGHUP', () => {})" });
  const script = join(it.app.workspace, "server.js");
  const mcpServers = { mine: { command: "npx", args: ["--offline", "-c", `node ${script}`] } };
  await it.app.apply(
    add("a", "agent", { driver: "claude-code", args: ["--mcp-config", JSON.stringify({ mcpServers })] }),
  );
  const running = (pattern) => spawnSync("pgrep", ["-f", pattern], { encoding: "utf8" }).stdout;
  await expect.poll(() => running(`^node ${script}`), SLOW).not.toBe("");
  await expect.poll(() => it.app.ok("agents/activity"), SLOW).toHaveLength(1);
  await it.app.stop();
  expect(running(script)).toBe("");
});

test(
  "a turn of a real CLI in its own worktree is undone, with what its own tools and its commands wrote",
  LONG,
  async () => {
    const it = await team([PI], { ...GIT_IDENTITY, "a.txt": "one\n" });
    const { app } = it;
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(app, app.workspace, ...args);
    await app.apply(add("a", "agent", { driver: "pi", confined: true }));
    const tree = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    const terminal = (await app.ok("canvas/get")).nodes.find((node) => node.kind === "terminal");
    const edit = call("edit", { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] });
    await it.turn("a", "Change it", edit, call("terminal_run", { node: terminal.id, command: "echo made > b.txt" }));
    const files = () =>
      readdirSync(tree.path)
        .filter((name) => name !== ".git")
        .map((name) => text(tree.path, name));
    expect([files(), text(app.workspace, "a.txt")]).toEqual([["two\n", "made\n"], "one\n"]);
    expect(await it.status("a")).toMatchObject({ own_shell: false, stale: false });

    const turns = turnsOf(app);
    await expect.poll(turns.list).toMatchObject([{ file_count: 2, others: [] }]);
    await turns.undo((await turns.list())[0]);
    expect(files()).toEqual(["one\n"]);
  },
);
