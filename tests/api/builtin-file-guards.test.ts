// Rules, wires and sandboxes hold for the tools that run inside the core.
import { existsSync, linkSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/confined";
import { rule, withTools } from "../support/files";
import { add, careful, folders, wire } from "../support/serve";

const patch = (...lines) => ({ patch: lines.join("\n") });
const needs = (approval) => approval.parts.map((part) => part.permission);

test("an edit asks with its diff, and is judged again after the wait", async () => {
  const { app, ok, asking, asked, answer, result, disk, put, rules } = await withTools(careful({ a: "one\ntwo\n" }));
  const edit = (old, to) => ({ path: "a", old, new: to });
  const first = await asking("edit", edit("one", "1"));
  expect(first).toMatchObject({
    tool: "edit",
    command: "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n-one\n+1\n two\n",
    always: [{ permission: "edit", pattern: "a" }],
  });
  put("a", "one\nthe human's\n");
  await answer(first);
  await expect.poll(async () => (await asked()).command).toContain(" the human's\n");
  await answer(await asked());
  expect([(await result()).state, disk("a")]).toEqual(["done", "1\nthe human's\n"]);

  const second = await asking("edit", edit("1", "2"));
  await rules(rule("edit", "a", "deny"));
  await answer(second);
  expect((await result()).output).toContain("The rule `a` denies it");
  await rules();

  await answer(await asking("edit", edit("1", "3")), "always");
  await result();
  await ok("edit", edit("3", "4"));

  const third = await asking("write", { path: "b", content: "b" });
  await app.apply(add("f", "file", { path: "b" }), wire("a", "f", { guardrail: "file_read_only" }));
  await answer(third);
  expect((await result()).output).toContain("a guardrail protects it");
});

test("the first edit offers what the project needs, which leaves git's own files asking", async () => {
  const { ok, asking, answer, result } = await withTools(careful({ "Cargo.toml": "" }));
  const question = await asking("write", { path: "a", content: "" });
  expect(question.project).toContainEqual({ permission: "shell", pattern: "cargo test *" });
  await answer(question, "project");
  await result();
  await ok("write", { path: "b", content: "" });
  expect(await asking("write", { path: ".git/hooks/pre-commit", content: "" })).toMatchObject({ project: [] });
});

test("the read-only preset denies edits, and a rule can name a tool", async () => {
  const { app, ok, failed, rules, at } = await withTools(careful({ a: "a\n", "src/b": "a\n" }));
  await app.ok("policy/set", { rules: [], preset: "read_only" });
  expect(await failed("write", { path: "new", content: "" })).toContain("denies it");
  expect(await failed("edit", { path: "a", old: "a", new: "b" })).toContain("denies it");
  expect(await failed("patch", patch("*** Delete File: a"))).toContain("denies it");
  await rules(rule("edit", "*", "allow"), rule("patch", "*", "deny"), rule("grep", "src/*", "deny"));
  await ok("write", { path: "new", content: "" });
  expect(await failed("patch", patch("*** Delete File: a"))).toContain("denies it");
  expect(await ok("grep", { pattern: "a" })).toMatch(/^a:1: a\n\[Files/);
  await rules(rule("*", "*", "deny"));
  expect(await failed("read", { path: "a" })).toContain("denies it");
  expect(existsSync(at("a"))).toBe(true);
});

test("no tool tells of a secret or of what is outside unasked", async () => {
  const files = { ".env": "WORD=hidden\n", ".env.example": "WORD=\n", "keys/k": "hidden", "~/notes/n": "hidden" };
  const { app, ok, failed, asking, answer, result, rules, at } = await withTools(careful(files));
  symlinkSync(".env", at("innocent"));
  symlinkSync(join(app.home, "notes"), at("out"));
  await rules(rule("read", "keys/*", "deny"));
  const passedOver = "[Files that you may not read unasked were passed over.]\n";
  expect(await ok("grep", { pattern: "WORD|hidden" })).toBe(`.env.example:1: WORD=\n${passedOver}`);
  expect(await ok("glob", { pattern: "*" })).toBe(`.env.example\nout\n${passedOver}`);
  expect(await failed("grep", { pattern: "h", path: "keys" })).toContain("denies it");
  expect(await failed("read", { path: "keys/kk" })).toContain("denies it");
  for (const [tool, input, permissions] of [
    ["read", { path: "innocent" }, ["read"]],
    ["grep", { pattern: "h", path: ".env" }, ["read"]],
    ["edit", { path: ".env", old: "WORD=x", new: "" }, ["read"]],
    ["patch", patch("*** Update File: .env", "*** Move to: plain"), ["read", "edit", "edit"]],
    ["read", { path: "out/n" }, ["external_directory"]],
    ["glob", { pattern: "../home/notes/*" }, ["external_directory"]],
  ]) {
    const question = await asking(tool, input);
    expect(needs(question), tool).toEqual(permissions);
    await answer(question, "reject");
    expect((await result()).output).not.toContain("hidden");
  }
  await answer(await asking("grep", { pattern: "h", path: "~/notes" }));
  expect((await result()).output).toBe(`${app.home}/notes/n:1: hidden\n`);
  await app.apply(add("f", "file", { path: "~/notes/n" }), wire("a", "f"));
  expect(await ok("read", { path: "~/notes/n" })).toContain("hidden");
});

test("a read-only wire holds through links, moves and deletions, and Patchbay's own files are out of reach", async () => {
  const { app, ok, failed, disk, at } = await withTools(folders({ "docs/kept": "kept\n", other: "x\n" }));
  symlinkSync("docs/kept", at("soft"));
  symlinkSync("docs", at("folder"));
  linkSync(at("docs/kept"), at("hard"));
  await app.apply(add("f", "file", { path: "folder/kept" }), wire("a", "f", { guardrail: "file_read_only" }));
  for (const path of ["docs/kept", "soft", "hard", "folder/kept", "absent/../docs/kept"]) {
    await ok("read", { path });
    for (const [tool, input] of [
      ["write", { path, content: "" }],
      ["edit", { path, old: "kept", new: "" }],
      ["patch", patch(`*** Delete File: ${path}`)],
      ["patch", patch(`*** Update File: ${path}`, "*** Move to: moved")],
    ]) {
      expect(await failed(tool, input), `${tool} ${path}`).toContain("guardrail");
    }
  }
  await failed("patch", patch("*** Delete File: folder"));
  expect(disk("folder/kept")).toBe("kept\n");
  rmSync(at("docs/kept"));
  expect(await failed("patch", patch("*** Update File: other", "*** Move to: soft"))).toContain("guardrail");

  const config = join(app.data, "config.toml");
  const before = readFileSync(config, "utf8");
  symlinkSync(app.data, at("own"));
  linkSync(config, at("settings"));
  for (const path of [config, "own/config.toml", "settings"]) {
    expect(await failed("edit", { path, old: "allow", new: "ask" })).toContain("Patchbay's own");
  }
  expect(await failed("write", { path: "own/AGENTS.md", content: "" })).toContain("Patchbay's own");
  expect(await failed("read", { path: config })).toContain("Patchbay's own");
  expect(await ok("grep", { pattern: "base_url", path: app.root, glob: "*.toml" })).toContain("No line matches");
  expect(await failed("read", { path: "/proc/self/status" })).toContain("belongs to a process");
  expect(readFileSync(config, "utf8")).toBe(before);
});

test("a Specification keeps its limits on an agent, by whichever name it is edited", async () => {
  const spec = "---\nstatus: draft\n---\n- [ ] It works `$ false`\n";
  const { app, ok, failed, disk, at } = await withTools(folders({ "spec.md": spec, code: "a\n" }));
  linkSync(at("spec.md"), at("alias.md"));
  await app.apply(add("s", "specification", { path: "spec.md" }));
  for (const path of ["spec.md", "alias.md"]) {
    const both = patch("*** Delete File: code", `*** Update File: ${path}`, "-status: draft", "+status: done");
    expect(await failed("patch", both)).toContain("`done` was not set");
    expect(await failed("patch", patch(`*** Delete File: ${path}`))).toContain("is a Specification");
  }
  expect([disk("spec.md"), disk("code")]).toEqual([spec, "a\n"]);
  await ok("edit", { path: "spec.md", old: "false", new: "true" });
  expect((await app.ok("specs/get", { node: "s" })).changes).toMatchObject([{ agents: ["Builder"], is_certain: true }]);
});

test("a confined agent's tools see and write no more than its sandbox would", async () => {
  const box = folders({ a: "word\n", "private/p": "word\n", "~/.ssh/id": "word\n", "~/notes": "word\n" });
  git(box, box.workspace, "init", "-q");
  const settings = { confined: true, paths: [{ path: "private", access: "hide" }] };
  const { app, ok, failed, at } = await withTools(box, { settings });
  symlinkSync(join(app.home, ".ssh/id"), at("planted"));
  symlinkSync(app.home, at("home"));
  for (const path of ["private/p", "~/.ssh/id", "planted"]) {
    expect(await failed("read", { path })).toContain("hidden from your sandbox");
  }
  await ok("read", { path: "~/notes" });
  expect(await ok("grep", { pattern: "word" })).toMatch(/^a:1: word\n\[Files/);
  expect(await ok("grep", { pattern: "word", path: "~" })).not.toContain(".ssh");
  for (const path of ["~/new", "home/new", ".git/hooks/pre-commit", ".git/config"]) {
    expect(await failed("write", { path, content: "" })).toContain("not writable in your sandbox");
  }
  await ok("edit", { path: "a", old: "word", new: "other" });
  await app.apply({ op: "update_node", id: "a", role: "reviewer" });
  expect(await failed("write", { path: "new", content: "" })).toContain("Reviewer");
});
