// What becomes of unsaved text when its node is removed or copied, and when a file is read again.

import { beforeEach, expect, test, vi } from "vitest";
import { flushNotes, flushText, lossesOf } from "../../canvas/losses";
import type { Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { isProse } from "./formats";
import { imageReader } from "./markdown/images";
import { followWhileDrawn, sessionOf, textAtRisk } from "./sessions";

/** One stored text, whose version is the text itself. */
const world = vi.hoisted(() => ({ content: "", reads: 0, changed() {}, beforeWrite() {} }));

vi.mock("../../ipc", () => ({
  isDesktop: true,
  core: {
    async call(command: string, body: { content: string; version: string }) {
      if (command.endsWith("_read")) world.reads++;
      if (command === "files_read") return { base64: "AAAA" };
      if (command === "documents_read") return { content: world.content, version: world.content };
      if (command !== "documents_write") return null;
      world.beforeWrite();
      if (body.version !== world.content) throw { code: "conflict", message: "changed" };
      return { version: (world.content = body.content) };
    },
  },
}));
vi.mock("../../ipc/store", async () => ({
  useCore: (await import("zustand")).create(() => ({ nodes: new Map(), activity: new Map() })),
  watchDocument(_: string, changed: () => void) {
    world.changed = changed;
    return () => {};
  },
}));
vi.mock("../../kit/toasts", () => ({}));
vi.mock("../terminal/work", () => ({ workIn: () => [] }));

beforeEach(() => void Object.assign(world, { content: "base", reads: 0, beforeWrite() {} }));

async function open(kind: "file" | "note", typed = " mine") {
  const node = { id: crypto.randomUUID(), kind, label: "Plan" } as Node;
  useCore.setState({ nodes: new Map([[node.id, node]]) });
  const session = sessionOf(node);
  await session.refresh();
  session.update({ changes: { from: 4, insert: typed } });
  return { ids: [node.id], session };
}
const remove = () => useCore.setState({ nodes: new Map() });
const refuse = () => {
  throw { code: "io", message: "It is read-only." };
};

test("a File that is about to go is saved, and then loses nothing", async () => {
  const { ids } = await open("file");
  expect([await lossesOf(ids), world.content]).toEqual([[], "base mine"]);
});

test.each([
  ["file", refuse],
  ["file", () => void (world.content = "theirs")],
  ["note", refuse],
] as const)("a %s that cannot be saved is a loss, which is asked about once", async (kind, beforeWrite) => {
  const { ids } = await open(kind);
  world.beforeWrite = beforeWrite;
  expect(await lossesOf(ids)).toEqual(["The unsaved changes in Plan will be lost."]);
  await flushText(ids);
  remove();
  expect(textAtRisk()).toEqual([]);
});

test("text that was removed unasked is at risk until the removal is undone", async () => {
  const { ids } = await open("file");
  const { nodes } = useCore.getState();
  remove();
  expect(textAtRisk()).toEqual(["Plan"]);
  useCore.setState({ nodes });
  await sessionOf(nodes.get(ids[0]!)!).save();
  expect([textAtRisk(), world.content]).toEqual([[], "base mine"]);
});

test("a Note that meets an append is merged and saved before it is copied", async () => {
  const { ids } = await open("note");
  world.content = "base\n\nappended";
  await flushNotes(ids);
  expect(world.content).toBe("base mine\n\nappended");
});

test.each([
  [refuse, "Plan could not be saved. It is read-only."],
  [() => void (world.content += "\n\nmore"), "Plan could not be saved. Something else has changed it meanwhile."],
])("a Note that stays unsaved is not copied", async (beforeWrite, message) => {
  const { ids } = await open("note");
  world.beforeWrite = beforeWrite;
  await expect(flushNotes(ids)).rejects.toThrow(message);
  await flushText(ids);
});

test("a clean File that is not drawn is read again only when it is", async () => {
  const { ids, session } = await open("file", "");
  Object.assign(world, { content: "new", reads: 0 });
  world.changed();
  world.changed();
  await session.save();
  expect(world.reads).toBe(0);
  followWhileDrawn(ids[0]!);
  await session.save();
  expect([world.reads, session.state.doc.toString()]).toEqual([1, "new"]);
});

test("a File with unsaved text is read again even when it is not drawn", async () => {
  await open("file");
  world.reads = 0;
  world.changed();
  await vi.waitFor(() => expect(world.reads).toBe(1));
});

test("a document's repeats of an image share one read", async () => {
  const read = imageReader();
  await Promise.all([...Array(1000).fill("a.png"), "b.png"].map(read));
  expect(world.reads).toBe(2);
});

test("prose is told from code by its name", () => {
  const names = ["README.md", "notes.TXT", "LICENSE-MIT", "license.rs", "Makefile"];
  expect(names.filter(isProse)).toEqual(names.slice(0, 3));
});
