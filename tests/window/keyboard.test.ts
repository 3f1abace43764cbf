// The main job with no mouse, and changing the keys, in the real window.

import { afterAll, expect, test } from "vitest";
import { type Agent, connectAs } from "./agent";
import { Scene } from "./scene";
import { DIALOG, eventually, node, type Target, type User } from "./user";

const CONFIG = "../data/config.toml";
const inTerminal = (label: string) => `${node(label)} .xterm:focus-within`;
const onFrame = (label: string) => `.react-flow__node:focus > ${node(label)}`;
const row = (action: string) => `[data-action="${action}"]`;

const scene = new Scene();
let user: User;
let agent: Agent;

afterAll(() => agent?.client.close());

/** Presses Tab until `target` has the keyboard, and checks that each stop on the way shows it. */
async function tabTo(target: Target) {
  const focused = () => user.driver.switchTo().activeElement().getId();
  for (let stop = 0; (await user.count(target)) === 0; stop++) {
    expect(stop, `Tab never reached ${target}`).toBeLessThan(20);
    const before = await focused();
    await user.press("Tab");
    await eventually(focused).not.toBe(before);
    if ((await user.count("input:focus")) === 0) expect(await user.style(":focus", "outline-style")).toBe("solid");
  }
}

async function openShortcuts(query: string, action: string) {
  await user.press("ctrl+shift+slash");
  await user.typeIn(`${DIALOG} input`, query);
  await user.sees(`${row(action)}:first-child`);
  await user.press("Down", "Return");
  await user.sees([`${row(action)} :focus`, "Press keys"]);
}

async function closeDialog() {
  await user.press("Escape");
  await user.seesNo(DIALOG);
}

test("a bad shortcut in config.toml is reported and ignored, and a good one beside it holds", async () => {
  scene.write(CONFIG, '[shortcuts]\nadd-terminal = "Ctrl+Banana"\npalette = "Ctrl+Shift+K"\ninbox = "ctrl+shift+q"\n');
  await scene.arrange();
  user = await scene.openDesktop(scene.project);
  await user.sees(["li", "“Ctrl+Banana”, for add-terminal"]);
  // Until its Terminal is drawn the page is busy, and a dialog can show before it listens for Esc.
  await eventually(() => user.screen("Terminal")).toBe("shop $");
  await user.press("ctrl+shift+q");
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.sees(`${DIALOG}:focus-within`);
  await closeDialog();
});

test("keys add a Terminal, a File and an agent, and each takes the keyboard", async () => {
  await user.press("ctrl+shift+t");
  await user.sees(".xterm:focus-within");
  await user.press("ctrl+shift+x", "F2");
  await user.typeIn("section[data-kind] header input", "Shell\n");
  await user.sees(onFrame("Shell"));

  await user.press("ctrl+shift+d");
  await user.pick("check", "check.sql");
  await user.sees(`${node("check.sql")} .cm-content:focus`);

  await user.press("ctrl+shift+a");
  await user.pick("External");
  await user.sees(onFrame("External agent"));
  await user.press("F2");
  await user.typeIn(`${node("External agent")} input`, "Builder\n");
  await user.sees(onFrame("Builder"));
});

test("the palette makes the wires, and the variable's dialog hands the keyboard back", async () => {
  await user.command("Wire to Shell");
  await eventually(() => user.count("[data-wire]")).toBe(1);
  await user.sees(onFrame("Builder"));

  await user.command("Go to Shell");
  await user.sees(inTerminal("Shell"));
  await user.command("Wire to check.sql");
  await user.typeIn(`${DIALOG} input`, "QUERY\n");
  await user.sees(["[data-wire]", "$QUERY"]);
  await user.sees(inTerminal("Shell"));
  await user.command("Restart");
  await user.seesNo(["button", "Restart to apply"]);
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
  await user.typeIn(`${node("Shell")} .xterm`, 'head -1 "$QUERY"\n');
  await eventually(() => user.screen("Shell")).toContain("-- Orders whose customer is gone");
});

test("an approval is answered from the inbox", async () => {
  const script = `return document.querySelector(arguments[0]).parentElement.dataset.id`;
  agent = await connectAs(scene, await user.driver.executeScript(script, node("Builder")));
  const { run } = await agent.ok("terminal_run", { node: "Shell", command: "touch allowed", wait_ms: 0 });
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.press("ctrl+shift+j");
  await user.sees("article:focus");
  await tabTo(["article button:focus", "Allow once"]);
  await user.press("Return");
  expect(await agent.ok("terminal_wait", { run })).toMatchObject({ exit_code: 0 });
  expect(scene.read("allowed")).toBe("");
  await closeDialog();
  await user.sees(inTerminal("Shell"));
});

test("a guardrail is set on a wire, whose settings hand the keyboard back", async () => {
  await user.command("Edit the wire to Builder");
  await user.sees("[role=switch]:focus");
  await user.press("space");
  await user.sees(["[data-wire]", "Read-only"]);
  expect(await agent.refused("terminal_run", { node: "Shell", command: "true" })).toMatchObject({ code: "guardrail" });
  await closeDialog();
  await user.sees(inTerminal("Shell"));
});

test("new keys replace an action's own, are shown in its place, and are kept in config.toml", async () => {
  await openShortcuts("command palette", "palette");
  await user.press("ctrl+shift+9");
  await eventually(() => scene.read(CONFIG)).toContain('palette = "Ctrl+Shift+9"');
  await closeDialog();
  await user.sees(inTerminal("Shell"));
  await user.sees(["header button", "CommandsCtrlShift9"]);
  await user.press("ctrl+shift+9");
  await user.sees(["[role=option]", "InboxCtrlShiftQ"]);
  await closeDialog();
});

test("keys that another action has are taken only on request, and a reset gives them back", async () => {
  await openShortcuts("zoom to", "fit");
  await user.press("Down");
  await user.sees([row("fit"), "Down cannot be a shortcut"]);
  await user.press("ctrl+shift+0");
  await user.sees([row("fit"), "Ctrl+Shift+0 belongs to “Zoom to 100%”"]);
  await scene.portray("shortcuts");
  await user.press("Escape");
  await user.sees([`${row("fit")} :focus`, "CtrlShift1"]);

  await user.press("Return", "ctrl+shift+0", "Return");
  await user.sees([row("zoom-100"), "now belongs to “Zoom to fit”"]);
  await tabTo("[aria-label='Reset Zoom to fit']:focus");
  await user.press("Return");
  await user.sees([row("zoom-100"), "CtrlShift0"]);
  await tabTo("[aria-label='Remove the keys of Zoom to fit']:focus");
  await user.press("Return");
  await user.sees([`${row("fit")} :focus`, "None"]);
  expect(scene.read(CONFIG)).toContain('fit = ""');
  await closeDialog();
});

test("keys that a terminal needs stay with it, and work on the canvas", async () => {
  await openShortcuts("add note", "add-note");
  await user.press("ctrl+r");
  await user.sees([row("add-note"), "Terminals and editors need Ctrl+R"]);
  await closeDialog();
  await user.sees(inTerminal("Shell"));
  await user.press("ctrl+shift+n", "ctrl+r");
  await eventually(() => user.screen("Shell")).toContain("reverse-i-search");
  await user.press("ctrl+shift+x", "ctrl+r");
  await user.sees(`${node("Note")}:focus-within`);
  expect(await user.count("section[data-kind=note]")).toBe(1);
});

test("a key acts on the node that has the keyboard, and not on another that is selected", async () => {
  await user.press("ctrl+shift+x");
  await user.sees(onFrame("Note"));
  await user.press("ctrl+shift+bracketleft");
  await user.sees(`.react-flow__node:focus:not(.selected)`);
  await user.press("F2");
  await user.sees("section[data-kind]:not([data-kind=note]) header input:focus");
});
