// The canvas: batches, bad input, and what is there after a restart.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

describe("a batch", () => {
  test("with bad input names the cause and applies nothing", async () => {
    const app = await serve(folders({ "a.sql": "", "dir/x": "" }));
    writeFileSync(join(app.workspace, "shim"), "#!/gone/node\n", { mode: 0o755 });
    const before = await app.apply(
      add("t", "terminal"),
      external("a"),
      add("f", "file", { path: "a.sql" }),
      add("g", "specification", { path: "g.md" }),
      add("s", "schedule", { payload: "true" }),
      wire("a", "t"),
      wire("g", "t", { env: "SPEC" }),
      wire("s", "t"),
    );
    for (const [change, code, cause] of [
      [wire("f", "g"), "invalid", "File + Specification is not a pair"],
      [wire("a", "a"), "invalid", "itself"],
      [wire("t", "a"), "invalid", "already connected"],
      [wire("s", "a"), "invalid", "one target"],
      [wire("a", "ghost"), "not_found", "ghost"],
      [wire("f", "t"), "invalid", "needs `env`"],
      [wire("f", "t", { env: "LD_PRELOAD" }), "invalid", "LD_PRELOAD is reserved"],
      [wire("f", "t", { env: "A;B" }), "invalid", "not a variable name"],
      [wire("f", "t", { env: "SPEC" }), "invalid", "already uses SPEC"],
      [wire("a", "f", { guardrail: "note_read_only" }), "invalid", "file_read_only"],
      [wire("a", "f", { gaurdrail: "file_read_only" }), "invalid", "gaurdrail"],
      [{ op: "set_guardrail", id: "a-t" }, "invalid", "guardrail"],
      [add("t", "note"), "invalid", "already used"],
      [add("x", "teapot"), "invalid", "teapot"],
      [add("x", "note", { path: "a" }), "invalid", "path"],
      [add("x", "note", { label: "a\x1b[2J" }), "invalid", "label"],
      [add("x", "note", { text: "x".repeat(2 ** 20 + 1) }), "too_large", "1 MiB"],
      [add("x", "file", { path: "dir" }), "invalid", "folder"],
      [add("x", "terminal", { shell: "no-such-shell" }), "invalid", "no-such-shell"],
      [add("x", "terminal", { cwd: "nowhere" }), "invalid", "nowhere"],
      [add("x", "agent", { driver: "opencode" }), "invalid", "npm install -g opencode-ai"],
      [add("x", "agent", { driver: "command", command: ["no-such-agent"] }), "invalid", "no-such-agent"],
      [add("x", "agent", { driver: "command", command: ["./shim"] }), "invalid", "/gone/node"],
      [add("x", "agent", { driver: "command" }), "invalid", "needs `command`"],
      [{ op: "update_node", id: "t", kind: "note" }, "invalid", "kind"],
    ]) {
      const error = await app.refused("canvas/apply", { changes: [add("new", "terminal"), change] });
      expect(error).toMatchObject({ code, message: expect.stringContaining(cause) });
    }
    const tooMany = await app.refused("canvas/apply", { changes: Array.from({ length: 1001 }, () => wire("a", "f")) });
    expect(tooMany).toMatchObject({ status: 413, code: "too_large", message: expect.stringContaining("1000") });
    expect(await app.ok("canvas/get")).toEqual(before);
    expect((await app.ok("pty/list")).map((pty) => pty.node)).toEqual(["t"]);
  });

  test("is published once it is stored, in numbered order", async () => {
    const app = await serve();
    const events = await app.events();
    const { nodes } = await app.apply(add("n", "note"), external("a"), wire("a", "n"));
    await app.apply({ op: "remove_node", id: "n" });
    await expect
      .poll(() => events)
      .toMatchObject([
        { seq: 0, type: "hello" },
        { seq: 1, type: "canvas", diff: { nodes } },
        { seq: 2, type: "canvas", diff: { removed_nodes: ["n"], removed_connections: ["a-n"] } },
      ]);
  });
});

describe("after a restart", () => {
  test.each(["SIGTERM", "SIGKILL"])(
    "by %s, everything acknowledged is there and a run in flight is lost",
    async (signal) => {
      const box = folders({ "a.sql": "" });
      const { app: first, run } = await sharedShell(box);
      const rules = [{ permission: "shell", pattern: "git status*", action: "allow" }];
      const canvas = await first.apply(
        add("n", "note", {
          text: "'; DROP TABLE nodes; -- 한글",
          label: "<b>é</b>",
          x: -1.5,
          y: 2,
          width: 300,
          height: 99,
        }),
        add("f", "file", { path: "a.sql" }),
        wire("f", "t", { env: "SQL" }),
        wire("a", "n", { guardrail: "note_read_only" }),
      );
      await first.ok("workspace/set_viewport", { x: 1, y: 2, zoom: 0.5 });
      await first.ok("policy/set", { rules });
      await first.ok("policy/set", { rules: [...rules, ...rules], agent: "a" });
      await run("true");
      await run("sleep 600", { wait_ms: 0 });
      await first.stop(signal);

      const app = await serve(box);
      expect(await app.ok("canvas/get")).toEqual(canvas);
      expect(canvas.connections.at(-1).enforcement).toBe("mediated");
      expect((await app.ok("workspace/get")).viewport).toEqual({ x: 1, y: 2, zoom: 0.5 });
      expect(await app.ok("policy/get")).toEqual({ rules, preset: "careful" });
      expect((await app.ok("policy/get", { agent: "a" })).rules).toHaveLength(2);
      const runs = await app.ok("runs/list");
      expect(runs.map((it) => it.status)).toEqual(["lost", "exited"]);
      expect(await app.ok("runs/list", { limit: 1, before: runs[0].id })).toEqual([runs[1]]);
      const agent = await app.agent("a");
      expect((await agent.ok("terminal_run", { node: "t", command: "echo $SQL" })).output).toBe(
        `${box.workspace}/a.sql\n`,
      );
    },
  );
});

describe("the data folder", () => {
  test("has the log and no token, and the workspace gets nothing", async () => {
    const box = folders();
    const app = await serve(box, { PATCHBAY_LOG: "trace" });
    expect(await app.ok("canvas/get")).toEqual({ nodes: [], connections: [] });
    await app.apply(add("t", "terminal"), external("a"), wire("a", "t"));
    await (await app.agent("a")).ok("terminal_run", { node: "t", command: "true" });
    const { token } = await app.ok("agents/endpoint", { node: "a" });
    await fetch(app.open);
    await app.stop();

    const files = readdirSync(box.data, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
    const everything = files.map((it) => readFileSync(join(it.parentPath, it.name), "latin1")).join("");
    expect(everything).toContain("a run ended");
    expect(everything).not.toMatch(new RegExp([app.token, token, app.open.split("/").pop()].join("|")));
    expect(readdirSync(box.workspace)).toEqual([]);
  });

  test("belongs to one process at a time, and a missing folder is refused", async () => {
    const box = folders();
    await serve(box);
    await expect(serve(box)).rejects.toThrow("already open");
    await expect(serve({ ...box, workspace: join(box.root, "gone") })).rejects.toThrow("no such folder");
  });

  test("keeps the user's comments when a setting changes", async () => {
    const box = folders();
    const config = join(box.data, "config.toml");
    writeFileSync(config, '# mine\ntheme = "dark" # eyes\nhistory_lines = 5\n\n[providers.local]\napi = "ollama"\n');
    const { app, run } = await sharedShell(box);
    expect(await app.ok("settings/set", { theme: "light" })).toEqual(expect.objectContaining({ theme: "light" }));
    expect(readFileSync(config, "utf8")).toMatch(/^# mine\ntheme = "light" # eyes\n[^]*api = "ollama"\n$/);
    await run("seq 100");
    await expect.poll(async () => (await app.read("t")).split("\n")).toHaveLength(45);
  });
});
