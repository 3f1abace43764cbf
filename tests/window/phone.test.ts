// The page at a phone's size, in Chromium.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { builtinAgent, use } from "../support/builtin";
import { startKeyring } from "../support/keyring";
import { REPOSITORY } from "../support/programs";
import { add, careful, folders, serve, wire } from "../support/serve";
import { sshTunnel, tunnel } from "../support/tunnel";
import { expectNoWayOut } from "./outside";
import { PHONE, Thumb } from "./thumb";
import { button, DIALOG, eventually, node, option } from "./user";

const row = (id) => `[data-row=${id}]`;
const labelled = (label) => `button[aria-label^="${label}"]`;
const KEYS = "[aria-label='Terminal keys']";
const COMPOSER = "[data-chat] textarea";

let thumb: Thumb;
beforeAll(async () => void (thumb = await Thumb.start()));
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await thumb.photograph(task.name.split(" ", 2).join("-"));
  await thumb.resize(PHONE);
  await thumb.devTools("Emulation.setSafeAreaInsetsOverride", { insets: {} });
});
afterAll(() => thumb?.stop());

const script = (text) => thumb.driver.executeScript(`return ${text}`);
const bottomOf = (target) => thumb.box(target).then(({ y, height }) => y + height);
const back = () => script("history.back()");

async function openShell(app, address) {
  await app.apply(add("t", "terminal", { label: "Shell" }));
  await app.ready("t");
  await app.ok("pty/resize", { node: "t", cols: 130, rows: 30 });
  await thumb.driver.get(address);
  await thumb.tap(row("t"));
  await eventually(() => thumb.screen("Shell")).toBe("$");
  await thumb.tap("[data-screen]");
  return {
    type: (text) => thumb.typeIn(".xterm", text),
    shows: (pattern) => eventually(() => thumb.screen("Shell")).toMatch(pattern),
    size: () => app.status("t").then(({ cols, rows }) => [cols, rows]),
  };
}

test("through ssh, a phone chats, approves a command that then runs, and goes back the way it came", async () => {
  const { app, model } = await builtinAgent(careful());
  await app.apply(
    add("t", "terminal", { label: "Shell" }),
    add("l", "terminal", { label: "A Terminal with a label that is far too long for any phone" }),
    add("n", "note"),
    wire("a", "t"),
  );
  await app.ready("t");
  await app.ok("pty/resize", { node: "t", cols: 90, rows: 30 });
  await thumb.driver.get(await sshTunnel(app.root, app.open));
  await thumb.sees([`${row("t")} [data-status]`, "Ready"]);
  expect([await thumb.count("[data-row]"), await thumb.count(".react-flow")]).toEqual([3, 0]);

  const command = "echo shipped > release-notes-for-the-version-that-goes-out-on-friday.txt";
  const made = join(app.workspace, command.split("> ")[1]);
  const table = `| Command | Result |\n| - | - |\n| \`${"unbreakable_".repeat(6)}\` | fine |`;
  const question = use("question", { text: "Announce it?", options: ["Today", "Later"] });
  model.steps.push(use("shell", { command }), question, `The notes are **written**.\n\n${table}`);
  await thumb.tap(row("a"));
  await thumb.tap(COMPOSER);
  await thumb.typeIn(COMPOSER, "Write the release notes");
  await thumb.tap(labelled("Send"));
  await thumb.sees(labelled("Inbox: 1 needs you"));
  expect(model.requests[0].text).toContain("Write the release notes");
  await thumb.inspect("chat-asks");

  await back();
  await thumb.sees([`[aria-label='Needs you'] ${row("a")}`, "Builder"]);
  await thumb.inspect("home");
  await thumb.tap("[data-inbox]");
  await thumb.sees([`${DIALOG} [data-command]`, command]);
  await thumb.inspect("inbox");
  await thumb.tap(button("Always allow", DIALOG));
  await thumb.sees([`${DIALOG} button:enabled`, "Always in this workspace"]);
  await back();
  await thumb.seesNo(DIALOG);

  // A tap that comes as the question appears answers nothing.
  await script(`new MutationObserver((_, observer) => {
    const allow = [...document.querySelectorAll("[role=dialog] button")].find((it) => it.textContent.includes("Allow once"));
    if (allow) (observer.disconnect(), allow.click(), (window.wasTooSoon = true));
  }).observe(document.body, { childList: true, subtree: true })`);
  await thumb.tap("[data-inbox]");
  await thumb.sees([`${DIALOG} button:enabled`, "Allow once"]);
  expect([await script("wasTooSoon"), (await app.ok("approvals/list")).length, existsSync(made)]).toEqual([
    true,
    1,
    false,
  ]);
  await thumb.tap(button("Allow once", DIALOG));
  await eventually(() => existsSync(made) && readFileSync(made, "utf8")).toBe("shipped\n");

  // The inbox ignores a tap on what has only just taken another item's place.
  await eventually(async () => {
    if (await thumb.count(DIALOG)) await thumb.tap(button("it asks a question", DIALOG));
    await thumb.box("body");
    return thumb.count(DIALOG);
  }).toBe(0);
  await thumb.tap(button("Later", node("Builder")));
  await thumb.sees([node("Builder"), "The notes are written."]);
  // A turn that ends in plain sight is no news.
  await eventually(() => thumb.text("header [data-status]")).toBe("Idle");
  await thumb.inspect("chat");
  await back();
  await thumb.tap(row("t"));
  await eventually(() => thumb.screen("Shell")).toContain(command);
  await app.apply({ op: "remove_node", id: "t" });
  await thumb.sees(row("a"));

  // Wide, and narrow again.
  await thumb.tap(row("a"));
  await thumb.tap(COMPOSER);
  await thumb.typeIn(COMPOSER, "Half a thou");
  await thumb.resize({ width: 1200, height: 800 });
  await thumb.sees(".react-flow");
  await thumb.tap(labelled("Zoom out"));
  await thumb.box(node("Builder"));
  const view = await thumb.style(".react-flow__viewport", "transform");
  await thumb.resize({ width: PHONE.height, height: PHONE.width });
  await thumb.seesNo(".react-flow");
  await eventually(() => thumb.text(COMPOSER)).toBe("Half a thou");
  await thumb.resize({ width: 1200, height: 800 });
  await thumb.sees(".react-flow");
  await eventually(() => thumb.style(".react-flow__viewport", "transform")).toBe(view);
});

test("a terminal takes the keys that a phone lacks, and keeps its size unless that is borrowed", async () => {
  const app = await serve();
  const { type, shows, size } = await openShell(app, app.open);
  const before = [130, 30];
  const key = (name) => thumb.tap(name.includes("arrow") ? labelled(name) : button(name, KEYS));

  await type("cat -vT\n");
  await eventually(async () => (await app.status("t")).foreground).toContain("cat");
  for (const name of ["Esc", "Tab", "Up arrow", "Ctrl", "Left arrow", "Ctrl"]) await key(name);
  await type("a");
  await type("a\n");
  await shows(/\n\^\[\^I\^\[\[A\^\[\[1;5D\^Aa$/);
  await key("^C");
  await shows(/\$$/);
  await type("seq 200\n");
  await shows(/200\n\$$/);
  await thumb.swipe("[data-screen]", { x: 0, y: 200 });
  await shows(/\n1\d\d$/);

  // The grid is wider than the phone, so the view follows the cursor.
  await type(`: ${"wide ".repeat(22)}`);
  await shows(/wide$/);
  await eventually(() => thumb.style(".xterm", "translate")).toMatch(/^-\d/);
  expect((await thumb.box(".xterm-cursor")).x).toBeLessThan(PHONE.width);
  await type("\n");
  await shows(/\$$/);
  await thumb.inspect("terminal");
  expect(await size()).toEqual(before);

  await thumb.tap(labelled("Fit"));
  await eventually(async () => (await size())[0]).toBeLessThan(50);
  const [, rows] = await size();
  await thumb.devTools("Emulation.setSafeAreaInsetsOverride", { insets: { top: 47, bottom: 34 } });
  await eventually(() => bottomOf(KEYS)).toBe(PHONE.height - 34);
  expect((await thumb.box("header")).y).toBe(47);
  // Chromium cannot show an on-screen keyboard, so this is what one does to the page.
  await script(
    `(Object.defineProperty(visualViewport, "height", { value: 520 }), visualViewport.dispatchEvent(new Event("resize")))`,
  );
  await eventually(async () => (await size())[1]).toBeLessThan(rows - 10);
  expect(await bottomOf(KEYS)).toBe(520);
  await thumb.inspect("terminal-fitted");
  await thumb.tap(labelled("Back"));
  await eventually(size).toEqual(before);
});

test("the page hides its key, comes back after a lost line and a reload, and can reach no other server", async () => {
  const app = await serve();
  const line = await tunnel(app.open);
  const { type, shows, size } = await openShell(app, line.address);
  const { entries } = await thumb.devTools("Page.getNavigationHistory");
  expect(JSON.stringify(entries.map((it) => it.url))).not.toContain("patchbay_");

  line.cut();
  await thumb.sees(["[role=alert]", "Disconnected"]);
  await app.type("t", "echo meanwhile\r");
  await thumb.inspect("disconnected");
  line.mend();
  await thumb.seesNo("[role=alert]");
  await shows(/^meanwhile$/m);
  await type("echo again\n");
  await shows(/^again$/m);

  // A minute's sleep, in which the line died without a word.
  line.silence();
  await app.type("t", "echo overnight\r");
  await script(
    `(Date.now = ((now) => () => now() + 60000)(Date.now), document.dispatchEvent(new Event("visibilitychange")))`,
  );
  await shows(/^overnight$/m);
  await thumb.seesNo("[role=alert]");

  await thumb.tap(labelled("Fit"));
  await eventually(size).not.toEqual([130, 30]);
  await thumb.driver.navigate().refresh();
  await eventually(size).toEqual([130, 30]);
  await shows(/^again$/m);
  await thumb.tap(labelled("Back"));
  await thumb.tap(labelled("Add"));
  await thumb.tap(["[role=menuitem]", "Terminal"]);
  await eventually(() => thumb.screen("Terminal")).toBe("$");
  // No window has sized this one, so the phone does.
  await eventually(async () => (await app.ok("pty/list")).find((it) => it.node !== "t").cols).toBeLessThan(50);
  await expectNoWayOut(thumb);
});

test("in the composer Enter breaks the line, a tap completes, and a browser's dropped files are attached", async () => {
  const { app, model } = await builtinAgent(careful({ "to do.txt": "Feed the cat." }));
  await thumb.driver.get(app.open);
  await thumb.tap(row("a"));
  await thumb.tap(COMPOSER);
  await thumb.typeIn(COMPOSER, "Read\n@");
  await thumb.tap(option("to do.txt"));
  await eventually(() => thumb.text(COMPOSER)).toBe('Read\n@"to do.txt" ');

  const files = ["icons/128x128.png", "LICENSE"].map((it) => join(REPOSITORY, it));
  const drag = { ...(await thumb.middle(COMPOSER)), data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "drop"]) await thumb.devTools("Input.dispatchDragEvent", { type, ...drag });
  await thumb.sees(labelled("Remove LICENSE"));
  await thumb.inspect("composer");
  await thumb.tap(labelled("Send"));
  await eventually(() => model.requests).toHaveLength(1);
  expect(model.requests[0].text.match(/<file .*/g)).toEqual(['<file name="LICENSE">', '<file name="to do.txt">']);
  expect(model.requests[0].body.messages.at(-1).content).toMatchObject([{ type: "text" }, { type: "image_url" }]);
});

test("a Monitor that needs a password takes one that is never shown again, and its menu is tapped", async () => {
  const settings = [{ key: "token", label: "Token", type: "password", required: true }];
  const box = folders({
    "ci.1h.sh": `echo "\${#CROSSBAR_PLUGIN_TOKEN} letters"; echo ---; echo "Retry | shell=/bin/touch param1=retried"`,
    "ci.1h.sh.schema.json": JSON.stringify({ settings }),
  });
  const app = await serve(box, await startKeyring(box));
  await app.apply(add("m", "monitor", { label: "CI", path: "ci.1h.sh" }));
  await thumb.driver.get(app.open);
  await thumb.sees(`[aria-label='Needs you'] ${row("m")}`);
  await thumb.tap("[data-inbox]");
  await thumb.tap(["[data-item]", "Needs settings"]);
  await thumb.tap(button("Fill them in"));
  await thumb.typeIn("[name=token]", "a made-up token\n");
  await thumb.sees(["[data-title]", "15 letters"]);
  await thumb.tap(["[role=treeitem]", "/bin/touch retried"]);
  await eventually(() => existsSync(join(app.workspace, "retried"))).toBe(true);
  await thumb.inspect("monitor");

  await thumb.tap(labelled("More"));
  await thumb.tap(option("Plugin settings"));
  await thumb.sees("[name=token][placeholder^='Saved in the keyring']");
  expect(await thumb.text("[name=token]")).toBe("");
  await thumb.inspect("monitor-settings");
  await thumb.tap(labelled("Remove the saved Token"));
  await thumb.tap(button("Save"));
  await thumb.sees(["[data-status]", "Needs settings"]);
});
