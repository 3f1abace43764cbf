// The main job, from first launch to reopening, in the real desktop window.

import { afterAll, expect, test } from "vitest";
import { type Agent, connectAgent } from "./agent";
import { CHECK_SQL, Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const COMMAND = 'sqlite3 app.db < "$CHECK_SQL"';
const TERMINAL = node("Terminal");

const scene = new Scene();
let user: User;
let builder: Agent;
let reviewer: Agent;

afterAll(() => Promise.all([builder?.client.close(), reviewer?.client.close()]));

const status = (label: string) => user.text(`${node(label)} [data-status]`);
const wires = () => user.count("[data-wire]");

async function rename(label: string, to: string) {
  await user.click(`${node(label)} h2`, 2);
  await user.typeIn(`${node(label)} input`, `${to}\n`);
  await user.sees(node(to));
}

test("a first launch offers a folder picker, and no recent workspace", async () => {
  user = await scene.openDesktop();
  await user.sees(["section", "None yet"]);
  await scene.pickFolder(button("Open a folder"), scene.project);
  await user.sees(["h1", "shop"]);
  await user.sees(["header", "main"]);
});

test("a new canvas has a live Terminal", async () => {
  await eventually(() => status("Terminal")).toBe("Ready");
  await user.click(TERMINAL);
  await user.typeIn(TERMINAL, "echo $((6 * 7))\n");
  await eventually(() => user.screen("Terminal")).toBe("shop $ echo $((6 * 7))\n42\nshop $");
});

test("with no agent installed it says how to get one, and then wires it up in a click", async () => {
  await user.sees(["aside", "No coding agent found"]);
  await user.sees(["aside code", "npm install -g opencode-ai"]);

  scene.write("../bin/claude", "#!/bin/sh\necho A stand-in for the CLI\nexec cat\n", 0o755);
  await user.click(button("Check again"));
  await user.click(button("Add Claude Code, wired to this Terminal"));
  await eventually(() => user.screen("Claude Code")).toContain("A stand-in for the CLI");
  await user.sees(`${node("Claude Code")} [data-trait=Confined]`);
  expect(await wires()).toBe(1);
  await user.seesNo("aside");
});

test("removing a running agent asks first, and takes its wire along", async () => {
  await user.click(`${node("Claude Code")} h2`);
  await user.press("Delete");
  await user.sees([DIALOG, "Claude Code will be stopped"]);
  await user.click(button("Remove", DIALOG));
  await user.seesNo(node("Claude Code"));
  expect(await wires()).toBe(0);
});

test("the toolbar and the palette add an Agent, a File, a Specification and a Note, none on top of another", async () => {
  await user.click("button[aria-label='Add Agent']");
  await user.pick("External");
  await eventually(() => status("External agent")).toBe("Reaches nothing");
  await rename("External agent", "Builder");

  await user.click("button[aria-label='Add File']");
  await user.pick("check", "check.sql");
  await user.sees([node("check.sql"), "SELECT id, item, total"]);

  await user.command("Add Specification");
  await user.pick("orphans", "specs/orphans.md");
  await user.sees(button("Draft", node("orphans.md")));
  expect(scene.read("specs/orphans.md")).toMatch(/^---\nid: [\w-]{36}\nstatus: draft\n---\n\n# Orphans\n[^]*- \[ \] /);

  await user.command("Add Note");
  await user.typeIn(node("Note"), "<b>Ask</b> before deleting rows.");
  await user.sees([node("Note"), "<b>Ask</b> before deleting rows."]);

  await user.command("Zoom to fit");
  const boxes = [];
  for (const label of ["Terminal", "Builder", "check.sql", "orphans.md", "Note"])
    boxes.push(await user.box(node(label)));
  for (const [i, a] of boxes.entries()) {
    for (const b of boxes.slice(0, i)) {
      expect(a.x > b.x + b.width || b.x > a.x + a.width || a.y > b.y + b.height || b.y > a.y + a.height).toBe(true);
    }
  }
});

test("a dragged wire lights up what it fits, and an invalid pair says why", async () => {
  await user.wire("check.sql", "Note", async () => {
    await user.sees([node("Note"), "File and Note do not connect."]);
    await user.sees(`${TERMINAL} [data-target=valid]`);
    expect(await user.count("[data-target=valid]")).toBe(2);
  });
  await user.sees(["li", "File and Note do not connect."]);
  await user.click("li button[aria-label=Dismiss]");
  expect(await wires()).toBe(0);

  await user.wire("Builder", "Terminal");
  await eventually(wires).toBe(1);
  await user.wire("Note", "Builder");
  await eventually(wires).toBe(2);
  await user.click(`${node("Builder")} h2`);
  await user.sees(`${node("Note")}[data-reached=true]`);
  await user.sees(`${node("check.sql")}[data-reached=false]`);
});

test("a File's wire to the Terminal refuses a reserved name, takes CHECK_SQL, and applies it on restart", async () => {
  await user.wire("check.sql", "Terminal");
  await eventually(() => user.text(`${DIALOG} input`)).toBe("CHECK_SQL");
  await user.typeIn(`${DIALOG} input`, "PATH\n");
  await user.sees([`${DIALOG} [role=alert]`, "PATH is reserved"]);
  expect(await wires()).toBe(2);
  await user.press("ctrl+a");
  await user.type("CHECK_SQL\n");

  await user.sees(["[data-wire]", "$CHECK_SQL"]);
  await user.sees(button("Restart to apply", TERMINAL));
  await user.click(button("Restart to apply", "[data-wire]"));
  await user.seesNo(button("Restart to apply"));
  await eventually(() => status("Terminal")).toBe("Ready");
});

test("the agent's command shows in the Terminal with its name, and the agent gets the output and exit code", async () => {
  builder = await connectAgent(scene, "Builder");
  expect(await builder.ok("terminal_run", { node: "Terminal", command: COMMAND })).toMatchObject({
    status: "exited",
    exit_code: 0,
    output: expect.stringMatching(/1042.*Kettle[^]*1057.*Grinder/),
  });
  await eventually(() => user.screen("Terminal")).toMatch(/Builder.*sqlite3 app\.db < "\$CHECK_SQL"[^]*Kettle/);
  await user.sees([node("Builder"), "Last called terminal_run"]);
});

test("the header says who is running a command, and Stop ends it", async () => {
  const run = builder.ok("terminal_run", { node: "Terminal", command: "sleep 600" });
  await eventually(() => status("Terminal")).toBe("Builder is running sleep 600");
  await user.click(button("Stop", TERMINAL));
  expect(await run).toMatchObject({ status: "cancelled" });
});

test("half a typed line makes the agent wait, then answers busy, and stays intact", async () => {
  await user.click(TERMINAL);
  await user.typeIn(TERMINAL, "echo half");
  await eventually(() => user.screen("Terminal")).toMatch(/\$ echo half$/);
  const run = builder.refused("terminal_run", { node: "Terminal", command: "touch intruded", wait_ms: 3000 });
  await eventually(() => status("Terminal")).toBe("Builder waiting for your line");
  expect(await run).toMatchObject({ code: "busy" });

  await user.type(" a line\n");
  await eventually(() => user.screen("Terminal")).toMatch(/\$ echo half a line\nhalf a line\nshop \$$/);
  expect(scene.read("intruded")).toBeUndefined();
});

test("a second agent, added by dropping a wire and made read-only, can read and cannot run", async () => {
  await user.wire("Terminal", await user.emptySpot());
  await user.sees(option("Specification"));
  expect(await user.count(option("Note"))).toBe(0);
  await user.click(option("Agent"));
  await user.pick("External");
  await rename("External agent", "Reviewer");
  await user.command("Zoom to fit");

  // The wire's label may be behind another node.
  await user.command("Edit the wire to Terminal");
  await user.click("[role=switch]");
  await user.sees([DIALOG, "The agent’s own shell and edit tools are not stopped."]);
  await user.press("Escape");
  await user.sees(["[data-wire]", "Read-onlymediated"]);

  reviewer = await connectAgent(scene, "Reviewer");
  expect(await builder.ok("terminal_run", { node: "Terminal", command: COMMAND })).toMatchObject({ exit_code: 0 });
  expect(await reviewer.ok("terminal_read", { node: "Terminal", view: "screen" })).toMatchObject({
    text: expect.stringContaining("Grinder"),
  });
  expect(await reviewer.refused("terminal_run", { node: "Terminal", command: "true" })).toMatchObject({
    code: "guardrail",
  });
});

test("an agent's append to the Note and the human's typing both survive", async () => {
  await user.click(node("Note"));
  await user.press("ctrl+End");
  const typing = user.typeIn(node("Note"), " Keep a backup of every table first.");
  await user.sees([node("Note"), "Keep"]);
  await builder.ok("note_append", { node: "Note", text: "Two orphans found." });
  await typing;
  await eventually(() => builder.ok("note_read", { node: "Note" })).toMatchObject({
    text: "<b>Ask</b> before deleting rows. Keep a backup of every table first.\n\nTwo orphans found.",
  });
});

test("a File saves its edits, follows the disk, and asks when both have changed", async () => {
  const file = node("check.sql");
  await user.click(file);
  await user.press("ctrl+End");
  await user.typeIn(file, "-- mine");
  await eventually(() => status("check.sql")).toBe("Unsaved");
  await user.press("ctrl+s");
  await eventually(() => scene.read("check.sql")).toBe(`${CHECK_SQL}-- mine`);

  scene.write("check.sql", "-- theirs\r\n");
  await user.sees([file, "-- theirs"]);

  await user.press("ctrl+End");
  await user.type("-- kept\n");
  await eventually(() => user.lines("check.sql")).toEqual(["-- theirs", "-- kept", ""]);
  scene.write("check.sql", "-- again\r\n");
  await eventually(() => status("check.sql")).toBe("Conflict");
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.click(button("Keep mine"));
  await user.sees(["[data-inbox]", "Inbox"]);
  await eventually(() => scene.read("check.sql")).toBe("-- theirs\r\n-- kept\r\n");
});

test("a Specification's status is set from its header, and is a line of its file", async () => {
  await user.click(button("Draft", node("orphans.md")));
  await user.click(option("In progress"));
  await user.sees([`${node("orphans.md")} .cm-line`, "status: in_progress"]);
  await user.sees(button("In progress", node("orphans.md")));
  expect(scene.read("specs/orphans.md")).toContain("status: in_progress\n");
});

test("after quitting, the workspace is among the recent ones, and its canvas is as it was left", async () => {
  const labels = ["Terminal", "Builder", "Reviewer", "check.sql", "orphans.md", "Note"];
  const layout = () => Promise.all(labels.map((label) => user.box(node(label))));

  const before = await user.box(node("Note"));
  const title = await user.middle(`${node("Note")} h2`);
  await user.drag(title, { x: title.x + 30, y: title.y - 20 });
  const moved = await user.box(node("Note"));
  const corner = { x: moved.x + moved.width, y: moved.y + moved.height };
  await user.drag(corner, { x: corner.x + 30, y: corner.y + 20 });
  const resized = await user.box(node("Note"));
  expect([resized.x > before.x + 15, resized.width > before.width + 15]).toEqual([true, true]);
  await user.command("Zoom out");
  const left = await layout();
  // The core has stored everything that came before this round trip.
  await user.command("Theme: Pure black");
  await user.sees("html[data-theme=black]");
  await scene.quit();

  user = await scene.openDesktop();
  await user.click(button(scene.project));
  await user.sees("html[data-theme=black]");
  const near = (box: object) =>
    Object.fromEntries(Object.entries(box).map(([key, value]) => [key, expect.closeTo(value, -0.3)]));
  await eventually(layout).toEqual(left.map(near));
  expect(await wires()).toBe(4);
  await user.sees(["[data-wire]", "Read-only"]);
  await user.sees([node("Note"), "Two orphans found."]);
  await eventually(() => status("Terminal")).toBe("Ready");
  await user.click(TERMINAL);
  await user.typeIn(TERMINAL, 'head -1 "$CHECK_SQL"\n');
  await eventually(() => user.screen("Terminal")).toContain("-- theirs");
});
