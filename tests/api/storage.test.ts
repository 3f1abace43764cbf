// A data folder that cannot be used, a database that cannot be read, and the backups made before a migration.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { text, USERS } from "../support/confined";
import {
  backupsOf,
  databaseOf,
  digests,
  integrity,
  MIGRATIONS,
  oldDatabase,
  placeForDatabase,
  removeDatabase,
  schemaOf,
  sql,
} from "../support/database";
import { ALLOW_ALL, program, REPOSITORY } from "../support/programs";
import { add, folders, serve, sharedShell } from "../support/serve";

/** What `serve` says as it gives up. */
const refusal = (box) =>
  serve(box).then(
    () => expect.unreachable("It opened."),
    (error) => error.message,
  );
const notes = async (app) => (await app.ok("canvas/get")).nodes.flatMap((it) => it.text ?? []);

async function withNote(box = folders(), signal = "SIGTERM") {
  const app = await serve(box);
  await app.apply(add("n", "note", { text: "Kept" }));
  await app.stop(signal);
  return box;
}

/** A box whose data and workspace are on a disk of 4 MB, which only its own mount namespace has. */
async function smallDisk() {
  const box = folders();
  const mountPoint = join(box.root, "disk");
  fs.mkdirSync(mountPoint);
  const hold = 'mount -t tmpfs -o size=4m none "$0" && echo mounted && exec cat';
  const holder = spawn("unshare", ["--map-root-user", "--mount", "sh", "-c", hold, mountPoint]);
  onTestFinished(() => void holder.kill());
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit").then(() => expect.unreachable("No tmpfs."))]);
  const enter = ["nsenter", "--target", `${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  /** The disk as the test reaches it. */
  const at = (name) => `/proc/${holder.pid}/root${mountPoint}/${name}`;
  ["data", "shop"].forEach((name) => fs.mkdirSync(at(name)));
  fs.writeFileSync(at("data/config.toml"), ALLOW_ALL);
  const data = join(mountPoint, "data");
  return {
    box: {
      ...box,
      data,
      workspace: join(mountPoint, "shop"),
      env: { ...box.env, PATCHBAY_HOME: data },
      launcher: [...enter, program("patchbay")],
    },
    at,
    database: () => databaseOf({ data: at("data") }),
    fill(spare = 0) {
      expect(() => fs.appendFileSync(at("filler"), Buffer.alloc(5e6))).toThrow("ENOSPC");
      fs.truncateSync(at("filler"), fs.statSync(at("filler")).size - spare);
    },
    free: () => fs.rmSync(at("filler")),
    remount: (how) => execFileSync(enter[0], [...enter.slice(1), "mount", "-o", `remount,bind,${how}`, mountPoint]),
  };
}

const FULL = /the disk that holds \S+\/workspaces\/\S+ is full.* Free some space/;

describe("a full disk", () => {
  test("is named at opening, new or not, and the workspace opens once there is room", async () => {
    const { box, fill, free, database } = await smallDisk();
    fill();
    expect(await refusal(box)).toMatch(FULL);
    free();
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      const app = await serve(box);
      await app.apply(add(signal, "note", { text: signal }));
      await app.stop(signal);
      fs.rmSync(`${database()}-shm`, { force: true });
      const before = digests(database());
      fill();
      expect(await refusal(box)).toMatch(FULL);
      expect(digests(database())).toEqual(before);
      free();
    }
    expect(await notes(await serve(box))).toEqual(["SIGTERM", "SIGKILL"]);
  });

  test("refuses changes, truncates nothing, keeps the shells, and catches up once there is room", async () => {
    const { box, at, fill, free, database } = await smallDisk();
    ["plain", "linked"].forEach((name) => fs.writeFileSync(at(`shop/${name}`), "old\n"));
    fs.linkSync(at("shop/linked"), at("shop/twin"));
    const { app, agent, run } = await sharedShell(box);
    await app.apply(add("plain", "file", { path: "plain" }), add("linked", "file", { path: "linked" }));
    await app.apply(add("own", "terminal"));
    await app.ready("own");
    const started = await run("until [ -e ~/go ]; do sleep 0.1; done; seq 9999", { wait_ms: 500 });
    const long = "new\n".repeat(50_000);
    const save = async (node) => ({ node, content: long, version: (await app.ok("documents/read", { node })).version });

    // There is room for the copy that is made beside a file with two names, but not for the file to grow as well.
    fill(1.5 * long.length);
    expect((await app.refused("documents/write", await save("linked"))).message).toMatch(/linked: the disk is full/);
    fill();
    expect((await app.refused("documents/write", await save("plain"))).message).toMatch(/plain: the disk is full/);
    expect((await app.refused("settings/set", { font_size: 20 })).message).toMatch(/config.toml: the disk is full/);
    const note = add("n", "note", { text: long });
    expect((await app.refused("canvas/apply", { changes: [note] })).message).toMatch(FULL);
    expect(["shop/plain", "shop/twin", "data/config.toml"].map((it) => text(at(it)))).toEqual([
      "old\n",
      "old\n",
      ALLOW_ALL,
    ]);
    expect(fs.readdirSync(at("shop")).sort()).toEqual(["linked", "plain", "twin"]);
    expect([await notes(app), (await app.ok("settings/get")).font_size]).toEqual([[], 13]);
    fs.writeFileSync(join(box.home, "go"), "");
    expect(await agent.ok("terminal_wait", { run: started.run })).toMatchObject({ exit_code: 0 });
    await app.type("own", "echo al''ive\r");
    await app.shows("own", "alive");
    expect((await agent.refused("terminal_run", { node: "t", command: "true", wait_ms: 5000 })).message).toMatch(
      /space/,
    );

    free();
    await app.apply(note);
    await app.ok("documents/write", await save("linked"));
    await expect
      .poll(() => app.ok("runs/list"))
      .toContainEqual(expect.objectContaining({ id: started.run, exit_code: 0 }));
    expect((await run("echo again")).output).toBe("again\n");
    await expect.poll(() => fs.readFileSync(`${database()}-wal`).includes("alive")).toBe(true);
    await app.stop("SIGKILL");
    const again = await serve(box);
    await again.shows("own", "alive");
    expect([await notes(again), text(at("shop/twin"))]).toEqual([[long], long]);
    expect((await again.ok("runs/get", { id: started.run })).output).toMatch(/\n9999\n$/);
  });

  test("stops a migration that cannot have its backup", async () => {
    const { box, fill, free, database } = await smallDisk();
    await (await serve(box)).stop();
    const old = join(box.root, "old.db");
    oldDatabase(old, 5, 5000);
    fs.copyFileSync(old, database());
    fill(300_000);
    expect(await refusal(box)).toMatch(/Could not back up the database, so it was not upgraded: the disk .* is full/);
    expect([digests(database()), backupsOf(database())]).toEqual([digests(old), []]);
    free();
    expect(await notes(await serve(box))).toEqual(["From before"]);
  });
});

describe("a data folder that is read-only", () => {
  const READ_ONLY = /\/workspaces\/\S+ is read-only.* writable, or set PATCHBAY_HOME/;

  test("by its mount is named, though the log cannot be opened either", async () => {
    const { box, remount, database } = await smallDisk();
    await withNote(box);
    const before = digests(database());
    remount("ro");
    expect(await refusal(box)).toMatch(READ_ONLY);
    expect(digests(database())).toEqual(before);
    remount("rw");
    expect(await notes(await serve(box))).toEqual(["Kept"]);
  });

  test("by the permissions of the folder or of the database is named", async () => {
    const box = await withNote(USERS[1].become(folders()));
    const [path, before] = [databaseOf(box), digests(databaseOf(box))];
    for (const [target, mode] of [
      [dirname(path), 0o500],
      [path, 0o400],
    ]) {
      fs.chmodSync(target, mode);
      expect(await refusal(box)).toMatch(READ_ONLY);
      fs.chmodSync(target, mode | 0o200);
      expect(digests(path)).toEqual(before);
    }
    expect(await notes(await serve(box))).toEqual(["Kept"]);
  });
});

test("a log that cannot be opened stops nothing", async () => {
  const box = folders();
  fs.writeFileSync(join(box.data, "logs"), "in the way");
  expect(await notes(await serve(await withNote(box)))).toEqual(["Kept"]);
});

const pageOf = (path, table) => sql(path, `SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`)[0].rootpage;

function overwrite(path, start, length) {
  fs.writeFileSync(path, fs.readFileSync(path).fill("x", start, start + length));
}

describe("a database is refused and left as it is", () => {
  const LATER = "INSERT INTO _sqlx_migrations VALUES (9999, 'later', CURRENT_TIMESTAMP, 1, x'00', 0);";
  const DAMAGED = / is damaged \(.+\), and was left as it is. With Patchbay closed, move it/;
  const NEWER = /a newer Patchbay wrote .* Upgrade/;
  const uncheckpointed = (path, statement) =>
    execFileSync("sqlite3", [path, ".dbconfig no_ckpt_on_close on", statement]);

  test.each([
    ["with a bad header", "SIGTERM", (path) => overwrite(path, 0, 16), DAMAGED],
    [
      "with a damaged page that a start does not need",
      "SIGTERM",
      (path) => overwrite(path, (pageOf(path, "call_outputs") - 1) * 4096, 4096),
      DAMAGED,
    ],
    ["cut in half", "SIGTERM", (path) => fs.truncateSync(path, 20 * 4096), DAMAGED],
    ["short of its last bytes", "SIGTERM", (path) => fs.truncateSync(path, fs.statSync(path).size - 9), DAMAGED],
    ["of zero bytes beside its log", "SIGKILL", (path) => fs.truncateSync(path), DAMAGED],
    ["of which only the log is left", "SIGKILL", (path) => fs.rmSync(path), DAMAGED],
    [
      "with a node's record spoilt inside a sound page",
      "SIGTERM",
      (path) => overwrite(path, fs.readFileSync(path).indexOf('"text":"Kept"'), 4),
      DAMAGED,
    ],
    ["that has lost a table", "SIGTERM", (path) => sql(path, "DROP TABLE groups"), DAMAGED],
    ["that has lost its version", "SIGTERM", (path) => sql(path, "DELETE FROM _sqlx_migrations"), DAMAGED],
    [
      "that has lost a part of its version",
      "SIGTERM",
      (path) => sql(path, "DELETE FROM _sqlx_migrations WHERE version = 3"),
      DAMAGED,
    ],
    ["of another program", "SIGTERM", (path) => (removeDatabase(path), sql(path, "CREATE TABLE orders (id)")), DAMAGED],
    ["from a newer version", "SIGTERM", (path) => sql(path, LATER), NEWER],
    ["from a newer version that crashed", "SIGKILL", (path) => uncheckpointed(path, LATER), NEWER],
    [
      "from a build with other migrations",
      "SIGTERM",
      (path) => sql(path, "UPDATE _sqlx_migrations SET checksum = x'00'"),
      /a modified Patchbay/,
    ],
  ])("%s", async (_, signal, spoil, cause) => {
    const box = await withNote(folders(), signal);
    const path = databaseOf(box);
    spoil(path);
    const [before, message] = [digests(path), await refusal(box)];
    expect(message).toMatch(cause);
    expect(message).toContain(path);
    const logs = join(box.data, "logs");
    expect(text(logs, fs.readdirSync(logs).sort().at(-1))).toMatch(cause);
    expect(digests(path)).toEqual(before);
    expect(Boolean(before[1]), "it has a log").toBe(signal === "SIGKILL");
  });
});

test("the last three backups are kept, and a damaged database names the one to restore", async () => {
  const box = folders();
  const path = await placeForDatabase(box);
  expect(backupsOf(path)).toEqual([]);
  for (const version of [9, 10, 11, 4]) {
    oldDatabase(path, version);
    // A change that is only in the log belongs in the backup too.
    execFileSync("sqlite3", [path, ".dbconfig no_ckpt_on_close on", `UPDATE nodes SET label = 'Of ${version}'`]);
    await (await serve(box)).stop();
    expect(schemaOf(path)).toBe(MIGRATIONS.length);
  }
  await (await serve(box)).stop();
  expect(backupsOf(path)).toEqual(["schema-0004.db", "schema-0010.db", "schema-0011.db"]);

  // This version could not open one that a later version made.
  fs.writeFileSync(join(dirname(path), "backups/schema-9998.db"), "");
  fs.truncateSync(path);
  const [, backup] = /copy the backup (\S+) to its place/.exec(await refusal(box));
  expect([integrity(backup), schemaOf(backup)]).toEqual(["ok", 4]);
  removeDatabase(path);
  fs.copyFileSync(backup, path);
  expect((await (await serve(box)).ok("canvas/get")).nodes).toMatchObject([{ label: "Of 4", text: "From before" }]);
});

test("a database that is salvaged as the manual says opens", async () => {
  const box = await withNote();
  const path = databaseOf(box);
  overwrite(path, (pageOf(path, "call_outputs") - 1) * 4096, 4096);
  const [, salvage] = /To salvage[^]*?```sh\n([^]*?)```/.exec(text(REPOSITORY, "docs/data.md"));
  execFileSync("sh", ["-c", salvage], { cwd: dirname(path) });
  expect(await notes(await serve(box))).toEqual(["Kept"]);
});

test("two processes cannot own a workspace, by whatever path they reach it or its data", async () => {
  const { app, run } = await sharedShell();
  const [workspace, data] = [join(app.root, "shop-link"), join(app.root, "data-link")];
  fs.symlinkSync(app.workspace, workspace);
  fs.symlinkSync(app.data, data);
  const others = [app, { ...app, workspace: `${workspace}/.` }, { ...app, env: { ...app.env, PATCHBAY_HOME: data } }];
  for (const message of await Promise.all(others.map(refusal))) {
    expect(message).toContain(`${app.workspace} is already open in another Patchbay (process ${app.pid})`);
  }
  expect((await run("echo undisturbed")).output).toBe("undisturbed\n");
});
