// The core with 100,000 runs and 100,000 files, and what a sandbox costs.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/confined";
import { seedRuns, sql } from "../support/record";
import { add, folders, serve } from "../support/serve";
import { criteria, withSpec } from "../support/specs";
import { interleave, record, ROUNDS, timed } from "./support/measure";

async function compare(work, ours, name, theirs, rounds = ROUNDS) {
  const samples = await interleave({ ours: () => timed(ours), theirs: () => timed(theirs) }, rounds);
  record(work, { unit: "ms", ours: samples.ours, against: [name, samples.theirs] });
}

test("a record of 100,000 runs", async () => {
  async function withRuns(count) {
    const empty = await serve();
    await empty.stop();
    seedRuns(empty, count, 1000);
    return serve(empty);
  }
  const [large, small] = [await withRuns(100_000), await withRuns(1000)];
  const page = (app) => async () => expect(await app.ok("runs/list")).toHaveLength(100);
  await compare("The newest page of 100,000 runs", page(large), "1,000 runs", page(small), 4 * ROUNDS);
  await compare(
    "Searching their 100 MB of output, without a match",
    async () => expect(await large.ok("runs/list", { search: "needle", in_output: true })).toEqual([]),
    "`sqlite3`",
    () => expect(sql(large, "SELECT count(*) FROM run_outputs WHERE text LIKE '%needle%'")).toBe("0"),
  );
});

/** A repository with `files`, and `count` more in folders of a hundred. */
function repository(count, files) {
  const box = folders(files);
  for (let folder = 0; folder < count / 100; folder++) {
    mkdirSync(join(box.workspace, `part${folder}`));
    for (let file = 0; file < 100; file++) {
      writeFileSync(join(box.workspace, `part${folder}/file${file}.txt`), "a line of hay\n".repeat(70));
    }
  }
  const inTree = (...args) => git(box, box.workspace, ...args);
  for (const args of [["init"], ["add", "."], ["commit", "--quiet", "-m", "One"]]) inTree(...args);
  return { box, inTree };
}

test("a tree of 100,000 files", async () => {
  const { box, inTree } = repository(100_000, { "last/needle.txt": "needle\n" });
  const app = await serve(box);
  await compare(
    "Searching the text of 100,000 files",
    async () => expect((await app.ok("files/search", { query: "needle" })).matches).toHaveLength(1),
    "`git grep`",
    () => expect(inTree("grep", "-i", "needle")).toContain("needle.txt"),
  );
  await compare(
    "Their git status",
    async () => expect((await app.ok("files/git_status")).changes).toEqual([]),
    "`git status`",
    () => expect(inTree("status", "--porcelain")).toBe(""),
  );
  await compare(
    "Finding one by a fuzzy name",
    async () => expect(await app.ok("files/find", { query: "ndl", fuzzy: true })).toEqual(["last/needle.txt"]),
    "`git ls-files`",
    () => expect(inTree("ls-files", "*n*d*l*")).toContain("needle.txt"),
  );
});

test("the fingerprint of 50,000 files", async () => {
  const { box } = repository(50_000, { "spec.md": criteria(["It works", "true"]) });
  const { app, verify, states } = await withSpec(box);
  await verify();
  const events = await app.events();
  // The core looks at each edit by itself too. Git has a tree of its own, and waits until that look is over.
  const twin = repository(50_000, {});
  const edit = ({ workspace }) => appendFileSync(join(workspace, "part250/file50.txt"), "more\n");
  const samples = await interleave(
    {
      async ours() {
        events.length = 0;
        edit(box);
        const time = await timed(async () => expect(await states()).toEqual(["stale"]));
        await expect.poll(() => events.some((event) => event.type === "spec"), { timeout: 30_000 }).toBe(true);
        return time;
      },
      theirs() {
        edit(twin.box);
        return timed(() => expect(twin.inTree("status", "--porcelain")).toContain("file50.txt"));
      },
    },
    3 * ROUNDS,
  );
  const against = ["`git status`", samples.theirs];
  record("Fingerprinting 50,000 files after one has changed", { unit: "ms", ours: samples.ours, against, atMost: 2 });
});

test("a shell's start in a sandbox", async () => {
  const app = await serve();
  await app.apply(add("confined", "terminal", { confined: true }), add("plain", "terminal"));
  const restart = (node) => async () => {
    await app.ok("pty/restart", { node });
    await expect.poll(() => app.status(node), { interval: 1 }).toMatchObject({ integration: "ready" });
  };
  await compare("Restarting a confined Terminal", restart("confined"), "unconfined", restart("plain"), 4 * ROUNDS);
});
