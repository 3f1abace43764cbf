// The built-in agent's stored conversations: switching, forking, rewinding, and what a crash leaves.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtinAgent, DONE, driving, use } from "../support/builtin";
import { external, folders, serve } from "../support/serve";

const write = (path, content) => use("write", { path, content });
const said = (messages) => messages.map((it) => it.parts[0]?.text ?? it.parts[0]?.name);

test("conversations can be begun, named, returned to and deleted", async () => {
  const { app, turn, session, model } = await builtinAgent();
  await turn(`  Why does ${"the very long-winded ".repeat(5)}test fail?`);
  const first = await session();
  expect(first.title).toBe("Why does the very long-winded the very long-winded the very…");
  await app.ok("agents/reset", { node: "a" });
  await turn("Something else.");
  expect(model.requests[1].text).not.toContain("long-winded");
  const second = await session();

  await app.ok("sessions/set", { id: first.id, title: "'; DROP TABLE sessions; --" });
  await app.ok("sessions/open", { id: first.id });
  await turn("Back again.");
  expect(model.requests[2].text).toMatch(/long-winded[^]*Back again/);
  await app.ok("sessions/remove", { id: second.id });
  expect(await app.ok("sessions/list")).toMatchObject([{ title: "'; DROP TABLE sessions; --", current: true }]);
  expect(said(await app.ok("sessions/messages", { id: first.id, before: 3, limit: 2 }))).toEqual([DONE, "Back again."]);

  await app.apply(external("x"));
  for (const [command, body, code] of [
    ["sessions/messages", { id: second.id }, "not_found"],
    ["sessions/set", { id: first.id, title: " " }, "invalid"],
    ["sessions/fork", { id: first.id, message: 4 }, "not_found"],
    ["sessions/fork", { id: first.id, message: 2 ** 32 - 1 }, "not_found"],
    ["sessions/create", { node: "x" }, "unsupported"],
  ]) {
    expect(await app.refused(command, body)).toMatchObject({ code });
  }
});

test("a file that was read in another conversation must be read again before it is replaced", async () => {
  const { app, call } = await builtinAgent(folders({ "a.txt": "alpha\n" }));
  await call("read", { path: "a.txt" });
  await app.ok("sessions/create", { node: "a" });
  expect((await call("write", { path: "a.txt", content: "" })).state).toBe("failed");
});

test("a fork has the messages up to its own, a clone has all, and the original is untouched", async () => {
  const { app, turn, session, messages, model } = await builtinAgent();
  const todo = (text) => use("todo", { items: [{ text, status: "pending" }] });
  const { calls } = await turn("One.", [todo("early"), use("shell", { command: "seq 5000" })]);
  await turn("Two.", todo("late"));
  const { id } = await session();
  const before = await messages(id);

  const fork = await app.ok("sessions/fork", { id, message: 1 });
  expect(fork).toMatchObject({ current: true, forked_from: { session: id, shared: 2 }, todos: [{ text: "early" }] });
  await turn("Another way.");
  expect(said(await messages())).toEqual(["One.", "todo", "Another way.", DONE]);
  expect(model.requests.at(-1).text).not.toContain("Two.");
  expect(await messages(id)).toEqual(before);

  const clone = await app.ok("sessions/clone", { id });
  await app.ok("sessions/remove", { id });
  expect(await messages()).toEqual(before.map((it) => ({ ...it, session: clone.id })));
  expect((await app.ok("sessions/output", { id: fork.id, call: calls[1].id })).text).toContain("\n2500\n");
});

test("forking the node gives the new one a copy of the conversation, and the same cap", async () => {
  const { app, turn, status, model, messages } = await builtinAgent();
  expect((await status()).can_fork).toBe(false);
  await turn("Remember 42.");
  await app.ok("usage/set_cap", { node: "a", cap: { cost: 5 } });
  await driving(app, await app.ok("agents/fork", { node: "a" }), model).turn("What was it?");
  expect(model.requests[1].text).toContain("Remember 42.");
  expect(await messages()).toHaveLength(2);
  expect((await app.ok("usage/list")).map((it) => it.cap.cost)).toEqual([undefined, 5, 5]);
});

test("in the middle of a turn the conversation cannot be switched, rewound or deleted", async () => {
  const { app, send, session, model } = await builtinAgent();
  await send("Think.", { hangs: true });
  await expect.poll(() => model.requests).toHaveLength(1);
  const { id } = await session();
  for (const [command, body] of [
    ["sessions/create", { node: "a" }],
    ["sessions/clone", { id }],
    ["sessions/rewind", { id, message: 0 }],
    ["sessions/remove", { id }],
  ]) {
    expect(await app.refused(command, body)).toMatchObject({ code: "busy" });
  }
});

test("a rewind takes back the conversation and the code, and keeps the human's work", async () => {
  const { app, turn, session, messages } = await builtinAgent();
  const file = (name) => join(app.workspace, name);
  await turn("One.", write("a.txt", "one\n"));
  await turn("Two.", write("a.txt", "two\n"));
  await turn("Only talk.", () => (writeFileSync(file("mine.txt"), "mine\n"), "Talked."));
  await turn("Three.", use("shell", { command: "echo three > a.txt; touch b.txt" }));
  const { id } = await session();
  expect(await app.refused("sessions/rewind", { id, message: 4 })).toMatchObject({ code: "invalid" });

  const rewound = await app.ok("sessions/rewind", { id, message: 3 });
  expect(rewound).toMatchObject({ session: { current: true }, left_out: [] });
  expect(said(await messages())).toEqual(["One.", "write", DONE]);
  expect(readFileSync(file("a.txt"), "utf8")).toBe("one\n");
  expect([existsSync(file("b.txt")), existsSync(file("mine.txt"))]).toEqual([false, true]);
  expect(await messages(id)).toHaveLength(11);
});

test("a rewind that would lose a later edit changes nothing", async () => {
  const { app, turn, session } = await builtinAgent();
  await turn("One.", write("a.txt", "one\n"));
  await turn("Two.", write("b.txt", "two\n"));
  writeFileSync(join(app.workspace, "a.txt"), "the human's\n");
  const { id } = await session();
  expect(await app.refused("sessions/rewind", { id, message: 0 })).toMatchObject({
    code: "conflict",
    message: expect.stringContaining("a.txt"),
  });
  expect(readFileSync(join(app.workspace, "b.txt"), "utf8")).toBe("two\n");
  expect(await app.ok("sessions/list")).toMatchObject([{ id, current: true }]);
});

test.each([
  ["SIGKILL", "interrupted"],
  ["SIGTERM", "aborted"],
])("after %s in the middle of a call, the conversation is whole and goes on", async (signal, ending) => {
  const box = folders({ "a.txt": "alpha\n" });
  const { app, send, model } = await builtinAgent(box);
  await send("Go.", [use("read", { path: "a.txt" }), use("shell", { command: "touch began; sleep 600" })]);
  await expect.poll(() => existsSync(join(app.workspace, "began"))).toBe(true);
  await send("This was queued.");
  await app.stop(signal);

  const again = await serve(box);
  const { ended, messages, status } = driving(again, "a", model);
  expect((await ended()).answer).toBe(DONE);
  const all = await messages();
  expect(said(all)).toEqual(["Go.", "read", "This was queued.", DONE]);
  expect(all[1]).toMatchObject({ ending, parts: expect.arrayContaining([expect.objectContaining({ state: "done" })]) });
  expect(model.requests[1].results).toEqual([
    expect.stringContaining("alpha"),
    expect.stringMatching(/interrupted|stopped/i),
  ]);
  expect((await status()).can_fork).toBe(true);

  const rewind = { id: all[0].session, message: 0 };
  if (signal === "SIGKILL") expect((await again.refused("sessions/rewind", rewind)).message).toContain("crash");
  else await again.ok("sessions/rewind", rewind);
  expect(existsSync(join(app.workspace, "began"))).toBe(signal === "SIGKILL");
});

test("an answer that was streaming at a crash is kept as far as it was stored", async () => {
  const box = folders();
  const { app, send, model } = await builtinAgent(box);
  await send("Talk.", { words: "Half an ans", hangs: true });
  const database = execFileSync("find", [box.data, "-name", "workspace.db"], { encoding: "utf8" }).trim();
  await expect
    .poll(() => String(execFileSync("sqlite3", [database, "SELECT body FROM chat_messages"])))
    .toContain("Half");
  await app.stop("SIGKILL");
  expect(await driving(await serve(box), "a", model).ended()).toMatchObject({
    answer: "Half an ans",
    ending: "interrupted",
  });
});
