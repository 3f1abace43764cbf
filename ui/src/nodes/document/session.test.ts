// Editing a document while something else changes it.

import { history, redo, undo } from "@codemirror/commands";
import type { StateCommand } from "@codemirror/state";
import { expect, test, vi } from "vitest";
import type { Draft } from "../../ipc/generated";
import { DocumentSession, type DocumentStatus } from "./session";

/** A session over a stored text whose version is the text itself. `undefined` is a missing file. */
async function open(content: string | undefined, isLive = false, draft: Draft | null = null) {
  const world = { content, draft, status: undefined as DocumentStatus | undefined };
  const session = new DocumentSession({
    isLive,
    extensions: history(),
    readDraft: async () => world.draft,
    writeDraft: async (next) => (world.draft = next),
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
  const run = (command: StateCommand) => command({ state: session.state, dispatch: (it) => session.dispatch([it]) });
  return { world, session, type, run, shown: () => session.state.doc.toString() };
}

test.each([
  ["a\r\nb\r\n", "a\r\nb\r\nc\r\n"],
  ["a\nb\n", "a\nb\nc\n"],
  ["a\rb", "a\rbc\r"],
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
  ["keepMine", "base mine", "theirs"],
  ["loadTheirs", "theirs", "base mine"],
] as const)("a conflict overwrites nothing until the user chooses %s", async (choice, result, other) => {
  const { world, session, type, shown } = await open("base");
  type(" mine");
  world.content = "theirs";
  await session.save();
  await session.save();
  expect([world.content, shown(), world.status?.hasConflict]).toEqual(["theirs", "base mine", true]);
  await expect(session[choice](() => Promise.reject("no room for a copy"))).rejects.toBe("no room for a copy");
  expect([world.content, shown()]).toEqual(["theirs", "base mine"]);

  const preserve = vi.fn(async () => {});
  await session[choice](preserve);
  expect([world.content, shown(), preserve.mock.calls, world.draft]).toEqual([result, result, [[other]], null]);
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

test("mixed line ends show as plain lines, and a new line ends like the one that it was added to", async () => {
  const { world, session, type, shown } = await open("a\nb\r\nc\rd\ne\n");
  expect(shown()).toBe("a\nb\nc\nd\ne\n");
  type("!\nnew", 3);
  await session.save();
  expect(world.content).toBe("a\nb!\r\nnew\r\nc\rd\ne\n");
});

test("undoing a deletion brings back the line ends that it took", async () => {
  const mixed = "a\nb\r\nc\rd\ne\r\nf\n";
  const { world, session, run } = await open(mixed);
  session.update({ changes: { from: 1, to: 6, insert: "\n" } });
  const saved = () => session.save().then(() => world.content);
  expect(await saved()).toBe("a\nd\ne\r\nf\n");
  run(undo);
  expect(await saved()).toBe(mixed);
  run(redo);
  expect(await saved()).toBe("a\nd\ne\r\nf\n");
});

test("an emptied line after a CR is still a line in the file", async () => {
  const { world, session } = await open("a\rb\nc\n");
  session.update({ changes: { from: 2, to: 3 } });
  await session.save();
  expect(world.content).toBe("a\r\r\nc\n");
});

test("a change of line ends alone on disk is followed", async () => {
  const { world, session, type } = await open("a\nb\n");
  world.content = "a\r\nb\r\n";
  await session.refresh();
  type("c\n");
  await session.save();
  expect(world.content).toBe("a\r\nb\r\nc\r\n");
});

test("typing becomes a draft, which a save drops", async () => {
  const { world, session, type } = await open("a\r\n");
  type("b\n");
  expect(session.isAtRisk).toBe(true);
  await vi.waitFor(() => expect(world.draft).toEqual({ content: "a\r\nb\r\n", version: "a\r\n" }));
  expect([world.content, session.isAtRisk]).toEqual(["a\r\n", false]);
  await session.save();
  expect(world.draft).toBe(null);
});

test.each([
  ["base", { isDirty: true, hasConflict: false }],
  ["changed", { isDirty: true, theirs: "changed" }],
  ["base mine", { isDirty: false, hasConflict: false }],
  [undefined, { isDirty: true, problem: { code: "not_found" } }],
])("a draft comes back over a file that now holds %j", async (content, status) => {
  const draft = { content: "base mine", version: "base" };
  const { world, shown } = await open(content, false, draft);
  expect(shown()).toBe("base mine");
  expect(world).toMatchObject({ content, status, draft: status.isDirty ? draft : null });
});

test("a draft that emptied the file is still unsaved text", async () => {
  const { world, shown } = await open("changed", false, { content: "", version: "base" });
  expect([shown(), world.status?.hasConflict]).toEqual(["", true]);
});

test("discarded changes are one undo away", async () => {
  const { world, session, type, run, shown } = await open("a");
  type("b");
  await session.discard();
  expect([shown(), world.status?.isDirty]).toEqual(["a", false]);
  run(undo);
  expect(shown()).toBe("ab");
});
