// What released versions stored keeps opening.
//
// Each file in tests/fixtures/databases is the database that `furnish` leaves, with /fixture for its temporary folder.
// To add one for a release, run this file with PATCHBAY_NEW_FIXTURE=1. One that has been released is never replaced.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { acp, chatting } from "../support/acp";
import { builtin, chatModel, configure, DONE, driving, use } from "../support/builtin";
import { git, ownTool, shellAgent } from "../support/confined";
import { databaseOf, integrity, MIGRATIONS, placeForDatabase, sql } from "../support/database";
import { REPOSITORY } from "../support/programs";
import { becomes, scripted } from "../support/scripted";
import { add, external, folders, serve, wire } from "../support/serve";

const FOLDER = join(REPOSITORY, "tests/fixtures/databases");
const PLACEHOLDER = "/fixture";
const FILES = {
  "plans/spec.md": "---\nstatus: in_progress\n---\n- [ ] It builds `$ true`\n",
  "guarded.txt": "original\n",
  "ci.1h.sh": "#!/bin/sh\necho green\n",
  ".patchbay/config.toml": '[mcp.own]\ncommand = ["true"]\n',
};
const RULE = { permission: "shell", pattern: "rm *", action: "deny" };
const ALLOWANCE = { permission: "shell", pattern: "make *", host: "staging" };
const FILE = { name: "a.txt", mime: "text/plain", data: btoa("attached") };
const GROUP = { id: "g", label: "Checkout", x: 1, y: 2, width: 900, height: 700 };

function project() {
  const box = folders(FILES);
  git(box, box.workspace, "init", "--initial-branch=main");
  git(box, box.workspace, "add", ".");
  git(box, box.workspace, "commit", "--message=Start");
  return box;
}

const tablesOf = (path) => sql(path, "SELECT name FROM sqlite_schema WHERE type = 'table'").map((it) => it.name);

function movePaths(path, from, to) {
  const columns = `SELECT t.name AS 'table', c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
                   WHERE t.type = 'table' AND c.type = 'TEXT'`;
  const move = ({ table, name }) => `UPDATE ${table} SET "${name}" = replace("${name}", '${from}', '${to}');`;
  sql(path, `BEGIN; ${sql(path, columns).map(move).join("\n")} COMMIT;`);
}

/** Does something that leaves a row in each table. */
async function furnish(box) {
  const model = await chatModel();
  configure(box, model);
  const app = await serve(box);
  await app.apply(
    ...[add("t", "terminal", { label: "Shell" }), add("branch", "terminal"), external("a", "Builder"), builtin("b")],
    ...[add("n", "note", { text: "Mine, 日本語" }), add("s", "specification", { path: "plans/spec.md" })],
    ...[add("f", "file", { path: "guarded.txt" }), add("m", "monitor", { path: "ci.1h.sh" })],
    add("clock", "schedule", { payload: "echo tick", cron: "0 0 29 2 *", zone: "Asia/Tokyo" }),
    ...[acp("acp", {}, `--state=${box.root}/sessions`), shellAgent("sh", { confined: false }), scripted(box, "tui")],
    ...[wire("a", "t"), wire("a", "n"), wire("a", "s"), wire("clock", "t")],
    ...[wire("sh", "f", { guardrail: "file_read_only" }), { op: "put_group", ...GROUP }],
  );
  await app.ready("t");
  const agent = await app.agent("a");
  await agent.ok("terminal_run", { node: "t", command: "echo remembered; (exit 3)" });
  await agent.ok("note_read", { node: "n" });
  await agent.ok("note_replace", { node: "n", text: "Theirs" });
  await agent.ok("spec_verify", { node: "s", terminal: "t" });
  await agent.ok("spec_update", { node: "s", output: "It is built." });
  await app.ok("specs/set_roots", { roots: ["plans"] });
  await app.ok("schedules/resume", { node: "clock", payload: "echo tick" });
  await app.ok("schedules/run", { node: "clock", payload: "echo tick" });
  await expect.poll(() => app.ok("schedules/history", { node: "clock" })).toMatchObject([{ state: "completed" }]);
  const calls = [use("write", { path: "made.txt", content: "made\n" }), use("shell", { command: "seq 2100" })];
  await driving(app, "b", model).turn("Make it.", calls);
  await expect.poll(async () => (await app.ok("turns/list", { node: "b" })).turns).toHaveLength(1);
  await app.ok("usage/set_cap", { node: "b", cap: { tokens: 1e6 } });
  await app.ok("chats/set_draft", { node: "b", text: "Unsent", files: [FILE] });
  await chatting(app, "acp").run({ output: 10 });
  await chatting(app, "acp").begin({ hang: true });
  await becomes(app, "acp", { state: "working" });
  await app.ok("messages/send", { node: "acp", text: "Queued", files: [FILE] });
  await app.ok("drafts/set", { node: "f", draft: { content: "Unsaved", version: null } });
  await app.ok("worktrees/create", { node: "branch", branch: "side", path: join(box.root, "side"), setup: "true" });
  await app.ok("trust/grant", { digest: (await app.ok("trust/get")).digest });
  await app.ok("policy/set", { rules: [RULE] });
  await app.ok("allowances/add", { allowances: [ALLOWANCE] });
  await app.ok("workspace/set_viewport", { x: 10, y: 20, zoom: 0.5 });
  await ownTool(app, "sh", "echo changed > guarded.txt");
  await expect.poll(() => app.ok("alerts/list")).toHaveLength(1);
  await app.apply(...["acp", "tui"].map((id) => ({ op: "update_node", id, command: ["false"] })));
  await app.stop();
}

if (process.env.PATCHBAY_NEW_FIXTURE) {
  test("a new fixture is written", async () => {
    const box = project();
    await furnish(box);
    const path = databaseOf(box);
    movePaths(path, box.root, PLACEHOLDER);
    sql(path, "VACUUM");
    mkdirSync(FOLDER, { recursive: true });
    const name = `schema-${String(MIGRATIONS.length).padStart(4, "0")}.db.gz`;
    writeFileSync(join(FOLDER, name), gzipSync(readFileSync(path), { level: 9 }));
  });
}

describe.each(readdirSync(FOLDER))("%s", (name) => {
  const schema = parseInt(name.split("-")[1]);
  const hasMonitors = schema >= 13;
  const unpack = (path) => writeFileSync(path, gunzipSync(readFileSync(join(FOLDER, name))));

  test("has rows in every table, and none of its migrations has been edited", () => {
    const path = join(folders().root, "fixture.db");
    unpack(path);
    expect(tablesOf(path).filter((table) => sql(path, `SELECT 1 FROM ${table} LIMIT 1`).length === 0)).toEqual([]);
    const released = sql(path, "SELECT version, lower(hex(checksum)) AS checksum FROM _sqlx_migrations ORDER BY 1");
    expect(released).toHaveLength(schema);
    for (const { version, checksum } of released) {
      const now = MIGRATIONS[version - 1];
      expect(now.checksum, `${now.name} has been released. Undo the edit, and add a migration.`).toBe(checksum);
    }
  });

  test("opens with all that it held", async () => {
    const box = project();
    git(box, box.workspace, "worktree", "add", "-b", "side", join(box.root, "side"));
    writeFileSync(join(box.workspace, "guarded.txt"), "changed\n");
    const path = await placeForDatabase(box);
    unpack(path);
    movePaths(path, PLACEHOLDER, box.root);
    // Turns are deleted after a month.
    sql(path, `UPDATE turns SET ended_at = '${new Date().toISOString()}'`);
    const app = await serve(box);
    const has = async (command, body, expected) => expect(await app.ok(command, body), command).toMatchObject(expected);

    const { nodes, connections, groups } = await app.ok("canvas/get");
    expect(nodes.map((it) => it.id).join(" ")).toBe(`t branch a b n s f ${hasMonitors ? "m " : ""}clock acp sh tui`);
    const { zone } = nodes.find((it) => it.id === "clock");
    expect([nodes[0].label, nodes[4].text, zone, groups]).toEqual(["Shell", "Theirs", "Asia/Tokyo", [GROUP]]);
    expect(connections.map((it) => it.guardrail ?? it.id)).toEqual(["a-t", "a-n", "a-s", "clock-t", "file_read_only"]);
    await has("workspace/get", {}, { viewport: { x: 10, y: 20, zoom: 0.5 } });
    await has("policy/get", {}, { rules: [RULE], preset: "careful" });
    await has("allowances/list", {}, [ALLOWANCE]);
    await has("trust/get", {}, { status: "trusted" });
    await has("plugins/list", {}, hasMonitors ? [{ state: "enabled", nodes: ["m"] }] : []);
    await has("drafts/get", { node: "f" }, { content: "Unsaved" });
    await has("notes/get_replacement", { node: "n" }, { actor: "a", text: "Mine, 日本語" });
    await has("alerts/list", {}, [{ node: "f", diff: expect.stringContaining("-original\n+changed") }]);
    await has("specs/get_roots", {}, { roots: ["plans"] });
    const evidence = expect.objectContaining({ exit_code: 0 });
    await has("specs/get", { node: "s" }, { criteria: [{ evidence }], outputs: [{ text: "It is built." }] });
    await has(
      "schedules/history",
      { node: "clock" },
      expect.arrayContaining([expect.objectContaining({ state: "completed" })]),
    );
    await has("worktrees/defaults", {}, { setup: "true" });
    await has("worktrees/list", {}, expect.arrayContaining([expect.objectContaining({ branch: "side" })]));
    await has("chats/get_draft", { node: "b" }, { text: "Unsent", files: [FILE] });
    await has("usage/list", {}, expect.arrayContaining([expect.objectContaining({ node: "b", cap: { tokens: 1e6 } })]));
    await has("messages/list", { node: "acp" }, expect.arrayContaining([expect.objectContaining({ text: "Queued" })]));
    await has("turns/list", { node: "b" }, { turns: [expect.anything()] });
    const run = (await app.ok("runs/list", { actor: "a" })).at(-1);
    await has("runs/get", { id: run.id }, { actor_label: "Builder", exit_code: 3, output: "remembered\n" });
    expect(await app.read("t")).toContain("\nremembered\n");
    const { calls, answer } = await driving(app, "b").ended();
    expect([calls.map((it) => it.state), answer]).toEqual([["done", "done"], DONE]);
    const { id } = await driving(app, "b").session();
    await has("sessions/output", { id, call: calls[1].id }, { text: expect.stringContaining("\n1050\n") });
    await app.stop();
    expect(integrity(path)).toBe("ok");
  });
});
