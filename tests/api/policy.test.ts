// Whose rules apply to a command, and trying them out.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { program } from "../support/programs";
import { add, careful, external, folders, sharedShell, wire } from "../support/serve";

const rule = (action, pattern, permission = "shell") => ({ permission, pattern, action });

test("the preset comes first, then the user's rules, the workspace's and the agent's", async () => {
  const box = careful();
  const { app } = await sharedShell(box);
  await app.apply(external("b"));
  const verdicts = (command) =>
    Promise.all(["a", "b"].map(async (agent) => (await app.ok("policy/check", { command, agent })).verdict));
  expect([await verdicts("ls"), await verdicts("make")]).toEqual([
    ["allow", "allow"],
    ["ask", "ask"],
  ]);
  writeFileSync(
    join(box.data, "config.toml"),
    '[[rules]]\npermission = "shell"\npattern = "make*"\naction = "allow"\n',
  );
  expect(await verdicts("make")).toEqual(["allow", "allow"]);
  await app.ok("policy/set", { rules: [rule("deny", "make *")] });
  await app.ok("policy/set", { rules: [rule("allow", "make")], agent: "a" });
  expect(await verdicts("make")).toEqual(["allow", "deny"]);
  await app.ok("policy/set", { rules: [], preset: "read_only" });
  expect(await verdicts("touch x")).toEqual(["deny", "deny"]);
  expect((await app.ok("policy/check", { command: "touch x", preset: "autonomous" })).verdict).toBe("allow");
});

test("a denied command never reaches the shell, and is in the record", async () => {
  const { app, refusedRun } = await sharedShell();
  await app.ok("policy/set", { rules: [rule("deny", "git push*")] });
  const error = await refusedRun("echo first && git push");
  expect(error).toEqual({ code: "denied", message: expect.stringContaining("git push*") });
  expect(await app.ok("runs/list")).toMatchObject([{ status: "cancelled", verdict: "deny", refusal: error }]);
  expect(await app.read("t")).toBe("$");
});

test("a command that visibly writes a guarded file is refused whatever the rules, from the shell's own folder", async () => {
  const { app, run, refusedRun } = await sharedShell(folders({ "sql/check.sql": "select 1;" }));
  await app.apply(add("f", "file", { path: "sql/check.sql" }), wire("a", "f", { guardrail: "file_read_only" }));
  await run("cd sql; ln -s check.sql link");
  for (const command of ["sed -i s/1/2/ check.sql", "echo x > link", "mv ../sql ../old"]) {
    expect((await refusedRun(command)).code, command).toBe("guardrail");
  }
  expect((await run("cp check.sql copy && cat copy")).output).toBe("select 1;");
});

test("a rule that names a tool applies to it, by the node's label", async () => {
  const { app, agent } = await sharedShell();
  await app.apply(
    ...["Plan", "Log"].flatMap((label) => [add(`n-${label}`, "note", { label }), wire("a", `n-${label}`)]),
  );
  await app.ok("policy/set", { rules: [rule("deny", "Pl*", "note_append")] });
  expect((await agent.refused("note_append", { node: "n-Plan", text: "x" })).code).toBe("denied");
  await agent.ok("note_append", { node: "Log", text: "x" });
});

test("a mistake in the user's rules stops agents, and says where it is", async () => {
  const { app, refusedRun } = await sharedShell();
  writeFileSync(join(app.data, "config.toml"), '[[rules]]\npermission = "shell"\npattern = "rm *"\naction = "dney"\n');
  expect((await refusedRun("true")).message).toMatch(/config\.toml.*line 4/);
});

describe("patchbay policy check", () => {
  const RULES = 'rules = [\n  { permission = "shell", pattern = "touch *", action = "allow" },\n]\n';
  function check(rules, command) {
    const box = folders({ "rules.toml": rules, made: "kept" });
    const args = ["policy", "check", "--rules", join(box.workspace, "rules.toml"), "--workspace", box.workspace];
    const result = spawnSync(program("patchbay"), [...args, "--", command], { env: box.env, encoding: "utf8" });
    expect(readFileSync(join(box.workspace, "made"), "utf8")).toBe("kept");
    return result;
  }

  test.each([
    ["as it is", RULES],
    ["with a BOM", `\ufeff${RULES}`],
    ["with CRLF", RULES.replaceAll("\n", "\r\n")],
  ])("judges by the file alone, %s, and runs nothing", (_, rules) => {
    const { status, stdout } = check(rules, "touch a && ls > made");
    expect([status, JSON.parse(stdout)]).toMatchObject([
      0,
      {
        verdict: "ask",
        parts: [
          { text: "touch a", verdict: "allow" },
          { text: "ls", verdict: "ask" },
        ],
      },
    ]);
  });

  test.each([
    [RULES.replace("allow", "alow"), /rules\.toml.*line 2[^]*alow/],
    [RULES.replace("touch *", ""), /Rule 1 needs/],
    [Buffer.from(`\ufeff${RULES}`, "utf16le"), /rules\.toml.*UTF-8/],
  ])("names the mistake in a file of rules", (rules, message) => {
    expect(check(rules, "ls")).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
  });
});
