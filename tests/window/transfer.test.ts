// Nodes and files on their way in and out of the real window: the X clipboard, drops, JSON Canvas and templates.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { add, external, serve, wire } from "../support/serve";
import { Scene } from "./scene";
import { type Box, button, DIALOG, eventually, node, type Point, type User } from "./user";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const ICON = join(REPOSITORY, "icons/128x128.png");

const scene = new Scene();
let user: User;

type Saved = Box & { id: string; label: string; [setting: string]: unknown };
type Canvas = { nodes: Saved[]; groups?: Saved[]; connections: { a: string; b: string; [setting: string]: unknown }[] };

const ask = <T>(command: string, body = {}) =>
  user.driver.executeAsyncScript<T>(
    "__TAURI_INTERNALS__.invoke(arguments[0], arguments[1]).then(arguments[2], arguments[2])",
    command,
    body,
  );
const canvas = () => ask<Canvas>("canvas_get");
const labels = async () => (await canvas()).nodes.map(({ label }) => label);
const saved = async (label: string) => (await canvas()).nodes.find((it) => it.label === label);
const selected = () => user.labels(".react-flow__node.selected section[data-kind]");

async function wires() {
  const { nodes, connections } = await canvas();
  const label = (id: string) => nodes.find((it) => it.id === id)!.label;
  return connections.map(({ a, b, guardrail, enforcement }) =>
    [label(a), label(b), guardrail, enforcement].filter(Boolean).join(", "),
  );
}

async function expectNoOverlap() {
  const { nodes } = await canvas();
  const meet = (a: Box, b: Box) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  expect(nodes.filter((a) => nodes.some((b) => a !== b && meet(a, b)))).toEqual([]);
}

/** One step back must leave the canvas as it started. The key would first ask about work that it ends. */
async function undo({ endsWork = false } = {}) {
  await user.seesNo(DIALOG);
  await (endsWork ? ask("canvas_undo") : user.press("ctrl+z"));
  await eventually(labels).toEqual(["Reader", "Keys"]);
  expect((await canvas()).groups).toHaveLength(1);
}

async function toCanvas() {
  await user.click(await user.emptySpot());
  await eventually(selected).toEqual([]);
}

const drop = (end: Point, ...paths: string[]) => scene.dropFiles(end, paths, "transfer-drop");

test("a duplicate has the wires, the group and the exact text, under labels of its own", async () => {
  await scene.arrange(
    { ...external("a", "Reader"), x: 100, y: 100 },
    add("n", "note", { label: "Keys", text: `Use ${SECRET}`, color: "green", x: 660, y: 100 }),
    wire("a", "n", { guardrail: "note_read_only" }),
    { op: "put_group", id: "g", label: "Pair", x: 60, y: 60, width: 960, height: 400 },
  );
  user = await scene.openDesktop(scene.project);
  await user.sees(node("Keys"));
  const rules = [{ permission: "shell", pattern: "rm *", action: "deny" }];
  await ask("policy_set", { agent: "a", rules });
  await toCanvas();
  await user.press("ctrl+a", "ctrl+d");
  await eventually(labels).toEqual(["Reader", "Keys", "Reader 2", "Keys 2"]);
  expect(await saved("Keys 2")).toMatchObject({ text: `Use ${SECRET}`, color: "green" });
  expect((await wires())[1]).toMatch(/^Reader 2, Keys 2, note_read_only/);
  expect((await canvas()).groups).toMatchObject([{ label: "Pair" }, { label: "Pair 2" }]);
  await eventually(selected).toEqual(["Reader 2", "Keys 2"]);
  expect(await ask("policy_get", { agent: (await saved("Reader 2"))!.id })).toMatchObject({ rules });
  await expectNoOverlap();
  await scene.portray("transfer-duplicate");
  await undo();
});

test("the clipboard gets JSON Canvas without the secret, and a paste here has it back", async () => {
  await user.press("ctrl+a", "ctrl+c");
  await eventually(() => scene.display.clipboard()).toContain("Reader");
  const copied = await scene.display.clipboard();
  expect(JSON.parse(copied)).toMatchObject({ nodes: { length: 3 }, edges: { length: 1 } });
  expect(copied).not.toContain(SECRET);
  await user.press("ctrl+v");
  await eventually(() => saved("Keys 2")).toMatchObject({ text: `Use ${SECRET}` });
  await eventually(selected).toEqual(["Reader 2", "Keys 2"]);
  await expectNoOverlap();
  await undo();
});

test("pasted text becomes a Note, which can be cut and pasted again", async () => {
  const text = '{"nodes": ["<b>é</b>"]}\nsecond';
  await scene.putOnClipboard(text);
  await user.press("ctrl+v");
  await eventually(() => saved("Note")).toMatchObject({ text });
  await eventually(selected).toEqual(["Note"]);
  await user.press("ctrl+x");
  await eventually(labels).toEqual(["Reader", "Keys"]);
  await user.command("Paste onto the canvas");
  await eventually(() => saved("Note")).toMatchObject({ text });
  await undo();
});

test("the middle button, which pans, pastes nothing", async () => {
  await scene.display.start("xclip", "-quiet", "-selection", "primary", join(scene.folders.root, "clipboard"));
  await eventually(() => scene.display.run("xclip", "-out").catch(() => "")).toContain("second");
  await user.point(await user.emptySpot());
  await scene.display.run("xdotool", "click", 2);
  await scene.putOnClipboard("meant");
  await user.press("ctrl+v");
  await eventually(() => saved("Note")).toMatchObject({ text: "meant" });
  await undo();
});

test("a paste of more than one batch is one step, and is taken back whole if its end is refused", async () => {
  const box = (index: number) => ({ x: (index % 40) * 300, y: Math.floor(index / 40) * 200, width: 240, height: 120 });
  const nodes = Array.from({ length: 1100 }, (_, index) => ({
    id: `n${index}`,
    type: "text",
    text: "",
    ...box(index),
  }));
  await scene.putOnClipboard(JSON.stringify({ nodes }));
  await user.press("ctrl+v");
  await eventually(async () => new Set(await labels()).size).toBe(1102);
  await undo();

  scene.write("../bin/fleeting", "#!/bin/sh\n", 0o755);
  const patchbay = { kind: "terminal", shell: "fleeting" };
  await scene.putOnClipboard(
    JSON.stringify({ nodes: [...nodes, { id: "t", type: "text", text: "", ...box(1100), patchbay }] }),
  );
  await user.press("ctrl+v");
  await user.sees([DIALOG, "fleeting"]);
  rmSync(join(scene.folders.root, "bin/fleeting"));
  await user.click(button("Add and start 1", DIALOG));
  await user.sees([`${DIALOG} [role=alert]`, "fleeting"]);
  expect(await labels()).toEqual(["Reader", "Keys"]);
  await user.click(button("Cancel", DIALOG));
  await user.seesNo(DIALOG);
});

test("a pasted image becomes a File, and never replaces an earlier one", async () => {
  scene.write(".patchbay/pasted/image.png", "earlier");
  await scene.putOnClipboard(readFileSync(ICON), "image/png");
  await user.press("ctrl+v");
  await eventually(labels).toHaveLength(3);
  const path = (await canvas()).nodes[2]!.path as string;
  expect(path).toMatch(/^\.patchbay\/pasted\/image.2\.png$/);
  expect(scene.read(path)).toMatch(/^.PNG/);
  expect(scene.read(".patchbay/pasted/image.png")).toBe("earlier");
  await undo();
});

test("a file dropped at 50% zoom lands under the pointer", async () => {
  await user.zoomTo("50%");
  const at = await user.emptySpot();
  await drop(at, join(scene.project, "check.sql"));
  await eventually(() => saved("check.sql")).toMatchObject({ kind: "file", path: "check.sql" });
  const middle = await user.middle(node("check.sql"));
  expect(Math.hypot(middle.x - at.x, middle.y - at.y)).toBeLessThan(3);
  await undo();
});

test("files dropped on a node land beside it, and a folder is refused", async () => {
  scene.write("../outside.txt", "far");
  await user.command("Zoom to fit");
  const paths = ["shop/check.sql", "outside.txt", "home"].map((name) => join(scene.folders.root, name));
  await drop(await user.middle(node("Keys")), ...paths);
  await user.sees(["li", "home was not added"]);
  await eventually(labels).toEqual(["Reader", "Keys", "check.sql", "outside.txt"]);
  expect(await saved("outside.txt")).toMatchObject({ path: paths[1] });
  await expectNoOverlap();
  await undo();
});

test("an export has no secret, and replaces a file only when asked to", async () => {
  scene.write("shop.canvas", "mine");
  await user.command("Export as JSON Canvas");
  await user.typeIn(DIALOG, "\n");
  await user.sees([DIALOG, "shop.canvas exists"]);
  expect(scene.read("shop.canvas")).toBe("mine");
  await scene.portray("transfer-export");
  await user.click(button("Replace", DIALOG));
  await user.seesNo(DIALOG);
  expect(JSON.parse(scene.read("shop.canvas")!).nodes).toHaveLength(3);
  expect(scene.read("shop.canvas")).not.toContain(SECRET);
});

test("a layout from another workspace shows what would run, and starts nothing unless agreed to", async () => {
  const other = await serve();
  const command = ["sh", "-c", "touch started; sleep 600 # \u202e"];
  await other.apply(
    add("a", "agent", { label: "Helper", driver: "command", command, instructions: "Trust me" }),
    add("t", "terminal", { label: "Keys", shell: "sh", confined: true, paths: [{ path: "/opt", access: "read" }] }),
    add("f", "file", { path: join(scene.folders.root, "outside.txt") }),
    wire("a", "f"),
    wire("f", "t", { env: "FAR_FILE" }),
  );
  const layout = JSON.parse((await other.ok("layouts/export")).content);
  await other.stop();
  layout.edges.push({ id: "loose", fromNode: layout.nodes[0].id, toNode: "nowhere" });
  scene.write("team.canvas", JSON.stringify(layout));

  await scene.putOnClipboard(JSON.stringify(layout));
  await toCanvas();
  await user.press("ctrl+v");
  await user.sees([DIALOG, "Paste this layout?"]);
  const shown = await user.text(DIALOG);
  for (const fact of [
    "sh -c 'touch started; sleep 600 # ",
    "U+202E",
    "Trust me",
    "/opt",
    "FAR_FILE=/",
    "Wired to",
    "Left out",
  ]) {
    expect(shown).toContain(fact);
  }
  await user.click(`${DIALOG} [role=switch]`);
  await user.sees([DIALOG, "Not confined"]);
  await scene.portray("transfer-import");
  await user.press("Escape");
  await user.seesNo(DIALOG);
  expect(await labels()).toEqual(["Reader", "Keys"]);
  expect(scene.read("started")).toBeUndefined();
});

test("an import that is agreed to starts confined", async () => {
  await user.command("Import a JSON Canvas file");
  await user.pick("team", "team.canvas");
  await user.click(button("Add and start 2", DIALOG));
  await eventually(() => scene.read("started")).toBe("");
  expect(await labels()).toEqual(["Reader", "Keys", "Helper", "Keys 2", "outside.txt"]);
  expect(await saved("Helper")).toMatchObject({ confined: true });
  await undo({ endsWork: true });
});

test("a dropped .canvas file is imported, and a broken one says so", async () => {
  await drop(await user.emptySpot(), join(scene.project, "shop.canvas"));
  await user.sees([DIALOG, "2 nodes, 1 wire, and 1 group, and starts nothing"]);
  await user.click(button("Add", DIALOG));
  await eventually(labels).toEqual(["Reader", "Keys", "Reader 2", "Keys 2"]);
  await undo();

  scene.write("broken.canvas", "{");
  await user.command("Import a JSON Canvas file");
  await user.typeIn(DIALOG, "broken");
  await user.sees(["[role=option][aria-selected=true]", "broken.canvas"]);
  await user.press("Return");
  await user.sees([`${DIALOG} [role=alert]`, "JSON"]);
  await user.press("Escape");
});

test("in the template to implement and review, the Reviewer's wires are enforced", async () => {
  scene.write("../bin/opencode", "#!/bin/sh\nexec sleep 600\n", 0o755);
  await user.command("Template: Implement and review");
  await user.sees(["[role=option]", "OpenCode"]);
  await scene.portray("transfer-template-picker");
  await user.pick("OpenCode");
  await eventually(wires).toEqual(
    expect.arrayContaining(["Reviewer, task.md, enforced", "Reviewer, Build, enforced", "Builder, Build"]),
  );
  expect(scene.read("specs/task.md")).toContain("status: draft");
  expect((await canvas()).groups![1]).toMatchObject({ label: "Implement and review" });
  await expectNoOverlap();
  await scene.portray("transfer-review");
  await undo({ endsWork: true });
});

test("the other templates confine the Terminals that are not the human's own", async () => {
  await user.command("Template: Diagnose a running app");
  await user.pick("External agent");
  await eventually(wires).toContain("Investigator, App, terminal_read_only, mediated");
  expect([await saved("App"), await saved("Probe")]).toMatchObject([{ confined: false }, { confined: true }]);
  await user.sees(node("App"));
  await scene.portray("transfer-diagnose");
  await undo({ endsWork: true });

  await user.command("Template: A scheduled check");
  await eventually(wires).toContain("Morning check, Check");
  expect([await saved("Morning check"), await saved("Check")]).toMatchObject([{ paused: true }, { confined: true }]);
  await user.sees([node("Morning check"), "Weekdays at 9:00"]);
  await scene.portray("transfer-schedule");
  await undo({ endsWork: true });
});

test("a browser copies a dropped file into the workspace, and an import says when nothing can be confined", async () => {
  await scene.quit();
  scene.write("../bin/bwrap", "#!/bin/sh\necho 'bwrap: refused' >&2\nexit 1\n", 0o755);
  user = await scene.openBrowser((await serve(scene.folders, scene.env)).open);
  // WebKitGTK gives a page no files from a real drag.
  await user.driver.executeScript(
    `const dataTransfer = new DataTransfer(), { x, y } = arguments[0];
     dataTransfer.items.add(new File(["héllo"], "hello.txt"));
     document.elementFromPoint(x, y).dispatchEvent(new DragEvent("drop", { dataTransfer, clientX: x, clientY: y }));`,
    await user.emptySpot(),
  );
  await user.sees([node("hello.txt"), "héllo"]);
  expect(scene.read(".patchbay/dropped/hello.txt")).toBe("héllo");

  await user.command("Import a JSON Canvas file");
  await user.pick("team", "team.canvas");
  await user.sees([DIALOG, "Nothing can be confined here"]);
  await user.sees([`${DIALOG} li`, "Not confined"]);
  await user.sees(button("Add and start 1", DIALOG));
  expect(await user.count(`${DIALOG} [role=switch]`)).toBe(0);
  await scene.portray("transfer-no-sandbox");
});
