// Writing to a chat's agent in the real window.

import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { acp } from "../support/acp";
import { builtin, chatModel, configure, use } from "../support/builtin";
import { REPOSITORY } from "../support/programs";
import { add } from "../support/serve";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, eventually, node, option, type User } from "./user";

const ICON = join(REPOSITORY, "icons/128x128.png");
const COMPOSER = `${node("Builder")} [data-composer]`;
const FIELD = `${COMPOSER} textarea`;
const QUEUED = `${COMPOSER} ol li`;
const ALERT = `${COMPOSER} [role=alert]`;
const chip = (text) => [`${COMPOSER} ul li`, text];
const labelled = (label, within = COMPOSER) => `${within} button[aria-label^="${label}"]`;

const scene = new Scene();
let user: User;
let model;

// Each test has a model of its own, and the default rules.
beforeEach(async () => {
  model = await chatModel();
  writeFileSync(join(scene.folders.data, "config.toml"), `theme = "${process.env.PATCHBAY_SCREENSHOTS ?? "system"}"\n`);
  configure(scene.folders, model);
});

const ask = (command, body = {}) =>
  user.driver.executeAsyncScript(
    "__TAURI_INTERNALS__.invoke(arguments[0], arguments[1]).then(arguments[2], arguments[2])",
    command,
    body,
  );
const boxHas = (text) => eventually(() => user.text(FIELD)).toBe(text);
const current = async () => (await ask("sessions_list", { node: "a" })).find((it) => it.current);
const isIdle = () => eventually(async () => (await ask("agents_list"))[0].state).toBe("idle");
const lastPrompt = () => model.requests.at(-1).body.messages.findLast(({ role }) => role === "user").content;
const lastWords = () => [lastPrompt()].flat().map((it) => it.text ?? it)[0];

async function clear() {
  await user.press("ctrl+a", "BackSpace");
  await boxHas("");
}

/** Types the rest, presses Enter, and waits for the turn's end. */
async function send(text = "") {
  const count = model.requests.length;
  await user.typeIn(FIELD, `${text}\n`);
  await eventually(() => model.requests.length).toBeGreaterThan(count);
  await isIdle();
}

async function beginLongTurn(step = { words: "Working on it", hangs: true }) {
  model.steps.push(step);
  await user.typeIn(FIELD, "Take your time\n");
  await eventually(() => model.steps).toEqual([]);
  await user.sees(labelled("Stop"));
}

test("Enter sends, Shift+Enter grows the box, and a composition's Enter does neither", async () => {
  scene.write("my notes/to do.md", "Feed the cat.\n");
  scene.write("big.log", "a long line\n".repeat(3000));
  scene.write(".env", "PASSWORD=hunter2hunter2\n");
  scene.write("private/pay.csv", "salaries\n");
  scene.write("../outside.txt", "from elsewhere\n");
  symlinkSync(".env", join(scene.project, "alias.txt"));
  symlinkSync("../outside.txt", join(scene.project, "away.txt"));
  scene.write(".agents/skills/release/SKILL.md", "---\ndescription: Cuts a release.\n---\nBump the version first.\n");
  await scene.arrange(
    builtin("a", { label: "Builder", x: 20, y: 20, width: 640, height: 620 }),
    add("n", "note", { label: "Launch plan", text: "Ship it.", x: 720, y: 20 }),
  );
  user = await scene.openDesktop(scene.project);
  const { height } = await user.box(FIELD);
  await scene.portray("composer-empty");
  await user.click(FIELD);
  await user.typeIn(FIELD, "\nFirst");
  await user.press("shift+Return");
  await user.type("second");
  await boxHas("First\nsecond");
  expect((await user.box(FIELD)).height).toBeGreaterThan(height);

  // GTK's own input method composes a character from its number, and Enter ends that.
  await user.press("ctrl+shift+u", "e", "9", "Return");
  await boxHas("First\nsecondé");
  await send();
  expect(model.requests).toHaveLength(1);
  expect(lastWords()).toBe("First\nsecondé");
  await boxHas("");
});

test("Up and Down go through what was sent, and end at the unsent text", async () => {
  await send("Another");
  await user.type("unsent");
  await user.press("Up");
  await boxHas("Another");
  await user.press("Up", "Up");
  await boxHas("First\nsecondé");
  await user.press("Down", "Down");
  await boxHas("unsent");
  await clear();
});

test("a mentioned file goes along, unless it is large or kept from the agent, and a node needs a wire", async () => {
  await ask("policy_set", { agent: "a", rules: [{ permission: "read", pattern: "private/*", action: "deny" }] });
  await user.type("Read @todo");
  await user.sees(option("to do.md"));
  await scene.portray("composer-files");
  await user.press("Tab");
  await boxHas('Read @"my notes/to do.md" ');
  await user.press("ctrl+z");
  await boxHas("Read @todo");
  await user.press("ctrl+shift+z");
  await boxHas('Read @"my notes/to do.md" ');
  await user.type("@big.log, @.env, @alias.txt, @away.txt, @private/pay.csv, @nothing and @laun");
  await eventually(() => user.text(FIELD)).toMatch(/@laun$/);
  for (const text of ["to do.md14 B", "big.logpath only: large", ".envpath only: restricted"])
    await user.sees(chip(text));
  await user.sees(chip("pay.csvpath only: restricted"));
  await user.sees(option("not wired"));
  await audit(user, "the composer's list", COMPOSER);
  await user.click(option("Launch plan"));
  await user.sees([COMPOSER, "“Launch plan” is not wired"]);
  await scene.portray("composer-mentions");
  expect((await ask("canvas_get")).connections).toEqual([]);
  await user.click(button("Wire it"));
  await user.seesNo([COMPOSER, "not wired"]);
  expect((await ask("canvas_get")).connections).toHaveLength(1);

  await send();
  expect(lastWords().match(/<file .*/g)).toEqual(['<file name="my notes/to do.md">']);
  expect(lastWords()).toContain("Feed the cat.");
  expect(lastWords()).toContain('and @"Launch plan"');
});

test("a shell command joins the conversation, and slash commands reach the chat or the agent", async () => {
  await user.type("!echo $((6 * 7)) > answer; cat answer");
  await eventually(() => user.text(FIELD)).toMatch(/cat answer$/);
  await user.sees([`${node("Builder")} [data-composer=shell]`, "Shell command"]);
  await scene.portray("composer-shell");
  await user.press("Return");
  await eventually(() => scene.read("answer")).toBe("42\n");
  await isIdle();
  expect(model.requests).toEqual([]);

  await user.type("/");
  await user.sees(option("Cuts a release."));
  await scene.portray("composer-commands");
  await user.type("rel\t");
  await boxHas("/release ");
  await send();
  expect(lastWords()).toContain("Bump the version first.");
  expect(model.requests[0].text).toMatch(/<output exit_code="0">\s*42/);

  await user.type("/compact\n");
  await eventually(() => model.summaries).toHaveLength(1);
  await isIdle();
  const first = await current();
  await user.type("/fork\n");
  await eventually(async () => (await current()).forked_from?.session).toBe(first.id);
  await send("/new Afresh");
  expect(model.requests.at(-1).body.messages).toHaveLength(2);
  expect(lastWords()).toBe("Afresh");

  await user.type("/plan\n");
  await user.sees(`${labelled("Plan mode")}[aria-pressed=true]`);
  await user.press("ctrl+shift+semicolon");
  await user.sees(`${labelled("Plan mode")}[aria-pressed=false]`);
  expect(model.requests).toHaveLength(2);
});

test("during a turn a message is queued, edited, cancelled or steered in, and Esc gives the queue back", async () => {
  let goOn;
  const held = new Promise((resolve) => (goOn = resolve));
  await beginLongTurn(() => held.then(() => use("read", { path: "check.sql" })));
  model.steps.push({ words: "Working on it", hangs: true });
  await user.type("one\ntwo\nthree\nfour\nfive");
  await eventually(() => user.count(QUEUED)).toBe(4);
  await scene.portray("composer-queue");
  await audit(user, "the composer's queue", COMPOSER);
  await user.press("ctrl+Return");
  await eventually(() => user.count(QUEUED)).toBe(5);
  await user.click(labelled("Cancel", QUEUED));
  await user.seesNo([QUEUED, "one"]);
  await user.click(labelled("Send now", QUEUED));
  await user.sees([QUEUED, "Next steptwo"]);
  await user.click(labelled("Edit", QUEUED));
  await boxHas("three");

  goOn();
  await eventually(() => model.requests).toHaveLength(2);
  expect(model.requests[1].text.match(/^(one|two|three|four|five)$/gm)).toEqual(["five", "two"]);
  await user.press("Escape");
  await boxHas("four\n\nthree");
  await isIdle();
  expect(model.requests).toHaveLength(2);
  await clear();
});

test("a message that cannot steer is sent now by stopping the turn, and the others keep waiting", async () => {
  await beginLongTurn();
  for (const text of ["patient", "urgent"]) await ask("messages_send", { node: "a", text });
  await eventually(() => user.count(QUEUED)).toBe(2);
  await user.click(labelled("Send now, stopping", `${QUEUED}:last-child`));
  await eventually(() => model.requests).toHaveLength(3);
  expect(model.requests[2].text.match(/^(patient|urgent)$/gm)).toEqual(["urgent", "patient"]);
  await isIdle();
});

test("a message that looks like a command returns to the box as a message", async () => {
  await beginLongTurn();
  await ask("messages_send", { node: "a", text: "!important" });
  await user.click(labelled("Edit", QUEUED));
  await boxHas(" !important");
  await clear();
  await ask("messages_send", { node: "a", text: "/new is broken" });
  await user.sees(QUEUED);
  await user.click(labelled("Stop"));
  await boxHas(" /new is broken");
  await clear();
  await isIdle();
});

test("while another conversation is read, it says that sending returns to the current one", async () => {
  await beginLongTurn();
  await user.type("/sessions\n");
  await user.click(["[role=dialog] button", "First"]);
  await user.sees([COMPOSER, "Sending returns to the current conversation, “Afresh”"]);
  await scene.portray("composer-visiting");
  await user.click(FIELD);
  await user.typeIn(FIELD, "Back\n");
  await user.seesNo([COMPOSER, "Sending returns"]);
  await user.sees(QUEUED);
  await user.click(labelled("Stop"));
  await boxHas("Back");
  await clear();
});

test("a message that is refused stays, with the reason", async () => {
  const long = "a few words\n".repeat(4500);
  await scene.putOnClipboard(long);
  await user.press("ctrl+v");
  await boxHas(long);
  await user.press("Return");
  await user.sees([ALERT, "larger than the limit of 50 KiB"]);
  await boxHas(long);
  await scene.portray("composer-refused");
  await clear();
  await user.seesNo(ALERT);
});

test("a dropped image is attached, another file is mentioned, and a bad image is refused", async () => {
  scene.write("huge.png", Buffer.concat([readFileSync(ICON), Buffer.alloc(6 << 20)]));
  scene.write("fake.png", Buffer.from([0, 1, 2]));
  const paths = ["huge.png", "fake.png", "my notes/to do.md"].map((it) => join(scene.project, it));
  await scene.dropFiles(await user.middle(node("Builder")), [ICON, ...paths], "composer-drop");
  await user.sees([ALERT, "“huge.png” is 6 MiB, over the limit of 5 MiB. “fake.png” is neither a PNG"]);
  await boxHas('@"my notes/to do.md" ');
  await scene.portray("composer-images");
  await user.click(labelled("Remove 128x128.png"));
  await user.seesNo(`${COMPOSER} img`);
  await clear();
  expect((await ask("canvas_get")).nodes).toHaveLength(2);
});

test("a picked image is a message by itself", async () => {
  await user.driver.findElement({ css: `${COMPOSER} input[type=file]` }).sendKeys(ICON);
  await user.sees(`${COMPOSER} img`);
  await send();
  expect(lastPrompt()).toMatchObject([{ text: "[128x128.png]" }, { type: "image_url" }]);
  await user.seesNo(`${COMPOSER} img`);
});

test("a draft with a pasted image outlasts culling, a reload and a restart, but not being sent", async () => {
  const isBack = (text) => boxHas(text).then(() => user.sees(`${COMPOSER} img`));
  await scene.putOnClipboard(readFileSync(ICON), "image/png");
  await user.press("ctrl+v");
  await user.sees(`${COMPOSER} img`);
  await user.type("What");
  await user.press(...Array(6).fill("ctrl+shift+minus"));
  await user.seesNo(FIELD);
  await user.press("ctrl+shift+1", "ctrl+shift+0");
  await isBack("What");

  await user.click(FIELD);
  await user.driver.executeScript(`addEventListener("keyup", ({ key }) => key === "s" && location.reload())`);
  await user.typeIn(FIELD, " is");
  await user.sees(`${FIELD}:not(:focus)`);
  await isBack("What is");

  await user.click(FIELD);
  await user.typeIn(FIELD, " this?");
  await boxHas("What is this?");
  await restart();
  await isBack("What is this?");

  await user.click(FIELD);
  await send();
  expect(lastPrompt()).toMatchObject([
    { text: "What is this?" },
    { image_url: { url: expect.stringMatching(/^data:image\/png;base64,iVBOR/) } },
  ]);
  expect(await ask("chats_get_draft", { node: "a" })).toEqual({ text: "", files: [] });
});

async function restart() {
  await user.closeWindow();
  await eventually(() => scene.isOpen).toBe(false);
  await scene.quit();
  user = await scene.openDesktop(scene.project);
}

test("in a worktree, mentions are that tree's files, under the same rules", async () => {
  const git = (...args) => execFileSync("git", args, { cwd: scene.project, env: scene.env });
  git("add", "check.sql", "private");
  git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Begin");
  const { path } = await ask("worktrees_create", { node: "a", branch: "fix" });
  writeFileSync(join(path, "check.sql"), "-- on the branch\n");
  writeFileSync(join(path, "branch-only.txt"), "new here\n");
  await user.click(FIELD);
  await user.typeIn(FIELD, "@b");
  await user.sees(option("branch-only.txt"));
  expect(await user.count(option("big.log"))).toBe(0);
  await user.press("Return");
  await boxHas("@branch-only.txt ");
  await send("@check.sql @private/pay.csv ");
  expect(lastWords().match(/<file .*\n.*/g)).toEqual([
    '<file name="branch-only.txt">\nnew here',
    '<file name="check.sql">\n-- on the branch',
  ]);
});

test("at 300 px wide every control is inside the composer, and none covers another", async () => {
  await ask("canvas_apply", { changes: [{ op: "update_node", id: "a", width: 300, height: 360 }] });
  await beginLongTurn();
  await user.type("And then the rest of it, in more words than fit on a line");
  await eventually(() => user.text(FIELD)).toMatch(/line$/);
  await user.sees(button("Steer now"));
  await scene.portray("composer-narrow");
  const [whole, ...controls] = await user.driver.executeScript(
    `return [...document.querySelectorAll(arguments[0])].map((it) => it.getBoundingClientRect().toJSON())`,
    `${COMPOSER}, ${COMPOSER} button`,
  );
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(controls.length).toBeGreaterThan(5);
  expect(controls.filter((it) => it.left < whole.left || it.right > whole.right || it.width < 20)).toEqual([]);
  expect(controls.filter((a) => controls.some((b) => a !== b && meet(a, b)))).toEqual([]);
  await user.press("Escape");
  await isIdle();
});

test("an ACP agent's modes can be chosen, and what a driver lacks is not offered", async () => {
  const place = (label, y) => ({ label, x: 340, y, width: 460, height: 300 });
  const changes = [acp("b", place("Able", 20)), acp("p", place("Plain", 340), "--plain")];
  await ask("canvas_apply", { changes: [{ op: "remove_node", id: "n" }, ...changes] });
  const [able, plain] = ["Able", "Plain"].map((label) => `${node(label)} [data-composer]`);
  const status = async (id) => (await ask("chats_list")).find((it) => it.node === id);
  await user.click(labelled("Mode: ", able));
  await user.sees("[role=menuitem]");
  await scene.portray("composer-modes");
  await user.click("[role=menuitem]:last-child");
  await eventually(() => status("b")).toMatchObject({ mode: "plan" });
  await user.sees(`${able} textarea:focus`);

  await eventually(() => status("p")).toMatchObject({ process: { state: "running" } });
  expect((await user.labels(`${plain} button`)).join()).not.toMatch(/Attach|mode/i);
  await user.click(`${plain} textarea`);
  await user.typeIn(plain, "/");
  await user.sees(option("/new"));
  expect(await user.text("[role=listbox]")).not.toMatch(/\/(plan|fork|clone|model)/);
  await scene.putOnClipboard(readFileSync(ICON), "image/png");
  await user.press("ctrl+v");
  await user.sees([`${plain} [role=alert]`, "This agent takes no images."]);
});
