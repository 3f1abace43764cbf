// The record of runs: limits, filters, export, retention and redaction.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { text } from "../support/confined";
import { seedRuns, sql } from "../support/record";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

const TOKEN = `ghp_${"aB3".repeat(12)}`;

test("a run is stopped at its limit of time or output, unless the human lifts them", async () => {
  const { app, agent, run } = await sharedShell();
  await app.ok("settings/set", { run_output_mib: 1 });
  expect(await run("yes")).toMatchObject({ status: "cancelled", stopped_by: "output" });
  await app.ok("settings/set", { run_seconds: 3 });
  await app.apply(add("u", "terminal"), wire("a", "u"));
  const server = await run("read line", { node: "u", wait_ms: 2000 });
  expect((await app.status("u")).run.deadline).toBeDefined();
  await app.ok("runs/lift_limits", { id: server.run });
  expect((await app.status("u")).run).not.toHaveProperty("deadline");

  // This one started later, so the other's time is up as well.
  const stopped = await run("sleep 99");
  expect(stopped).toMatchObject({ status: "cancelled", stopped_by: "time" });
  expect(await app.ok("runs/get", { id: stopped.run })).toMatchObject({ stopped_by: "time" });
  await app.type("u", "done\r");
  await expect
    .poll(() => agent.ok("terminal_wait", { run: server.run }))
    .toMatchObject({ status: "exited", exit_code: 0 });
  expect(await app.refused("runs/lift_limits", { id: server.run })).toMatchObject({ code: "conflict" });
});

test("runs are filtered and searched, and the search is only ever text", async () => {
  const { app, run, refusedRun } = await sharedShell();
  await app.apply(external("b"), wire("b", "t"));
  await app.ok("policy/set", { rules: [{ permission: "shell", pattern: "rm *", action: "deny" }] });
  await run("echo 100%");
  await run("seq 4241 4242; false");
  await refusedRun("rm it's' x");
  await (await app.agent("b")).ok("terminal_run", { node: "t", command: "echo A_b" });
  await run("read line");
  const found = async (filter) => (await app.ok("runs/list", filter)).map((it) => it.command.slice(0, 6));
  for (const [filter, commands] of [
    [{ actor: "b" }, ["echo A"]],
    [{ terminal: "other" }, []],
    [{ verdict: "deny" }, ["rm it'"]],
    [{ outcome: "refused" }, ["rm it'"]],
    [{ outcome: "failed" }, ["seq 42"]],
    [{ outcome: "unfinished" }, ["read l"]],
    [{ outcome: "succeeded", actor: "a" }, ["echo 1"]],
    [{ search: "%" }, ["echo 1"]],
    [{ search: "a_B" }, ["echo A"]],
    [{ search: "'" }, ["rm it'"]],
    [{ search: "4241\n4242" }, []],
    [{ search: "4241\n4242", in_output: true }, ["seq 42"]],
  ]) {
    expect(await found(filter), JSON.stringify(filter)).toEqual(commands);
  }
});

test("100,000 runs are paged, exported whole, and deleted only when the human sets a retention", async () => {
  const first = await serve();
  await first.stop();
  seedRuns(first, 100_000);
  const app = await serve(first);
  const page = await app.ok("runs/list", { outcome: "failed", before: "r3000" });
  expect(page.map((it) => it.id)).toEqual(["r2000", "r1000"]);
  const { path, count } = await app.ok("runs/export", { format: "jsonl", outcome: "failed" });
  expect([count, text(path).trimEnd().split("\n").length]).toEqual([100, 100]);
  await app.ok("settings/set", { keep_runs_days: 30 });
  expect(await app.ok("runs/list")).toHaveLength(10);
  expect(sql(app, "SELECT count(*) FROM run_outputs")).toBe("10");
});

test("an export has no secret and no formula, and overwrites nothing", async () => {
  const { app, run } = await sharedShell(folders({ "~/Downloads/x": "" }));
  await run(`echo '=1+1,"é"'; echo ${TOKEN}`);
  const [csv, again] = [await app.ok("runs/export", { format: "csv" }), await app.ok("runs/export", { format: "csv" })];
  expect([csv.path, again.path]).toEqual([
    expect.stringMatching(/Downloads\/shop runs .*\d\.csv$/),
    csv.path.replace(".csv", " (2).csv"),
  ]);
  expect(statSync(csv.path).mode & 0o077).toBe(0);
  const read =
    "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], encoding='utf-8-sig')))))";
  const [command, output] = [`echo '=1+1,"é"'; echo [redacted]`, '=1+1,"é"\n[redacted]\n'];
  expect(JSON.parse(execFileSync("python3", ["-c", read, csv.path]))).toMatchObject([
    {
      actor_label: "Builder",
      command,
      output: `'${output}`,
      verdict: "allow",
      exit_code: "0",
      duration_ms: expect.stringMatching(/^\d+$/),
    },
  ]);
  const lines = await app.ok("runs/export", { format: "jsonl", path: "runs.jsonl" });
  expect(JSON.parse(text(lines.path))).toMatchObject({ command, output, exit_code: 0 });
  expect(await app.refused("runs/export", { format: "csv", path: "runs.jsonl" })).toMatchObject({ code: "conflict" });
  expect((await app.refused("runs/export", { format: "csv", path: "no/x" })).message).toContain("There is no folder");
});

test("secrets are kept from agents and from the log, but not from the human", async () => {
  const box = folders({ ".env": "DB_PASSWORD=correct-horse\r\n" });
  Object.assign(box.env, { SHOP_API_KEY: "battery-staple", PATCHBAY_LOG: "debug" });
  const { app, agent, run, refusedRun } = await sharedShell(box);
  const printed = await run(`cut -d= -f2 .env; echo $SHOP_API_KEY ${TOKEN} ${app.token} plain`);
  expect(printed.output).toBe("[redacted]\n[redacted] [redacted] [redacted] plain\n");
  await app.type("t", `sh -c 'read x' ${TOKEN}\r`);
  await expect.poll(async () => (await app.status("t")).foreground).toContain(TOKEN);
  const told = [
    await agent.ok("terminal_read", { node: "t" }),
    await agent.ok("graph"),
    await refusedRun("true", { wait_ms: 0 }),
  ];
  for (const answer of told.map((it) => JSON.stringify(it))) {
    expect(answer).toContain("[redacted]");
    expect(answer).not.toMatch(/ghp_|battery|correct-horse/);
  }
  expect(await app.read("t")).toContain(`battery-staple ${TOKEN}`);

  await app.apply(add(TOKEN, "terminal"), wire("a", TOKEN, { id: "w" }));
  await run("true", { node: TOKEN });
  const log = readdirSync(join(app.data, "logs"))
    .map((name) => text(app.data, "logs", name))
    .join("");
  expect(log).toContain("terminal=[redacted]");
  expect(log).not.toContain(TOKEN);
});
