// A workspace's database as a file: where it is, what it holds, and older ones to put in its place.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "./programs";
import { serve } from "./serve";

const FOLDER = join(REPOSITORY, "src-tauri/crates/store/migrations");

export const MIGRATIONS = readdirSync(FOLDER)
  .sort()
  .map((name) => {
    const text = readFileSync(join(FOLDER, name), "utf8");
    return { name, text, version: parseInt(name), checksum: createHash("sha384").update(text).digest("hex") };
  });

/** The rows of the last statement. */
export function sql(path, statements, ...flags) {
  const rows = execFileSync("sqlite3", ["-bail", "-json", ...flags, path], { input: statements, encoding: "utf8" });
  return JSON.parse(rows || "[]");
}

/** Leaves the write-ahead log as it is, for Patchbay to recover. */
export const integrity = (path) => sql(path, "PRAGMA integrity_check", "-readonly")[0].integrity_check;
export const schemaOf = (path) => sql(path, "SELECT max(version) AS it FROM _sqlx_migrations", "-readonly")[0].it;

/** Of a box that has been opened. */
export function databaseOf(box) {
  const workspaces = join(box.data, "workspaces");
  return join(workspaces, readdirSync(workspaces)[0], "workspace.db");
}

export function backupsOf(path) {
  const folder = join(dirname(path), "backups");
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export const removeDatabase = (path) => ["", "-wal", "-shm"].forEach((end) => rmSync(path + end, { force: true }));

/** Opens the box once, and returns the place of its database, with nothing there. */
export async function placeForDatabase(box) {
  await (await serve(box)).stop();
  const path = databaseOf(box);
  removeDatabase(path);
  return path;
}

/** Writes a database as an earlier version left it, with a Note `old` and so many runs. */
export function oldDatabase(path, version, runs = 1) {
  mkdirSync(dirname(path), { recursive: true });
  removeDatabase(path);
  const applied = MIGRATIONS.slice(0, version).map(
    (it) => `${it.text}
      INSERT INTO _sqlx_migrations VALUES (${it.version}, '', CURRENT_TIMESTAMP, 1, x'${it.checksum}', 0);`,
  );
  sql(
    path,
    `PRAGMA journal_mode = WAL; BEGIN;
     CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT NOT NULL,
       installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, success BOOLEAN NOT NULL, checksum BLOB NOT NULL,
       execution_time BIGINT NOT NULL);
     ${applied.join("\n")}
     INSERT INTO nodes VALUES (1, 'old', 'Old', 0, 0, 300, 200, '{"kind":"note","text":"From before"}');
     INSERT INTO runs (id, actor, actor_label, terminal, cwd, command, status, exit_code, started_at, ended_at)
       SELECT 'r' || value, 'a', 'Builder', 't', '/shop', 'make', 'exited', 0, now, now
       FROM generate_series(1, ${runs}), (SELECT strftime('%Y-%m-%dT%H:%M:%SZ') AS now);
     COMMIT;`,
  );
}

/** The digests of the database and of its log, if that holds anything. */
export function digests(path) {
  const digest = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");
  return ["", "-wal"].map((end) => existsSync(path + end) && readFileSync(path + end).length > 0 && digest(path + end));
}
