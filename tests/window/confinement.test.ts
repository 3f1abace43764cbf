// Sandboxes in the real window: what wires and headers say of them, and that it is true. The agents are plain shells.

import { renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { CHECK_SQL, Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type Target, type User } from "./user";

const [TERMINAL, BUILDER] = [node("Terminal"), node("Builder")];
const SHELL = ["bash", "--norc"];

const scene = new Scene();
let user: User;
let builder: Agent;

afterAll(() => builder?.client.close());

const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });
const trait = (label: string, name: string) => `${node(label)} [data-trait="${name}"]`;
const wireIs = (id: string, enforcement: string): Target => [`[data-wire="${id}"]`, enforcement];
const gap = (reason: string) => `[data-gap=${reason}]`;

async function choose(label: string, action: string) {
  await user.click(`${node(label)} [aria-label="More actions"]`);
  await user.click(option(action));
}

async function confirmRestart(text: string) {
  await user.sees([`${DIALOG} form`, text]);
  await user.click(button("Restart", `${DIALOG} form`));
  await user.seesNo(`${DIALOG} form`);
}

/** Types a command into a node's shell, and returns whether it succeeded. */
async function succeeds(label: string, command: string): Promise<boolean> {
  const id = crypto.randomUUID().slice(0, 4);
  await eventually(() => user.screen(label)).toMatch(/[$#]$/);
  await user.run(`${command}; echo ${id}=$?`, label);
  const code = async () => new RegExp(`^${id}=(\\d+)`, "m").exec(await user.screen(label))?.[1];
  await eventually(code).toBeDefined();
  return (await code()) === "0";
}

test("a change to a file that is only mediated raises an alert, which is restored by keyboard", async () => {
  await scene.arrange(
    add("a", "agent", { driver: "command", command: SHELL, label: "Builder", ...box(40, 30, 560, 300) }),
    add("t", "terminal", box(780, 30, 620, 300)),
    add("f", "file", { path: "check.sql", ...box(40, 500, 400, 240) }),
    wire("a", "t"),
    wire("a", "f", { guardrail: "file_read_only" }),
  );
  user = await scene.openTerminal();
  await user.sees(wireIs("a-f", "mediated"));
  expect(await user.count("[data-trait=Confined]")).toBe(0);

  expect(await succeeds("Builder", String.raw`sed -i 's/^FROM.*/FROM <b>\x1b[8m users/' check.sql`)).toBe(true);
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.sees(["li", "check.sql changed while Builder was running"]);
  await user.press("ctrl+shift+j");
  await user.sees(["[data-alert]:focus [data-line]", "-FROM orders"]);
  await user.sees(["[data-line]", "+FROM <b>U+001B[8m users"]);
  await scene.portray("alert");
  await user.press("Tab", "Tab");
  await user.sees(["button:focus", "Restore"]);
  await user.press("Return");
  await user.sees([DIALOG, "Nothing needs you"]);
  expect(scene.read("check.sql")).toBe(CHECK_SQL);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("a change that is kept stays", async () => {
  scene.write("check.sql", `${CHECK_SQL}-- mine\n`);
  await user.click(button("Review"));
  await user.sees(["[data-line]", "+-- mine"]);
  await user.click(button("Keep", "[data-alert]"));
  await user.sees([DIALOG, "Nothing needs you"]);
  expect(scene.read("check.sql")).toBe(`${CHECK_SQL}-- mine\n`);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("the autonomous preset names what is not confined", async () => {
  await user.command("Rules for agents");
  await user.click(button("Autonomous"));
  await user.sees([`${DIALOG} [role=alert]`, "Builder and Terminal are not confined."]);
  await scene.portray("autonomous");
  await user.click(button("Cancel"));
  await user.seesNo(DIALOG);
});

test("a mediated wire lists its reasons, and one button makes it enforced", async () => {
  await user.click('[data-wire="a-f"] button');
  await user.sees([gap("agent_unconfined"), "Builder is not confined."]);
  await user.sees([gap("terminal_unconfined"), "Terminal is not confined"]);
  await scene.portray("gaps");
  await user.click(button("Apply all fixes"));
  await confirmRestart("Builder will be stopped, and will lose its conversation.");

  await user.sees(wireIs("a-f", "enforced"));
  await user.sees(trait("Builder", "Confined"));
  await user.sees(trait("Terminal", "Confined"));
  await user.sees([TERMINAL, "Read-only in here, for you too: check.sql"]);
  expect(await succeeds("Builder", "echo >> check.sql")).toBe(false);
  expect(await succeeds("Terminal", "rm check.sql")).toBe(false);
  expect(await succeeds("Builder", "touch other")).toBe(true);
  await scene.portray("enforced");
});

test("a save from outside that replaces the file asks for restarts", async () => {
  scene.write("saved", scene.read("check.sql")!);
  renameSync(join(scene.project, "saved"), join(scene.project, "check.sql"));
  await user.sees(wireIs("a-f", "mediated"));
  await user.click('[data-wire="a-f"] button');
  await eventually(() => user.count(gap("file_replaced"))).toBe(2);
  await user.click(button("Apply all"));
  await confirmRestart("Builder will be stopped");
  await user.sees(wireIs("a-f", "enforced"));
});

test("a Terminal's network and paths are saved without a restart, and hold after one", async () => {
  scene.write("private/key", "secret");
  await choose("Terminal", "Confinement");
  await user.click("[role=switch][aria-label=Network]");
  await user.click(button("Add a path"));
  await user.typeIn("[data-path]", "private");
  await user.sees('[data-path] [value="private"]');
  await user.click(button("Hidden", "[data-path]"));
  await scene.portray("confinement");
  await user.click(button("Save", DIALOG));

  await user.sees(["[data-inbox]", "1 needs you"]);
  expect(await user.count(trait("Terminal", "Offline"))).toBe(0);
  expect(await succeeds("Terminal", "grep secret private/key")).toBe(true);
  await scene.portray("stale-sandbox");
  await user.click(button("Restart to apply", TERMINAL));
  await user.sees(trait("Terminal", "Offline"));
  await user.sees(["[data-inbox]", "Inbox"]);
  expect(await succeeds("Terminal", "grep secret private/key")).toBe(false);
});

test("a run says when it would be stopped, and can be kept running", async () => {
  builder = await connectAs(scene, "a");
  const { run } = await builder.ok("terminal_run", { node: "t", command: "sleep 600", wait_ms: 0 });
  await user.click(`${TERMINAL} [data-deadline]`);
  await user.sees(["[role=menu]", "This command will be stopped at"]);
  await scene.portray("deadline");
  await user.click(option("Keep running past"));
  await user.seesNo("[data-deadline]");
  expect(await builder.ok("terminal_wait", { run, wait_ms: 0 })).toMatchObject({ status: "running" });
});

test("unconfining a busy Terminal asks before it restarts, and opens a gap that one click closes", async () => {
  await choose("Terminal", "Confinement");
  await user.click("[role=switch][aria-label=Confined]");
  await user.click(button("Save and restart"));
  await confirmRestart("“sleep 600” is still running in Terminal");
  await user.seesNo(`${TERMINAL} [data-trait]`);
  await user.sees(wireIs("a-f", "mediated"));
  await eventually(() => user.text(`${TERMINAL} [data-status]`)).toBe("Ready");

  await user.click('[data-wire="a-f"] button');
  await user.click(button("Confine and restart", gap("terminal_unconfined")));
  await user.sees(["[data-enforcement]", "Enforced."]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("a Reviewer cannot write its tree or run in a Terminal, until the role is ended", async () => {
  await choose("Builder", "Make it a Reviewer");
  await confirmRestart("Builder will be stopped");
  await user.sees(trait("Builder", "Reviewer"));
  await user.seesNo(button("Restart to apply", BUILDER));
  await user.sees(wireIs("a-t", "Read-onlyenforced"));
  expect(await succeeds("Builder", "touch reviewed")).toBe(false);
  await user.click('[data-wire="a-t"] button');
  await user.sees([DIALOG, "for as long as Builder is a Reviewer"]);
  await scene.portray("reviewer");
  await user.press("Escape");

  await choose("Builder", "End its Reviewer role");
  await user.click(button("Cancel", DIALOG));
  await user.sees([`${BUILDER} [data-status]`, "Needs a restart"]);
  await user.seesNo(wireIs("a-t", "Read-only"));
  await user.click(button("Restart to apply", BUILDER));
  await confirmRestart("Builder will be stopped");
  await user.seesNo(button("Restart to apply", BUILDER));
  expect(await succeeds("Builder", "touch reviewed")).toBe(true);
});

test("a Terminal made for an agent is confined, and the human's own is not", async () => {
  await user.wire("Builder", await user.emptySpot());
  await user.click(option("Terminal"));
  await user.sees(trait("Terminal 2", "Confined"));
  await user.command("Add Terminal");
  await user.sees([`${node("Terminal 3")} [data-status]`, "Ready"]);
  expect(await user.count(trait("Terminal 3", "Confined"))).toBe(0);
});

test("a new agent is confined, and can be added as a Reviewer", async () => {
  await user.command("Add Agent");
  await user.click("[role=switch][aria-label='As a Reviewer']");
  await scene.portray("add-agent");
  await user.pick("Custom");
  await user.typeIn(`${DIALOG} input`, "sh\n");
  await user.sees("[data-kind=agent]:has([data-trait=Reviewer]):has([data-trait=Confined])");

  await user.command("Zoom to 100%");
  for (let step = 0; step < 4; step++) await user.press("ctrl+shift+minus");
  await user.sees("[data-card] [data-trait=Reviewer]");
  await scene.portray("cards");
});

test("another agent that may write is a gap until messages to it are held, and an external one has no remedy", async () => {
  await builder.client.close();
  await scene.quit();
  await scene.arrange({ ...external("e", "Helper"), ...box(780, 500, 400, 240) }, wire("e", "t"));
  user = await scene.openTerminal();
  await user.click('[data-wire="a-f"] button');
  await user.sees([gap("agent_may_write"), "Builder can message Helper"]);
  await user.click(button("Hold messages"));
  await user.sees(wireIs("a-f", "enforced"));
  await user.press("Escape");
  await user.seesNo(DIALOG);

  await user.command("Go to Helper");
  await user.command("Make it a Reviewer");
  await user.sees(trait("Helper", "Reviewer"));
  await user.command("Edit the wire to Builder");
  await user.sees([gap("external_agent"), "Patchbay does not start Helper"]);
  expect(await user.count(`${gap("external_agent")} button`)).toBe(0);
  await scene.portray("held");
});

test("the narrowest header keeps Stop and its menu in sight", async () => {
  await scene.quit();
  const narrow = { label: "A Terminal with a long name", width: 280, network: false };
  await scene.arrange({ op: "update_node", id: "t", ...narrow });
  user = await scene.openDesktop(scene.project);
  await user.sees([`${node(narrow.label)} [data-status]`, "Ready"]);
  builder = await connectAs(scene, "a");
  await builder.ok("terminal_run", { node: "t", command: "sleep 600", wait_ms: 0 });
  await user.sees(button("Stop", node(narrow.label)));
  const frame = await user.box(node(narrow.label));
  const menu = await user.box(`${node(narrow.label)} [aria-label="More actions"]`);
  await scene.portray("narrow");
  expect(menu.x + menu.width).toBeLessThanOrEqual(frame.x + frame.width);
});
