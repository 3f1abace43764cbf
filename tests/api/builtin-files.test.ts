// What the built-in agent's tools read, change and find.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, renameSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { git } from "../support/confined";
import { PNG, withTools } from "../support/files";
import { add, folders } from "../support/serve";

const numbers = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");
const envelope = (...lines) => ({ patch: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
const diff = (...lines) => ({ patch: `${lines.join("\n")}\n` });

describe("read", () => {
  test("numbers lines, takes other agents' spellings, and says what is wrong with what it cannot read", async () => {
    const files = {
      "src/cart.ts": "a\r\n\r\nc",
      empty: "",
      "a.bin": Buffer.from("\x7fELF\x02\x01\0\0\0\0"),
      "a.png": PNG,
    };
    const { ok, failed, at } = await withTools(folders(files), { config: "vision = false" });
    execFileSync("mkfifo", [at("pipe")]);
    expect(await ok("read", { filePath: at("src/cart.ts") })).toBe("1\ta\n2\t\n3\tc\n");
    expect(await ok("read", { path: "src/cart.ts", offset: 2, limit: 1 })).toBe(
      "2\t\n[Lines 2-2 of 3. Read on with offset 3.]\n",
    );
    expect(await ok("read", { path: "empty" })).toContain("empty");
    expect(await failed("read", { path: "src/cart.ts", offset: 9 })).toContain("has only 3 lines");
    expect(await failed("read", { path: "src/cart.js" })).toContain("Did you mean src/cart.ts?");
    expect(await failed("read", { path: "src" })).toContain("is a folder");
    expect(await failed("read", { path: "a.bin" })).toContain("binary file");
    expect(await failed("read", { path: "a.png" })).toContain("cannot see images");
    expect(await failed("read", { path: "pipe" })).toContain("not a file");
    expect(await failed("write", { path: "pipe", content: "x" })).toContain("not a file");
  });

  test("gives an image to a model that takes them", async () => {
    const { call, model } = await withTools(folders({ "shot.dat": PNG }), { config: "vision = true" });
    const data = PNG.toString("base64");
    expect((await call("read", { path: "shot.dat" })).images).toEqual([{ name: "shot.dat", mime: "image/png", data }]);
    expect(JSON.stringify(model.requests.at(-1).body)).toContain(data);
  });

  test("pages without a gap in a small window, where only the few tools are offered", async () => {
    const { call, ok, failed, model } = await withTools(folders({ long: numbers(900) }), { context: 8000 });
    let [text, offset] = ["", 1];
    while (offset) {
      if (offset > 1) expect(await failed("write", { path: "long", content: "" })).toContain("longer than the part");
      const { output, truncated } = await call("read", { path: "long", offset });
      expect(truncated).toBe(false);
      text += output.replace(/^\d+\t|^\[.*\n/gm, "");
      offset = Number(output.match(/offset (\d+)/)?.[1]);
    }
    expect(text).toBe(numbers(900));
    await ok("write", { path: "long", content: "" });
    const own = ["read", "write", "edit", "patch", "list", "glob", "grep", "fetch", "search", "skill"];
    expect(model.requests[0].tools.filter((it) => own.includes(it))).toEqual(["read", "write", "edit", "glob", "grep"]);
  });

  test("cuts a long line, and the cut line cannot be written back", async () => {
    const long = "é".repeat(3000);
    const { ok, failed, disk } = await withTools(folders({ min: `${long}\nend\n` }));
    const shown = (await ok("read", { path: "min" })).split("\n")[0].slice(2);
    expect(shown).toMatch(/^é+…\[line cut\]$/);
    expect(await failed("write", { path: "min", content: `${shown}\nnew\n` })).toContain("rest of a long line");
    expect(disk("min")).toBe(`${long}\nend\n`);
    expect(await ok("read", { path: "min", limit: 1 })).toContain(`${long}\n`);
  });
});

describe("write and edit", () => {
  test("write makes folders, and replaces only the version that was read", async () => {
    const { app, call, ok, failed, disk, put } = await withTools(folders({ "a.txt": "one\r\n" }));
    expect((await call("write", { path: "new/deep/b.txt", content: "b\n" })).details.diff).toBe(
      "--- /dev/null\n+++ b/new/deep/b.txt\n@@ -0,0 +1 @@\n+b\n",
    );
    await ok("write", { path: "new/deep/b.txt", content: "" });
    expect(await failed("write", { path: "a.txt", content: "x" })).toContain("you have not read it");
    await ok("read", { path: "a.txt" });
    put("a.txt", "two\r\n");
    expect(await failed("write", { path: "a.txt", content: "x" })).toContain("has changed since");
    await ok("read", { path: "a.txt" });
    await ok("edit", { path: "a.txt", old: "two", new: "three" });

    await app.apply(add("f", "file", { path: "a.txt" }));
    const events = await app.events();
    await ok("write", { path: "a.txt", content: "four\nfive\n" });
    expect(disk("a.txt")).toBe("four\r\nfive\r\n");
    await expect.poll(() => events).toContainEqual(expect.objectContaining({ type: "document", node: "f" }));
  });

  test("edit says how often and where the text is, or shows what is nearest", async () => {
    const code = "fn total() {\n\tlet sum = 1;\n\tsum\n}\nfn other() {\n\tlet sum = 1;\n}\naaa\n";
    const { call, ok, failed, disk } = await withTools(folders({ "a.rs": code }));
    const edit = (old, more = {}) => ({ path: "a.rs", old, new: "$0", ...more });
    expect(await failed("edit", edit("let sum"))).toContain("occurs 2 times in a.rs, at lines 2, 6");
    expect(await failed("edit", edit("aa"))).toContain("occurs 2 times");
    expect(await failed("edit", edit("fn other() {\n    let sum = 1;"))).toContain(
      "only in spaces, tabs or line ends:\n5\t",
    );
    expect(await failed("edit", edit("fn total(x) {"))).toContain("The nearest text is:\n1\tfn total() {");
    expect(await failed("edit", edit("zebra"))).toContain("Nothing there is like it");
    expect(await failed("edit", edit(""))).toContain("use `write`");
    expect(disk("a.rs")).toBe(code);
    expect(await ok("edit", edit("1;", { replace_all: true }))).toContain("in 2 places");
    const { output, details } = await call("edit", { file_path: "a.rs", old_string: "aaa", new_string: "b" });
    expect([output, details.diff]).toEqual(["Edited a.rs at line 8.", expect.stringContaining("-aaa\n+b\n")]);
    expect(disk("a.rs")).toBe(code.replaceAll("1;", () => "$0").replace("aaa", "b"));
  });

  test("edit and patch keep line ends, byte order mark, encoding and mode", async () => {
    const { ok, failed, disk, put, at } = await withTools();
    const spellings = {
      crlf: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
      cr: (text) => Buffer.from(text.replaceAll("\n", "\r")),
      mixed: (text) => Buffer.from(text.replace("é\n", "é\r\n").replace("z\n", "z\r\n")),
      bom: (text) => Buffer.from(`\ufeff${text}`),
      latin1: (text) => Buffer.from(text, "latin1"),
      utf16: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
      unended: (text) => Buffer.from(text.trimEnd()),
    };
    for (const [path, spell] of Object.entries(spellings)) {
      put(path, spell("é\nb\nz\n"));
      chmodSync(at(path), 0o751);
      await ok("edit", { path, old: "é\nb\nz", new: "é\nB\nc\nz" });
      await ok("patch", diff(`--- ${path}`, `+++ ${path}`, "@@", " é", "-B", "+ü", " c"));
      expect(disk(path, "hex"), path).toBe(spell("é\nü\nc\nz\n").toString("hex"));
      expect(statSync(at(path)).mode & 0o777).toBe(0o751);
    }
    expect(await failed("edit", { path: "latin1", old: "c", new: "→" })).toContain('has no "→"');
  });

  test("a redaction marker never takes the place of the secret", async () => {
    const text = `token = "ghp_${"aB3".repeat(12)}"\nport = 1\n`;
    const { ok, failed, disk } = await withTools(folders({ "app.toml": text }));
    const copied = (await ok("read", { path: "app.toml" })).replace(/^\d+\t/gm, "");
    expect(copied).toBe('token = "[redacted]"\nport = 1\n');
    expect(await failed("write", { path: "app.toml", content: copied })).toContain("stands for a secret");
    expect(await failed("edit", { path: "app.toml", old: copied, new: "" })).toContain("stands for a secret");
    const moved = envelope("*** Delete File: app.toml", "*** Add File: b.toml", '+token = "[redacted]"');
    expect(await failed("patch", moved)).toContain("stands for a secret");
    expect(disk("app.toml")).toBe(text);
    expect(await ok("write", { path: "copy.toml", content: copied })).toContain("the very text `[redacted]`");
    await ok("edit", { path: "app.toml", old: "port = 1", new: "# logs show [redacted]" });
  });
});

describe("patch", () => {
  test("applies what git diff writes", async () => {
    const names = ["a.txt", "gone.txt", "old name.txt", "café.txt", "unended", "ended", "dashes.sql"];
    const box = folders(Object.fromEntries(names.map((name) => [name, `${name}\n${numbers(20)}`])));
    const { ok, put, at, disk } = await withTools(box);
    const run = (...args) => git(box, box.workspace, ...args);
    put("unended", "a\nb");
    put("dashes.sql", "x\n-- a\n");
    run("init", "-q");
    run("add", "-A");
    run("commit", "-qm", "first");
    put("a.txt", disk("a.txt").replace("line 2\n", "two\n\n").replace("line 19\n", ""));
    rmSync(at("gone.txt"));
    renameSync(at("old name.txt"), at("new name.txt"));
    put("café.txt", `top\n${disk("café.txt")}`);
    put("unended", "a\nb\n");
    put("ended", disk("ended").trimEnd());
    put("dashes.sql", "x\n++ b\n");
    put("bin/run", "#!/bin/sh\n");
    chmodSync(at("bin/run"), 0o755);
    put("empty", "");
    run("add", "-A");
    const wanted = run("write-tree");
    for (const context of ["-U3", "-U0"]) {
      const patch = run("diff", "--cached", "-M", context);
      run("reset", "-q", "--hard");
      expect(await ok("patch", { patch })).toContain("Moved old name.txt to new name.txt");
      run("add", "-A");
      expect(run("write-tree")).toBe(wanted);
    }
  });

  test("takes wrong counts, a fence and lost spaces, and uses a line number only between equal places", async () => {
    const { ok, failed, disk } = await withTools(folders({ a: "one\n\ntwo\nx\nthree\nx\n" }));
    const header = ["--- a/a", "+++ b/a"];
    await ok("patch", diff("```diff", ...header, "@@ -40,1 +40,9 @@", " one", "", "-two", "+2", "", "```"));
    expect(await failed("patch", diff(...header, "@@ ... @@", "-x", "+y"))).toContain("at line 4 and at line 6");
    await ok("patch", diff(...header, "@@ -7 +7 @@", "-x", "+y"));
    expect(disk("a")).toBe("one\n\n2\nx\nthree\ny\n");
    expect(await failed("patch", diff(...header, "@@", "-one", "+1", "@@", "-one", "+I"))).toContain("another hunk");
    expect(await failed("patch", { patch: "make it better" })).toContain("names no file");
    expect(await failed("patch", diff("diff --git a/a b/a", "old mode 100644", "new mode 100755"))).toContain("Line 3");
  });

  test("takes the envelope, with anchors, moves and deletions", async () => {
    const box = folders({ "a.py": "def f():\n  pass\ndef g():\n  pass\n", "run.sh": "old\r\nend\r\n", gone: "x" });
    const { call, failed, disk, at } = await withTools(box);
    chmodSync(at("run.sh"), 0o700);
    const { output, details } = await call(
      "patch",
      envelope(
        ...["*** Update File: a.py", "@@ def g():", "-  pass", "+  return 1"],
        ...["*** Update File: run.sh", "*** Move to: bin/run", "@@", " end", "+new", "*** End of File"],
        ...["*** Add File: docs/b.md", "+# B", "", "+text", "*** Delete File: gone"],
      ),
    );
    expect(output).toBe("Updated a.py\nMoved run.sh to bin/run\nAdded docs/b.md\nDeleted gone");
    expect(details.diff).toContain("--- a/gone\n+++ /dev/null\n");
    expect(["a.py", "bin/run", "docs/b.md"].map((name) => disk(name))).toEqual([
      "def f():\n  pass\ndef g():\n  return 1\n",
      "old\r\nend\r\nnew\r\n",
      "# B\n\ntext\n",
    ]);
    expect([statSync(at("bin/run")).mode & 0o777, existsSync(at("run.sh")), existsSync(at("gone"))]).toEqual([
      0o700,
      false,
      false,
    ]);
    expect(await failed("patch", { patch: "*** Begin Patch\n*** Add File: half\n+a" })).toContain("End Patch");
  });

  test("changes all of its files or none", async () => {
    const { failed, disk, at } = await withTools(folders({ a: "a\n", b: "b\n", locked: "l\n" }));
    chmodSync(at("locked"), 0o444);
    const first = ["*** Update File: a", "-a", "+A", "*** Add File: new/c", "+c", "*** Delete File: b"];
    for (const [last, cause] of [
      [["*** Update File: locked", "-other", "+L"], "locked: Hunk 1 does not match"],
      [["*** Add File: locked", "+L"], "already exists"],
      [["*** Update File: absent", "+L"], "does not exist"],
      [["*** Update File: locked", "-l", "+L"], "read-only"],
    ]) {
      expect(await failed("patch", envelope(...first, ...last))).toMatch(new RegExp(`No file was changed.*${cause}`));
      expect([disk("a"), disk("b"), existsSync(at("new"))]).toEqual(["a\n", "b\n", false]);
    }
  });
});

test("list, glob and grep see what git would, and stay within bounds", async () => {
  const box = folders({
    ".gitignore": "dist\n",
    ".git/info/exclude": "/mine.ts\n",
    "mine.ts": "needle",
    "dist/out.ts": "needle",
    "src/.git/info/other": "",
    "src/a.ts": "one\r\nneedle\r\n",
    "src/deep/b.tsx": `${"x".repeat(5000)}Needle${"y".repeat(5000)}`,
    "wide.txt": Buffer.from("\ufeffneedle é\n", "utf16le"),
    "a.bin": Buffer.from("\0needle"),
    "many.log": numbers(5000),
  });
  const { call, ok, failed, at } = await withTools(box);
  execFileSync("mkfifo", ["src/pipe", "src/.git/info/exclude"].map(at));
  expect(await ok("list", {})).toBe(".gitignore\na.bin\nmany.log\nsrc/\nwide.txt\n");
  expect(await ok("glob", { pattern: "*.{ts,tsx}" })).toBe("src/a.ts\nsrc/deep/b.tsx\n");
  for (const input of [{ pattern: "./src/*.ts*" }, { pattern: at("src/*.ts*") }, { pattern: "*.ts", path: "src" }]) {
    expect(await ok("glob", input)).toBe("src/a.ts\n");
  }
  expect(await ok("grep", { pattern: "^needle( é)?$" })).toBe("src/a.ts:2: needle\nwide.txt:1: needle é\n");
  expect(await ok("grep", { pattern: "(?i)needle", glob: "*.tsx" })).toMatch(/^src\/deep\/b.tsx:1: …x{80}Needley+…\n$/);
  expect(await ok("grep", { pattern: "needle", path: "dist" })).toBe("dist/out.ts:1: needle\n");
  expect(await ok("grep", { pattern: "x", path: "src/pipe" })).toBe("No line matches.\n");
  expect(await call("grep", { pattern: "line" })).toMatchObject({
    truncated: false,
    output: expect.stringContaining("Narrow"),
  });
  expect(await failed("grep", { pattern: "total(" })).toContain("no regular expression");
  expect(await failed("glob", { pattern: "{a" })).toContain("no pattern");
  expect(await failed("list", { path: "absent" })).toContain("does not exist");
  expect(await failed("list", { path: "wide.txt" })).toContain("not a folder");
});
