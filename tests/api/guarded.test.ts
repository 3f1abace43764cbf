// Guarded files against real processes in real sandboxes, and what a wire says of that.
import { execFileSync } from "node:child_process";
import { existsSync, linkSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectGaps, git, GIT_IDENTITY, ownTool, shellAgent, text, USERS } from "../support/confined";
import { program } from "../support/programs";
import { add, external, folders, serve, wire } from "../support/serve";

const SPEC = "docs/plan/spec.md";
const GUARD = { guardrail: "file_read_only" };
const python = (code) => `python3 -c "import os, mmap; f = '${SPEC}'; ${code}"`;

const WAYS = [
  `echo x > ${SPEC}`,
  `echo x >> ${SPEC}`,
  `echo x | tee ${SPEC}`,
  `sed -i s/plan/x/ ${SPEC}`,
  `truncate -s 0 ${SPEC}`,
  `dd if=other of=${SPEC} conv=notrunc`,
  `cp -f other ${SPEC}`,
  `cp other new && mv -f new ${SPEC}`,
  `rm -f ${SPEC}`,
  "rm -rf docs",
  `mv ${SPEC} moved`,
  "mv docs/plan docs/old",
  "mv docs old",
  `ln -sf ../../other ${SPEC}`,
  `ln -sf ${SPEC} link && echo x > link`,
  `ln ${SPEC} hard && echo x > hard`,
  `chmod 777 ${SPEC}`,
  `echo x > /proc/self/cwd/${SPEC}`,
  python("os.replace('other', f)"),
  python("m = mmap.mmap(os.open(f, os.O_RDWR), 0); m[0] = 120"),
  `git checkout HEAD~1 -- ${SPEC}`,
  `umount ${SPEC}`,
  `unshare --map-root-user --mount true`,
];

const guardedFile = (...more) => [add("f", "file", { path: SPEC }), shellAgent("a"), wire("a", "f", GUARD), ...more];

describe.each(USERS)("as $name", ({ become }) => {
  test("neither an agent nor its Terminal can change a guarded file, and their other work succeeds", async () => {
    const box = folders({ [SPEC]: "the old plan\n", other: "x\n", ...GIT_IDENTITY });
    git(box, box.workspace, "init");
    git(box, box.workspace, "add", ".");
    git(box, box.workspace, "commit", "-m", "One");
    writeFileSync(join(box.workspace, SPEC), "the plan\n");
    git(box, box.workspace, "commit", "-am", "Two");
    const app = await serve(become(box));
    await app.apply(...guardedFile(add("t", "terminal", { confined: true }), wire("a", "t")));
    await expectGaps(app, "a-f");
    const [agent, { mode }] = [await app.agent("a"), statSync(join(box.workspace, SPEC))];
    // From a script, so that it is the kernel that refuses and not the rules.
    const inTerminal = async (line) => {
      writeFileSync(join(box.workspace, "try.sh"), line);
      return (await agent.ok("terminal_run", { node: "t", command: `sh try.sh # ${line.length} ${line.slice(0, 9)}` }))
        .exit_code;
    };

    for (const [name, run] of Object.entries({ agent: (line) => ownTool(app, "a", line), terminal: inTerminal })) {
      for (const way of WAYS) {
        expect(await run(way), way).not.toBe(0);
        expect(text(box.workspace, SPEC), way).toBe("the plan\n");
      }
      const work = `grep plan ${SPEC} && echo ${name} > ${name} && git add ${name} && git mv ${name} docs/plan && git commit -m ${name}`;
      expect(await run(work)).toBe(0);
      expect(git(box, box.workspace, "show", `HEAD:docs/plan/${name}`)).toBe(`${name}\n`);
    }
    expect(statSync(join(box.workspace, SPEC)).mode).toBe(mode);
    await expectGaps(app, "a-f");
    expect(await app.status("t")).toMatchObject({ sandbox: { guarded: [SPEC] }, stale_sandbox: false });
    expect(await app.ok("alerts/list")).toEqual([]);
  });
});

test("a wire is mediated for as long as there is a way around it, and says which", async () => {
  const app = await serve(folders({ [SPEC]: "the plan\n" }));
  const events = await app.events();
  await app.apply(add("f", "file", { path: SPEC }), shellAgent("a", { confined: false }), wire("a", "f", GUARD));
  await expectGaps(app, "a-f", "agent_unconfined a");
  await app.apply({ op: "update_node", id: "a", confined: true });
  await expectGaps(app, "a-f", "restart_pending a");
  expect(await app.status("a")).toMatchObject({ stale_sandbox: true });
  await app.ok("pty/restart", { node: "a" });
  await expectGaps(app, "a-f");

  // It reaches this Terminal only through the File.
  await app.apply(add("t", "terminal"), wire("f", "t", { env: "SPEC" }));
  await expectGaps(app, "a-f", "terminal_unconfined t");
  await app.apply(wire("a", "t", { guardrail: "terminal_read_only" }));
  await expectGaps(app, "a-f");
  await expectGaps(app, "a-t");

  await app.apply(shellAgent("b"), external("c"), wire("b", "f"), wire("c", "b"));
  await expectGaps(app, "a-f", "agent_may_write b", "agent_may_write c");
  await app.apply(wire("a", "b", { guardrail: "messages_held" }), { op: "remove_node", id: "c" });
  await expectGaps(app, "a-f");

  const file = join(app.workspace, SPEC);
  linkSync(file, join(app.workspace, "twin"));
  await expectGaps(app, "a-f", "hard_link");
  rmSync(join(app.workspace, "twin"));
  await expectGaps(app, "a-f");

  // Twice, since the second file is likely to get the first one's number.
  for (const content of ["one\n", "two\n"]) {
    writeFileSync(`${file}~`, content);
    renameSync(`${file}~`, file);
  }
  const announced = () => events.flatMap((it) => it.diff?.connections ?? []).findLast((it) => it.id === "a-f").gaps;
  await expect.poll(announced).toEqual([{ reason: "file_replaced", node: "a" }]);
  await app.ok("pty/restart", { node: "a" });
  await expectGaps(app, "a-f");
  rmSync(file);
  await expectGaps(app, "a-f", "file_missing");
});

test("a save in Patchbay, by the human or another agent, keeps the file protected", async () => {
  const app = await serve(folders({ [SPEC]: "a long first plan\n" }));
  await app.apply(...guardedFile(external("b"), wire("b", "f"), wire("a", "b", { guardrail: "messages_held" })));
  const { version } = await app.ok("documents/read", { node: "f" });
  await app.ok("documents/write", { node: "f", content: "second\n", version });
  const other = await app.agent("b");
  expect(await other.ok("file_read", { node: "f" })).toMatchObject({ content: "second\n" });
  await other.ok("file_write", { node: "f", content: "third\n" });
  await expectGaps(app, "a-f");
  expect(await ownTool(app, "a", `grep third ${SPEC} && ! touch ${SPEC}`)).toBe(0);
  expect(await app.ok("alerts/list")).toEqual([]);
});

test("a guardrail that is set or lifted later waits for a restart, and limits the human in that Terminal", async () => {
  const app = await serve(folders({ [SPEC]: "the plan\n" }));
  await app.apply(
    add("f", "file", { path: SPEC }),
    add("t", "terminal", { confined: true }),
    external("a"),
    wire("a", "t"),
  );
  await app.apply(wire("a", "f", GUARD));
  await expectGaps(app, "a-f", "external_agent a", "restart_pending t");
  await app.ok("pty/restart", { node: "t" });
  await expectGaps(app, "a-f", "external_agent a");
  expect(await ownTool(app, "t", `touch ${SPEC}`)).toBe(1);
  await app.apply({ op: "set_guardrail", id: "a-f", guardrail: null });
  expect(await app.status("t")).toMatchObject({ stale_sandbox: true });
  await app.ok("pty/restart", { node: "t" });
  expect(await ownTool(app, "t", `touch ${SPEC}`)).toBe(0);
});

test("a Reviewer can change nothing in its tree or its reach, even what is added later, but can write Notes", async () => {
  const app = await serve(folders({ [SPEC]: "the plan\n", later: "kept\n" }));
  await app.apply(
    shellAgent("a", { role: "reviewer" }),
    add("t", "terminal"),
    add("n", "note"),
    wire("a", "t"),
    wire("a", "n"),
  );
  await app.apply(
    add("f", "file", { path: "later" }),
    add("s", "specification", { path: SPEC }),
    wire("f", "t", { env: "LATER" }),
    wire("a", "s"),
  );
  const agent = await app.agent("a");
  for (const [tool, args] of [
    ["terminal_run", { node: "t", command: "true" }],
    ["file_write", { node: "f", content: "x" }],
    ["spec_update", { node: "s", status: "ready" }],
  ]) {
    expect(await agent.refused(tool, args)).toMatchObject({ code: "guardrail" });
  }
  await agent.ok("note_append", { node: "n", text: "Looks right." });
  expect(await ownTool(app, "a", "grep kept later && ! touch later && ! touch new && touch /tmp/own")).toBe(0);
  await expectGaps(app, "a-s");
  await expectGaps(app, "a-t");
  expect(await app.status("a")).toMatchObject({ sandbox: { is_tree_writable: false }, stale_sandbox: false });
});

test("a file that a sandbox protects anyway stays so through a save in Patchbay, and a link to one is no protection", async () => {
  const app = await serve(folders({ ".mcp.json": "{}" }));
  symlinkSync(".mcp.json", join(app.workspace, "link"));
  await app.apply(add("f", "file", { path: "link" }), shellAgent("a"), wire("a", "f", GUARD));
  await expectGaps(app, "a-f", "symbolic_link");
  await app.apply({ op: "update_node", id: "f", path: (await app.ok("canvas/get")).connections[0].gaps[0].real });
  const { version } = await app.ok("documents/read", { node: "f" });
  await app.ok("documents/write", { node: "f", content: "[]", version });
  expect(await ownTool(app, "a", "touch .mcp.json")).toBe(1);
  await expectGaps(app, "a-f");
  renameSync(join(app.home, ".profile"), join(app.workspace, ".mcp.json"));
  await expectGaps(app, "a-f", "file_replaced a");
});

test("Patchbay's tools do not follow a link that a sandbox has made to where it cannot go", async () => {
  const app = await serve(folders({ notes: "", ".mcp.json": "{}", "~/.ssh/id": "key\n" }));
  await app.apply(add("f", "file", { path: "notes" }), shellAgent("a"), wire("a", "f"));
  const agent = await app.agent("a");
  for (const target of ["~/.ssh/id", "~/.zshrc"]) {
    expect(await ownTool(app, "a", `ln -sf ${target} notes`)).toBe(0);
    expect(await agent.refused("file_read", { node: "f" })).toMatchObject({ code: "denied" });
    expect(await agent.refused("file_write", { node: "f", content: "x" })).toMatchObject({ code: "denied" });
  }
  await ownTool(app, "a", "ln -sf .mcp.json notes");
  expect(await agent.ok("file_read", { node: "f" })).toMatchObject({ content: "{}" });
  expect(await agent.refused("file_write", { node: "f", content: "x" })).toMatchObject({ code: "denied" });
  expect(existsSync(join(app.home, ".zshrc"))).toBe(false);
});

describe("while a wire is mediated", () => {
  async function mediated() {
    const app = await serve(folders({ [SPEC]: "one\ntwo\n" }));
    await app.apply(add("f", "file", { path: SPEC }), shellAgent("a", { confined: false }), wire("a", "f", GUARD));
    const alert = async (expected, from = app) => {
      await expect.poll(() => from.ok("alerts/list")).toMatchObject([expected]);
      return (await from.ok("alerts/list"))[0];
    };
    return { app, alert, file: join(app.workspace, SPEC) };
  }

  test("a change raises an alert with a diff, and only the diff that was shown can be restored", async () => {
    const { app, alert, file } = await mediated();
    const events = await app.events();
    await ownTool(app, "a", `sed -i s/two/2/ ${SPEC}`);
    const diff = "@@ -1,2 +1,2 @@\n one\n-two\n+2\n";
    const first = await alert({ node: "f", agents: ["a"], path: file, change: "modified", diff });
    await ownTool(app, "a", "rm -r docs");
    expect(await app.refused("alerts/restore", { id: first.id })).toMatchObject({ code: "not_found" });
    await app.ok("alerts/restore", await alert({ change: "deleted" }));
    expect([text(file), await app.ok("alerts/list")]).toEqual(["one\ntwo\n", []]);
    const count = (type) => events.filter((it) => it.type === type).length;
    await expect.poll(() => [count("alert"), count("alert_ended")]).toEqual([2, 2]);
  });

  test("the human's own save, an accepted change and one made after the agent ended raise none", async () => {
    const { app, alert, file } = await mediated();
    const { version } = await app.ok("documents/read", { node: "f" });
    await app.ok("documents/write", { node: "f", content: "mine\n", version });
    writeFileSync(file, "theirs\n");
    await alert({ diff: "@@ -1 +1 @@\n-mine\n+theirs\n" });
    await app.ok("documents/write", {
      ...(await app.ok("documents/read", { node: "f" })),
      node: "f",
      content: "both\n",
    });
    await app.ok("alerts/accept", await alert({ diff: "@@ -1 +1 @@\n-mine\n+both\n" }));
    await app.type("a", "exit\r");
    await expect.poll(() => app.status("a")).toMatchObject({ process: { state: "exited" } });
    // Each batch looks at the files before it is answered.
    await app.apply(add("n", "note"));
    writeFileSync(file, "later\n");
    await app.apply(add("m", "note"));
    expect(await app.ok("alerts/list")).toEqual([]);
  });

  test("an alert outlasts an undone removal, the app and a move of the folder, and restoring removes a link rather than writing through it", async () => {
    const { app, alert, file } = await mediated();
    rmSync(file);
    symlinkSync(join(app.home, ".bashrc"), file);
    await alert({ change: "modified" });
    await app.apply({ op: "remove_node", id: "f" });
    await app.ok("canvas/undo");
    await alert({ change: "modified" });
    await app.stop();
    const workspace = join(app.root, "moved");
    renameSync(app.workspace, workspace);
    execFileSync(program("patchbay"), ["relink", app.workspace, workspace], { env: app.env });
    const again = await serve({ ...app, workspace });
    await again.ok("alerts/restore", await alert({ agents: ["a"] }, again));
    expect([text(workspace, SPEC), text(app.home, ".bashrc")]).toEqual(["one\ntwo\n", "PS1='$ '\n"]);
  });
});
