// Checks, their evidence, and the tree that it is about.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, text } from "../support/confined";
import { add, careful, folders, serve, wire } from "../support/serve";
import { criteria, statesOf, withSpec } from "../support/specs";

const SPEC = criteria(["Says yes", "grep yes answer.txt"]);
const FILES = { "spec.md": SPEC, "answer.txt": "yes\n", ".gitignore": "out/\n*.log\n", "src/a.txt": "a\n" };

function repository(files = FILES) {
  const box = folders(files);
  for (const args of [
    ["init", "-b", "trunk"],
    ["add", "."],
    ["commit", "-m", "First"],
  ])
    git(box, box.workspace, ...args);
  return box;
}

describe("a criterion", () => {
  test("is decided by its exit code alone, in a recorded run that edits nothing", async () => {
    const spec = "- [x] Ticked `$ echo PASS; exit 3`\n- [ ] Loud `$ echo FAILED`\n- [x] By eye\n";
    const { app, agent, verify, states, disk, at } = await withSpec(folders({ "spec.md": spec }));
    const before = statSync(at("spec.md")).mtimeMs;
    expect(await states()).toEqual(["unchecked", "unchecked", "unchecked"]);
    const result = await verify();
    expect(statesOf(result)).toEqual(["failed", "passed", "unchecked"]);
    const { evidence } = result.criteria[0];
    expect(evidence).toMatchObject({ actor: "a", terminal: "t", exit_code: 3, tree: { path: "." } });
    expect(await agent.ok("terminal_wait", { run: evidence.run })).toMatchObject({ output: "PASS\n" });
    expect((await app.ok("runs/list"))[0]).toMatchObject({
      actor: "a",
      command: "echo FAILED",
      cause: { kind: "check", node: "s", label: "spec.md", criterion: "Loud" },
    });
    expect([disk(), statSync(at("spec.md")).mtimeMs]).toEqual([spec, before]);
    const { path } = await app.ok("runs/export", { format: "csv" });
    expect(text(path)).toContain('"check: spec.md: Loud"');
  });

  test("is not said to wait for a line that is free", async () => {
    const { app, verify } = await withSpec(folders(FILES));
    const events = await app.events();
    await verify();
    await expect.poll(() => events.some((it) => it.type === "pty")).toBe(true);
    expect(events.flatMap((it) => (it.type === "pty" ? it.status.waiting : []))).toEqual([]);
  });

  test("is unchecked once its check is edited, but keeps its result when it is reworded or ticked", async () => {
    const { verify, states, write } = await withSpec(folders({ "spec.md": criteria(["A", "true"], ["B", "test 1"]) }));
    await verify();
    write("spec.md", "---\nstatus: ready\n---\n- [x] A, in other words `$ true`\n- [ ] B `$ test 2`\n");
    expect(await states()).toEqual(["passed", "unchecked"]);
    write("spec.md", criteria(["A", "true"], ["B", "true"]));
    expect(await states()).toEqual(["passed", "unchecked"]);
  });

  test("has the result of exactly these files, also after a restart", async () => {
    const box = folders(FILES);
    const { app, verify, states, write, get } = await withSpec(box);
    await verify();
    write("answer.txt", "no\n");
    expect((await get()).criteria[0]).toMatchObject({ state: "stale", changed_since: ["answer.txt"] });
    expect(statesOf(await verify())).toEqual(["failed"]);
    write("answer.txt", "maybe\n");
    expect(await states()).toEqual(["stale"]);
    write("answer.txt", "yes\n");
    await app.stop();
    expect(statesOf(await (await serve(box)).ok("specs/get", { node: "s" }))).toEqual(["passed"]);
  });

  test("does not pass for files that changed while its check ran", async () => {
    const spec = criteria(["Leaves a file", "date +%N > made.txt"], ["Fails too", "date +%N > made.txt; false"]);
    const { verify, states, at } = await withSpec(folders({ "spec.md": spec }));
    expect((await verify()).criteria).toMatchObject([
      { state: "stale", evidence: { exit_code: 0, changed_during: ["made.txt"] } },
      { state: "failed" },
    ]);
    rmSync(at("made.txt"));
    expect(await states()).toEqual(["stale", "stale"]);
  });

  test("without a check can be attested by the human, until the tree changes", async () => {
    const { app, states, write, done, notDone } = await withSpec(folders({ "spec.md": `${SPEC}- [ ] Looks right\n` }));
    const attest = { node: "s", text: "Looks right", holds: true };
    expect((await app.refused("specs/attest", { ...attest, text: "Says yes" })).code).toBe("invalid");
    write("spec.md", "- [ ] Looks right\n");
    await app.ok("specs/attest", attest);
    expect(statesOf(await app.ok("specs/attest", { ...attest, holds: false }))).toEqual(["unchecked"]);
    const { criteria } = await app.ok("specs/attest", { ...attest, note: "Seen" });
    expect(criteria).toMatchObject([{ state: "passed", evidence: { actor: "human", note: "Seen" } }]);
    write("new.txt", "");
    expect([await states(), (await notDone()).code]).toEqual([["stale"], "denied"]);
    await app.ok("specs/attest", attest);
    expect((await done()).status).toBe("done");
  });
});

describe.each([
  ["with git", repository],
  ["without git", () => folders(FILES)],
])("a tree %s", (_, make) => {
  test("differs after each kind of change, and matches again once it is taken back", async () => {
    const { verify, states, write, at } = await withSpec(make());
    await verify();
    const { atime, mtime } = statSync(at("src/a.txt"));
    const sameLengthAndTime = () => (write("src/a.txt", "b\n"), utimesSync(at("src/a.txt"), atime, mtime));
    const odd = Buffer.concat([Buffer.from(at("a\nb")), Buffer.from([0xff])]);
    for (const [change, undo] of [
      [sameLengthAndTime, () => write("src/a.txt", "a\n")],
      [() => write("deep/er/.new", ""), () => rmSync(at("deep"), { recursive: true })],
      [() => rmSync(at("src/a.txt")), () => write("src/a.txt", "a\n")],
      [() => renameSync(at("src"), at("lib")), () => renameSync(at("lib"), at("src"))],
      [() => chmodSync(at("src/a.txt"), 0o755), () => chmodSync(at("src/a.txt"), 0o644)],
      [() => symlinkSync("/nowhere", odd), () => rmSync(odd)],
    ]) {
      change();
      expect(await states(), String(change)).toEqual(["stale"]);
      undo();
      expect(await states(), String(undo)).toEqual(["passed"]);
    }
  });

  test("leaves out what is ignored, the Specification, and what git has staged or committed", async () => {
    const box = make();
    const { app, verify, states, write, at } = await withSpec(box);
    write("src/a.txt", "edited\n");
    await verify();
    write("out/big.bin", "x");
    write("src/run.log", "x");
    mkdirSync(at("empty"));
    execFileSync("mkfifo", [at("pipe")]);
    await app.ok("specs/set_status", { node: "s", status: "done" });
    expect(await states()).toEqual(["passed"]);
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Second"]]) git(box, box.workspace, ...args);
    expect(await states()).toEqual(["passed"]);
  });

  test("tells of a change unasked, even in a folder that is new", async () => {
    const { app, verify, write, at } = await withSpec(make());
    await verify();
    const events = await app.events();
    const news = () => events.filter((event) => event.type === "spec").length;
    for (const change of [
      () => write("one/two/a", ""),
      () => write("one/two/a", "more"),
      () => rmSync(at("one/two/a")),
    ]) {
      const before = news();
      change();
      await expect.poll(news).toBeGreaterThan(before);
    }
  });
});

describe("the tree", () => {
  test("has tracked files that are ignored, and the files of a repository inside it", async () => {
    const box = repository({ ...FILES, "kept.log": "1", "out/x": "" });
    git(box, box.workspace, "add", "--force", "kept.log");
    git(box, box.workspace, "init", "inner");
    const { verify, states, write } = await withSpec(box);
    for (const name of ["kept.log", "inner/file"]) {
      expect(statesOf(await verify())).toEqual(["passed"]);
      write(name, "2");
      expect(await states()).toEqual(["stale"]);
    }
  });

  test("is the one in which the check ran, and is named", async () => {
    const box = repository();
    const other = join(box.root, "other");
    git(box, box.workspace, "worktree", "add", "-b", "feature", other);
    const { verify, states, write, get } = await withSpec(box, { cwd: other });
    const commit = git(box, other, "rev-parse", "HEAD").trim();
    expect((await verify()).criteria[0].evidence.tree).toMatchObject({ path: other, branch: "feature", commit });
    write("answer.txt", "no\n");
    expect(await states()).toEqual(["passed"]);
    write("../other/answer.txt", "no\n");
    expect(await states()).toEqual(["stale"]);
    rmSync(other, { recursive: true });
    expect((await get()).criteria[0].state).toBe("stale");
  });

  test("is the workspace when a repository above ignores it", async () => {
    const box = folders({ ...FILES, "../.gitignore": "*\n" });
    git(box, box.root, "init");
    const { verify, states, write } = await withSpec(box, { cwd: "src" });
    write("spec.md", criteria(["Runs here", "test -f a.txt"]));
    expect((await verify()).criteria).toMatchObject([{ state: "passed", evidence: { tree: { path: "." } } }]);
    write("answer.txt", "no\n");
    expect(await states()).toEqual(["stale"]);
  });

  test("is read without running what its repository names", async () => {
    const box = repository();
    git(box, box.workspace, "config", "core.fsmonitor", `touch ${box.root}/ran`);
    expect(statesOf(await (await withSpec(box)).verify())).toEqual(["passed"]);
    expect(existsSync(join(box.root, "ran"))).toBe(false);
  });
});

describe("an agent's verification", () => {
  test("passes its rules, and goes on after a check that is refused", async () => {
    const spec = criteria(["Asks", "touch ../asked"], ["Denied", "rm -rf /"], ["Reads", "cat spec.md"]);
    const { app, agent, verify, at } = await withSpec(careful({ "spec.md": spec }));
    expect(await verify({ wait_ms: 0 })).toMatchObject({ verification: { is_running: true, done: 0, total: 3 } });
    const [approval] = await app.ok("approvals/list");
    expect([approval.command, existsSync(at("../asked"))]).toEqual(["touch ../asked", false]);
    await app.ok("approvals/answer", { id: approval.id, answer: "once" });
    const result = await agent.ok("spec_read", { node: "s", wait_ms: 30_000 });
    expect(statesOf(result)).toEqual(["passed", "unchecked", "passed"]);
    expect(result.verification).toMatchObject({ is_running: false, refusal: { code: "denied" } });
  });

  test("needs a Terminal that it may write to, and that is free", async () => {
    const { app, agent, states } = await withSpec(folders(FILES));
    await app.apply(
      add("far", "terminal"),
      add("ro", "terminal"),
      wire("a", "ro", { guardrail: "terminal_read_only" }),
    );
    await app.apply({ op: "set_guardrail", id: "a-s", guardrail: "specification_read_only" });
    await app.type("t", "git com");
    for (const [terminal, code] of [
      ["far", "not_reachable"],
      ["ro", "guardrail"],
      ["s", "invalid"],
      ["t", "busy"],
    ]) {
      expect((await agent.refused("spec_verify", { node: "s", terminal, wait_ms: 0 })).code).toBe(code);
    }
    expect([await states(), await app.ok("runs/list")]).toEqual([["unchecked"], []]);
    await app.type("t", "\x15");
    expect(statesOf(await agent.ok("spec_verify", { node: "s", terminal: "t" }))).toEqual(["passed"]);
  });
});

describe("the human's verification", () => {
  test("runs only commands that have been previewed, each of them once", async () => {
    const { app, write } = await withSpec(careful({ "spec.md": criteria(["A", "touch ../a"]) }));
    const verify = { node: "s", terminal: "t", wait_ms: 30_000 };
    expect((await app.refused("specs/verify", verify)).code).toBe("conflict");
    const previewed = await app.ok("specs/preview", { node: "s" });
    expect(previewed).toEqual(["touch ../a"]);
    expect(statesOf(await app.ok("specs/verify", { ...verify, previewed }))).toEqual(["passed"]);
    await app.shows("t", "[Verify] touch ../a");
    expect(await app.ok("runs/list")).toMatchObject([{ actor: "human" }]);

    write("spec.md", criteria(["A", "touch ../a"], ["B", "touch ../b"]));
    expect(await app.ok("specs/preview", { node: "s" })).toEqual(["touch ../b"]);
    expect((await app.refused("specs/verify", { ...verify, previewed })).message).toContain("touch ../b");
    expect(statesOf(await app.ok("specs/verify", { ...verify, only: "touch ../a" }))).toEqual(["passed", "unchecked"]);
  });

  test.each([
    ["specs/cancel", { node: "s" }, "unchecked"],
    ["runs/stop_all", {}, "unchecked"],
    ["pty/restart", { node: "t" }, "unchecked"],
    ["pty/input", { node: "t", data: "\x03" }, "failed"],
  ])("ends at %s, and runs no further check", async (command, body, state) => {
    const previewed = ["sh -c 'echo has-$0; exec sleep 600' begun", "true"];
    const { app, agent, get } = await withSpec(folders({ "spec.md": criteria(...previewed.map((it) => ["It", it])) }));
    await app.ok("specs/verify", { node: "s", terminal: "t", previewed });
    await app.shows("t", "has-begun");
    expect((await agent.refused("spec_verify", { node: "s", terminal: "t" })).code).toBe("busy");
    await app.ok(command, body);
    await expect.poll(get).toMatchObject({ verification: { is_running: false, refusal: {} } });
    expect([statesOf(await get()), (await app.ok("runs/list")).length]).toEqual([[state, "unchecked"], 1]);
  });
});
