// A workspace's database, seen from outside.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

export function sql(box, statement) {
  const database = join(box.data, "workspaces", readdirSync(join(box.data, "workspaces"))[0], "workspace.db");
  return execFileSync("sqlite3", [database, statement], { encoding: "utf8" }).trim();
}

/** Runs `r1` onwards, of which every thousandth failed. The last ten are a day old, and the rest forty. */
export function seedRuns(box, count, outputBytes = 2) {
  sql(
    box,
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
     INSERT INTO runs (id, actor, actor_label, terminal, cwd, command, status, exit_code, started_at)
     SELECT 'r' || i, 'a', 'Builder', 't', '/', 'make ' || i, 'exited', i % 1000 = 0,
            strftime('%Y-%m-%dT%H:%M:%SZ', 'now', iif(i > ${count - 10}, '-1 day', '-40 days')) FROM n;
     UPDATE runs SET ended_at = started_at;
     INSERT INTO run_outputs SELECT id, 0, hex(randomblob(${outputBytes / 2})) FROM runs`,
  );
}
