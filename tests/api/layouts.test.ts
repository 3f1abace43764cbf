// Carrying a canvas elsewhere: as JSON Canvas, and along with a folder that was moved.
import { spawnSync } from "node:child_process";
import { existsSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { text } from "../support/confined";
import { program } from "../support/programs";
import { add, external, folders, serve, wire } from "../support/serve";

const BOX = { x: 0, y: 0, width: 200, height: 100 };

test("an export has relative paths and no secrets, and reads back elsewhere without starting anything", async () => {
  const app = await serve(folders({ "sql/check.sql": "" }));
  const command = ["sh", "-c", "touch started; cat", `${app.workspace}/tool`, "--api-key", "hush", "MY_TOKEN=hush"];
  command.push("X-Api-Key: hush", `--config=${app.workspace}/a`);
  await app.apply(
    add("f", "file", { path: `${app.workspace}/sql/check.sql`, x: 0.4, y: 0 }),
    add("t", "terminal", { cwd: app.workspace, paths: [{ path: `${app.home}/out`, access: "write" }] }),
    add("a", "agent", { driver: "command", command, label: "Builder" }),
    add("n", "note", { text: `Use ghp_${"a1".repeat(18)}`, color: "green" }),
    wire("f", "t", { env: "SQL" }),
    wire("a", "f", { guardrail: "file_read_only" }),
    { op: "put_group", id: "g", label: "All", ...BOX },
  );
  const { content, redacted } = await app.ok("layouts/export", { path: "team.canvas" });
  expect([redacted, text(app.workspace, "team.canvas")]).toEqual([true, content]);
  expect(content).not.toMatch(new RegExp(`hush|ghp_|${app.root}`));
  expect(JSON.parse(content)).toMatchObject({
    nodes: [
      { type: "group", label: "All" },
      { type: "file", file: "sql/check.sql", x: 0 },
      { type: "text", text: "Terminal: Terminal" },
      { type: "text", text: "Agent: Builder" },
      { type: "text", text: "Use [redacted]", color: "4" },
    ],
    edges: [{ fromNode: "f", toNode: "t", label: "SQL" }, { label: "file_read_only" }],
  });
  expect(await app.refused("layouts/export", { path: "team.canvas" })).toMatchObject({ code: "conflict" });
  symlinkSync(join(app.home, ".bashrc"), join(app.workspace, "link"));
  expect(await app.refused("layouts/export", { path: "link", overwrite: true })).toMatchObject({ code: "denied" });
  const part = JSON.parse((await app.ok("layouts/export", { nodes: ["f", "t"] })).content);
  expect([part.nodes.length, part.edges.length]).toEqual([2, 1]);

  const other = await serve();
  const { changes, skipped } = await other.ok("layouts/read", { content });
  expect([skipped, await other.ok("pty/list"), existsSync(join(other.workspace, "started"))]).toEqual([[], [], false]);
  expect(await other.apply(...changes)).toMatchObject({
    nodes: [
      { kind: "file", path: "sql/check.sql" },
      { kind: "terminal", cwd: ".", paths: [{ path: "~/out" }] },
      {
        label: "Builder",
        command: [
          ...command.slice(0, 3),
          "./tool",
          "--api-key",
          "[redacted]",
          "MY_TOKEN=[redacted]",
          "X-Api-Key:[redacted]",
          "--config=./a",
        ],
      },
      { kind: "note", color: "green" },
    ],
    connections: [{ env: "SQL" }, { guardrail: "file_read_only" }],
    groups: [{ label: "All" }],
  });
});

test("another program's canvas gives what can be had, and names what cannot", async () => {
  const app = await serve();
  const nodes = [
    { id: "1", type: "text", text: "# Idea", color: "#ff0000", ...BOX },
    { id: "2", type: "file", file: "notes/a.md", subpath: "#top", ...BOX },
    { id: "3", type: "link", url: "https://example.test", ...BOX },
    { id: "4", type: "group", ...BOX },
    { id: "5", type: "video", ...BOX },
    { id: "6", type: "text", text: "", patchbay: { kind: "schedule", payload: "x", paused: false }, ...BOX },
    { id: "7", type: "text", text: "", patchbay: { kind: "agent", driver: "external" }, ...BOX },
    { id: "8", type: "text", text: "", patchbay: { kind: "terminal", shell: "no-such-shell" }, ...BOX },
  ];
  const edges = [
    { id: "a", fromNode: "1", toNode: "2" },
    { id: "b", fromNode: "1", toNode: "4" },
    { id: "c", fromNode: "7", toNode: "2", patchbay: { gaurdrail: "file_read_only" } },
  ];
  writeFileSync(join(app.workspace, "theirs.canvas"), `\ufeff${JSON.stringify({ nodes, edges })}`, "utf16le");
  const { changes, skipped } = await app.ok("layouts/read", { path: "theirs.canvas" });
  const reasons = [
    /^Node 5: .*video/,
    /^Node 8: .*not found/,
    /^Edge 1: Note \+ File is not a pair/,
    /^Edge 2: .*group/,
    /^Edge 3: .*gaurdrail/,
  ];
  expect(skipped).toEqual(reasons.map((it) => expect.stringMatching(it)));
  expect(await app.apply(...changes)).toMatchObject({
    nodes: [{ text: "# Idea" }, { path: "notes/a.md" }, { text: "https://example.test" }, { paused: true }, {}],
    connections: [],
  });
  symlinkSync(app.home, join(app.workspace, "notes"));
  expect((await app.ok("layouts/read", { path: "theirs.canvas" })).changes[1].path).toBe(join(app.home, "a.md"));
  for (const [content, cause] of [
    ['{\n"nodes": [,]}', "line 2"],
    ['{"name": "x"}', "neither `nodes` nor `edges`"],
  ]) {
    expect((await app.refused("layouts/read", { content })).message).toContain(cause);
  }
});

test("a moved folder is relinked to its canvas, but not while it is open", async () => {
  const app = await serve(folders({ "a.txt": "text" }));
  await app.apply(add("f", "file", { path: `${app.workspace}/a.txt` }), external("a"), wire("a", "f"));
  const workspace = join(app.root, "moved");
  const relink = (from) =>
    spawnSync(program("patchbay"), ["relink", from, workspace], { env: app.env, encoding: "utf8" });
  renameSync(app.workspace, workspace);
  expect(relink(app.workspace).stderr).toContain("already open");
  await app.stop();
  const empty = await serve({ ...app, workspace });
  expect((await empty.ok("canvas/get")).nodes).toEqual([]);
  await empty.stop();

  expect(relink(app.home).stderr).toContain("No canvas is kept for");
  expect(relink(`${app.workspace}/`)).toMatchObject({ status: 0 });
  const again = await serve({ ...app, workspace });
  expect((await again.ok("canvas/get")).connections).toHaveLength(1);
  expect(await again.ok("documents/read", { node: "f" })).toMatchObject({ content: "text" });
  expect(JSON.parse(text(app.data, "recent.json"))).toEqual([workspace]);
});
