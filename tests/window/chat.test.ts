// Conversations in the real window: the built-in agent's, and an ACP agent's.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { acp, toolCall } from "../support/acp";
import { builtin, chatModel, configure, refuse, SUMMARY, use } from "../support/builtin";
import { seedConversation } from "../support/conversations";
import { REPOSITORY } from "../support/programs";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
const [BUILDER, VETERAN] = [node("Builder"), node("Veteran")];
const LOG = `${BUILDER} [data-conversation]`;
const LONG = `${VETERAN} [data-conversation]`;
const CONTEXT = 2_000_000;

let user: User;

/** A model lasts for one test. */
async function newModel() {
  const model = await chatModel({ context: CONTEXT });
  scene.write("../data/config.toml", "");
  configure(scene.folders, model, { context: CONTEXT, more: "vision = true\nprice = { input = 3, output = 15 }" });
  return model;
}

async function send(text, chat = BUILDER) {
  const field = `${chat} [data-composer] textarea`;
  await user.click(field);
  await user.typeIn(field, text);
  await eventually(() => user.text(field)).toContain(text.replace(/^!/, ""));
  await user.press("Return");
}

const statusIs = (text, chat = BUILDER) => eventually(() => user.text(`${chat} [data-status]`)).toContain(text);
const look = (script, ...values) => user.driver.executeScript(script, ...values);
const call = (command, body) => look("return __TAURI_INTERNALS__.invoke(...arguments)", command, body);

/** An answer that says what the test writes to it. */
const dictation = () => new PassThrough({ objectMode: true });

/** Brings it into view with the keyboard's focus, as Tab would. */
async function reach(target) {
  await user.sees(target);
  const script = `const [selector, text = ""] = [arguments[0]].flat();
    [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text)).focus()`;
  await look(script, target);
  await user.click(target);
}

async function choose(index, action) {
  await reach(`${LOG} [data-message="${index}"] > [aria-haspopup=menu]`);
  await user.click(option(action));
}

/** The first message in view, and how far its top is above the view's. */
async function place() {
  await user.box(LONG);
  const script = `const view = document.querySelector(arguments[0]), { top } = view.getBoundingClientRect();
    const rows = [...view.querySelectorAll("[data-message]")].map((it) => [+it.dataset.message, it.getBoundingClientRect()]);
    const [index, box] = rows.filter(([, box]) => box.bottom > top + 1).sort(([a], [b]) => a - b)[0] ?? [];
    return box && { index, above: Math.round(top - box.top) };`;
  return look(script, LONG);
}

/** Once the wheel's smooth scrolling has ended. */
async function restingPlace() {
  let last;
  await eventually(async () => last === (last = JSON.stringify(await place())) && last !== "null").toBe(true);
  return JSON.parse(last);
}

const distanceToEnd = () =>
  look(
    "const it = document.querySelector(arguments[0]); return it.scrollHeight - it.scrollTop - it.clientHeight",
    LONG,
  );

test("a turn shows its calls, and waits in the chat for an approval and an answer", async () => {
  const model = await newModel();
  await scene.arrange(
    builtin("a", { label: "Builder", x: 20, y: 20, width: 680, height: 760 }),
    builtin("v", { label: "Veteran", x: 720, y: 20, width: 520, height: 600 }),
  );
  await seedConversation(scene.folders, "v", 5000);
  user = await scene.openDesktop(scene.project);
  await statusIs("Idle");
  await user.sees([LOG, "What should Builder do?"]);
  await scene.portray("chat-empty");

  const items = [
    { text: "Find the orphaned orders", status: "done" },
    { text: "Order them by total", status: "in_progress" },
  ];
  model.steps.push(
    { reasoning: "The query is in check.sql.\nIt should be read first.", calls: [use("read", { path: "check.sql" })] },
    [
      use("todo", { items }),
      use("edit", { path: "check.sql", old: "customers);", new: "customers)\nORDER BY total;" }),
    ],
    use("shell", { command: "sqlite3 app.db < check.sql; exit 3" }),
    use("question", { text: "Delete the <b>orphaned</b> orders?", options: ["Delete them", "Keep them"] }),
    "I left them as they are. To see them:\n\n```sql\nSELECT id FROM orders;\n```",
  );
  await send("Tidy the orders");
  await user.sees([`${LOG} article [data-change=added]`, "ORDER BY total;"]);
  await user.sees(["[data-inbox]", "1 need"]);
  expect(await user.count(["li", "Builder needs your approval"])).toBe(0);
  await scene.portray("chat-approval");
  await audit(user, "an approval", BUILDER);
  expect(scene.read("check.sql")).not.toContain("ORDER BY");
  await user.click(button("Allow once", LOG));
  await user.sees([`${LOG} [data-call=edit]`, "+2 −1"]);
  await user.sees([`${LOG} article`, "sqlite3 app.db"]);
  await user.click(`${LOG} article h2`);
  await user.click(button("Allow once", LOG));
  await user.sees([`${LOG} [data-call=shell] [data-exit]`, "exit 3"]);
  expect(await user.text(`${LOG} [data-call=shell] [data-output]`)).toContain("Grinder");

  await statusIs("Needs you: it asks a question");
  await user.sees([`${LOG} [data-question]`, "Delete the <b>orphaned</b> orders?"]);
  await scene.portray("chat-question");
  await user.click(button("Keep them", LOG));
  await user.sees(`${BUILDER} [data-composer] textarea:focus`);
  await user.sees([`${LOG} [data-fence] span`, "SELECT"]);
  expect(model.requests.at(-1).results.at(-1)).toBe("The human answered: Keep them");
  await user.sees([`${BUILDER} [data-todos]`, "1 of 2 doneOrder them by total"]);
  await user.sees([`${LOG} [data-patch]`, "1 file changedcheck.sql"]);
  await eventually(() => user.text(`${BUILDER} [data-meters]`)).toMatch(/^\d+% · \$0\.\d+$/);
  await scene.portray("chat-turn");
  await audit(user, "a finished turn", BUILDER);
});

test("a call leads to its record, and the turn to its changes", async () => {
  await user.click(`${LOG} [data-patch]`);
  await user.sees([`${DIALOG} [data-change=added]`, "ORDER BY total;"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);

  await reach(`${LOG} [data-call=shell] [data-fold]`);
  await user.sees([`${LOG} [data-call=shell] [data-output]`, "Kettle"]);
  await scene.portray("chat-unfolded");
  await reach(button("Record", LOG));
  await user.sees(["aside[aria-label=Activity] section[aria-label=Run]", "exit 3"]);
  await user.click(button("Activity", "header"));
  await user.seesNo("aside[aria-label=Activity]");
});

test("an abort keeps what was said, and a fork goes on without it", async () => {
  const model = await newModel();
  model.steps.push({ words: "Half a thought", hangs: true });
  await send("Think it over");
  await user.sees([LOG, "Half a thought"]);
  await user.click(`${BUILDER} [data-composer] [aria-label^=Stop]`);
  await user.sees([`${LOG} [data-ending=aborted]`, "Continue"]);
  await eventually(() => model.abandoned).toBe(1);

  await choose(5, "Fork from here");
  await user.seesNo([LOG, "Half a thought"]);
  await send("Another way");
  await user.sees([`${LOG} [data-message="7"]`, "Done."]);
  expect(model.requests.at(-1).text).toContain("I left them as they are.");
  expect(model.requests.at(-1).text).not.toContain("Think it over");
});

test("a rewind takes back the conversation and the code", async () => {
  await user.click(`${LOG} [data-message="7"] p`);
  await user.press("Home");
  await choose(0, "Rewind");
  await user.click(button("Rewind", DIALOG));
  await user.sees([LOG, "What should Builder do?"]);
  expect(scene.read("check.sql")).not.toContain("ORDER BY");
  await eventually(() => user.text(`${BUILDER} [data-composer] textarea`)).toBe("Tidy the orders");
});

test("a retry counts down, and a failure offers what mends it", async () => {
  const model = await newModel();
  model.steps.push(refuse(429, "Slow down", { "retry-after": "2" }), refuse(401, "Incorrect API key"));
  await send(" once more");
  await eventually(() => user.text(`${LOG} [data-retry]`)).toMatch(/Retry 1 in \d s[^]*Slow down/);
  await user.sees([`${LOG} [data-ending=failed]`, "Incorrect API key"]);
  await statusIs("the turn failed");
  await scene.portray("chat-failed");
  await user.click(button("providers", LOG));
  await user.sees([DIALOG, model.url]);
  await user.press("Escape");
  await user.seesNo(DIALOG);

  await user.click(button("Try again", LOG));
  await user.sees([LOG, "Done."]);
  expect(model.requests.at(-1).body.messages.at(-1).content).toMatch(/Tidy the orders once more$/);

  await call("usage_set_cap", { node: "a", cap: { tokens: 1 } });
  await send("And again");
  await user.click(button("caps", LOG));
  await user.sees([DIALOG, "Builder"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
  await call("usage_set_cap", { node: "a", cap: {} });
});

test("a plan is accepted in the chat, and a subagent's conversation opens from its call", async () => {
  const model = await newModel();
  await call("sessions_create", { node: "a", plan: true });
  model.steps.push(
    use("plan", { text: "1. **Count** the orders\n2. Report" }),
    use("subagent", { task: "Count them" }),
  );
  model.steps.push("There are three.", "Three, I hear.");
  await user.sees([LOG, "What should Builder do?"]);
  await send("Make a plan");
  await user.sees([`${LOG} [data-call=plan] li strong`, "Count"]);
  await user.sees(button("Accept the plan", LOG));
  await scene.portray("chat-plan");
  await user.click(button("Accept the plan", LOG));
  await user.sees([LOG, "Three, I hear."]);
  await user.click(button("Open", `${LOG} [data-call=subagent]`));
  await user.sees([`${LOG} [data-sender]`, "The task that this subagent was given"]);
  await user.sees([LOG, "There are three."]);
  await user.click(`${BUILDER} [data-sessions] button`);
  await user.sees([LOG, "Three, I hear."]);
});

test("the human's own command shows all of an output that the model gets cut", async () => {
  await send("!seq 5000");
  await user.sees([`${LOG} [data-role=user] [data-call]`, "You ranseq 5000exit 0"]);
  const whole = Array.from({ length: 5000 }, (_, at) => at + 1).join("\n");
  await eventually(() => user.text(`${LOG} [data-role=user] [data-output]`)).toBe(whole);
});

test("output shows as it comes, and so do a steering prompt with its files and a summary", async () => {
  const model = await newModel();
  await call("policy_set", { rules: [{ permission: "*", pattern: "*", action: "allow" }] });
  model.steps.push(use("shell", { command: "echo begun; until [ -e go ]; do sleep 0.05; done" }), "An icon.");
  await call("messages_send", { node: "a", text: "Wait for it" });
  await user.sees([`${LOG} [data-call][data-state=running] [data-output]`, "begun"]);
  const files = [
    { name: "icon.png", mime: "image/png", data: readFileSync(join(REPOSITORY, "icons/128x128.png"), "base64") },
    { name: "notes.txt", mime: "text/plain", data: Buffer.from("Café at ten").toString("base64") },
  ];
  await call("messages_send", { node: "a", text: "Look at these", files, steer: true });
  scene.write("go", "");
  await user.sees([`${LOG} [data-sender]`, "You, during the turn"]);
  await statusIs("Idle");
  await eventually(() => look("return document.querySelector(arguments[0]).naturalWidth", `${LOG} img`)).toBe(128);
  await call("messages_send", { node: "a", text: "/compact" });
  await user.sees(`${LOG} [data-compaction]`);
  await statusIs("Idle");
  await user.click(`${LOG} [data-compaction] [data-fold]`);
  await user.sees([`${LOG} [data-compaction]`, SUMMARY]);
  await scene.portray("chat-steered");
  await reach(button("notes.txt", LOG));
  await user.sees([DIALOG, "Café at ten"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("hostile Markdown stays text, and loads nothing", async () => {
  const model = await newModel();
  const tags = `<img src=x onerror="window.isHit = true"><script>window.isHit = true</script>`;
  const links = `![pixel](${model.url}/pixel.png) [press](javascript:window.isHit=true)`;
  model.steps.push(`${tags}\n\n<iframe src="${model.url}"></iframe>\n\n${links}\n\n- [ ] tick`);
  await call("sessions_create", { node: "a" });
  await send("<u>Read</u> the page");
  await user.sees([`${LOG} .markdown`, tags]);
  await user.sees([`${LOG} [data-role=user]`, "<u>Read</u> the page"]);
  await user.sees([`${LOG} [data-unloaded]`, "pixel"]);
  await statusIs("Idle");
  await user.click([`${LOG} a`, "press"]);
  await user.sees(["li", "Only http, https and mailto links are opened."]);
  expect(await user.count(`${LOG} :is(img, script, iframe, u, [href], .markdown input:enabled)`)).toBe(0);
  expect(await look("return window.isHit")).toBe(null);
});

test("a drag selects text across messages, and keys in the chat leave the node alone", async () => {
  const frame = await user.box(BUILDER);
  const [from, to] = [await user.box(`${LOG} [data-text]`), await user.box([`${LOG} a`, "press"])];
  await user.drag({ x: from.x + 1, y: from.y + 8 }, { x: to.x + to.width + 20, y: to.y + 8 });
  expect(await look("return String(getSelection())")).toMatch(/^<u>Read<\/u> the page\s+<img[^]*press\s*$/);
  await user.press("Down", "Delete", "Escape");
  await user.sees(".react-flow__node[data-id=a]:focus");
  expect(await user.box(BUILDER)).toEqual(frame);
});

test("of 5,000 messages only those in view are in the page, from the last to the first", async () => {
  const isBounded = async () => expect(await user.count(`${LONG} [data-message]`)).toBeLessThan(40);
  await user.sees([`${LONG} [data-message="4999"]`, "Step 4999"]);
  await eventually(distanceToEnd).toBeLessThan(2);
  await isBounded();
  await user.click([`${LONG} h2`, "Step 4999"]);
  // Measuring the messages that come into view must not cut the wheel short.
  await look("window.turned = 0; addEventListener('wheel', ({ deltaY }) => (turned -= deltaY), true)");
  await user.wheel(LONG, "up", 20);
  await eventually(() => look("return turned")).toBeGreaterThan(1000);
  await eventually(async () => (await distanceToEnd()) / (await look("return turned"))).toBeGreaterThan(0.9);
  await isBounded();
  await user.press("Home");
  await eventually(place).toEqual({ index: 0, above: expect.any(Number) });
  await user.sees([LONG, "Step 4"]);
  await isBounded();
  await user.click(`${VETERAN} [data-jump]`);
  await eventually(distanceToEnd).toBeLessThan(2);
  await user.seesNo(`${VETERAN} [data-jump]`);
  await isBounded();
});

test("an answer is followed only while the reader is at the end", async () => {
  const [model, words] = [await newModel(), dictation()];
  let said = 0;
  async function say(count) {
    for (const last = said + count; said < last;) words.write(`Paragraph ${++said}.\n\n`);
    await user.sees([`${LONG} p`, `Paragraph ${said}.`]);
  }
  model.steps.push({ words });
  await send("Go on", VETERAN);
  await say(40);
  await eventually(distanceToEnd).toBeLessThan(2);

  await user.wheel(LONG, "up", 4);
  await user.sees(`${VETERAN} [data-jump]`);
  const inAnswer = await restingPlace();
  expect(inAnswer.index).toBe(5001);
  await say(10);
  expect(await place()).toEqual(inAnswer);

  // Past the messages that were loaded at first.
  await look("document.querySelector(arguments[0]).scrollTop -= 9000", LONG);
  await user.wheel(LONG, "up", 2);
  const earlier = await restingPlace();
  expect(earlier.index).toBeLessThan(4950);
  await say(10);
  expect(await place()).toEqual(earlier);
  await scene.portray("chat-reading");

  await user.click(`${VETERAN} [data-jump]`);
  await say(10);
  await eventually(distanceToEnd).toBeLessThan(2);
  words.end();
  await statusIs("Idle", VETERAN);
  expect(await user.count([`${LONG} p`, "Paragraph"])).toBe(said);
});

test("the place and the folds outlast a zoom to cards and back, and rows meet at any zoom", async () => {
  await user.press("Home");
  await reach(`${LONG} [data-message="1"] [data-reasoning] [data-fold]`);
  await user.wheel(LONG, "down", 1);
  await eventually(async () => (await place()).index).toBe(1);
  const before = await restingPlace();
  await user.click(await user.emptySpot());
  await user.zoomTo("50%");
  await user.press("ctrl+shift+minus", "ctrl+shift+minus");
  await user.sees([`${VETERAN} [data-card]`, "Paragraph 70."]);
  await scene.portray("chat-cards");

  await user.zoomTo("50%");
  await user.sees(`${LONG} [data-message="1"] [data-reasoning] [aria-expanded=true]`);
  const [upper, lower] = [await user.box(`${LONG} [data-message="3"]`), await user.box(`${LONG} [data-message="4"]`)];
  expect(lower.y).toBeCloseTo(upper.y + upper.height, 0);
  await user.zoomTo("100%");
  await eventually(place).toEqual(before);
});

test("an ACP agent's own calls get cards, and its dead process shows why, with a restart", async () => {
  const [GUEST, CHAT] = [node("Guest"), `${node("Guest")} [data-conversation]`];
  const guest = acp("g", { label: "Guest", x: 720, y: 20, width: 520, height: 600 });
  await call("canvas_apply", { changes: [{ op: "remove_node", id: "v" }, guest] });
  await statusIs("Idle", GUEST);
  const ticket = toolCall("1", { title: "Open ticket 41", kind: "other", status: "completed" });
  const script = [ticket, "Dying", { stderr: "panic: <b>out of cheese</b>\n" }, { exit: 3 }];
  await call("messages_send", { node: "g", text: JSON.stringify(script) });
  await user.sees([`${CHAT} [data-call]`, "Open ticket 41"]);
  await user.sees([`${CHAT} [data-dead]`, "exited with code 3"]);
  expect(await user.text(`${CHAT} [data-dead] [data-output]`)).toBe("panic: <b>out of cheese</b>");
  await statusIs("Not running", GUEST);
  await eventually(() => user.count([`${CHAT} [data-ending=failed]`, "exited with code 3"])).toBe(1);
  await scene.portray("chat-dead");
  await audit(user, "a dead process", GUEST);

  await user.click(button("Restart", CHAT));
  await user.seesNo(`${CHAT} [data-dead]`);
  await send("Back?", GUEST);
  await user.sees([CHAT, "You said: Back?"]);
  await user.click(`${CHAT} [data-message="0"] > [aria-haspopup=menu]`);
  await eventually(() => user.text("[role=menu]")).toMatch(/^Copy\s*$/);
});
