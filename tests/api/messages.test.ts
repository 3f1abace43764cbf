// Messages between agents, from the human and from Schedules.
import { expect, test } from "vitest";
import { agentStatus, becomes, prompts, scripted, scriptedClaude } from "../support/scripted";
import { add, external, folders, serve, wire } from "../support/serve";

/** An external Planner `p`, wired to a hosted agent `a`. */
async function pair(guardrail?) {
  const box = folders();
  const app = await serve(box);
  await app.apply(external("p", "Planner"), scripted(box, "a"), wire("p", "a", { guardrail }));
  await becomes(app, "a", { state: "idle" });
  const planner = await app.agent("p");
  return { box, app, planner, send: (text) => planner.ok("message_send", { node: "a", text }) };
}

const statuses = async (app) => (await app.ok("messages/list")).map((it) => it.status).toReversed();
const settle = (app, ...expected) => expect.poll(() => statuses(app)).toEqual(expected);
const labelled = (id, text) =>
  `[Patchbay ${id} from the agent "Planner", not from the human. To answer, use message_send with node "p"]\n${text}\n[End of ${id}]`;

test("messages arrive once each, in order, labelled, and only between turns", async () => {
  const { box, app, send } = await pair();
  const first = await send("HOLD on\r\nplease");
  await settle(app, "delivered");
  const later = [await send("zwei ✓ 二"), await send("three")];
  expect(later).toMatchObject([{ status: "queued" }, { status: "queued" }]);
  await becomes(app, "a", { state: "working" });
  expect(await statuses(app)).toEqual(["delivered", "queued", "queued"]);
  await app.type("a", "\t");
  await settle(app, "delivered", "delivered", "delivered");
  const expected = [
    labelled(first.id, "HOLD on\nplease"),
    labelled(later[0].id, "zwei ✓ 二"),
    labelled(later[1].id, "three"),
  ];
  expect(prompts(box, "a")).toEqual(expected);
  expect(await app.ok("messages/list", { before: later[0].id, node: "p" })).toMatchObject([
    { id: first.id, from: "p", from_label: "Planner", origin: "agent", to: "a" },
  ]);
});

test("a message waits for the human's draft, which is kept and not sent", async () => {
  const { box, app, send } = await pair();
  await app.type("a", "abc");
  const { id } = await send("Hello");
  await becomes(app, "a", { state: "idle", has_draft: true });
  await app.type("a", "def\r");
  await settle(app, "delivered");
  expect(prompts(box, "a")).toEqual(["abcdef", labelled(id, "Hello")]);
});

test("a draft counts though it comes in one write with the mouse or focus, which are no draft themselves", async () => {
  const { app } = await pair();
  await app.type("a", "\x1b[I\x1b[<0;3;1Mabc");
  expect(await agentStatus(app, "a")).toMatchObject({ has_draft: true });
  await app.type("a", "\r\x1b[O");
  expect(await agentStatus(app, "a")).toMatchObject({ has_draft: false });
});

test("an Enter that was missed is pressed again, but not in the menu of a slash command", async () => {
  const { box, app } = await pair();
  await app.apply(scripted(box, "b"));
  await becomes(app, "b", { state: "idle" });
  await app.ok("messages/send", { node: "a", text: "/menu" });
  await app.shows("a", "/menu");
  await app.ok("messages/send", { node: "b", text: "LATE" });
  await app.ok("messages/send", { node: "b", text: "Next" });
  await expect.poll(() => prompts(box, "b")).toEqual(["late", "Next"]);
  expect(prompts(box, "a")).toEqual([]);
});

test("a message with no letters is seen on a CLI's screen, and sent", async () => {
  const box = folders();
  const app = await serve(box, scriptedClaude(box, "a"));
  await app.apply(add("a", "agent", { driver: "claude-code" }));
  await (await app.agent("a")).ok("graph", {});
  await app.ok("messages/send", { node: "a", text: "👍?" });
  await settle(app, "delivered");
  expect(prompts(box, "a")).toEqual(["👍?"]);
});

test("keys that the human types while a message is handed over come after it", async () => {
  const { box, app, send } = await pair();
  const { id } = await send("Hello");
  await expect.poll(() => app.read("a"), { interval: 1 }).toContain("Hello");
  await app.type("a", "mine");
  await settle(app, "delivered");
  await becomes(app, "a", { has_draft: true });
  await app.type("a", "\r");
  await expect.poll(() => prompts(box, "a")).toEqual([labelled(id, "Hello"), "mine"]);
});

test("a message cannot end its paste or press a key", async () => {
  const { box, app, send } = await pair();
  const { id } = await send("a\x1b[201~\r/exit\x03\x9b\x7fb");
  await settle(app, "delivered");
  expect(prompts(box, "a")).toEqual([labelled(id, "a[201~\n/exitb")]);
});

test("one that begins no turn is unconfirmed, and goes again only when the human says", async () => {
  const { app, send } = await pair();
  const { id } = await send("IGNORE this");
  await settle(app, "delivering");
  await app.ok("pty/restart", { node: "a" });
  await settle(app, "unconfirmed");
  await app.ok("messages/push", { id });
  await settle(app, "delivering");
  await app.stop("SIGKILL");
  const again = await serve(app);
  await becomes(again, "a", { state: "idle" });
  expect(await again.ok("messages/list")).toMatchObject([{ status: "unconfirmed", reason: /cut short/ }]);
});

test("queued and held messages outlast a crash, and the removal and return of their agent", async () => {
  const { box, app, send } = await pair();
  await app.type("a", "abc");
  const { id } = await send("Queued");
  await app.apply(external("q"), wire("q", "a", { guardrail: "messages_held" }));
  await (await app.agent("q")).ok("message_send", { node: "a", text: "Held" });
  await app.stop("SIGKILL");
  const again = await serve(box);
  await settle(again, "delivered", "held");
  expect(prompts(box, "a")).toEqual([labelled(id, "Queued")]);
  await expect.poll(() => again.ok("approvals/list")).toMatchObject([{ agent: "q", command: "Held" }]);
  await again.apply({ op: "remove_node", id: "a" });
  expect([await statuses(again), await again.ok("approvals/list")]).toEqual([[], []]);
  await again.ok("canvas/undo");
  await expect.poll(() => again.ok("approvals/list")).toMatchObject([{ command: "Held" }]);
  expect(await statuses(again)).toEqual(["delivered", "held"]);
});

test("messages_held sends each through the inbox, in both directions and whatever other path there is", async () => {
  const { box, app, planner, send } = await pair("messages_held");
  await app.apply(add("n", "note"), wire("a", "n"), wire("p", "n"));
  const [yes, no] = [await send("Yes"), await send("No")];
  expect([yes.status, no.status]).toEqual(["held", "held"]);
  expect(await (await app.agent("a")).ok("message_send", { node: "Planner", text: "Back" })).toMatchObject({
    status: "held",
  });
  expect(await planner.ok("message_fetch", {})).toEqual({ messages: [], more: false });
  await expect.poll(() => app.ok("approvals/list")).toHaveLength(3);
  const asked = Object.fromEntries((await app.ok("approvals/list")).map((it) => [it.command, it]));
  expect(asked.Yes).toMatchObject({ agent: "p", node: "a", tool: "message_send", always: [] });
  await app.ok("approvals/answer", { id: asked.No.id, answer: "reject" });
  await app.ok("approvals/answer", { id: asked.Yes.id, answer: "always" });
  await settle(app, "delivered", "rejected", "held");
  expect(prompts(box, "a")).toEqual([labelled(yes.id, "Yes")]);
  const more = await send("More");
  expect(more.status).toBe("held");
  await app.ok("messages/cancel", { id: more.id });
  await expect.poll(() => app.ok("approvals/list")).toMatchObject([{ command: "Back" }]);
  await app.ok("approvals/answer", { id: asked.Back.id, answer: "reject", reason: "Test it first." });
  await expect.poll(() => prompts(box, "a")[1]).toBe('I did not let your message to "Planner" through: Test it first.');
});

test("a fork has the rules of its original, and its messages are held alike", async () => {
  const box = folders();
  const app = await serve(box, scriptedClaude(box, "a"));
  await app.apply(
    add("a", "agent", { driver: "claude-code" }),
    external("p"),
    wire("p", "a", { guardrail: "messages_held" }),
  );
  const rules = [{ permission: "shell", pattern: "rm *", action: "deny" }];
  await app.ok("policy/set", { agent: "a", rules });
  await app.shows("a", ">");
  await app.type("a", "Hello\r");
  await becomes(app, "a", { state: "idle", notices: [{ kind: "finished" }] });
  const fork = await app.ok("agents/fork", { node: "a" });
  expect((await app.ok("policy/get", { agent: fork })).rules).toEqual(rules);
  expect(await (await app.agent(fork)).ok("message_send", { node: "p", text: "Hi" })).toMatchObject({ status: "held" });
});

test("a message that waits obeys the wires as they are at its delivery", async () => {
  const app = await serve();
  await app.apply(external("a"), external("b"), external("c"), wire("a", "b"), wire("c", "b"));
  for (const from of ["a", "c"]) await (await app.agent(from)).ok("message_send", { node: "b", text: from });
  await app.apply({ op: "disconnect", id: "a-b" }, { op: "set_guardrail", id: "c-b", guardrail: "messages_held" });
  expect(await (await app.agent("b")).ok("message_fetch", {})).toMatchObject({ messages: [] });
  await settle(app, "cancelled", "held");
});

test("a guardrail that is set late holds all that wait, ten at a time, and unwiring cancels them", async () => {
  const { app, send } = await pair();
  await app.type("a", "abc");
  for (let count = 0; count < 25; count++) await send(`Number ${count}`);
  await app.apply({ op: "set_guardrail", id: "p-a", guardrail: "messages_held" });
  await settle(app, ...Array(25).fill("held"));
  const asked = await app.ok("approvals/list");
  expect(asked).toHaveLength(10);
  await app.ok("approvals/answer", { id: asked.find((it) => it.command === "Number 0").id, answer: "reject" });
  await expect.poll(() => app.ok("approvals/list")).toHaveLength(10);
  await app.apply({ op: "disconnect", id: "p-a" });
  await settle(app, "rejected", ...Array(24).fill("cancelled"));
});

test.each([
  ["two agents", ["a", "b"]],
  ["a ring of three", ["a", "b", "c"]],
])("%s that answer one another without end are stopped until the human has a turn", async (_, ids) => {
  const app = await serve();
  await app.apply(...ids.map((id) => external(id)), ...ids.slice(1).map((id) => wire("a", id)));
  const agents = await Promise.all(ids.map((id) => app.agent(id)));
  let sent = 0;
  const next = () => agents[sent % ids.length].ok("message_send", { node: ids[++sent % ids.length], text: "Thanks" });
  while ((await next()).status === "queued") expect(sent).toBeLessThan(40);
  expect(sent).toBe(ids.length === 2 ? 14 : 38);
  await expect
    .poll(() => app.ok("approvals/list"))
    .toMatchObject([{ parts: [{ reason: expect.stringContaining("12 times") }] }]);
  await app.ok("approvals/answer", { id: (await app.ok("approvals/list"))[0].id, answer: "once" });
  await expect.poll(async () => (await statuses(app)).at(-1)).toBe("queued");
  expect(await next()).toMatchObject({ status: "queued" });
});

test("an external agent fetches each message once, and can wait for one", async () => {
  const app = await serve();
  await app.apply(external("a", "Builder"), external("b"), add("n", "note"), wire("a", "n"), wire("b", "n"));
  const [a, b] = [await app.agent("a"), await app.agent("b")];
  const waiting = [b.ok("message_fetch", { wait_ms: 30_000 }), b.ok("message_fetch", { wait_ms: 30_000 })];
  await a.ok("message_send", { node: "b", text: "One" });
  expect((await Promise.race(waiting)).messages).toMatchObject([{ from: "a", from_label: "Builder", text: "One" }]);
  await app.ok("messages/send", { node: "b", text: "Two" });
  expect((await Promise.all(waiting)).flatMap((it) => it.messages.map((m) => m.text)).toSorted()).toEqual([
    "One",
    "Two",
  ]);
  for (const letter of "xy") await a.ok("message_send", { node: "b", text: letter.repeat(40_000) });
  expect(await b.ok("message_fetch", {})).toMatchObject({ messages: [{}], more: true });
  expect(await b.ok("message_fetch", {})).toMatchObject({ messages: [{}], more: false });
});

test("a program that reports nothing may be a shell, so it is typed only what the human sends", async () => {
  const app = await serve();
  await app.apply(external("p"), add("a", "agent", { driver: "command", command: ["sh"] }), wire("p", "a"));
  await (await app.agent("p")).ok("message_send", { node: "a", text: "\necho from-$((1 + 1))" });
  await app.ok("messages/send", { node: "a", text: "echo human-$((1 + 1))" });
  await app.shows("a", /human-2/);
  await settle(app, "queued", "delivered");
  expect(await app.read("a")).not.toContain("from-");
});

test("what cannot be sent is refused with the cause", async () => {
  const { app, planner } = await pair();
  await app.apply(external("far"), add("n", "note"), wire("p", "n"));
  const refusal = (node, text = "Hi") => planner.refused("message_send", { node, text });
  expect(await refusal("far")).toEqual(await refusal("nothing"));
  const refusals = [
    await refusal("n"),
    await refusal("p"),
    await refusal("a", " \n"),
    await refusal("a", "x".repeat(52_000)),
  ];
  expect(refusals.map((it) => it.code)).toEqual(["invalid", "invalid", "invalid", "too_large"]);
  await app.ok("policy/set", { rules: [{ permission: "message_send", pattern: "a", action: "deny" }] });
  expect(await refusal("a")).toMatchObject({ code: "denied" });
  expect(await app.refused("messages/cancel", { id: "none" })).toMatchObject({ code: "not_found" });
  expect(await statuses(app)).toEqual([]);
});

test.each([
  ["messages/abort", { node: "a" }],
  ["runs/stop_all", {}],
])("%s ends the turn, and what was queued does not begin another", async (command, body) => {
  const { app, send } = await pair();
  await send("HOLD");
  await settle(app, "delivered");
  await send("Next");
  await app.ok(command, body);
  await becomes(app, "a", { state: "idle", notices: [] });
  expect(await statuses(app)).toEqual(["delivered", "cancelled"]);
});

test("stopping everything also ends the turn of a message that is being typed", async () => {
  const { box, app, send } = await pair();
  await send("HOLD");
  await expect.poll(() => app.read("a"), { interval: 1 }).toContain("HOLD");
  await app.ok("runs/stop_all");
  await settle(app, "delivered");
  expect(prompts(box, "a")).toHaveLength(1);
  await becomes(app, "a", { state: "idle", notices: [] });
});

test("an agent's Schedule obeys its rules for messages", async () => {
  const { box, app, planner } = await pair();
  await app.apply({ op: "update_node", id: "p", can_edit_canvas: true });
  const changes = [add("s", "schedule", { payload: "Hello", cron: "0 0 1 1 *" }), wire("s", "a")];
  await planner.ok("canvas_edit", { changes });
  for (const [action, state] of [
    ["deny", "blocked"],
    ["allow", "completed"],
  ]) {
    await app.ok("policy/set", { agent: "p", rules: [{ permission: "message_send", pattern: "a", action }] });
    await app.ok("schedules/run", { node: "s" });
    await expect.poll(async () => (await app.ok("schedules/history", { node: "s" }))[0].state).toBe(state);
  }
  expect(prompts(box, "a")).toHaveLength(1);
});

test("a Schedule's prompt is a message: it waits its turn, coalesces, and goes when the Schedule is paused", async () => {
  const { box, app } = await pair();
  await app.apply(
    add("s", "schedule", { label: "Nightly", payload: "HOLD the fort", cron: "0 0 1 1 *" }),
    wire("s", "a"),
  );
  const history = async () => (await app.ok("schedules/history", { node: "s" })).map((it) => it.state).toReversed();
  const run = () => app.ok("schedules/run", { node: "s" });
  await run();
  await expect.poll(history).toEqual(["completed"]);
  expect(prompts(box, "a")).toEqual([expect.stringMatching(/from the Schedule "Nightly"\]\nHOLD the fort\n/)]);
  await run();
  await run();
  await settle(app, "delivered", "queued");
  expect(await history()).toEqual(["completed", "waiting", "coalesced"]);
  await app.ok("schedules/pause", { node: "s" });
  await expect.poll(history).toEqual(["completed", "interrupted", "coalesced"]);
  await run();
  await settle(app, "delivered", "cancelled", "queued");
  await app.stop("SIGKILL");
  const again = await serve(box);
  await settle(again, "delivered", "cancelled", "cancelled");
});
