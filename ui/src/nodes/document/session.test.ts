// Editing a document while something else changes it.

import { expect, test, vi } from "vitest";
import { DocumentSession, type DocumentStatus } from "./session";

/** A session over a stored text whose version is the text itself. `undefined` is a missing file. */
async function open(content: string | undefined, isLive = false) {
  const world = { content, status: undefined as DocumentStatus | undefined };
  const session = new DocumentSession({
    isLive,
    report: (status) => (world.status = status),
    async read() {
      if (world.content === undefined) throw { code: "not_found", message: "missing" };
      return { content: world.content, version: world.content };
    },
    async write(next, version) {
      if (version !== (world.content ?? null)) throw { code: "conflict", message: "changed" };
      world.content = next;
      return { version: next };
    },
  });
  await session.refresh();
  function type(insert: string, from = session.state.doc.length) {
    session.dispatch([
      session.state.update({ changes: { from, insert }, selection: { anchor: from + insert.length } }),
    ]);
  }
  return { world, session, type, shown: () => session.state.doc.toString() };
}

test.each([
  ["a\r\nb\r\n", "a\r\nb\r\nc\r\n"],
  ["a\nb\n", "a\nb\nc\n"],
  ["a\r\nb\n\r", "a\r\nb\n\rc\n"],
])("saving %j keeps its line ends", async (before, after) => {
  const { world, session, type } = await open(before);
  type("c\n");
  await session.save();
  expect(world).toMatchObject({ content: after, status: { isDirty: false } });
});

test("a clean document follows the disk, and the cursor stays with its text", async () => {
  const { world, session, shown } = await open("one\ntwo\nthree");
  session.dispatch([session.state.update({ selection: { anchor: 6 } })]);
  world.content = "zero\none\ntwo\nthree\nfour";
  await session.refresh();
  expect([shown(), session.state.selection.main.head, world.status?.isDirty]).toEqual([world.content, 11, false]);
});

test.each([
  ["keepMine", "base mine"],
  ["loadTheirs", "theirs"],
] as const)("a conflict overwrites nothing until the user chooses %s", async (choice, result) => {
  const { world, session, type, shown } = await open("base");
  type(" mine");
  world.content = "theirs";
  await session.save();
  await session.save();
  expect([world.content, shown(), world.status?.hasConflict]).toEqual(["theirs", "base mine", true]);
  await session[choice]();
  expect([world.content, shown()]).toEqual([result, result]);
  expect(world.status).toMatchObject({ hasConflict: false, isDirty: false });
});

test("typing during a save is not taken for a conflict by that save's own event", async () => {
  const { world, session, type } = await open("a");
  type("b");
  await session.save();
  type("c");
  await session.refresh();
  expect(world.status).toMatchObject({ hasConflict: false, isDirty: true });
});

test.each([
  ["Plan", "Plan\n\nFrom the agent", "Plan for today\n\nFrom the agent"],
  ["Plan ", "Plan\n\nFrom the agent", "Plan  for today\n\nFrom the agent"],
  ["Plan\n", "Plan\n\nFrom the agent", "Plan\n for today\n\nFrom the agent"],
  ["", "From the agent", " for today\n\nFrom the agent"],
])("an append to the Note %j while the human types loses neither side", async (base, appended, merged) => {
  const { world, session, type } = await open(base, true);
  type(" for");
  world.content = appended;
  await session.save();
  type(" today", session.state.selection.main.head);
  await vi.waitFor(() => expect(world.content).toBe(merged));
});

test("unsaved text outlives its file, and creates it again", async () => {
  const { world, session, type } = await open("kept");
  type("!");
  world.content = undefined;
  await session.save();
  expect(world.status).toMatchObject({ isDirty: true, problem: { code: "not_found" } });
  await session.create("template");
  expect(world).toMatchObject({ content: "kept!", status: { isDirty: false, problem: undefined } });
});
