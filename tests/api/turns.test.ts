// Snapshots of an agent's turns, and undoing them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { add, careful, external, folders, serve, sharedShell, wire } from "../support/serve";
import { repository, shell, treeOf, turnsOf, withScriptedAgent } from "../support/turns";

const LINES = "one\ntwo\nthree\nfour\nfive\n";
const paths = (files) => files.map(({ path }) => path);

describe("undo", () => {
  test.for([
    ["in a repository", repository],
    ["without git", folders],
  ])("puts back every byte, mode, link, name and folder, and redo the same, %s", async ([, make]) => {
    const box = make({
      "crlf.txt": "a\r\nb\r\n",
      bin: Buffer.from([0, 255, 1]),
      "old/x": "x\n",
      "dir/f": "f\n",
      file: "1",
    });
    shell(box, String.raw`mkdir empty; chmod 600 bin; ln -s bin link; echo odd > $'-o\nd"d \xff'; chmod 444 old/x`);
    const before = treeOf(box);
    const { work, undo, redo, details } = await withScriptedAgent(box);
    const turn = await work(
      String.raw`printf 'a\r\nc' > crlf.txt; chmod 755 crlf.txt; rm bin ./-o*; ln -sfn /nowhere link; mv old new; ` +
        "mkdir -p empty/a/b; touch empty/a/b/c; rm -r dir file; echo now > dir; mkdir file; echo in > file/y",
    );
    const after = treeOf(box);
    expect((await details(turn)).files).toEqual([
      { path: '-o\nd"d \\xff', status: "deleted" },
      { path: "bin", status: "deleted" },
      { path: "crlf.txt", status: "modified" },
      { path: "dir", status: "added" },
      { path: "dir/f", status: "deleted" },
      { path: "empty/a/b/c", status: "added" },
      { path: "file", status: "deleted" },
      { path: "file/y", status: "added" },
      { path: "link", status: "modified" },
      { path: "new/x", status: "renamed", from: "old/x" },
    ]);
    for (const _round of [1, 2]) {
      expect(await undo(turn)).toMatchObject({ undone: true });
      expect(treeOf(box)).toBe(before);
      expect(await redo(turn)).toMatchObject({ undone: false });
      expect(treeOf(box)).toBe(after);
    }
  });

  test("touches nothing in .git, and runs nothing that the repository defines", async () => {
    const box = repository({ "a.txt": "a\r\n" });
    shell(
      box,
      `echo stashed > a.txt; git stash -q; echo staged > b.txt; git add b.txt; echo '* filter=x text eol=lf' > .gitattributes
       for key in filter.x.clean filter.x.smudge core.fsmonitor; do git config $key 'touch ../ran; cat'; done
       for hook in post-index-change post-checkout; do printf '#!/bin/sh\ntouch ../ran' > .git/hooks/$hook; done
       chmod +x .git/hooks/*`,
    );
    const inGit = () => shell(box, "find .git -type f -printf '%p %s %T@\n' | sort");
    const before = inGit();
    const { app, work, undo, read } = await withScriptedAgent(box);
    const turn = await work("echo changed > a.txt");
    await app.ok("changes/diff", { node: "a", path: "a.txt" });
    await undo(turn);
    expect([read("a.txt"), inGit(), existsSync(join(box.root, "ran"))]).toEqual(["a\r\n", before, false]);
  });

  test("keeps later turns and later edits, even in the same file, and so does redo", async () => {
    const { app, work, undo, redo, plan, read, sh } = await withScriptedAgent(folders({ "a.txt": LINES }));
    const first = await work("sed -i s/one/ONE/ a.txt; echo 1 > first");
    await work("sed -i s/five/FIVE/ a.txt; echo 2 > second");
    sh("chmod 700 a.txt; echo mine > mine");
    expect(await plan(first)).toEqual({ "a.txt": "merge", first: "delete" });
    const { hunks } = await app.ok("turns/diff", { id: first.id, path: "a.txt", preview: true });
    expect(hunks[0].lines.slice(0, 2)).toEqual([
      { old: 1, text: "ONE\n" },
      { new: 1, text: "one\n" },
    ]);
    await undo(first);
    expect([read("a.txt"), sh("ls; stat -c %a a.txt")]).toEqual([
      "one\ntwo\nthree\nfour\nFIVE\n",
      "a.txt\nmine\nsecond\n700\n",
    ]);
    sh("sed -i s/three/3/ a.txt");
    await redo(first);
    expect([read("a.txt"), read("first")]).toEqual(["ONE\ntwo\n3\nfour\nFIVE\n", "1\n"]);
  });

  test("reports each kind of conflict and writes nothing, unless the human skips them", async () => {
    const box = folders({ lines: LINES, gone: "1", back: "1", bin: "\0", "dir/f": "f", fine: "old", same: "old" });
    const { work, undo, redo, refusedUndo, plan, read, sh } = await withScriptedAgent(box);
    const turn = await work(
      "sed -i s/two/2/ lines; rm -r back dir; for it in gone bin new fine same; do echo 2 >> $it; done",
    );
    sh(
      "sed -i s/2/II/ lines; rm gone; for it in back bin new; do echo 3 >> $it; done; printf old > same; ln -s .. dir",
    );
    expect(await plan(turn)).toEqual({
      ...{ lines: "same_lines", gone: "deleted", back: "created", bin: "changed", new: "changed" },
      ...{ "dir/f": "blocked", fine: "restore", same: "nothing" },
    });
    const before = treeOf(box);
    expect(await refusedUndo(turn)).toMatchObject({ code: "conflict", message: expect.stringContaining("lines") });
    expect(treeOf(box)).toBe(before);
    await undo(turn, { skip_conflicts: true });
    expect([read("fine"), read("new"), existsSync(join(box.root, "f"))]).toEqual(["old", "2\n3\n", false]);
    await redo(turn);
    expect(treeOf(box)).toBe(before);
  });

  test("needs a preview of the files as they are, and leaves those that the human keeps", async () => {
    const { app, work, undo, refusedUndo, preview, read, sh } = await withScriptedAgent(folders({ a: LINES, b: "b" }));
    const turn = await work("sed -i s/one/1/ a; echo 2 > b");
    const { version } = await preview(turn);
    sh("echo six >> a");
    expect(await refusedUndo(turn, { version })).toMatchObject({
      message: expect.stringContaining("since the preview"),
    });
    expect(await app.refused("turns/undo", { id: turn.id })).toMatchObject({ code: "invalid" });
    expect(await app.refused("turns/redo", { id: turn.id, version })).toMatchObject({ code: "conflict" });
    expect(await app.refused("turns/preview", { id: 99 })).toMatchObject({ code: "not_found" });
    expect(await refusedUndo(turn, { keep: ["../b"] })).toMatchObject({ code: "not_found" });
    await work("true", async () => void expect(await refusedUndo(turn)).toMatchObject({ code: "busy" }));
    await undo(turn, { keep: ["b"] });
    expect([read("a"), read("b")]).toEqual([`${LINES}six\n`, "2\n"]);
    expect(await refusedUndo(turn)).toMatchObject({ code: "conflict" });
  });

  test("never writes a damaged copy", async () => {
    const box = folders({ a: "precious" });
    const { work, plan, sh } = await withScriptedAgent(box);
    const turn = await work("echo other > a");
    sh("grep -rlx precious ../data/workspaces/*/snapshots | xargs sed -i s/precious/previous/");
    expect(await plan(turn)).toEqual({ a: "unreadable" });
  });

  test("raises no alert about a guarded file", async () => {
    const { app, work, undo } = await withScriptedAgent(folders({ a: "old" }));
    const turn = await work("echo new > a");
    await app.apply(add("f", "file", { path: "a" }), wire("a", "f", { guardrail: "file_read_only" }));
    await undo(turn);
    await app.apply(add("n", "note"));
    expect(await app.ok("alerts/list")).toEqual([]);
  });
});

describe("a snapshot", () => {
  test.for([
    ["in a repository", repository],
    ["without git", folders],
  ])("says what it left out, and undo deletes nothing that the turn did not make, %s", async ([, make]) => {
    const files = { ".gitignore": ".env\nkey\nout/\nvendor/\n", ".env": "1", key: "k", "out/o": "o", "vendor/v": "v" };
    const box = make({ ...files, "later.txt": "old", "~/notes": "mine" });
    const { work, undo, details, read, sh } = await withScriptedAgent(box);
    const turn = await work(
      String.raw`printf '.env\nout/\nlater.txt\n' > .gitignore; echo 2 | tee .env out/o later.txt; truncate -s 21M big; mv ~/notes .`,
    );
    const { files: changed, left_out } = await details(turn);
    expect(paths(changed)).toEqual([".gitignore", "later.txt"]);
    expect(left_out).toEqual([
      { path: "big", reason: "too_large" },
      { path: "notes", reason: "older" },
      { path: "vendor/v", reason: "older" },
      { path: ".env", reason: "ignored" },
    ]);
    await undo(turn);
    expect([read("later.txt"), sh("cat .env key out/o vendor/v notes")]).toEqual(["old", "2\nk2\nvmine"]);
  });

  test("covers a tracked file that is ignored, and a repository inside", async () => {
    const box = repository({ "kept.log": "old", "inner/a": "old" });
    shell(box, "echo '*.log' > .gitignore; git rm -qr --cached inner; git -C inner init -q");
    const { work, details } = await withScriptedAgent(box);
    expect(paths((await details(await work("echo new | tee kept.log inner/a"))).files)).toEqual([
      "inner/a",
      "kept.log",
    ]);
  });

  test("is of the agent's own worktree, as is the review", async () => {
    const { app, run } = await sharedShell(repository({ a: "old" }));
    const { list, undo, read, sh } = turnsOf(app);
    const { path } = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    await run(`touch '${path}/b'`);
    sh("echo mine > a");
    expect(await app.ok("changes/get", { node: "a" })).toMatchObject({ branch: "fix", unstaged: [{ path: "b" }] });
    const [turn] = await list();
    await undo(turn);
    expect([turn.sample, read("a"), (await app.ok("changes/get", { node: "a" })).unstaged]).toEqual([
      ["b"],
      "mine\n",
      [],
    ]);
  });

  test("is not taken of a home folder, and the turn says so", async () => {
    const box = folders();
    const { work } = await withScriptedAgent({ ...box, workspace: box.home });
    expect(await work("touch a")).toMatchObject({ file_count: 0, problem: expect.stringContaining("home folder") });
  });
});

describe("a turn", () => {
  test("is kept only if it changed something, and leaves out what was done before it", async () => {
    const { work, list, sh } = await withScriptedAgent(folders());
    await work("true");
    sh("touch mine");
    await work("touch its");
    expect(await list()).toMatchObject([{ sample: ["its"], others: [], left_out_count: 0 }]);
  });

  test("begins with a message, and ends if the agent crashes", async () => {
    const { app, list } = await withScriptedAgent(folders());
    await app.ok("messages/send", { node: "a", text: "touch made; say working; exit 3" });
    await expect.poll(list).toMatchObject([{ sample: ["made"] }]);
  });

  test("says who else wrote during it", async () => {
    const { app, work } = await withScriptedAgent(folders({ mine: "1" }));
    await app.apply(add("t", "terminal"), external("b", "Other"), wire("b", "t"), add("f", "file", { path: "mine" }));
    await app.ready("t");
    const other = await app.agent("b");
    const turn = await work("touch its", async () => {
      const { version } = await app.ok("documents/read", { node: "f" });
      await app.ok("documents/write", { node: "f", version, content: "2" });
      await other.ok("terminal_run", { node: "t", command: "touch others" });
    });
    expect(turn.others).toEqual([
      { actor: "human", label: "Human", files: ["mine"], anywhere: false },
      { actor: "b", label: "Other", files: [], anywhere: true },
    ]);
    expect(await turnsOf(app, "b").list()).toMatchObject([{ sample: ["others"], others: [{ label: "Builder" }] }]);
    const typed = await work("touch more", () => app.type("t", "true\r"));
    expect(typed.others).toMatchObject([{ actor: "human", anywhere: true }]);
  });

  test("of an external agent spans its calls, and ends when the human looks and no run is left", async () => {
    const { app, agent, run } = await sharedShell(folders({ a: "old" }));
    const { list, isWorking, undo, sh } = turnsOf(app);
    await run("rm a");
    const slow = await run("until test -e ../go; do sleep .05; done; touch b", { wait_ms: 1000 });
    expect([await list(), await isWorking()]).toEqual([[], true]);
    sh("touch ../go");
    await agent.ok("terminal_wait", { run: slow.run });
    const [turn] = await list();
    await undo(turn);
    expect([turn.sample, sh("ls; cat a")]).toEqual([["a", "b"], "a\nold"]);
  });

  test("covers a command that waited for approval", async () => {
    const { app, agent, run } = await sharedShell(careful({ a: "old" }));
    const { list } = turnsOf(app);
    const asked = await run("rm a", { wait_ms: 0 });
    expect(await list()).toEqual([]);
    await app.ok("approvals/answer", { id: (await app.ok("approvals/list"))[0].id, answer: "once" });
    await agent.ok("terminal_wait", { run: asked.run });
    expect(await list()).toMatchObject([{ sample: ["a"] }]);
  });

  test("of a program with no status runs from a prompt until a quiet spell", { timeout: 90_000 }, async () => {
    const app = await serve(folders());
    await app.apply(add("a", "agent", { driver: "command", command: ["sh"] }));
    await app.shows("a", /[$#]/);
    const events = await app.events();
    await app.type("a", "touch made\r");
    const listed = async () => (await app.ok("turns/list", { node: "a", passive: true })).turns;
    await expect.poll(listed, { timeout: 60_000, interval: 500 }).toMatchObject([{ sample: ["made"] }]);
    await expect.poll(() => events.filter(({ type }) => type === "turns")).toHaveLength(2);
  });

  test("outlasts a restart, even in progress, and only the newest 50 keep their copies", async () => {
    const box = folders({ a: "version 0\n" });
    const first = await sharedShell(box);
    for (let round = 1; round <= 52; round++) {
      await turnsOf(first.app).list();
      await first.run(`echo version ${round} > a`);
    }
    await first.app.stop();
    const { list, undo, read, sh } = turnsOf(await serve(box));
    const turns = await list();
    await undo(turns[0]);
    expect([turns.length, read("a")]).toEqual([50, "version 51\n"]);
    await expect.poll(() => sh("cat ../data/workspaces/*/snapshots/*/* | sort -V | head -1")).toBe("version 2\n");
  });
});
