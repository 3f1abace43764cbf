// Real agent CLIs in their own TUIs, against a scripted model.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { claudeEnv, opencodeEnv } from "../support/clis";
import { expectGaps, text } from "../support/confined";
import { CLOSING_WORDS, scriptedModel } from "../support/model";
import { add, folders, serve, wire } from "../support/serve";

const COMMAND = 'sqlite3 app.db < "$CHECK_SQL"';
const SQL = "select 6 * 7;\nselect * from missing;\n";
const STARTUP = { timeout: 90_000 };

const OPENCODE = {
  driver: "opencode",
  label: "OpenCode",
  env: opencodeEnv,
  composer: /Ask anything/,
  shellTool: "bash",
  settings: ".config/opencode/opencode.json",
};

const CLAUDE_CODE = {
  driver: "claude-code",
  label: "Claude Code",
  env: claudeEnv,
  composer: /❯/,
  shellTool: "Bash",
  settings: ".claude/settings.json",
  state: { file: ".claude.json", saved: "numStartups" },
  question: "Do you want to proceed?",
  prepare({ home, workspace }) {
    const firstRunDone = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["made-up"], rejected: [] },
      projects: { [workspace]: { hasTrustDialogAccepted: true } },
    };
    writeFileSync(join(home, ".claude.json"), JSON.stringify(firstRunDone));
    // The default mode would ask the model, rather than the human.
    mkdirSync(join(workspace, ".claude"));
    const settings = { permissions: { defaultMode: "default", disableAutoMode: "disable" } };
    writeFileSync(join(workspace, ".claude/settings.json"), JSON.stringify(settings));
  },
};

describe.each([OPENCODE, CLAUDE_CODE])("$label", (cli) => {
  /** Starts the CLI in a node and gives it a prompt. Returns once the model has the result of its one call. */
  async function turn({ tool, input, confined, stalls }) {
    const model = await scriptedModel(tool, input, stalls);
    onTestFinished(model.close);
    const box = folders({ "check.sql": SQL, [`~/${cli.settings}`]: "{}" });
    cli.prepare?.(box);
    const app = await serve(box, cli.env(model.url));
    expect(await app.ok("agents/clis")).toContainEqual(
      expect.objectContaining({ driver: cli.driver, installed: true }),
    );
    await app.apply(
      add("t", "terminal", { confined }),
      add("f", "file", { path: "check.sql" }),
      add("a", "agent", { driver: cli.driver, confined }),
      wire("f", "t", { env: "CHECK_SQL" }),
      wire("a", "t"),
      wire("a", "f", { guardrail: "file_read_only" }),
    );
    const screen = () => expect.poll(() => app.read("a", "screen"), STARTUP);
    await screen().toMatch(cli.composer);
    await expect.poll(() => app.ok("agents/activity"), STARTUP).toMatchObject([{ node: "a" }]);
    // The tools have been listed, but a prompt can still overtake them.
    const offers = () => model.requests.filter((it) => it.tools?.length).map((it) => JSON.stringify(it.tools));
    for (let count = 0; !offers().some((tools) => tools.includes(`${tool}"`)); count = offers().length) {
      await app.type("a", `\x1b[200~Run check ${count}\x1b[201~`);
      await screen().toContain(`Run check ${count}`);
      await app.type("a", "\r");
      await expect.poll(() => offers().length, STARTUP).toBeGreaterThan(count);
    }
    if (cli.question) {
      await screen().toContain(cli.question);
      expect(await app.ok("runs/list")).toEqual([]);
      // A dialog that has only just opened ignores keys.
      await expect.poll(() => app.type("a", "\r").then(() => model.results), { interval: 250 }).not.toEqual([]);
    }
    await expect.poll(() => model.results, STARTUP).not.toEqual([]);
    return { app, model, screen };
  }

  const sharedRun = { tool: "terminal_run", input: { node: "Terminal", command: COMMAND } };

  test("runs a command in the shared Terminal, and gets its output and exit code", async () => {
    const { app, model, screen } = await turn({ ...sharedRun, confined: false });
    await screen().toContain(CLOSING_WORDS);
    const [run] = await app.ok("runs/list");
    expect(run).toMatchObject({ actor: "a", command: COMMAND, exit_code: 1 });
    const output = expect.stringMatching(/^42\n.*no such table: missing\n$/);
    expect(JSON.parse(model.results[0])).toEqual({
      run: run.id,
      status: "exited",
      exit_code: 1,
      output,
      truncated: false,
    });
    expect(await app.read("t")).toContain(`$ [${cli.label}] ${COMMAND}\n42\n`);
    expect(JSON.stringify(model.requests)).toContain("You are a node on a Patchbay canvas");
  });

  test("reaches its tools when confined, and has its turn ended by stop everything", async () => {
    const { app, model, screen } = await turn({ ...sharedRun, confined: true, stalls: true });
    expect(JSON.parse(model.results[0])).toMatchObject({ exit_code: 1, output: expect.stringMatching(/^42\n/) });
    expect(model.abandoned).toEqual([]);
    await app.ok("runs/stop_all");
    await expect.poll(() => model.abandoned).not.toEqual([]);
    await screen().toMatch(/interrupted/i);
  });

  test("cannot change a guarded file or its own settings with its own shell tool, when confined", async () => {
    const command = `sh -c 'echo x > check.sql; echo x > "$HOME/${cli.settings}"; echo mine > made'`;
    const { app, model } = await turn({ tool: cli.shellTool, input: { command, description: "Edit" }, confined: true });
    expect(model.results[0]).toContain("check.sql: Read-only file system");
    expect(text(app.home, cli.settings)).toBe("{}");
    expect([text(app.workspace, "check.sql"), text(app.workspace, "made")]).toEqual([SQL, "mine\n"]);
    await expectGaps(app, "a-f");
    if (cli.state) await expect.poll(() => text(app.home, cli.state.file)).toContain(cli.state.saved);
  });
});

test("a second OpenCode waits for the first, since two that make its database at once collide", async () => {
  const model = await scriptedModel("graph", {});
  onTestFinished(model.close);
  const app = await serve(folders(), opencodeEnv(model.url));
  await app.apply(...["a", "b"].map((id) => add(id, "agent", { driver: "opencode", confined: true })));
  expect((await app.ok("pty/list")).map((it) => it.process.state).toSorted()).toEqual(["running", "starting"]);
  await expect.poll(() => app.ok("agents/activity"), STARTUP).toHaveLength(2);
});
