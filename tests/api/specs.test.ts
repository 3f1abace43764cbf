// A Specification's file, its status, agents' changes to it, its outputs and its report.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, ownTool, shellAgent, text } from "../support/confined";
import { add, folders, serve, wire } from "../support/serve";
import { criteria, statesOf, withSpec } from "../support/specs";

const SPEC = criteria(["Easy", "true"], ["Hard", "false"]);
const EASY = criteria(["Easy", "true"]);

describe("done", () => {
  test("is refused to an agent by every route until each criterion is proven, and never to the human", async () => {
    const { app, agent, verify, done, notDone, write, disk } = await withSpec(
      folders({ "spec.md": criteria(["Has it", "test -f it"]) }),
    );
    await app.apply(add("f", "file", { path: "./spec.md" }), wire("a", "f"));
    const { content } = await agent.ok("file_read", { node: "f" });
    await verify();
    expect(await notDone()).toMatchObject({ code: "denied", message: expect.stringContaining("Has it") });
    const declared = { node: "f", content: `---\nstatus: done\n---\n${content}` };
    expect((await agent.refused("file_write", declared)).code).toBe("denied");
    expect((await agent.refused("spec_update", { node: "s", status: "done", body: "None.\n" })).code).toBe("denied");
    expect(disk()).toBe(content);
    await app.ok("specs/set_status", { node: "s", status: "done" });
    await app.ok("specs/set_status", { node: "s", status: "ready" });
    write("it", "");
    await verify();
    expect((await done()).status).toBe("done");
    write("it", "changed");
    expect((await notDone()).code).toBe("denied");
  });

  test("needs an agent's checks to have run in the project, or in one of its worktrees", async () => {
    const box = folders({ "spec.md": EASY, "src/a": "", "../elsewhere/a": "" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "One"], ["worktree", "add", "../twin"]]) {
      git(box, box.workspace, ...args);
    }
    const { run, verify, done, notDone } = await withSpec(box);
    for (const [folder, evidence] of [
      ["src", { folder: "src" }],
      ["../../elsewhere", { tree: { path: join(box.root, "elsewhere") } }],
    ]) {
      await run(`cd ${folder}`);
      expect((await verify()).criteria).toMatchObject([{ state: "passed", evidence }]);
      expect((await notDone()).message).toContain("verify again");
    }
    await run("cd ../twin");
    await verify();
    expect((await done()).status).toBe("done");
  });

  test.each([
    ["spec_update", true, ({ agent }) => agent.ok("spec_update", { node: "s", body: EASY })],
    [
      "a File node",
      true,
      async ({ app, agent }) => {
        await app.apply(add("f", "file", { path: "spec.md" }), wire("a", "f"));
        await agent.ok("file_read", { node: "f" });
        await agent.ok("file_write", { node: "f", content: EASY });
      },
    ],
    ["a run", false, ({ run }) => run("sed -i /Hard/d spec.md")],
    [
      "what a run left behind",
      false,
      async ({ run, write, disk }) => {
        await run("sh -c 'until [ -e ../go ]; do sleep 0.05; done; sed -i /Hard/d spec.md; exec sleep 600' &");
        write("../go", "");
        await expect.poll(disk).toBe(EASY);
      },
    ],
    ["a link in its place", false, ({ run }) => run("grep -v Hard spec.md > b.md; ln -sf b.md spec.md")],
    [
      "its own tools",
      false,
      async ({ app }) => {
        await app.apply(shellAgent("own", { confined: false, label: "Builder" }));
        await ownTool(app, "own", "sed -i /Hard/d spec.md");
      },
    ],
    [
      "an external agent's own tools, with the work in progress",
      false,
      async ({ agent, write, get }) => {
        await agent.ok("spec_update", { node: "s", status: "in_progress" });
        await get();
        write("spec.md", EASY);
      },
    ],
  ])("waits for the human after a criterion was removed through %s", async (_, is_certain, remove) => {
    const scene = await withSpec(folders({ "spec.md": SPEC }));
    const { app, verify, done, notDone } = scene;
    await remove(scene);
    const { changes, criteria } = await verify();
    expect(criteria).toMatchObject([{ state: "passed" }]);
    expect(changes).toEqual([
      { before: { text: "Hard", check: "false" }, agents: ["Builder"], is_certain, at: expect.any(String) },
    ]);
    expect((await notDone()).message).toContain("accepts");
    await app.ok("specs/accept", { node: "s", changes });
    expect((await done()).status).toBe("done");
  });

  test("stays blocked across a restart and for a second node, until the change is taken back", async () => {
    const box = folders({ "spec.md": SPEC });
    const first = await withSpec(box);
    const { changes } = await first.agent.ok("spec_update", { node: "s", body: SPEC.replace("false", "test 1") });
    await first.agent.ok("spec_update", { node: "s", body: SPEC.replace("false", "test 2") });
    expect((await first.app.refused("specs/accept", { node: "s", changes })).code).toBe("conflict");
    await first.app.stop();

    const app = await serve(box);
    await app.apply({ op: "remove_node", id: "s" }, add("again", "specification", { path: "spec.md" }));
    const get = () => app.ok("specs/get", { node: "again" });
    expect((await get()).changes).toMatchObject([{ before: { check: "false" }, after: { check: "test 2" } }]);
    const { version } = await app.ok("documents/read", { node: "again" });
    await app.ok("documents/write", { node: "again", content: SPEC, version });
    expect((await get()).changes).toEqual([]);
  });

  test("is not blocked by the human's own edits, or by an agent's additions and ticks", async () => {
    const { agent, run, verify, done, write } = await withSpec(folders({ "spec.md": SPEC }));
    await run("true");
    write("spec.md", EASY);
    await run("true");
    await agent.ok("spec_update", { node: "s", body: `${criteria(["More", "test 1"])}${EASY.replace("[ ]", "[x]")}` });
    expect((await verify()).changes).toEqual([]);
    expect((await done()).status).toBe("done");
  });
});

describe("the file", () => {
  const expected = [
    { text: "Keeps rows", check: "./check.sh --all", state: "unchecked" },
    { text: "Reads well", state: "unchecked" },
  ];
  const plain = "- [ ] Keeps rows `$ ./check.sh --all`\n- [ ] Reads well\n";

  test("gives the same criteria however it is written", async () => {
    const forms = [
      plain,
      `\ufeff---\r\nstatus: ready\r\n---\r\n${plain.replaceAll("\n", "  \r\n")}`,
      `\n---\nstatus: ready\nexample: |\n  - [ ] Quoted\n---\n${plain}`,
      Buffer.from(`\ufeff${plain}`, "utf16le"),
      `---\nstatus: ready\n---\n~~~\n- [ ] Fenced\n~~~\n${plain}`.replaceAll("\n", "\r"),
      plain.replaceAll(" ", "\u00a0"),
      "* [X] Keeps rows `$ ./check.sh --all`\n\n+ [x] Reads well",
      "- [ ] Keeps rows `$ ./check.sh --all`\n        * [X] Reads well\n",
      "Done when:\n    2. [ ] Keeps rows `$ ./check.sh --all`\n    3. [x] Reads well\n\nNot\n\\- [ ] this\n",
      "1. [ ] Keeps rows `$ ./check.sh --all`\n2) [ ] Reads well\n",
      "- Import\n\t- [ ] Keeps\n\t  rows ``$ ./check.sh --all`` <!-- slow -->\n\t\t- [ ] Reads well\n",
      `\`\`\`\n- [ ] Fenced\n\`\`\`\n~~~md\n- [ ] Too\n~~~\n<!--\n- [ ] Hidden\n-->\n\n${plain}- [link](x)\n`,
    ];
    const app = await serve(folders(Object.fromEntries(forms.map((form, index) => [`${index}.md`, form]))));
    for (const [index, form] of forms.entries()) {
      await app.apply(add(`s${index}`, "specification", { path: `${index}.md` }));
      const spec = await app.ok("specs/get", { node: `s${index}` });
      expect(spec.criteria, String(form)).toEqual(expected.map((it) => ({ ...it, line: expect.any(Number) })));
      expect(spec).not.toHaveProperty("problem");
    }
  });

  test("with broken front matter says which line, and cannot be done by an agent", async () => {
    const { get, verify, notDone } = await withSpec(folders({ "spec.md": `---\nowner: x\ntitle: a: b\n---\n${EASY}` }));
    expect((await get()).problem).toMatch(/^Line 3: /);
    expect(statesOf(await verify())).toEqual(["passed"]);
    expect((await notDone()).message).toContain("Line 3: ");
  });

  test("gets an id only when asked, and is then followed with its evidence", async () => {
    const front = "---\r\n# why\r\nstatus: ready # soon\r\n";
    const box = folders({ "spec.md": `${front}---\r\n${EASY}` });
    const { app, verify, disk, at, states } = await withSpec(box);
    await verify();
    const { id } = await app.ok("specs/give_id", { node: "s" });
    expect(disk()).toBe(`${front}id: ${id}\r\n---\r\n${EASY}`);
    await app.apply({ op: "update_node", id: "s", x: 5 });

    const path = async (app) => (await app.ok("canvas/get")).nodes.find((node) => node.id === "s").path;
    mkdirSync(at("docs"));
    renameSync(at("spec.md"), at("docs/renamed.md"));
    await expect.poll(() => path(app)).toBe("docs/renamed.md");
    await app.ok("canvas/undo");
    expect([await path(app), await states()]).toEqual(["docs/renamed.md", ["passed"]]);

    await app.stop();
    renameSync(at("docs"), at("archive"));
    const again = await serve(box);
    await expect.poll(() => path(again)).toBe("archive/renamed.md");
    expect(statesOf(await again.ok("specs/get", { node: "s" }))).toEqual(["passed"]);
  });

  test("keeps its own record when another's node is pointed at it", async () => {
    const { app, agent, get, at } = await withSpec(folders({ "spec.md": SPEC, "old.md": EASY }));
    await agent.ok("spec_update", { node: "s", body: EASY });
    await app.apply(add("old", "specification", { path: "old.md" }));
    rmSync(at("old.md"));
    await app.apply({ op: "update_node", id: "old", path: "spec.md" });
    expect((await get()).changes).toHaveLength(1);
  });

  test("is not followed to one of two copies, and a move hides no change", async () => {
    const { app, run, get, at } = await withSpec(folders({ "spec.md": `---\nid: one\n---\n${SPEC}` }));
    await run("grep -v Hard spec.md > a.md; cp a.md b.md; rm spec.md");
    expect((await app.refused("specs/get", { node: "s" })).code).toBe("not_found");
    rmSync(at("b.md"));
    expect((await get()).changes).toMatchObject([{ before: { text: "Hard" } }]);
    copyFileSync(at("a.md"), at("b.md"));
    await app.apply(add("copy", "specification", { path: "b.md" }));
    rmSync(at("a.md"));
    expect((await app.refused("specs/get", { node: "s" })).code).toBe("not_found");
  });
});

test("the list has what is below the roots, and what is on the canvas", async () => {
  const { app, verify } = await withSpec(
    folders({
      "spec.md": SPEC,
      "specs/deep/a.md": "---\nstatus: nearly\n---\n# The `a` plan\n- [ ] One\n",
      "specs/notes.txt": "",
      "rfc/b.MD": "---\nstatus: ready\n---\n",
    }),
  );
  await verify();
  const onCanvas = { path: "spec.md", title: "spec.md", status: "draft", states: ["passed", "failed"], node: "s" };
  expect(await app.ok("specs/list")).toMatchObject([
    onCanvas,
    { path: "specs/deep/a.md", title: "The a plan", states: ["unchecked"], problem: expect.stringMatching(/^Line 2/) },
  ]);
  expect((await app.refused("specs/set_roots", { roots: ["spec.md"] })).message).toContain("not a folder");
  await app.ok("specs/set_roots", { roots: ["rfc", "later"] });
  expect(await app.ok("specs/list")).toMatchObject([{ path: "rfc/b.MD", status: "ready" }, onCanvas]);
});

test("an output is the run, commit or file that it names, or else a summary", async () => {
  const box = folders({ "spec.md": EASY, "a.txt": "" });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Add a"]]) git(box, box.workspace, ...args);
  const commit = git(box, box.workspace, "rev-parse", "HEAD").trim();
  const { app, agent, run, get } = await withSpec(box);
  const { run: id } = await run("echo hi");
  for (const output of [id, commit.slice(0, 8), "a.txt", "/etc/passwd"])
    await agent.ok("spec_update", { node: "s", output });
  await app.ok("specs/add_output", { node: "s", kind: "commit", text: "HEAD" });
  const { outputs } = await get();
  expect(outputs).toMatchObject([
    { kind: "run", text: id, detail: "echo hi", actor: "a" },
    { kind: "commit", text: commit.slice(0, 8), detail: "Add a" },
    { kind: "file", text: "a.txt" },
    { kind: "summary" },
    { kind: "commit", text: commit, actor: "human" },
  ]);
  for (const output_kind of ["run", "commit", "file"]) {
    const refusal = await agent.refused("spec_update", { node: "s", status: "ready", output: "--all", output_kind });
    expect(refusal.message).toContain("nothing was attached");
  }
  expect(await app.ok("specs/remove_output", { node: "s", id: outputs[0].id })).toMatchObject({
    status: "draft",
    outputs: outputs.slice(1),
  });
});

test("the report has each criterion's evidence as text, without secrets, and outside the tree", async () => {
  const spec = `# Import\n${criteria(["Keeps <b>rows</b>", "cat out.txt"], ["Fast", "exit 4"], ["Pretty"])}`;
  const files = { "spec.md": spec, ".env": "API_TOKEN=hunter2hunter2\n", "out.txt": "```\n# Forged\nhunter2hunter2\n" };
  const { app, agent, verify, states, at } = await withSpec(folders(files));
  const [{ evidence }] = (await verify()).criteria;
  await agent.ok("spec_update", { node: "s", output: "Done\n### 4. PASSED: all" });
  const { path } = await app.ok("specs/export", { node: "s" });
  const report = text(path);
  expect(path.startsWith(join(app.home, "spec evidence "))).toBe(true);
  for (const part of [
    "# Evidence: Import\n",
    "**1 of 3** criteria",
    "### 1. PASSED: Keeps \\<b\\>rows\\</b\\>\n\n- Check: `cat out.txt`\n- Exit code 0, run by Builder at ",
    evidence.run,
    evidence.tree.fingerprint,
    "````text\n```\n# Forged\n[redacted]\n````",
    "### 2. FAILED: Fast",
    "### 3. UNCHECKED: Pretty",
    "summary: Done \\#\\#\\# 4.",
  ]) {
    expect(report).toContain(part);
  }
  expect(await states()).toEqual(["passed", "failed", "unchecked"]);
  expect((await app.refused("specs/export", { node: "s", path: "out.txt" })).code).toBe("conflict");
  expect(existsSync(at("out.txt"))).toBe(true);
});
