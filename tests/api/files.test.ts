// The workspace's files: listing, searching, encodings, and text that must not be lost.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/confined";
import { add, external, folders, serve, wire } from "../support/serve";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");

test("a folder is listed, and names are found, without what git ignores", async () => {
  const files = ["src/b.rs", "src/A.rs", "src/x.log", "src/zoo/order_import.rs", "target/out", ".git/HEAD"];
  const app = await serve(
    folders({ ".gitignore": "*.log\ntarget/\n", ...Object.fromEntries(files.map((it) => [it, ""])) }),
  );
  expect(await app.ok("files/children", { path: "" })).toEqual({ folders: ["src"], files: [".gitignore"] });
  expect(await app.ok("files/children", { path: "src" })).toEqual({ folders: ["zoo"], files: ["A.rs", "b.rs"] });
  expect(await app.refused("files/children", { path: "gone" })).toMatchObject({ code: "not_found" });
  expect(await app.ok("files/find", { query: "ordimp", fuzzy: true })).toEqual(["src/zoo/order_import.rs"]);
  expect(await app.ok("files/find", { query: "ordimp" })).toEqual([]);
});

test.each([[{}], [{ ".git/HEAD": "" }]])(
  "rules from above the workspace, or from a pipe, hide nothing: %o",
  async (more) => {
    const rules = { "../.gitignore": "*\n", ".gitignore": "/src/out\n" };
    const app = await serve(folders({ ...rules, "src/a": "", "src/out": "", "odd/b": "", ...more }));
    execFileSync("mkfifo", [join(app.workspace, "odd/.gitignore")]);
    expect(await app.ok("files/find", { query: "" })).toEqual(["src/a", ".gitignore"]);
    expect(await app.ok("files/children", { path: "src" })).toEqual({ folders: [], files: ["a"] });
  },
);

test("git's status is given from a subfolder, without running what the repository names", async () => {
  const box = folders({
    "web/changed": "a",
    "web/gone": "",
    "web/same": "a",
    other: "",
    ".gitattributes": "* filter=a=b\n",
  });
  const web = join(box.workspace, "web");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "One"]]) git(box, box.workspace, ...args);
  for (const name of ["changed", "staged", "né w", "../other"]) writeFileSync(join(web, name), "b");
  git(box, web, "add", "staged");
  rmSync(join(web, "gone"));
  utimesSync(join(web, "same"), 1, 1);
  const trap = `touch ${box.root}/ran`;
  for (const key of ["core.fsmonitor", "filter.a=b.clean"]) git(box, web, "config", key, trap);
  git(box, web, "config", "filter.a=b.required", "true");
  const app = await serve({ ...box, workspace: web });
  const { changes } = await app.ok("files/git_status");
  const expected = { changed: "modified", gone: "deleted", staged: "added", "né w": "untracked" };
  expect(Object.fromEntries(changes.map((it) => [it.path, it.status]))).toEqual(expected);
  expect(existsSync(join(box.root, "ran"))).toBe(false);
  expect(await (await serve()).ok("files/git_status")).toEqual({ changes: [], truncated: false });
});

test("text is found literally or by pattern, in UTF-16 too, but not in binary or ignored files", async () => {
  const app = await serve(
    folders({
      ".gitignore": "skip",
      skip: "total(x)",
      "a.txt": "one\r\n  😀 Total(x) = 1\r\n",
      "b.txt": utf16("total(x)"),
      "c.txt": latin1("é total(x)"),
      binary: "\0total(x)",
      many: "row\n".repeat(1500),
    }),
  );
  const search = (query, more) => app.ok("files/search", { query, ...more });
  expect((await search("total(x)")).matches).toEqual([
    { path: "a.txt", line: 2, column: 6, before: "😀 ", found: "Total(x)", after: " = 1" },
    { path: "b.txt", line: 1, column: 1, before: "", found: "total(x)", after: "" },
    { path: "c.txt", line: 1, column: 3, before: "é ", found: "total(x)", after: "" },
  ]);
  expect((await search("Total")).matches).toHaveLength(1);
  expect((await search("total", { match_case: true })).matches).toHaveLength(2);
  expect((await search("^o.e$", { regex: true })).matches).toMatchObject([{ found: "one" }]);
  expect(await search("row")).toMatchObject({ truncated: true, matches: { length: 1000 } });
  expect(await app.refused("files/search", { query: "(", regex: true })).toMatchObject({ code: "invalid" });
});

test("a save keeps the encoding, and refuses a character that it lacks unless asked for UTF-8", async () => {
  const app = await serve(folders({ wide: utf16("é\r\n"), "[id].tsx": latin1("é\n") }));
  await app.apply(add("wide", "file", { path: "wide" }), add("latin", "file", { path: "[id].tsx" }));
  const [events, bytes] = [await app.events(), (name) => readFileSync(join(app.workspace, name))];
  const edit = async (node, added) => {
    const { content, version } = await app.ok("documents/read", { node });
    return { node, version, content: content + added };
  };
  expect(await app.ok("documents/read", { node: "wide" })).toMatchObject({ content: "é\r\n", encoding: "UTF-16LE" });
  await app.ok("documents/write", await edit("wide", "😀"));
  await app.ok("documents/write", await edit("latin", "ü"));
  expect([bytes("wide"), bytes("[id].tsx")]).toEqual([utf16("é\r\n😀"), latin1("é\nü")]);
  await expect.poll(() => events).toContainEqual(expect.objectContaining({ type: "document", node: "latin" }));

  const refusal = await app.refused("documents/write", await edit("latin", "→"));
  expect(refusal).toMatchObject({ code: "unsupported", message: expect.stringContaining('no "→" (line 2)') });
  await app.ok("documents/write", { ...(await edit("latin", "→")), to_utf8: true });
  expect(bytes("[id].tsx").toString()).toBe("é\nü→");
});

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16", utf16],
])("the windows of a large %s file add up to it, even through a very long line", async (_, encode) => {
  const whole = `${"é😀 line\n".repeat(40_000)}${"é😀x".repeat(150_000)}\nlast`;
  const app = await serve(folders({ log: encode(whole), image: Buffer.from([137, 0, 0, 1, 2]) }));
  const parts = [await app.ok("files/window", { path: "log", offset: 0 })];
  while (parts.at(-1).end < parts[0].bytes)
    parts.push(await app.ok("files/window", { path: "log", offset: parts.at(-1).end }));
  expect(parts.map((it) => it.text).join("") === whole).toBe(true);
  expect((await app.ok("files/window", { path: "log", offset: 1005 })).text).toMatch(/^é😀 line\n/);
  expect(await app.ok("files/inspect", { path: "log" })).toEqual({ bytes: parts[0].bytes, is_text: true });
  expect(await app.ok("files/inspect", { path: "image" })).toEqual({ bytes: 5, is_text: false });
});

test("a new file never replaces another, or goes through a link that leaves the workspace", async () => {
  const app = await serve();
  const create = (base64) => app.ok("files/create", { path: "pasted/a.png", base64 });
  expect([await create("AAE="), await create("AgM=")]).toEqual([{ path: "pasted/a.png" }, { path: "pasted/a 2.png" }]);
  expect(await app.ok("files/read", { path: "pasted/a.png" })).toEqual({ base64: "AAE=" });
  writeFileSync(join(app.workspace, "private"), "", { mode: 0o600 });
  await app.ok("files/create", { path: "private.mine", base64: "", like: "private" });
  expect(statSync(join(app.workspace, "private.mine")).mode & 0o777).toBe(0o600);
  symlinkSync(app.home, join(app.workspace, "door"));
  expect(await app.refused("files/create", { path: "door/x", base64: "" })).toMatchObject({ code: "denied" });
});

test("a renamed file is found again, and unsaved text survives a crash", async () => {
  const app = await serve(folders({ "a.txt": "some text", "old/a.txt": "", "b.txt": "" }));
  const events = await app.events();
  await app.apply(add("f", "file", { path: "a.txt" }));
  await expect.poll(() => events.map((it) => it.type)).toContain("document");
  renameSync(join(app.workspace, "a.txt"), join(app.workspace, "old/renamed.txt"));
  expect(await app.ok("documents/find_moved", { node: "f" })).toEqual(["old/renamed.txt", "old/a.txt"]);
  const draft = { content: "unsaved", version: null };
  await app.ok("drafts/set", { node: "f", draft });
  await app.stop("SIGKILL");
  const again = await serve(app);
  expect([await again.ok("drafts/list"), await again.ok("drafts/get", { node: "f" })]).toEqual([["f"], draft]);
  await again.ok("drafts/set", { node: "f", draft: null });
  expect(await again.ok("drafts/list")).toEqual([]);
});

test("the human's text is kept through an agent's replacements of a Note, until it is dismissed", async () => {
  const app = await serve();
  await app.apply(add("n", "note", { text: "mine" }), external("a"), wire("a", "n"));
  const [agent, kept] = [await app.agent("a"), () => app.ok("notes/get_replacement", { node: "n" })];
  await agent.ok("note_append", { node: "n", text: "more" });
  expect(await kept()).toBeNull();
  for (const text of ["first", "second"]) await agent.ok("note_replace", { node: "n", text });
  expect(await kept()).toMatchObject({ actor: "a", text: "mine\n\nmore" });
  const { version } = await app.ok("documents/read", { node: "n" });
  await app.ok("documents/write", { node: "n", version, content: "second, and mine" });
  await agent.ok("note_read", { node: "n" });
  await agent.ok("note_replace", { node: "n", text: "third" });
  expect(await kept()).toMatchObject({ text: "mine\n\nmore\n\n---\n\nsecond, and mine" });
  await app.ok("notes/dismiss_replacement", { node: "n" });
  expect(await kept()).toBeNull();
});
