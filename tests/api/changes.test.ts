// Reviewing, staging and committing what has changed in an agent's tree.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GIT_IDENTITY } from "../support/confined";
import { add, external, folders, serve } from "../support/serve";
import { repository, shell } from "../support/turns";

async function review(box, script = "") {
  shell(box, script);
  const app = await serve(box);
  await app.apply(external("a"));
  const ok = (verb, body = {}) => app.ok(`changes/${verb}`, { node: "a", ...body });
  const refused = (verb, body = {}) => app.refused(`changes/${verb}`, { node: "a", ...body });
  const lines = async (path, staged = false) => (await ok("diff", { path, staged })).hunks.flatMap((it) => it.lines);
  return { app, ok, refused, lines, sh: (text) => shell(box, text) };
}

test("a diff numbers its lines and keeps their text, whatever it looks like", async () => {
  const box = repository({ a: "-- one\r\n\nthree\nfour\n", old: "1\n2\n3\n4\n5\n6\n" });
  const { ok, lines } = await review(
    box,
    String.raw`printf '++ <b>\r\n\nthree\n@@ -1 +1 @@' > a; chmod +x a; git mv old new; echo 7 >> new; git add new; echo 8 >> new
      mkdir d; echo fresh > 'd/*'; ln -s ../home/.bashrc link; git config color.ui always; git config diff.suppressBlankEmpty true`,
  );
  expect(await ok("get")).toMatchObject({
    branch: "trunk",
    staged: [{ path: "new", status: "renamed", from: "old" }],
    unstaged: [
      { path: "a", status: "modified" },
      { path: "new", status: "modified" },
      { path: "d/*", status: "untracked" },
      { path: "link", status: "untracked" },
    ],
  });
  expect(await lines("a")).toEqual([
    { old: 1, text: "-- one\r\n" },
    { new: 1, text: "++ <b>\r\n" },
    { old: 2, new: 2, text: "\n" },
    { old: 3, new: 3, text: "three\n" },
    { old: 4, text: "four\n" },
    { new: 4, text: "@@ -1 +1 @@" },
  ]);
  expect((await ok("diff", { path: "a" })).modes).toEqual(["644", "755"]);
  expect((await lines("new", true)).filter((it) => !it.old)).toEqual([{ new: 7, text: "7\n" }]);
  expect((await lines("new")).filter((it) => !it.old)).toEqual([{ new: 8, text: "8\n" }]);
  expect(await lines("d/*")).toEqual([{ new: 1, text: "fresh\n" }]);
  expect(await lines("link")).toEqual([{ new: 1, text: "../home/.bashrc" }]);
});

test("binary and large files are named as such, and a long diff is cut", async () => {
  const { ok, lines } = await review(
    repository({ tracked: "\0a" }),
    String.raw`printf '\0b' | tee tracked > fresh; seq 1000000 > large; seq 10001 > long; printf %3000s > wide; git init -q inner`,
  );
  const reasons = ["tracked", "fresh", "large", "inner/"].map(async (path) => (await ok("diff", { path })).opaque);
  expect(await Promise.all(reasons)).toEqual(["binary", "binary", "too_large", "folder"]);
  expect([(await lines("long")).length, (await lines("wide"))[0].text.length]).toEqual([10_000, 2002]);
  expect(await ok("diff", { path: "long" })).toMatchObject({ truncated: true });
});

test("only the named files are staged, unstaged and committed, from the first commit on", async () => {
  const box = folders({ ...GIT_IDENTITY, "*": "star\n", "-n": "dash\n", other: "other\n" });
  const { ok, refused, lines, sh } = await review(box, String.raw`git init -q; touch $'odd\xff'`);
  expect(await refused("commit", { message: "Nothing" })).toMatchObject({ code: "conflict" });
  expect((await ok("stage", { paths: ["*", "-n", "odd\\xff"] })).unstaged).toMatchObject([{ path: "other" }]);
  expect(await lines("*", true)).toEqual([{ new: 1, text: "star\n" }]);
  expect((await ok("unstage", { paths: ["*"] })).staged).toHaveLength(2);
  expect(await refused("commit", { message: " \n" })).toMatchObject({ code: "invalid" });
  const message = "--amend $(touch ran)\n\n# Kept";
  const { hash } = await ok("commit", { message });
  expect(sh("git log --format=%H%n%B; git ls-files -z")).toBe(`${hash}\n${message}\n\n-n\0odd\xff\0`);

  sh("mv ./-n moved");
  expect((await ok("stage", { paths: ["-n", "moved"] })).staged).toEqual([
    { path: "moved", status: "renamed", from: "-n" },
  ]);
  expect((await ok("unstage", { paths: ["moved"] })).staged).toEqual([]);
});

test("a merge conflict is shown with its markers, and staging resolves it", async () => {
  const { ok, lines } = await review(
    repository({ a: "base\n" }),
    `git switch -qc side; echo theirs > a; git commit -qam Theirs; git switch -q trunk; echo ours > a; git commit -qam Ours
     ! git merge -q side`,
  );
  expect((await ok("get")).unstaged).toEqual([{ path: "a", status: "conflicted" }]);
  expect((await lines("a"))[0]).toEqual({ new: 1, text: "<<<<<<< HEAD\n" });
  expect(await ok("stage", { paths: ["a"] })).toMatchObject({ staged: [{ path: "a" }], unstaged: [] });
});

test("the repository's own filters and hooks run only once the human agrees", async () => {
  const box = repository({ a: "old\n", ".gitattributes": "a filter=loud diff=own\n" });
  const { ok, refused, sh } = await review(
    box,
    String.raw`git config filter.loud.clean 'touch ../ran; tr a-z A-Z'; git config diff.own.textconv 'touch ../ran; cat'
      printf '#!/bin/sh\ntest -e ../fine || { echo Lint failed >&2; exit 1; }' > .git/hooks/pre-commit
      chmod +x .git/hooks/pre-commit; echo new > a`,
  );
  await ok("diff", { path: "a" });
  expect(await refused("stage", { paths: ["a"] })).toMatchObject({
    code: "denied",
    message: expect.stringContaining("filter.loud.clean"),
  });
  expect(existsSync(join(box.root, "ran"))).toBe(false);
  await ok("stage", { paths: ["a"], trusted: true });
  expect((await refused("commit", { message: "Shout" })).message).toContain(".git/hooks/pre-commit");
  expect((await refused("commit", { message: "Shout", trusted: true })).message).toContain("Lint failed");
  sh("touch ../fine");
  await ok("commit", { message: "Shout", trusted: true });
  expect(sh("git cat-file blob HEAD:a")).toBe("NEW\n");
});

test("a path that git does not list, another kind of node and a plain folder are refused with the cause", async () => {
  const { app, ok, refused, sh } = await review(folders({ a: "a" }));
  expect(await ok("get")).toMatchObject({ is_repository: false, unstaged: [] });
  expect(await refused("stage", { paths: ["a"] })).toMatchObject({ code: "unsupported" });
  sh("git init -q");
  expect(await refused("diff", { path: "../home/.bashrc" })).toMatchObject({ code: "not_found" });
  expect(await refused("stage", { paths: ["a", "."] })).toMatchObject({ code: "not_found" });
  expect(await refused("stage", { paths: [] })).toMatchObject({ code: "invalid" });
  await app.apply(add("n", "note"));
  expect(await refused("get", { node: "n" })).toMatchObject({ code: "invalid" });
  expect((await ok("get")).staged).toEqual([]);
});
