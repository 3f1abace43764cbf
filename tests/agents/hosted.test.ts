// Each of the five real CLIs in its own TUI, against a scripted model.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { CLIS } from "../support/clis";
import { expectGaps, text } from "../support/confined";
import { call, RATE_LIMIT, STALL } from "../support/model";
import { add, external, wire } from "../support/serve";
import { SLOW, team } from "../support/team";
import { turnsOf } from "../support/turns";

const COMMAND = 'sqlite3 app.db < "$CHECK_SQL"';
const SQL = "select 6 * 7;\nselect * from missing;\n";
const RUN = call("terminal_run", { node: "Terminal", command: COMMAND });
const ROLE = 'Check "the" import; $(never) `run` this.';

/** Ends the process of the agent, which is the server's one child that is neither a shell nor git. */
function crashAgent({ pid }) {
  const children = execFileSync("ps", ["-o", "pid=,comm=", "--ppid", String(pid)], { encoding: "utf8" });
  const [agent, ...others] = children.split("\n").filter((line) => line && !/ (bash|sh|git)$/.test(line));
  expect(others).toEqual([]);
  process.kill(-Number.parseInt(agent), "SIGKILL");
}

describe.each(CLIS)("$label", { timeout: 400_000 }, (cli) => {
  async function start(settings = {}) {
    const it = await team([cli], { "check.sql": SQL });
    const own = text(it.app.home, cli.settings);
    await it.app.apply(
      add("t", "terminal", { confined: settings.confined }),
      add("f", "file", { path: "check.sql" }),
      add("a", "agent", { driver: cli.driver, instructions: ROLE, ...settings }),
      wire("f", "t", { env: "CHECK_SQL" }),
      wire("a", "t"),
      wire("a", "f", { guardrail: "file_read_only" }),
    );
    await it.becomes("a", { state: "idle", notices: [], has_draft: false, can_fork: false });
    return Object.assign(it, { own });
  }

  async function expectSharedRun({ app }, result) {
    expect(await app.ok("runs/list")).toMatchObject([{ actor: "a", command: COMMAND, exit_code: 1 }]);
    expect(result).toMatch(/"exit_code": ?1/);
    expect(result).toMatch(/42\\n.*no such table: missing/);
    expect(await app.read("t")).toContain(`$ [${cli.label}] ${COMMAND}\n42\n`);
  }

  test("runs in the shared Terminal, is refused by a guardrail, and takes a message after the human's draft", async () => {
    const it = await start({ can_edit_canvas: true });
    const { app, model } = it;
    const write = call("file_write", { node: "check.sql", content: "" });
    const { results, requests } = await it.turn("a", "Run the check", RUN, write);
    await expectSharedRun(it, results[0]);
    expect([results[1], text(app.workspace, "check.sql")]).toEqual([expect.stringContaining("file_read_only"), SQL]);
    expect(requests[0].tools).not.toContain(cli.shell("").tool);
    expect(await it.status("a")).toMatchObject({ own_shell: false, stale: false });
    for (const told of [ROLE, 'File "check.sql", read-only', "The user's own words."]) {
      expect(requests[0].text).toContain(JSON.stringify(told).slice(1, -1));
    }

    await app.apply(external("b", "Planner"), wire("a", "b"));
    await app.type("a", "abc");
    await it.becomes("a", { has_draft: true });
    const handed = model.on("second line");
    const planner = await app.agent("b");
    const { id } = await planner.ok("message_send", { node: "a", text: "/exit\n!second line @check" });
    await expect.poll(() => app.read("a", "screen")).toContain("abc");
    expect(await app.ok("messages/list")).toMatchObject([{ status: "queued" }, {}]);
    for (const key of "\x7f\x7f\x7f") await app.type("a", key);
    await it.delivered("a", id);
    await expect.poll(() => handed.requests, SLOW).not.toEqual([]);
    const prompts = handed.requests[0].history.filter((item) => item.prompt?.includes("second line"));
    expect(prompts).toEqual([{ prompt: expect.stringMatching(/\[Patchbay .*"Planner".*\]\n\/exit\n!second line/) }]);
    expect(prompts[0].prompt).not.toContain("abc[");
    // Some CLIs add notes of their own to it.
    expect(text(app.home, cli.settings)).not.toMatch(/mcp|PATCHBAY|Check/);
  });

  test("has the right status through a question, Esc, a rate limit and a crash, then resumes and forks", async () => {
    const it = await start({ own_shell: true });
    const asked = await it.begin("a", it.model.on("Remember the walrus", cli.shell("touch made")));
    if (cli.asks) {
      await it.becomes("a", { state: "needs_you", needs: "answer" });
      // A dialog that has only just opened ignores keys.
      const answer = () => it.app.type("a", "\r").then(() => asked.results);
      await expect.poll(answer, { ...SLOW, interval: 1000 }).not.toEqual([]);
    }
    await it.becomes("a", { state: "idle", own_shell: true, notices: [{ kind: "finished" }] });
    const turns = turnsOf(it.app);
    await turns.undo((await turns.list())[0]);
    expect(await turns.list()).toMatchObject([{ sample: ["made"], left_out_count: 0, undone: true }]);
    expect(turns.sh("ls")).toBe("check.sql\n");

    await it.begin("a", it.model.on("Take your time", call("terminal_run", { node: "t", command: "sleep 600" })));
    await expect.poll(() => it.app.ok("runs/list"), SLOW).toMatchObject([{ status: "running" }]);
    await it.becomes("a", { state: "working", notices: [] });
    await it.app.ok("messages/abort", { node: "a" });
    await it.becomes("a", { state: "idle", notices: [], has_draft: false });
    await expect.poll(() => it.app.ok("runs/list")).toMatchObject([{ status: "cancelled" }]);

    const limited = await it.begin("a", it.model.on("Try the limit", RATE_LIMIT));
    // The call that was cut short has a result too, or is gone. A provider would refuse it alone.
    const [{ text: sent, history }] = limited.requests;
    expect(history.filter((item) => "result" in item)).toHaveLength(sent.includes("sleep 600") ? 2 : 1);
    // Some give up, some ask what to do, and some try again until they get through.
    limited.steps = [];
    await expect.poll(async () => (await it.status("a")).state, SLOW).toMatch(/idle|needs_you/);

    await it.reopen();
    const resumed = await it.begin("a", it.model.on("What was it", STALL));
    expect(resumed.requests[0].text).toContain("Remember the walrus");
    await it.becomes("a", { state: "working", can_fork: cli.forks });
    crashAgent(it.app);
    await it.becomes("a", { state: "exited", notices: [{ kind: "crashed" }] });

    if (!cli.forks)
      return expect(await it.app.refused("agents/fork", { node: "a" })).toMatchObject({ code: "unsupported" });
    const fork = await it.app.ok("agents/fork", { node: "a" });
    const forked = await it.turn(fork, "And in the fork");
    expect(forked.requests[0].text).toContain("Remember the walrus");
    await it.app.ok("pty/restart", { node: "a" });
    expect((await it.turn("a", "Back in the first")).requests[0].text).not.toContain("And in the fork");
  });

  test("runs in the shared Terminal when confined, where its own shell cannot change a guarded file", async () => {
    const it = await start({ confined: true, own_shell: true });
    await it.turn("a", "Remember the walrus");
    const command = `sh -c 'echo x > check.sql; echo x > "$HOME/${cli.settings}"; echo mine > made'`;
    const script = await it.begin("a", it.model.on("Run the check", RUN, cli.shell(command), STALL));
    if (cli.asks) {
      await it.becomes("a", { state: "needs_you", needs: "answer" });
      const answer = () => it.app.type("a", "\r").then(() => script.results);
      await expect.poll(answer, { ...SLOW, interval: 1000 }).toHaveLength(2);
    }
    await expect.poll(() => script.results, SLOW).toHaveLength(2);
    await expectSharedRun(it, script.results[0]);
    expect(script.results[1]).toContain("check.sql: Read-only file system");
    const files = [
      text(it.app.workspace, "check.sql"),
      text(it.app.workspace, "made"),
      text(it.app.home, cli.settings),
    ];
    expect(files).toEqual([SQL, "mine\n", it.own]);
    await expectGaps(it.app, "a-f");

    await it.app.ok("runs/stop_all");
    await expect.poll(() => script.abandoned).toBeGreaterThan(0);
    await it.becomes("a", { state: "idle" });
    await it.app.ok("pty/restart", { node: "a" });
    expect((await it.turn("a", "What was it")).requests[0].text).toContain("Remember the walrus");
  });
});
