// Real agent CLIs in their own TUIs, against a scripted model.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claudeEnv, opencodeEnv } from "../support/clis";
import { CLOSING_WORDS, scriptedModel } from "../support/model";
import { add, folders, serve, wire } from "../support/serve";

const COMMAND = 'sqlite3 app.db < "$CHECK_SQL"';
const STARTUP = { timeout: 90_000 };

/** Starts the CLI in a node, asks it to run the check, and expects the model to get the real result. */
async function runsInTheSharedTerminal({ driver, env, label, composer, prepare = () => {}, approve = () => {} }) {
  const model = await scriptedModel("terminal_run", { node: "Terminal", command: COMMAND });
  onTestFinished(model.close);
  const box = folders({ "check.sql": "select 6 * 7;\nselect * from missing;\n" });
  prepare(box);
  const app = await serve(box, env(model.url));
  expect(await app.ok("agents/clis")).toContainEqual(expect.objectContaining({ driver, installed: true }));
  await app.apply(
    add("t", "terminal"),
    add("f", "file", { path: "check.sql" }),
    add("a", "agent", { driver }),
    wire("f", "t", { env: "CHECK_SQL" }),
    wire("a", "t"),
  );
  const screen = () => expect.poll(() => app.read("a", "screen"), STARTUP);
  await screen().toMatch(composer);
  await expect.poll(() => app.ok("agents/activity"), STARTUP).toMatchObject([{ node: "a" }]);
  await app.type("a", "\x1b[200~Run the check\x1b[201~");
  await screen().toContain("Run the check");
  await app.type("a", "\r");
  await approve(app, screen);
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
  expect(await app.read("t")).toContain(`$ [${label}] ${COMMAND}\n42\n`);
  expect(JSON.stringify(model.requests)).toContain("You are a node on a Patchbay canvas");
}

test("OpenCode runs a command in the shared Terminal and gets its output and exit code", async () => {
  await runsInTheSharedTerminal({ driver: "opencode", env: opencodeEnv, label: "OpenCode", composer: /Ask anything/ });
});

test("Claude Code does too, once the human allows it in its own prompt", async () => {
  await runsInTheSharedTerminal({
    driver: "claude-code",
    env: claudeEnv,
    label: "Claude Code",
    composer: /❯/,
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
    async approve(app, screen) {
      await screen().toContain("Do you want to proceed?");
      expect(await app.ok("runs/list")).toEqual([]);
      // A dialog that has only just opened ignores keys.
      await expect.poll(() => app.type("a", "\r").then(() => app.ok("runs/list")), { interval: 250 }).toHaveLength(1);
    },
  });
});
