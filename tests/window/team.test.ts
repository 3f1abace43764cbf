// A team of agents in the real window: their status, the inbox, their reach and their messages.

import { join, relative } from "node:path";
import { afterAll, expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { audit } from "./audit";
import { startBus } from "./bus";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
let user: User;
let bus: Awaited<ReturnType<typeof startBus>>;
let critic: Agent;

afterAll(() => Promise.all([critic?.client.close(), bus?.stop()]));

const [BUILDER, PANEL, INBOX] = [node("Builder"), "#messages", "[data-inbox]"];
const COMPOSER = `${PANEL} textarea`;
const TOAST = "[role=region] li";
const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

const invoke = (command: string, body = {}) =>
  user.driver.executeAsyncScript(
    `__TAURI_INTERNALS__.invoke(arguments[0], arguments[1]).then(arguments[2])`,
    command,
    body,
  );
const tell = (text: string, to = "a") => invoke("messages_send", { node: to, text });
const statusIs = (text: string) => eventually(() => user.text(`${BUILDER} [data-status]`)).toBe(text);
const prompts = () =>
  (scene.read("../prompts") ?? "")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const message = (status: string) => `${PANEL} [data-message=${status}]`;

async function enter(label: string) {
  await user.click(`${node(label)} .xterm`);
  await user.sees(`${node(label)} .xterm:focus-within`);
}

async function openInbox() {
  await user.press("ctrl+shift+b");
  await user.sees(`${DIALOG} [data-item]:focus`);
}

async function closeDialog() {
  await user.press("Escape");
  await user.seesNo(DIALOG);
}

async function send(text: string) {
  await user.typeIn(COMPOSER, text);
  await eventually(() => user.text(COMPOSER)).toContain(text);
  await user.press("ctrl+Return");
  await eventually(() => user.text(COMPOSER)).toBe("");
}

test("an agent's status is in words, and its question leads the human to it", async () => {
  const command = [process.execPath, join(REPOSITORY, "tests/support/scripted-agent.mjs"), "../prompts"];
  scene.write("../bin/gemini", '#!/bin/sh\nprintf "%s\\n" "$@" > ../arguments\necho Gemini; exec cat\n', 0o755);
  await scene.arrange(
    add("a", "agent", { driver: "command", command, label: "Builder", ...box(20, 20, 520, 260) }),
    add("t", "terminal", { label: "Terminal", ...box(20, 360, 520, 200) }),
    { ...external("c", "Critic"), ...box(660, 20, 310, 260) },
    add("f", "file", { path: "check.sql", label: "check.sql", ...box(660, 360, 310, 200) }),
    add("n", "note", { label: "Plan", text: "Ship **today**", ...box(660, 600, 310, 120) }),
    wire("c", "n"),
    ...[
      wire("a", "t"),
      wire("a", "c", { guardrail: "messages_held" }),
      wire("c", "f", { guardrail: "file_read_only" }),
    ],
  );
  bus = await startBus(scene.folders.root);
  user = await scene.openTerminal({ DBUS_SESSION_BUS_ADDRESS: bus.address });
  critic = await connectAs(scene, "c");
  await statusIs("Idle");
  await user.sees(`${BUILDER} [data-trait="Own shell, not recorded"]`);

  await enter("Terminal");
  await tell("ASK");
  await statusIs("Needs you: it asks a question");
  await user.sees([INBOX, "1 needs you"]);
  await user.sees([TOAST, "Builder waits for you"]);
  await scene.portray("team-asks");
  await user.press("ctrl+shift+j");
  await user.typeIn(`${BUILDER} .xterm`, "y");
  await statusIs("Idle");
  expect(await user.text(INBOX)).toBe("Inbox");
});

test("a turn that finishes elsewhere is not amber, and going there dismisses it", async () => {
  await user.setFocus(false);
  await tell("Tidy up");
  await statusIs("Idle · finished");
  await eventually(bus.notifications).toEqual([{ title: "An agent finished", body: "Builder finished its turn" }]);
  await user.setFocus(true);
  await statusIs("Idle");

  await enter("Terminal");
  await tell("Once more");
  await user.sees([`${INBOX}:not(.text-attention)`, "1 finished"]);
  await user.press("ctrl+shift+j");
  await statusIs("Idle");
  await user.sees([INBOX, "Inbox"]);
});

test("a failure, a call and a held message reach the inbox, and the call sounds once", async () => {
  const countTones = `const start = OscillatorNode.prototype.start; window.tones = 0;
    OscillatorNode.prototype.start = function () { tones++; start.call(this); }`;
  await user.driver.executeScript(countTones);
  await enter("Terminal");
  await tell("FAIL");
  await statusIs("Idle · the turn failed");
  await critic.ok("notify", { text: "The <b>schema</b> needs a decision.", sound: true });
  await user.sees([TOAST, "Critic: The <b>schema</b> needs a decision."]);
  await critic.ok("message_send", { node: "a", text: "Please add an index on orders.customer." });
  await user.sees([INBOX, "3 need you"]);
  expect(await user.driver.executeScript("return tones")).toBe(1);

  await openInbox();
  await user.sees(['[aria-label="A message from Critic to Builder"]', "holds each message"]);
  await user.sees(['[aria-label="Critic calls you"]', "<b>schema</b>"]);
  await scene.portray("team-inbox");
  await user.click(button("Dismiss", '[aria-label="Builder’s turn ended in an error"]'));
  await statusIs("Idle");
  await user.click(button("Deliver"));
  await eventually(() => prompts().at(-1)).toContain("Please add an index");
  await user.sees('[aria-label="Builder finished its turn"]');
  await closeDialog();
  await openInbox();
  await user.click(button("Go to Critic"));
  await user.sees([INBOX, "1 finished"]);
});

test("a selected agent shows its reach and the wires to each node, but not while the human types", async () => {
  await user.click(`${BUILDER} h2`);
  await user.sees('[data-reach][aria-label="What Builder reaches"]');
  const rows = (await user.text("[data-reach] ul")).replace(/\s+/g, " ");
  expect(rows).toContain("Terminal read, run commands");
  expect(rows).toContain("Critic send, if you approve");
  expect(rows).toContain("check.sql read, write through Critic");
  await user.point(button("check.sql", "[data-reach]"));
  await eventually(() => user.count(".react-flow__edge .lit")).toBe(2);
  await scene.portray("team-reach");

  await enter("Builder");
  await user.seesNo("[data-reach], .react-flow__edge .lit");
  await user.command("Show what it reaches");
  await user.click("[data-reach] h2 + button");
  await user.seesNo("[data-reach]");
});

test("a waiting message says why, and the human can cancel it, stop the turn or send it past a draft", async () => {
  await user.command("Write it a message");
  await send("HOLD on");
  await statusIs("Working");
  await send("Never mind");
  await user.sees([message("queued"), "Builder is busy."]);
  await user.sees(`${BUILDER} [aria-label="1 message waiting"]`);
  await user.click(button("Cancel", message("queued")));
  await user.sees([message("cancelled"), "Never mind"]);
  await user.command("Stop its turn");
  await statusIs("Idle");

  await enter("Builder");
  await user.type("half");
  await eventually(() => user.screen("Builder")).toMatch(/half$/);
  await user.click(button("Send again", message("cancelled")));
  await user.sees([message("queued"), "You may have a draft in Builder."]);
  await tell("Is the index right?", "c");
  await user.sees([message("queued"), "It waits for Critic to fetch it."]);
  await scene.portray("team-messages");
  await audit(user, "Messages", PANEL);
  await invoke("settings_set", { theme: process.env.PATCHBAY_SCREENSHOTS ?? "system" });
  await user.click(button("Send now"));
  await user.click(button("It is empty, send"));
  await eventually(() => prompts().at(-1)).toBe("halfNever mind");
});

test("the list is filtered by agent and paged, and what waits is still counted after a reload", async () => {
  await user.driver.executeScript(`for (let index = 0; index < 50; index++)
    __TAURI_INTERNALS__.invoke("messages_send", { node: "c", text: "Remark " + index })`);
  await user.sees('[aria-label="51 messages waiting"]');
  await user.driver.navigate().refresh();
  await user.click(`${node("Critic")} [aria-label="51 messages waiting"]`);
  await eventually(() => user.count(`${PANEL} [data-message]`)).toBe(50);
  await user.driver.executeScript(`document.querySelector("${PANEL} li:last-child").scrollIntoView()`);
  await user.click(button("Show older"));
  await eventually(() => user.count(`${PANEL} [data-message]`)).toBe(52);
  await user.seesNo(button("Show older"));
  await invoke("messages_abort", { node: "c" });
  await user.seesNo(`[data-waiting], ${message("queued")}`);
  await user.press("ctrl+shift+q");
  await user.seesNo(PANEL);
});

test("a command's output, a selection and a run go to the wired agent, quoted", async () => {
  await enter("Terminal");
  await user.type("printf '```\\n'; seq 2; false\n");
  await user.click(`${node("Terminal")} [data-mark][aria-label$="exit 1"]`);
  await user.click(option("Send the output to Builder"));
  await send("Why?");
  await eventually(() => prompts().at(-1)).toMatch(
    /^A command in the Terminal “Terminal”, which exited with 1:\n````\n.*false\n```\n1\n2\n````\nWhy\?$/s,
  );

  await user.run("echo needle");
  await eventually(() => user.screen("Terminal")).toMatch(/^needle/);
  await user.click(await user.cell("Terminal", 2, 0), 2);
  await user.press("ctrl+shift+period");
  await eventually(() => user.text(COMPOSER)).toBe("From the Terminal “Terminal”:\n```\nneedle\n```\n");

  await user.click(`${node("check.sql")} .cm-line`);
  await user.sees(`${node("check.sql")} .cm-focused`);
  await user.press("ctrl+Home", "Down", "shift+Down", "shift+Down");
  await user.command("Send the selection to Critic");
  await eventually(() => user.text(COMPOSER)).toContain(
    "“check.sql”, lines 2 to 3:\n```\n.mode box\nSELECT id, item, total\n```",
  );

  const word = await user.box(`${node("Plan")} strong`);
  await user.drag({ x: word.x + 1, y: word.y + 8 }, { x: word.x + word.width + 20, y: word.y + 8 });
  await user.click(`${node("Plan")} [aria-label="More actions"]`);
  await user.click(option("Send the selection to Critic"));
  await eventually(() => user.text(COMPOSER)).toMatch(/From the Note “Plan”:\n```\ntoday\s+```/);
  await scene.portray("team-quote");

  await invoke("policy_set", { rules: [{ permission: "shell", pattern: "seq *", action: "allow" }] });
  await critic.ok("terminal_run", { node: "t", command: "seq 30000" });
  await user.press("ctrl+shift+l");
  await user.click(["#activity [data-command]", "seq 30000"]);
  await user.click('#activity [aria-label="Send the output to Builder…"]');
  await user.sees([PANEL, "the middle was cut"]);
  await send("Too long?");
  await eventually(() => prompts().at(-1)).toMatch(
    /\$ seq 30000\n1\n.*bytes cut from the middle.*\n30000\n```\nToo long\?$/s,
  );
  await user.press("Escape");
});

test("an unconfirmed message and a crash reach the inbox", async () => {
  await enter("Terminal");
  await tell("IGNORE this");
  await eventually(() => user.screen("Builder")).toContain("IGNORE this");
  await invoke("pty_restart", { node: "a" });
  await user.sees([TOAST, "Your message may not have reached Builder"]);
  await enter("Builder");
  await statusIs("Idle");
  await user.type("CRASH\n");
  await statusIs("Exited with 3 · during a turn");
  await openInbox();
  await user.sees('[aria-label="Builder exited in the middle of a turn"]');
  await scene.portray("team-unconfirmed");
  await user.click(button("Dismiss", '[aria-label^="Your message"]'));
  await user.sees([INBOX, "1 needs you"]);
  await closeDialog();
  await user.zoomTo("50%");
  await user.press("ctrl+shift+minus");
  await user.sees([`${BUILDER} [data-card]`, "Exited with 3"]);
  await scene.portray("team-cards");
  await invoke("agents_dismiss", { node: "a" });
});

test("a CLI that needs files of its own shows them first, from the menu and from its node", async () => {
  await user.press("ctrl+shift+a");
  await user.sees(option("Gemini CLI"));
  for (const name of ["Claude Code", "Codex", "OpenCode", "Pi"])
    expect(await user.text(option(name))).toMatch(/install/);
  await scene.portray("team-picker");
  await user.pick("Gemini CLI");
  await user.sees(`${DIALOG} [data-file]`);
  const path = await user.text(`${DIALOG} [data-file] code`);
  const written = () => scene.read(relative(scene.project, path));
  await scene.portray("team-set-up");
  await closeDialog();
  expect(written()).toBeUndefined();

  await invoke("canvas_apply", {
    changes: [add("g", "agent", { driver: "gemini", label: "Gem", ...box(1100, 20, 560, 300) })],
  });
  await user.command("Go to Gem");
  await user.sees([`${node("Gem")} [data-status]`, "a one-time set-up"]);
  await user.click(button("Set up…"));
  await user.click(button("Write the files"));
  await user.seesNo(button("Set up…"));
  expect(written()).toContain("patchbay");
});

test("an agent's settings are checked, and apply with a restart", async () => {
  await user.command("Agent settings");
  await user.typeIn(`${DIALOG} textarea`, "You write the docs.\tflash\t--note 'two words\n");
  await user.sees([`${DIALOG} [role=alert]`, "The flags cannot be read"]);
  await scene.portray("team-settings");
  await user.type("'\n");
  await user.click(button("Restart to apply", node("Gem")));
  await eventually(() => scene.read("../arguments")).toContain("--model\nflash\n--note\ntwo words\n");
  await user.seesNo(button("Restart to apply"));
  expect(await invoke("canvas_get")).toMatchObject({
    nodes: expect.arrayContaining([expect.objectContaining({ instructions: "You write the docs." })]),
  });
});

test("a new conversation is confirmed, and starts the CLI afresh", async () => {
  scene.write("../arguments", "");
  await user.command("New conversation");
  await user.click(button("New conversation"));
  await eventually(() => scene.read("../arguments")).toContain("--model");
  await user.seesNo(DIALOG);
});
