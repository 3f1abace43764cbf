// Files in the real window: previews and viewers, encodings and line ends, conflicts, drafts and files that move.

import { once } from "node:events";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { add } from "../support/serve";
import { pdf, png } from "./samples";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
let user: User;

/** Stands for another machine. */
const requests: unknown[] = [];
const remote = createServer((request, response) => response.end(void requests.push(request.url)));
afterAll(() => void remote.close());

const SCRIPT = "top.hasRun = true";
const guide = (origin: string) => `---
owner: shop
---
# Checkout

See [the query](../check.sql#L4), ![a photo](../photo.png) and ![a badge](${origin}/badge.png).

| Step | Takes |
| --- | ---: |
| Pay | 2 s |

- [x] Reserve the stock
- [ ] Send a \`receipt\`

\`\`\`mermaid
flowchart LR
  Cart --> Paid["Paid<img src='${origin}/mermaid' onerror='${SCRIPT}'>"] --> Shipped
\`\`\`

\`\`\`sql
SELECT total FROM orders;
\`\`\`

<script>${SCRIPT}</script><img src="${origin}/html" onerror="${SCRIPT}">

[Run](javascript:top.hasRun=true)
`;
const svg = (width: number, more = "") =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="90" onload="${SCRIPT}">
<circle cx="45" cy="45" r="40" fill="teal"/>${more}</svg>`;

const MIXED = "one\ntwo\r\nthree\rfour\nfive";
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const bytes = (path: string) => readFileSync(join(scene.project, path));

const status = (label: string) => user.text(`${node(label)} [data-status]`);
const facts = (label: string) => user.text(`${node(label)} [data-facts] > span`);
const control = (label: string, name: string) => `${node(label)} button[aria-label="${name}"]`;
const look = (selector: string, expression: string) =>
  user.driver.executeScript(`const it = document.querySelector(arguments[0]); return it && ${expression}`, selector);
const imageWidth = (selector: string) => look(selector, "it.naturalWidth");
const call = (command: string, body: object) =>
  user.driver.executeAsyncScript(
    "__TAURI_INTERNALS__.invoke(arguments[0], arguments[1]).then(arguments[2])",
    command,
    body,
  );

/** Adds the files in a grid that fills the window, in place of what was there. */
async function show(...paths: string[]) {
  const { nodes } = (await call("canvas_get", {})) as { nodes: { id: string }[] };
  const place = (at: number) => ({ x: 30 + (at % 3) * 460, y: 30 + Math.floor(at / 3) * 370, width: 440, height: 350 });
  const added = paths.map((path, at) => add(path.replace(/\W/g, "-"), "file", { path, ...place(at) }));
  await call("canvas_apply", { changes: [...nodes.map(({ id }) => ({ op: "remove_node", id })), ...added] });
}

async function append(label: string, text: string) {
  await user.click(`${node(label)} .cm-scroller`);
  await user.sees(`${node(label)} .cm-focused`);
  await user.press("ctrl+End");
  await user.type(text);
  await user.sees([`${node(label)} .cm-content`, text.trim()]);
}

test("Markdown is previewed with its tables, tasks, diagram and local images", async () => {
  await once(remote.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(remote.address() as AddressInfo).port}`;
  scene.write("docs/guide.md", guide(origin));
  scene.write("photo.png", png(40, 16));
  scene.write("logo.svg", svg(90, `<script>${SCRIPT}</script><image href="${origin}/svg"/>`));
  scene.write(
    "report.pdf",
    pdf(
      Array.from({ length: 40 }, (_, at) => `Orders, part ${at + 1}`),
      SCRIPT,
    ),
  );
  await scene.arrange(
    add("guide", "file", { path: "docs/guide.md", x: 30, y: 30, width: 520, height: 720 }),
    add("photo", "file", { path: "photo.png", x: 570, y: 30, width: 380, height: 250 }),
    add("logo", "file", { path: "logo.svg", x: 970, y: 30, width: 420, height: 250 }),
    add("report", "file", { path: "report.pdf", x: 570, y: 300, width: 380, height: 450 }),
    add("check", "file", { path: "check.sql", x: 970, y: 300, width: 420, height: 450 }),
  );
  user = await scene.openDesktop(scene.project);

  const GUIDE = node("guide.md");
  await user.click(control("guide.md", "Show preview"));
  await user.sees([`${GUIDE} h1`, "Checkout"]);
  await user.sees([`${GUIDE} td`, "2 s"]);
  await user.sees([`${GUIDE} pre span`, "SELECT"]);
  await eventually(() => imageWidth(`${GUIDE} img[alt="a photo"]`)).toBe(40);
  await eventually(() => imageWidth(`${GUIDE} [data-diagram]`)).toBeGreaterThan(100);
  await user.click(`${GUIDE} input[aria-label="Send a receipt"]`);
  await eventually(() => scene.read("docs/guide.md")).toBe(guide(origin).replace("[ ]", "[x]"));
});

test("an image, an SVG and a PDF are drawn, and only the pages near the view", async () => {
  await eventually(() => facts("photo.png")).toMatch(/^40 × 16 · [\d.]+ (Ki)?B$/);
  await eventually(() => facts("logo.svg")).toBe("90 × 90");
  await user.sees([`${node("report.pdf")} .pdf-text`, "Orders, part 1"]);
  const middle = "[...it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data]";
  expect(await look(`${node("report.pdf")} canvas`, middle)).toEqual([0, 0, 255, 255]);
  expect(await facts("report.pdf")).toMatch(/^40 pages/);
  expect(await user.count("canvas")).toBeLessThan(8);
  await user.click(`${node("report.pdf")} [data-pane]`);
  await user.press("End");
  await user.sees([".pdf-text", "Orders, part 40"]);
});

test("nothing in a document runs or loads from elsewhere, and a link to a file opens it at its line", async () => {
  await user.sees([`${node("guide.md")} .markdown`, "<script>"]);
  await user.sees(["[data-unloaded]", "a badge"]);
  await user.click([".markdown a", "Run"]);
  await user.sees(["li", "Only http, https and mailto links are opened."]);
  // The notice covers a header.
  await user.click("li button[aria-label=Dismiss]");
  expect([await user.driver.executeScript("return 'hasRun' in window"), requests]).toEqual([false, []]);

  await user.click([".markdown a", "the query"]);
  await eventually(() => user.text(`${node("check.sql")} .cm-focused .cm-activeLine`)).toBe("FROM orders");
});

test("find and replace work by keyboard", async () => {
  const CHECK = node("check.sql");
  await user.press("ctrl+f");
  await user.typeIn(`${CHECK} [role=search]`, "customer");
  await eventually(() => user.text(`${CHECK} output`)).toBe("2 of 3");
  await user.press("Return");
  await eventually(() => user.text(`${CHECK} output`)).toBe("3 of 3");
  await user.click(control("check.sql", "Whole words"));
  await eventually(() => user.count(".cm-searchMatch")).toBe(2);
  await user.click(`${CHECK} [aria-label="Replace with"]`);
  await user.typeIn(`${CHECK} [aria-label="Replace with"]`, "buyer");
  await eventually(() => user.text(`${CHECK} [aria-label="Replace with"]`)).toBe("buyer");
  await scene.portray("viewers");
  await user.click(button("Replace all"));
  await user.press("Escape", "ctrl+s");
  await user.seesNo("[role=search]");
  await eventually(() => scene.read("check.sql")?.match(/buyer|customers?/g)).toEqual(["buyer", "buyer", "customers"]);
});

test("the viewers follow the disk, and an SVG's source can be edited", async () => {
  scene.write("photo.png", png(64, 32));
  scene.write("report.pdf", pdf(["Refunds"]));
  scene.write("logo.svg", svg(120));
  await eventually(() => facts("photo.png")).toMatch(/^64 × 32/);
  await user.sees([".pdf-text", "Refunds"]);
  await eventually(() => facts("logo.svg")).toBe("120 × 90");

  await user.click(control("logo.svg", "Edit source"));
  await user.sees(`${node("logo.svg")} .cm-focused`);
  await user.press("ctrl+f");
  await user.typeIn("[role=search]", "120");
  await user.sees(["output", "1 of 1"]);
  await user.press("Escape");
  await user.typeIn(`${node("logo.svg")} .cm-content`, "150");
  await user.sees([".cm-line", '"150"']);
  await user.click(control("logo.svg", "Show preview"));
  await eventually(() => facts("logo.svg")).toBe("150 × 90");
  await user.click(`${node("photo.png")} [data-pane]`);
  await eventually(() => scene.read("logo.svg")).toBe(svg(150));

  scene.write("report.pdf", "not a PDF");
  await user.sees([node("report.pdf"), "This PDF cannot be read"]);
});

test("saving keeps the encoding, the byte order mark and every line end that was not touched", async () => {
  scene.write("mixed.txt", MIXED);
  scene.write("wide.txt", utf16("héllo\r\n"));
  scene.write("latin.txt", Buffer.from("café crème\r", "latin1"));
  scene.write("huge.log", Array.from({ length: 220_000 }, (_, at) => `line ${at} `.padEnd(99, ".")).join("\n"));
  await show("mixed.txt", "wide.txt", "latin.txt", "app.db", "huge.log");

  await eventually(() => user.lines("mixed.txt")).toEqual(["one", "two", "three", "four", "five"]);
  await append("mixed.txt", "!");
  await append("wide.txt", "more\n");
  await append("latin.txt", "more\n");
  await user.press("ctrl+s");
  await eventually(() => bytes("latin.txt").toString("latin1")).toBe("café crème\rmore\r");
  expect([scene.read("mixed.txt"), bytes("wide.txt")]).toEqual([`${MIXED}!`, utf16("héllo\r\nmore\r\n")]);
  expect(await Promise.all(["mixed.txt", "wide.txt", "latin.txt"].map(facts))).toEqual([
    "UTF-8 · Mixed line ends",
    "UTF-16LE · CRLF",
    "windows-1252 · CR",
  ]);
});

test("a character that the encoding lacks is not saved until the user chooses UTF-8", async () => {
  // xdotool would have to remap a key for it, which races with the window.
  await user.driver.executeScript("document.execCommand('insertText', false, 'λ')");
  await user.sees([".cm-line", "λ"]);
  await user.press("ctrl+s");
  await eventually(() => status("latin.txt")).toBe("Not saved");
  expect(bytes("latin.txt").toString("latin1")).toBe("café crème\rmore\r");
  await scene.portray("encodings");
  await user.click(button("Save as UTF-8"));
  await eventually(() => scene.read("latin.txt")).toBe("café crème\rmore\rλ");
  await eventually(() => facts("latin.txt")).toBe("UTF-8 · CR");
});

test("a binary file gives its size, and a very large one is read a window at a time", async () => {
  await user.sees([node("app.db"), "app.db is a binary file of 12 KiB."]);
  const firstLine = async () => Number((await user.lines("huge.log"))[0]?.split(" ")[1]);
  await eventually(firstLine).toBe(0);
  await user.click(control("huge.log", "Next part"));
  await eventually(firstLine).toBeGreaterThan(2000);
  await user.click(control("huge.log", "End of the file"));
  await eventually(firstLine).toBeGreaterThan(217_000);
  await user.click(`${node("huge.log")} .cm-scroller`);
  await user.press("ctrl+End", "x", "ctrl+f");
  await user.sees(`${node("huge.log")} [role=search]`);
  await eventually(async () => (await user.lines("huge.log")).at(-1)).toMatch(/^line 219999 \.+$/);
});

const PLAN = node("plan.txt");

test("a conflict is compared, and the side that is not kept becomes a copy", async () => {
  scene.write("plan.txt", "first\nsecond\nthird\n");
  await show("plan.txt");
  await append("plan.txt", "mine");
  scene.write("plan.txt", "FIRST\nsecond\nthird\n");
  await user.click(button("Compare", PLAN));
  await user.sees([`${DIALOG} .cm-merge-a .cm-changedText`, "FIRST"]);
  await user.sees([`${DIALOG} .cm-merge-b .cm-changedText`, "mine"]);
  await scene.portray("comparison");
  await user.click(`${DIALOG} [aria-label="Take this change"]`);
  await user.click(button("Keep mine", DIALOG));
  await user.seesNo(DIALOG);
  expect(["plan.txt", "plan.txt.theirs"].map((path) => scene.read(path))).toEqual([
    "FIRST\nsecond\nthird\nmine",
    "FIRST\nsecond\nthird\n",
  ]);

  await append("plan.txt", " again");
  scene.write("plan.txt", "theirs\n");
  await user.click(button("Load theirs", PLAN));
  await eventually(() => user.lines("plan.txt")).toEqual(["theirs", ""]);
  expect(scene.read("plan.txt.mine")).toBe("FIRST\nsecond\nthird\nmine again");
});

test("a renamed file is relinked with its unsaved text", async () => {
  await append("plan.txt", "carried");
  renameSync(join(scene.project, "plan.txt"), join(scene.project, "docs/plan.txt"));
  await user.sees([PLAN, "It seems to have moved to docs/plan.txt."]);
  await scene.portray("moved");
  await user.click(button("Relink", PLAN));
  await eventually(() => status("plan.txt")).toBe("Unsaved");
  await user.click(button("Save", PLAN));
  await eventually(() => scene.read("docs/plan.txt")).toBe("theirs\ncarried");
  expect(scene.read("plan.txt")).toBeUndefined();
});

test("a deleted file can be relinked to any other, which the editor then follows", async () => {
  scene.write("other.txt", "elsewhere");
  rmSync(join(scene.project, "docs/plan.txt"));
  await user.click(button("Find the file", PLAN));
  await user.pick("other.txt");
  await eventually(() => user.lines("other.txt")).toEqual(["elsewhere"]);
  scene.write("other.txt", "followed\r\n");
  await eventually(() => user.lines("other.txt")).toEqual(["followed", ""]);
});

test("removing text that cannot be saved asks first, and an undo brings it back", async () => {
  await append("other.txt", "survivor");
  // The conflict keeps the text from being saved as the editor goes.
  scene.write("other.txt", "changed");
  await eventually(() => status("other.txt")).toBe("Conflict");
  await user.command("Remove from canvas");
  await user.sees([DIALOG, "The unsaved changes in other.txt will be lost."]);
  await user.click(button("Remove", DIALOG));
  await user.seesNo(node("other.txt"));
  await call("canvas_undo", {});
  await eventually(() => user.lines("other.txt")).toEqual(["followed", "survivor"]);
  await eventually(() => status("other.txt")).toBe("Conflict");
});

test("unsaved text survives SIGKILL, and a conflict out of view still needs the user", async () => {
  const changes = [
    { op: "update_node", id: "plan-txt", x: 9000 },
    add("check", "file", { path: "check.sql", x: 30, y: 30 }),
  ];
  await call("canvas_apply", { changes });
  const saved = scene.read("check.sql");
  await append("check.sql", "-- never saved");
  await eventually(() => call("drafts_get", { node: "check" })).toMatchObject({ content: `${saved}-- never saved` });
  process.kill(Number(user.pid), "SIGKILL");
  await eventually(() => scene.isOpen).toBe(false);
  await scene.quit();

  user = await scene.openDesktop(scene.project);
  await user.sees([`${node("check.sql")} .cm-line`, "-- never saved"]);
  await user.sees(["[data-inbox]", "1 needs you"]);
  expect(scene.read("check.sql")).toBe(saved);
  await user.click(button("Save", node("check.sql")));
  await eventually(() => call("drafts_list", {})).toEqual(["plan-txt"]);
  expect(scene.read("check.sql")).toBe(`${saved}-- never saved`);
});

const README = node("README.md");
const PROSE = "A paragraph that is far too long for one line of a node. ".repeat(4);

test("prose wraps, and its images are read only in view, or on a click outside the workspace", async () => {
  scene.write("../beyond.png", png(24, 8));
  scene.write("README.md", `![beyond](../beyond.png)\n\n${`${PROSE}\n\n`.repeat(12)}![last](photo.png)\n`);
  await show("README.md", "mixed.txt");
  await user.sees([`${README} .cm-line`, "paragraph"]);
  expect(await look(`${README} .cm-scroller`, "it.scrollWidth - it.clientWidth")).toBe(0);

  await user.click(control("README.md", "Show preview"));
  await user.click(button("Load ../beyond.png from outside the workspace"));
  await eventually(() => imageWidth(`${README} img[alt=beyond]`)).toBe(24);
  expect(await user.count(`${README} img`)).toBe(1);
  await user.click([`${README} p`, "paragraph"]);
  await user.press("End");
  await eventually(() => imageWidth(`${README} img[alt=last]`)).toBe(64);
});

test("edits can be discarded from the menu and the palette, and are saved on really leaving", async () => {
  const saved = scene.read("mixed.txt");
  const openMenu = () => user.click(`${node("mixed.txt")} header [aria-haspopup=menu]`);
  await append("mixed.txt", "menu");
  await openMenu();
  await user.click(option("Discard changes"));
  await user.seesNo([".cm-line", "menu"]);
  await append("mixed.txt", "palette");
  await user.command("Discard changes");
  await user.seesNo([".cm-line", "palette"]);
  expect(scene.read("mixed.txt")).toBe(saved);

  await append("mixed.txt", "kept");
  await openMenu();
  await user.sees(option("Discard changes"));
  await user.click(await user.emptySpot());
  await eventually(() => scene.read("mixed.txt")).toBe(`${saved}kept`);
});

test("keys meant for an editor that has gone do not reach the canvas", async () => {
  const PARKED = "[data-parked]:focus";
  const ids = async () => ((await call("canvas_get", {})) as { nodes: { id: string }[] }).nodes.map(({ id }) => id);
  const before = await ids();
  await user.click(`${node("mixed.txt")} .cm-scroller`);
  await user.sees(".cm-focused");
  rmSync(join(scene.project, "mixed.txt"));
  await user.sees(PARKED);
  await user.press("Delete", "ctrl+d", "Escape");
  await user.sees(".react-flow__node:focus");

  await user.click([`${README} p:nth-last-child(2)`, "paragraph"]);
  await user.wheel(README, "down", 9, { ctrl: true });
  await user.sees(`${README} [data-card]`);
  await user.sees(PARKED);
  await user.press("Delete", "ctrl+d", "ctrl+shift+k");
  await user.sees("[cmdk-root]:focus-within");
  await user.press("Escape");
  await user.sees(PARKED);
  expect(await ids()).toEqual(before);
});
