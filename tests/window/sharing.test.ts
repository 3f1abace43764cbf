// A Terminal that the human shares with agents, in the real window: prompts, siblings, grants and leftovers.

import { afterAll, expect, onTestFinished, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { startSshd } from "../support/sshd";
import { type Agent, connectAgent } from "./agent";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const TERMINAL = node("Terminal");
const SHARE = `${TERMINAL} button[aria-label^=Share]`;

const scene = new Scene();
let user: User;
let builder: Agent;

afterAll(() => builder?.client.close());

const screen = () => user.screen("Terminal");
const status = () => user.text(`${TERMINAL} [data-status]`);
const run = (command: string, more = {}) => builder.ok("terminal_run", { node: "Terminal", command, ...more });
const refusedRun = () => builder.refused("terminal_run", { node: "Terminal", command: "true", wait_ms: 200 });
const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

test("an agent's command gets a mark with its name and exit code", async () => {
  await scene.arrange(
    add("t", "terminal", box(540, 40, 640, 360)),
    { ...external("b", "Builder"), ...box(40, 40, 400, 320) },
    { ...external("r", "Reviewer"), ...box(540, 480, 400, 260) },
    add("f", "file", { path: "check.sql", ...box(40, 480, 360, 240) }),
    wire("b", "t"),
    wire("r", "t", { guardrail: "terminal_read_only" }),
    wire("f", "t", { env: "CHECK_SQL" }),
  );
  user = await scene.openTerminal();
  builder = await connectAgent(scene, "Builder");
  await run("ls");
  await run("test -e missing");
  await eventually(() => user.labels("[data-mark]")).toEqual(["Builder · exit 0", "Builder · exit 1"]);
});

test("the header shows the human's own command, and Stop interrupts it", async () => {
  await user.type("sleep 600\n");
  await eventually(status).toBe("You are running sleep 600");
  await scene.portray("own");
  await user.click(button("Stop", TERMINAL));
  await eventually(status).toBe("Ready · last exit 130");
});

test("a run that asks a question says so, without calling for the human", async () => {
  const asked = await run("read -p 'Continue? [y/N] ' answer; echo got $answer");
  await eventually(status).toBe("Builder’s command waits for input");
  await user.press("ctrl+shift+j");
  await user.sees(["li", "Nothing needs you."]);
  await scene.portray("answer");
  await user.typeIn(TERMINAL, "y\n");
  await eventually(screen).toMatch(/got y\nshop \$$/);
  expect(asked.status).toBe("needs_input");
});

test("a password prompt calls the human, and the agent never sees what they type", async () => {
  await user.click(await user.emptySpot());
  await user.setFocus(false);
  const asked = await run("read -sp 'Password: ' secret; echo; echo ${#secret} characters; unset secret");
  await eventually(status).toBe("Needs you: password");
  await user.sees([TERMINAL, "Builder will not see it."]);
  await eventually(() => user.isWindowUrgent()).toBe(true);
  await user.setFocus(true);
  await scene.portray("password");

  await user.press("ctrl+shift+j");
  await user.sees(`${TERMINAL} .xterm:focus-within`);
  await user.click(await user.emptySpot());
  await user.click(button("Go to Terminal", "li"));
  await user.typeIn(`${TERMINAL} .xterm`, "open sesame\n");
  await eventually(screen).toMatch(/11 characters\nshop \$$/);
  await user.seesNo([TERMINAL, "will not see it"]);
  expect(JSON.stringify(await builder.ok("terminal_wait", { run: asked.run }))).not.toContain("sesame");
});

test("processes that runs left behind are counted, named before a removal, and ended one by one or all", async () => {
  for (const seconds of [601, 602, 603]) await run(`sleep ${seconds} &`);
  await user.sees("button[aria-label^='3 processes']");
  await user.command("Remove from canvas");
  await user.sees([DIALOG, "3 processes that were left running in Terminal will be ended."]);
  await user.click(button("Cancel", DIALOG));

  await user.click("button[aria-label^='3 processes']");
  await user.sees([DIALOG, "sleep 603"]);
  await scene.portray("leftovers");
  await user.click(`${DIALOG} li button`);
  await eventually(() => user.count(`${DIALOG} li`)).toBe(2);
  await user.click(button("End all"));
  await user.seesNo(`${DIALOG}, button[aria-label*='left running']`);
  expect(await run("jobs -r")).not.toMatchObject({ output: expect.stringContaining("Running") });
});

test("a REPL is shared as raw keys with the agents that may write, until that is revoked", async () => {
  const keys = { node: "Terminal", data: "print(6 * 7)\r" };
  await user.run("python3 -q");
  await eventually(screen).toBe(">>>");
  await builder.refused("terminal_send", keys);
  await user.click(SHARE);
  await user.sees(option("Let Builder send keys to python3"));
  expect(await user.count(option("Reviewer"))).toBe(0);
  await scene.portray("share");
  await user.click(option("Let Builder"));
  await user.sees(["[data-grant]", "Builder can send keys to python3"]);
  await builder.ok("terminal_send", keys);
  await eventually(screen).toMatch(/42\n>>>$/);

  await user.click(button("Revoke"));
  await user.seesNo("[data-grant]");
  await builder.refused("terminal_send", keys);
  await user.typeIn(`${TERMINAL} .xterm`, "exit()\n");
  await user.seesNo(SHARE);
});

test("a grant on ssh is shown with its host, is suspended in a nested shell, and ends with the connection", async () => {
  const sshd = await startSshd(scene.folders.root);
  onTestFinished(sshd.stop);
  await user.run(sshd.command);
  await eventually(screen).toMatch(/remote\$$/);
  await user.click(SHARE);
  await user.click(option("Let Builder run commands on staging"));
  await eventually(() => user.text("[data-grant]")).toMatch(/Builder can run commands on staging \(.+@.+\)/);
  const ran = run("pwd; (exit 4)");
  await user.click(button("Review"));
  await user.sees(["article:focus", "on staging"]);
  await user.press("ctrl+Return");
  expect(await ran).toMatchObject({ exit_code: 4, output: expect.stringContaining(sshd.home) });
  await user.press("Escape");
  await user.seesNo("[role=dialog]");
  await user.click(`${TERMINAL} .xterm`);
  await scene.portray("ssh");

  await user.typeIn(`${TERMINAL} .xterm`, "PS1='nested$ ' sh\n");
  await user.sees(["[data-grant]", "Suspended"]);
  await scene.portray("suspended");
  await user.type("exit\n");
  await user.sees(["[data-grant]", "Builder can run commands"]);
  await user.type("exit\n");
  await user.seesNo("[data-grant]");
  await eventually(screen).toMatch(/shop \$$/);
});

test("a grant that the remote shell cannot take says why, and leaves nothing granted", async () => {
  const sshd = await startSshd(`${scene.folders.root}/plain`, "env PS1='plain$ ' /bin/dash");
  onTestFinished(sshd.stop);
  await user.run(sshd.command);
  await eventually(screen).toMatch(/plain\$$/);
  await user.command("Let Builder run commands on staging");
  await user.sees(["li", "bash"]);
  await user.seesNo("[data-grant]");
  await scene.portray("refused");
  await user.click("li button[aria-label=Dismiss]");
  await user.run("exit");
  await eventually(screen).toMatch(/shop \$$/);
});

test("lost integration is restored in a click", async () => {
  await user.run("exec sh");
  await user.sees([TERMINAL, "no longer reports its prompt"]);
  await scene.portray("lost");
  await user.click(button("Restart to restore"));
  await user.click(button("Restart", DIALOG));
  await eventually(status).toBe("Ready");
  expect(await run("true")).toMatchObject({ exit_code: 0 });
});

test("the offer of a sibling can be dismissed, and comes again the next time", async () => {
  await user.run("sleep 600");
  await eventually(status).toBe("You are running sleep 600");
  expect(await refusedRun()).toMatchObject({ code: "busy" });
  await user.click(`${TERMINAL} button[aria-label=Dismiss]`);
  await user.seesNo([TERMINAL, "found this Terminal busy"]);
  await user.press("ctrl+c");
  await eventually(status).toMatch(/^Ready/);

  scene.write("db/schema.sql", "");
  await user.run("cd db");
  await eventually(screen).toBe("db $");
  await user.type("sleep 600\n");
  await eventually(status).toBe("You are running sleep 600");
  await refusedRun();
  await user.sees([TERMINAL, "Builder found this Terminal busy."]);
  await scene.portray("offer");
});

test("a sibling has the same directory, variables and guardrails, and leaves the human the keyboard", async () => {
  await user.click(button("Add a Terminal for it"));
  await eventually(() => user.count("[data-wire]")).toBe(6);
  expect(await user.count(["[data-wire]", "Read-only"])).toBe(2);
  await user.seesNo([TERMINAL, "found this Terminal busy"]);
  await user.sees(`${TERMINAL} .xterm:focus-within`);
  const [, sibling] = await user.labels("[data-kind=terminal]");
  expect(await run('pwd; echo "$CHECK_SQL"', { node: sibling })).toMatchObject({
    output: expect.stringContaining(`${scene.project}/db\n${scene.project}/check.sql`),
  });
  await user.sees(`${node(sibling)} [data-trait=Confined]`);
  await scene.portray("sibling");
});

test("a shell without integration says so only while an agent is wired to it", async () => {
  await builder.client.close();
  await scene.quit();
  await scene.arrange(add("d", "terminal", { label: "Dash", shell: "dash", ...box(1000, 480, 420, 240) }));
  user = await scene.openTerminal();
  await user.sees([`${node("Dash")} [data-status]`, "Ready"]);
  await user.command("Go to Dash");
  await user.command("Wire to Builder");
  await user.sees([`${node("Dash")} [data-status]`, "Agents can read but not run here"]);
  await scene.portray("none");
});
