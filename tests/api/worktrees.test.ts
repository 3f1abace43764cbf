// Worktrees against real git: making one for a node, working in it, merging it back and removing it.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectGaps, git, GIT_IDENTITY, ownTool, shellAgent, text } from "../support/confined";
import { add, external, folders, serve, wire } from "../support/serve";

const PROJECT = { ".gitignore": ".env\nbuild/\n", "a.txt": "one\n", "web/b.txt": "two\n", ".env": "MODE=dev\n" };

function repository(files = {}) {
  const box = folders({ ...PROJECT, ...GIT_IDENTITY, ...files });
  git(box, box.workspace, "init", "--initial-branch=main");
  commit(box, box.workspace, {}, "Start");
  return box;
}

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

function commit(box, folder, files, message = "Work") {
  write(folder, files);
  git(box, folder, "add", "--all");
  git(box, folder, "commit", "-m", message);
}

/** A Terminal `t` in a new worktree on the branch `fix`. */
async function withTree(box = repository(), more = {}) {
  const app = await serve(box);
  await app.apply(add("t", "terminal"));
  const tree = await app.ok("worktrees/create", { node: "t", branch: "fix", copy: [".env"], ...more });
  const ref = { worktree: tree.path };
  const preview = () => app.ok("worktrees/preview", ref);
  const merging = async () => ({ ...ref, version: (await preview()).version });
  return { app, tree: tree.path, ref, preview, merging, inMain: (...args) => git(box, box.workspace, ...args) };
}

const isIn = (app, node, cwd) => expect.poll(() => app.status(node)).toMatchObject({ cwd, integration: "ready" });

describe("creating", () => {
  test("an Agent moves to a tree beside the repository, with its files, ports, Terminal and set-up", async () => {
    const box = repository({ "~/.bashrc": "PS1='$ '; export PORT=1\n" });
    write(box.workspace, { "web/my key.local": "k\n", "build/out": "x" });
    symlinkSync("/nowhere", join(box.workspace, "link.local"));
    const app = await serve(box);
    await app.apply(shellAgent("a", { confined: false }));
    const recipe = { copy: [".env", "**/*.local"], setup: 'echo "ready on $PORT-$PATCHBAY_PORT_LAST" | tee done' };
    const made = await app.ok("worktrees/create", { node: "a", branch: "fix/login", ...recipe });

    const { path, ports, terminal } = made;
    expect(path).toBe(join(box.root, "shop.worktrees", "fix-login"));
    expect(await app.ok("worktrees/list")).toEqual([
      { path, folder: path, ports, branch: "fix/login", is_own: true, is_missing: false, nodes: ["a", terminal] },
    ]);
    expect([text(path, ".env"), text(path, "web/my key.local")]).toEqual(["MODE=dev\n", "k\n"]);
    expect([readlinkSync(join(path, "link.local")), existsSync(join(path, "build"))]).toEqual(["/nowhere", false]);
    await app.shows(terminal, `ready on ${ports.first}-${ports.first + 9}`);
    await expect.poll(() => app.ok("runs/list")).toMatchObject([{ id: made.setup_run, cwd: path, exit_code: 0 }]);
    expect(await ownTool(app, "a", `test "$PWD $PORT $PATCHBAY_WORKTREE" = "${path} ${ports.first} ${path}"`)).toBe(0);
    expect((await app.ok("canvas/get")).connections).toEqual([{ id: expect.any(String), a: "a", b: terminal }]);
    expect(await app.ok("worktrees/defaults")).toEqual({ ...recipe, parent: dirname(path), start: "main" });
    expect((await app.ok("layouts/export")).content).not.toContain("shop.worktrees");

    await app.stop();
    const again = await serve(box);
    await isIn(again, terminal, path);
    await again.type(terminal, "echo again-$PORT\r");
    await again.shows(terminal, `again-${ports.first}`);
  });

  test("port ranges overlap neither in one workspace nor between two", async () => {
    const box = repository();
    const apps = [await serve(box), await serve({ ...box, workspace: join(box.workspace, "web") })];
    const firsts = [];
    for (const [index, app] of apps.entries()) {
      await app.apply(add("t", "terminal"), add("u", "terminal"));
      const create = (node) => app.ok("worktrees/create", { node, branch: `${node}${index}` });
      firsts.push(...(await Promise.all(["t", "u"].map(create))).map(({ ports }) => ports.first));
    }
    expect(new Set(firsts.map((port) => port / 10)).size).toBe(4);
  });

  test("a workspace below the top of the repository is the same folder in a tree whose path has spaces", async () => {
    const box = repository({ "web/src/c.txt": "" });
    const app = await serve({ ...box, workspace: join(box.workspace, "web") });
    await app.apply(add("t", "terminal", { cwd: "src" }), add("u", "terminal", { shell: "sh" }));
    const path = join(box.root, "my trees/the fix");
    await app.ok("worktrees/create", { node: "t", branch: "fix", path, copy: ["../.env"] });
    await isIn(app, "t", join(path, "web/src"));
    expect(await app.ok("worktrees/list")).toMatchObject([{ path, folder: join(path, "web") }]);
    expect(text(path, ".env")).toBe("MODE=dev\n");

    // This shell takes no runs, so the set-up is typed.
    const plain = await app.ok("worktrees/create", { node: "u", branch: "plain", start: "fix", setup: "pwd" });
    await app.shows("u", join(plain.path, "web"));

    commit(box, path, { "a.txt": "above\n" });
    const { version } = await app.ok("worktrees/preview", { worktree: path });
    await app.ok("worktrees/merge", { worktree: path, version });
    expect(text(box.workspace, "a.txt")).toBe("above\n");
  });

  test("odd input is refused with its cause, and leaves nothing behind", async () => {
    const box = folders({ ...PROJECT, ...GIT_IDENTITY });
    mkdirSync(join(box.root, "tmp"));
    const app = await serve(box, { TMPDIR: join(box.root, "tmp") });
    await app.apply(add("t", "terminal"), add("n", "note"), external("a"));
    const why = async (more = {}) =>
      (await app.refused("worktrees/create", { node: "t", branch: "fix", ...more })).message;
    expect(await app.ok("worktrees/list")).toEqual([]);
    expect(await why()).toContain("not in a git repository");
    git(box, box.workspace, "init", "--initial-branch=main");
    expect(await why()).toContain("no commit yet");
    commit(box, box.workspace, {});

    for (const branch of ["", "-f", "--orphan", "a b", "a..b", "HEAD", "x.lock", "@{-1}", "a\0"]) {
      expect(await why({ branch })).toContain("cannot name a branch");
    }
    for (const file of ["../data/config.toml", join(box.home, ".bashrc"), "~/.bashrc", "web/../../x"]) {
      expect(await why({ copy: [file] })).toContain("outside the repository");
    }
    for (const [more, cause] of [
      [{ branch: "main" }, "already exists"],
      [{ branch: "main/x" }, "refs/heads/main"],
      [{ start: "--all" }, "no branch or commit"],
      [{ copy: ["a.txt"] }, "No untracked file matches"],
      [{ copy: [".git/config"] }, "No untracked file matches"],
      [{ node: "n" }, "wrong kind of node"],
      [{ path: "trees/fix" }, "inside a checkout"],
      [{ path: box.home }, "there already"],
      [{ path: join(box.data, "fix") }, "Patchbay's own folder"],
      [{ path: join(box.root, "tmp/fix") }, "temporary folders"],
      // This one fails only once the tree has been made.
      [{ node: "a", terminal: { x: 1e9 } }, "must be within"],
    ]) {
      expect(await why(more)).toContain(cause);
    }
    const update = { op: "update_node", id: "t", worktree: box.home };
    expect((await app.refused("canvas/apply", { changes: [update] })).message).toContain("not a worktree");
    expect(git(box, box.workspace, "branch")).toBe("* main\n");
    expect(await app.ok("worktrees/list")).toEqual([]);
    expect(readdirSync(box.root).toSorted()).toEqual(["data", "home", "shop", "tmp"]);
  });
});

describe("working", () => {
  test("a wire across trees warns on the canvas, in the graph and in a run, and only then", async () => {
    const app = await serve(repository());
    const file = add("f", "file", { path: "a.txt" });
    await app.apply(external("a"), add("t", "terminal"), file, wire("a", "t"), wire("a", "f"));
    const { path, terminal } = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    const across = async () => (await app.ok("canvas/get")).connections.flatMap((it) => (it.across_trees ? it.id : []));
    expect(await across()).toEqual(["a-t", "a-f"]);

    const agent = await app.agent("a");
    const { nodes } = await agent.ok("graph", {});
    expect(nodes.filter((it) => it.warning).map((it) => it.id)).toEqual(["t", "f"]);
    expect(nodes.find((it) => it.id === terminal).worktree).toBe(path);
    const run = (node) => agent.ok("terminal_run", { node, command: "pwd" });
    await Promise.all([app.ready("t"), app.ready(terminal)]);
    expect((await run("t")).warning).toContain(`another working tree: ${app.workspace}. Yours is ${path}.`);
    expect(await run(terminal)).not.toHaveProperty("warning");

    await app.ok("worktrees/move", { node: "t", worktree: path });
    await isIn(app, "t", path);
    expect(await across()).toEqual(["a-f"]);
    expect((await app.ok("canvas/history")).undo.restarts).toEqual(["t"]);
    await app.ok("canvas/undo");
    await isIn(app, "t", app.workspace);
  });

  test("what an agent adds to the canvas is in its own tree, which it cannot choose", async () => {
    const app = await serve(repository());
    await app.apply(add("a", "agent", { driver: "external", can_edit_canvas: true }));
    const { path } = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    const agent = await app.agent("a");
    const changes = [add("t", "terminal"), add("f", "file", { path: "a.txt" }), wire("a", "t"), wire("a", "f")];
    await agent.ok("canvas_edit", { changes });
    expect((await app.ok("canvas/get")).nodes.slice(2)).toMatchObject([
      { worktree: path },
      { path: join(path, "a.txt") },
    ]);
    for (const change of [
      { op: "update_node", id: "a", worktree: null },
      add("g", "file", { path: join(app.workspace, "a.txt") }),
    ]) {
      expect((await agent.refused("canvas_edit", { changes: [change] })).code).toBe("denied");
    }
  });

  test("the rules take a Terminal's worktree for the workspace", async () => {
    const app = await serve(repository());
    await app.apply(external("a"));
    const { terminal } = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    await app.ok("policy/set", { rules: [{ permission: "external_directory", pattern: "*", action: "deny" }] });
    await app.ready(terminal);
    const agent = await app.agent("a");
    expect((await agent.ok("terminal_run", { node: terminal, command: "cat a.txt" })).output).toBe("one\n");
    const outside = { node: terminal, command: `touch ${app.workspace}/a.txt` };
    expect((await agent.refused("terminal_run", outside)).code).toBe("denied");
  });

  test("an agent that could only watch a Terminal can only watch the tree's", async () => {
    const app = await serve(repository());
    await app.apply(add("t", "terminal"), external("a"), external("w"), wire("a", "t"));
    await app.apply(wire("w", "t", { guardrail: "terminal_read_only" }));
    const [builder, watcher] = [await app.agent("a"), await app.agent("w")];
    const first = await app.ok("worktrees/create", { node: "a", branch: "one" });
    const second = await app.ok("worktrees/create", { node: "w", branch: "two" });
    for (const node of [first.terminal, second.terminal]) {
      expect((await watcher.refused("terminal_run", { node, command: "true" })).code).toBe("guardrail");
    }
    expect((await builder.ok("terminal_run", { node: first.terminal, command: "true" })).exit_code).toBe(0);
  });

  test("what a sandbox hides, protects or cuts off stays so in the tree, for the Agent and its new Terminal", async () => {
    const app = await serve(repository());
    const paths = [
      { path: ".env", access: "hide" },
      { path: "web", access: "read" },
    ];
    const offline = add("t", "terminal", { confined: true, network: false });
    await app.apply(shellAgent("a", { paths }), offline, wire("a", "t"));
    const { terminal } = await app.ok("worktrees/create", { node: "a", branch: "fix", copy: [".env"] });
    await app.ready(terminal);
    for (const node of ["a", terminal]) {
      expect(await ownTool(app, node, "grep MODE .env || echo x >> web/b.txt"), node).not.toBe(0);
      expect(await ownTool(app, node, "echo x >> a.txt"), node).toBe(0);
    }
    expect((await app.ok("canvas/get")).nodes.at(-1)).toMatchObject({ id: terminal, confined: true, network: false });
  });

  test("a confined Agent commits in its tree, but changes neither the workspace nor its copy of a guarded file", async () => {
    const box = repository();
    const app = await serve(box);
    const guarded = wire("a", "f", { guardrail: "file_read_only" });
    await app.apply(shellAgent("a"), add("f", "file", { path: "a.txt" }), guarded);
    const { path, terminal } = await app.ok("worktrees/create", { node: "a", branch: "fix" });
    await expectGaps(app, "a-f");
    expect((await app.status(terminal)).sandbox.tree).toBe(path);

    expect(await ownTool(app, "a", "echo new > web/b.txt && git commit -qam Confined")).toBe(0);
    expect(git(box, box.workspace, "show", "fix:web/b.txt")).toBe("new\n");
    for (const file of ["a.txt", ".git", join(box.workspace, "web/b.txt"), join(box.workspace, ".git/config")]) {
      expect(await ownTool(app, "a", `echo x >> ${file}`), file).not.toBe(0);
    }
    await app.apply(add("copy", "file", { path: join(path, "a.txt") }), wire("a", "copy"));
    const agent = await app.agent("a");
    expect((await agent.refused("file_write", { node: "copy", content: "x" })).code).toBe("guardrail");

    commit(box, path, { "a.txt": "by other means\n" });
    expect((await app.ok("worktrees/preview", { worktree: path })).files).toEqual([
      { path: "a.txt", status: "modified", is_guarded: true },
      { path: "web/b.txt", status: "modified", is_guarded: false },
    ]);
  });
});

describe("merging", () => {
  test("it merges what was previewed, and keeps the human's other uncommitted work", async () => {
    const { app, tree, ref, preview, merging, inMain } = await withTree();
    expect((await app.refused("worktrees/merge", await merging())).message).toContain("every commit of `fix` already");
    commit(app, tree, { "new.txt": "new\n" }, "Add a file");
    commit(app, app.workspace, { "a.txt": "main\n" });
    write(tree, { "draft.txt": "" });
    write(app.workspace, { "web/b.txt": "staged\n" });
    inMain("add", "web");
    const seen = await preview();
    expect(seen).toMatchObject({
      branch: "fix",
      into: "main",
      commits: [{ subject: "Add a file" }],
      files: [{ path: "new.txt", status: "added" }],
      is_fast_forward: false,
      conflicts: [],
      in_the_way: [],
      left_out: 1,
    });

    git(app, tree, "commit", "--allow-empty", "-m", "Later");
    expect((await app.refused("worktrees/merge", { ...ref, version: seen.version })).message).toContain("has moved");
    await app.ok("worktrees/merge", await merging());
    expect(inMain("log", "-1", "--format=%s")).toBe("Merge branch 'fix' into main\n");
    expect([text(app.workspace, "new.txt"), inMain("status", "--short")]).toEqual(["new\n", "M  web/b.txt\n"]);
    expect(await app.ok("worktrees/inspect", ref)).toMatchObject({ ahead: 0, behind: 2 });
  });

  test("conflicts are shown by file, and never reach the checkout", async () => {
    const { app, tree, preview, merging, inMain } = await withTree();
    commit(app, tree, { "a.txt": "theirs\n", "web/b.txt": "changed\n", "fine.txt": "" });
    inMain("rm", "web/b.txt");
    commit(app, app.workspace, { "a.txt": "ours\n" });
    const head = inMain("rev-parse", "HEAD");
    expect((await preview()).conflicts).toEqual([
      {
        path: "a.txt",
        reason: expect.stringContaining("content"),
        excerpt: "<<<<<<< main\nours\n=======\ntheirs\n>>>>>>> fix",
      },
      { path: "web/b.txt", reason: expect.stringContaining("deleted in main and modified in fix"), excerpt: "" },
    ]);
    const refusal = await app.refused("worktrees/merge", await merging());
    expect(refusal).toMatchObject({ code: "conflict", message: expect.stringContaining("a.txt, web/b.txt") });
    expect([inMain("rev-parse", "HEAD"), inMain("status", "--short")]).toEqual([head, ""]);
  });

  test("it overwrites no uncommitted or ignored file, and takes back a checkout that fails halfway", async () => {
    const { app, tree, preview, merging, inMain } = await withTree();
    git(app, tree, "rm", "web/b.txt");
    git(app, tree, "add", "--force", ".env");
    commit(app, tree, { "a.txt": "theirs\n", "added.txt": "x\n", "z.bin": "x\n" });
    write(app.workspace, { "a.txt": "unsaved\n" });
    expect((await preview()).in_the_way).toEqual([".env", "a.txt"]);
    expect((await app.refused("worktrees/merge", await merging())).message).toContain("uncommitted work in .env");
    expect(text(app.workspace, "a.txt")).toBe("unsaved\n");

    inMain("restore", "a.txt");
    rmSync(join(app.workspace, ".env"));
    write(app.workspace, { ".git/info/attributes": "*.bin filter=broken\n" });
    Object.entries({ smudge: "false", clean: "cat", required: "true" }).forEach(([key, value]) =>
      inMain("config", `filter.broken.${key}`, value),
    );
    const refusal = await app.refused("worktrees/merge", await merging());
    expect(refusal.message).toMatch(/^Nothing was merged.*smudge filter broken failed/s);
    expect([inMain("status", "--short", "--ignored"), inMain("log", "--format=%s")]).toEqual(["", "Start\n"]);
  });

  test("looking at git takes no lock from the user's rebase, and merging waits for its end", async () => {
    const { app, tree, ref, inMain } = await withTree();
    const look = () =>
      Promise.all([app.ok("files/git_status"), app.ok("worktrees/list"), app.ok("worktrees/inspect", ref)]);
    // A plain `git status` would lock each index to note the new times, and replace it.
    const indexes = ["index", "worktrees/fix/index"].map((name) => join(app.workspace, ".git", name));
    const stamps = () => indexes.map((index) => statSync(index).mtimeMs);
    const before = stamps();
    for (const folder of [app.workspace, tree]) utimesSync(join(folder, "a.txt"), 1, 1);
    await look();
    await app.ok("worktrees/preview", ref);
    expect(stamps()).toEqual(before);

    for (let n = 0; n < 20; n++) commit(app, tree, { [`file-${n}`]: "" });
    commit(app, app.workspace, { "a.txt": "main\n" });
    await app.ready("t");
    await app.type("t", "git rebase --quiet main; echo rebased-$?\r");
    while (!/rebased-\d/.test(await app.read("t"))) await look();
    await app.shows("t", "rebased-0");

    inMain("-c", "sequence.editor=sed -i s/^pick/edit/", "rebase", "--interactive", "HEAD~1");
    expect((await app.refused("worktrees/preview", ref)).message).toContain("in the middle of a rebase");
  });
});

describe("removing", () => {
  test("a clean, merged tree goes with its branch, and its nodes return to the workspace", async () => {
    const { app, tree, ref, merging, inMain } = await withTree();
    commit(app, tree, { "new.txt": "", "build/out": "" });
    const both = { ...ref, delete_branch: true };
    expect((await app.refused("worktrees/remove", both)).message).toContain("not merged");
    await app.ok("worktrees/merge", await merging());
    expect(await app.ok("worktrees/inspect", ref)).toMatchObject({ changes: [], ignored: ["build/"] });
    await app.ok("worktrees/remove", both);
    expect([existsSync(dirname(tree)), inMain("branch")]).toEqual([false, "* main\n"]);
    expect(await app.ok("worktrees/list")).toEqual([]);
    await isIn(app, "t", app.workspace);
  });

  test("unmerged commits are kept while the workspace is on a branch with no commit", async () => {
    const { app, tree, ref, inMain } = await withTree();
    commit(app, tree, { "new.txt": "" });
    inMain("checkout", "--orphan", "pages");
    expect((await app.refused("worktrees/remove", { ...ref, delete_branch: true })).message).toContain("not merged");
    git(app, tree, "checkout", "--detach");
    commit(app, tree, { "loose.txt": "" });
    expect((await app.refused("worktrees/remove", ref)).message).toContain("on no branch");
  });

  test("a dirty tree outlives its node and the app, and goes only with consent to what it holds now", async () => {
    const { app: first, tree, ref } = await withTree();
    write(tree, { "draft.txt": "work\n", ".env": "MODE=mine\n" });
    await first.apply({ op: "remove_node", id: "t" });
    await first.stop();
    const app = await serve(first);
    expect(await app.ok("worktrees/list")).toMatchObject([{ path: tree, nodes: [] }]);
    expect((await app.refused("worktrees/remove", ref)).message).toContain("uncommitted work in draft.txt, .env");

    const consent = async () => ({ ...ref, discard: (await app.ok("worktrees/inspect", ref)).discard });
    const early = await consent();
    write(tree, { "draft.txt": "more work\n" });
    expect((await app.refused("worktrees/remove", early)).message).toContain("changed since you looked");
    expect(text(tree, "draft.txt")).toBe("more work\n");
    await app.ok("worktrees/remove", await consent());
    expect([existsSync(tree), git(app, app.workspace, "branch")]).toEqual([false, "  fix\n* main\n"]);
  });

  test("a lock, or a commit that is on no branch, keeps a tree", async () => {
    const { app, tree, ref, inMain } = await withTree();
    git(app, tree, "switch", "--detach");
    commit(app, tree, { "new.txt": "" });
    expect((await app.refused("worktrees/remove", ref)).message).toContain("on no branch");
    inMain("worktree", "lock", tree);
    expect((await app.refused("worktrees/remove", ref)).message).toContain("is locked");
    expect(await app.ok("worktrees/list")).toMatchObject([{ is_missing: false, nodes: ["t"] }]);
  });

  test("a tree that the user made can be worked in, but is never removed", async () => {
    const { app, inMain } = await withTree();
    const worktree = join(app.root, "mine");
    inMain("worktree", "add", "-b", "mine", worktree);
    await app.ok("worktrees/move", { node: "t", worktree });
    await isIn(app, "t", worktree);
    const trees = await app.ok("worktrees/list");
    expect(trees.find((it) => it.path === worktree)).toMatchObject({ is_own: false, nodes: ["t"], ports: {} });
    expect((await app.refused("worktrees/remove", { worktree })).code).toBe("denied");
    expect((await app.refused("worktrees/remove", { worktree: app.workspace })).code).toBe("not_found");
    expect(text(worktree, "a.txt")).toBe("one\n");
  });

  test("a tree that was deleted by hand says so, and can still be merged and cleared away", async () => {
    const { app, tree, ref, merging, inMain } = await withTree();
    commit(app, tree, { "new.txt": "kept\n" });
    rmSync(tree, { recursive: true });
    expect(await app.ok("worktrees/list")).toMatchObject([{ branch: "fix", is_missing: true }]);
    expect((await app.refused("pty/restart", { node: "t" })).message).toContain(`${tree} is gone`);
    await app.ok("worktrees/merge", await merging());
    await app.ok("worktrees/remove", ref);
    expect([text(app.workspace, "new.txt"), inMain("worktree", "list").includes(tree)]).toEqual(["kept\n", false]);
    await isIn(app, "t", app.workspace);
  });
});
