// What an ACP agent asks of Patchbay meets the rules, the guardrails and its sandbox.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acpAgent, ask, permission, toolCall } from "../support/acp";
import { expectGaps, text } from "../support/confined";
import { add, careful, folders, wire } from "../support/serve";

const GUARDED = [add("f", "file", { path: "spec.md" }), wire("a", "f", { guardrail: "file_read_only" })];
const read = (path, more = {}) => ask("fs/read_text_file", { path, ...more });
const write = (path, content) => ask("fs/write_text_file", { path, content });
const command = (id, line) => permission(id, { kind: "execute", title: line, rawInput: { command: line } });
const terminal = (method) => ask(`terminal/${method}`, { terminalId: "TERMINAL" });
const run = (params) => [ask("terminal/create", params), terminal("wait_for_exit"), terminal("output")];
const chosen = (optionId) => ({ outcome: { outcome: "selected", optionId } });
const refused = (code) => ({ error: { data: { code } } });

test("a permission is answered by the rules, or else by the human", async () => {
  const it = await acpAgent(careful({ "spec.md": "Spec\n" }), { changes: GUARDED });
  const answer = async (given, more = {}) => {
    const approval = await it.asked();
    await it.app.ok("approvals/answer", { id: approval.id, answer: given, ...more });
    return approval;
  };
  const turn = await it.outcomes(
    command("1", "git status"),
    permission("2", { title: "mcp__patchbay__terminal_run", kind: "other" }),
    command("3", "rm -rf /"),
    command("4", "echo x > spec.md"),
    // A model can add arguments that the agent's tool ignores.
    permission("6", { kind: "execute", rawInput: { command: "rm spec.md", cmd: "ls", cwd: "docs" } }),
    permission("7", { kind: "edit", rawInput: { path: "a", filePath: "spec.md", file_path: "b" } }),
    permission("8", { content: [{ type: "diff", path: join(it.app.workspace, "spec.md"), newText: "x" }] }),
    permission("5", { kind: "edit", locations: [{ path: join(it.app.workspace, "spec.md") }] }),
  );
  expect(turn).toEqual([...Array(2).fill(chosen("allow_once")), ...Array(6).fill(chosen("reject_once"))]);
  expect((await it.ended()).calls.at(-1)).toMatchObject({
    state: "failed",
    output: expect.stringContaining("guardrail"),
  });

  await it.begin(command("1", "make test"), command("2", "make test"));
  await expect.poll(it.status).toMatchObject({ state: "needs_you", needs: "approval" });
  expect(await answer("always")).toMatchObject({ agent: "a", tool: "shell", command: "make test" });
  expect(await it.said()).toEqual([chosen("allow_once"), chosen("allow_once")]);

  // A command can have any title, and one that is not given cannot be judged.
  await it.begin(permission("1", { kind: "execute", title: "patchbay_graph" }), { hang: true });
  expect(await answer("reject")).toMatchObject({ tool: "shell", always: [] });
  expect(await it.ended()).toMatchObject({ ending: "rejected" });

  await it.begin(command("1", "npm publish"), { hang: true });
  await answer("reject", { reason: "Pack it instead." });
  expect(await it.ended()).toMatchObject({
    ending: "done",
    answer: expect.stringMatching(/You said: .*Pack it instead/),
  });

  await it.begin(command("1", "npm publish"), { hang: true });
  await it.asked();
  await it.app.ok("messages/abort", { node: "a" });
  expect([await it.said(), await it.app.ok("approvals/list")]).toEqual([[{ outcome: { outcome: "cancelled" } }], []]);

  // What was allowed for a call is not asked again when the call is carried out, and ends with it.
  const path = join(it.app.workspace, "new.txt");
  const edit = permission("1", { kind: "edit", content: [{ type: "diff", path, newText: "one\n" }] });
  await it.begin(edit, write(path, "one\n"), toolCall("1", { status: "completed" }), write(path, "two\n"));
  expect((await answer("once")).command).toContain("+one");
  expect((await answer("once")).command).toContain("+two");
  expect((await it.ended()).parts("patch")).toMatchObject([{ sample: ["new.txt"] }]);
  await it.begin(command("1", "touch made"), ...run({ command: "touch made" }));
  await answer("once");
  await it.ended();
  expect(await it.app.ok("runs/list")).toMatchObject([{ command: "touch made", approver: "human", exit_code: 0 }]);
});

test("its files and terminals respect guardrails, and its commands run in the wired Terminal", async () => {
  const box = folders({ "spec.md": "one\ntwo\nthree\n" });
  const at = (name) => join(box.workspace, name);
  symlinkSync("spec.md", at("link.md"));
  const it = await acpAgent(box, { changes: [...GUARDED, add("t", "terminal"), wire("a", "t")] });
  const outcomes = await it.outcomes(
    read(at("spec.md"), { line: 2, limit: 1 }),
    write(at("deep/new.txt"), "New\n"),
    write(at("spec.md"), ""),
    write(at("link.md"), ""),
    ask("terminal/create", { command: "rm", args: ["spec.md"] }),
    read(join(box.data, "config.toml")),
    read(at("missing")),
    read(7),
    ask("terminal/output", { terminalId: "nope" }),
    ask("terminal/create", { command: "true", env: [{ name: "-S x", value: "" }] }),
    ask("no/such_method"),
  );
  expect(outcomes).toMatchObject([
    { content: "two\n" },
    {},
    ...["guardrail", "guardrail", "guardrail", "denied"].map(refused),
    ...[-32002, -32602, -32002, -32602, -32601].map((code) => ({ error: { code } })),
  ]);
  expect([text(at("spec.md")), text(at("deep/new.txt"))]).toEqual(["one\ntwo\nthree\n", "New\n"]);

  await it.app.ready("t");
  const env = [{ name: "WORD", value: "$(touch x) é" }];
  const [, exit, output] = await it.outcomes(
    ...run({ command: "sh", args: ["-c", 'pwd; echo "$WORD"; exit 4'], env, cwd: at("deep"), outputByteLimit: 19 }),
    toolCall("1", { kind: "execute", status: "completed", content: [{ type: "terminal", terminalId: "TERMINAL" }] }),
  );
  expect([exit.exitCode, output]).toMatchObject([4, { output: "deep\n$(touch x) é\n", truncated: true }]);
  const [recorded] = await it.app.ok("runs/list");
  expect(recorded).toMatchObject({ actor: "a", terminal: "t", exit_code: 4 });
  expect((await it.ended()).calls).toMatchObject([{ details: { run: recorded.id, exit_code: 4 } }]);
  expect(await it.app.read("t")).toContain("[Builder]");

  const shown = toolCall("1", { status: "in_progress", content: [{ type: "terminal", terminalId: "TERMINAL" }] });
  await it.begin(ask("terminal/create", { command: "sleep 0.2; echo $((6 * 7)); sleep 600" }), shown, { hang: true });
  await expect.poll(async () => (await it.messages()).at(-1).parts[1]?.output).toContain("42");
  await it.app.ok("messages/abort", { node: "a" });
  await expect.poll(async () => (await it.app.ok("runs/list"))[0].status).toBe("cancelled");
  const killed = await it.outcomes(
    ask("terminal/create", { command: "sleep 600" }),
    ...["kill", "wait_for_exit", "release", "output"].map(terminal),
  );
  expect(killed).toMatchObject([{}, {}, { exitCode: null }, {}, refused("not_found")]);

  await it.app.apply({ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" });
  expect(await it.outcomes(ask("terminal/create", { command: "ls" }), command("1", "ls"))).toMatchObject([
    refused("guardrail"),
    chosen("reject_once"),
  ]);
});

test("a confined agent runs in its sandbox, and Patchbay does nothing for it outside", async () => {
  const box = folders({ "spec.md": "Spec\n", "~/.ssh/id_ed25519": "Private\n" });
  const paths = [{ path: import.meta.dirname + "/../support", access: "read" }];
  const it = await acpAgent(box, { settings: { confined: true, paths }, flags: [], changes: GUARDED });
  await expectGaps(it.app, "a-f");
  const [key, outside] = [join(box.home, ".ssh/id_ed25519"), join(box.home, "outside")];
  const outcomes = await it.outcomes(
    read(key),
    write(outside, "x"),
    ...run({ command: `sh -c 'cat ${key} || touch ${outside}'` }),
  );
  expect(outcomes).toMatchObject([refused("denied"), refused("denied"), {}, { exitCode: 1 }, {}]);
  expect([outcomes.at(-1).output.includes("Private"), existsSync(outside)]).toEqual([false, false]);
  expect((await it.given()).pid).toBeLessThan(20);
});
