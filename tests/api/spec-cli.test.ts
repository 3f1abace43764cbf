// `patchbay spec verify`, as CI calls it.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, text } from "../support/confined";
import { program } from "../support/programs";
import { folders } from "../support/serve";
import { criteria, withSpec } from "../support/specs";

const verify = (box, args, cwd = box.workspace) =>
  spawnSync(program("patchbay"), ["spec", "verify", ...args], { cwd, env: box.env, encoding: "utf8" });

test("it runs every check, and fails if any does", () => {
  const spec = criteria(["Fails", "echo oops >&2; exit 3"], ["Killed", "kill -9 $$"], ["Reads", "cat"], ["By eye"]);
  const box = folders({ "specs/a.md": spec });
  const { status, stdout, stderr } = verify(box, ["specs/a.md", "--report", "../report.md"]);
  expect([status, stderr]).toEqual([1, "patchbay: 2 of 3 checks failed.\n"]);
  expect(stdout).toContain("[1/3] Fails\n$ echo oops >&2; exit 3\noops\n");
  expect(stdout).toMatch(/FAILED +Fails \(line 1, exit code 3\)\n.*code 137\)\npassed +Reads\nunchecked +By eye/);
  expect(text(box.root, "report.md")).toMatch(/### 1\. FAILED: Fails[^]*```text\noops\n```/);
  expect([text(box.workspace, "specs/a.md"), readdirSync(box.data)]).toEqual([spec, ["config.toml"]]);
});

test("it gives the app's result and fingerprint, even while the app has the workspace", async () => {
  const box = folders({ "spec.md": criteria(["Finds it", "cat it.txt"]), "it.txt": "it" });
  const inApp = (await (await withSpec(box)).verify()).criteria[0];
  const { status, stdout } = verify(box, ["spec.md", "--json"]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout).criteria).toMatchObject([{ state: "passed", evidence: { tree: inApp.evidence.tree } }]);
});

test("from elsewhere it runs in the file's repository, and does not wait for what a check leaves running", () => {
  const box = folders({ "specs/a.md": criteria(["At the top", "test -d specs && (tail --pid=$PPID -f /dev/null &)"]) });
  git(box, box.workspace, "init");
  expect(verify(box, [join(box.workspace, "specs/a.md")], box.home).status).toBe(0);
  expect(verify(box, ["a.md", "--workspace", ".."], join(box.workspace, "specs")).status).toBe(0);
});

test("it names what keeps it from running", () => {
  const box = folders({ "bad.md": `---\na: 1\nb: c: d\n---\n${criteria(["A", "echo ran"])}`, "none.md": "# None\n" });
  for (const [args, cause] of [
    [["bad.md"], "bad.md: Line 3: "],
    [["gone.md"], "gone.md does not exist"],
    [["none.md", "--shell", "no-such-shell"], "no-such-shell"],
  ]) {
    expect(verify(box, args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(verify(box, ["none.md"])).toMatchObject({ status: 0, stdout: expect.stringContaining("nothing was proven") });
});
