import { expect, test } from "vitest";
import type { ChatDraft } from "../../../ipc/generated";
import { Draft, type Unsaved } from "./draft";

const IMAGE = { name: "a.png", mime: "image/png", data: "iVBORw==" };

function open(stored: Partial<ChatDraft> = {}, leftOver?: Unsaved) {
  const shelf = {
    stored: { text: "", files: [], ...stored } as ChatDraft,
    changes: [] as Partial<ChatDraft>[],
    isFull: false,
    get: async () => structuredClone(shelf.stored),
    async set(change: Partial<ChatDraft>) {
      if (shelf.isFull) throw new Error("The disk is full.");
      shelf.changes.push(change);
      Object.assign(shelf.stored, change);
    },
  };
  return { shelf, draft: new Draft(shelf, leftOver) };
}

test("what is typed before the stored draft has loaded joins it, and typing does not send its images again", async () => {
  const { shelf, draft } = open({ text: "earlier", files: [IMAGE] });
  draft.write("new");
  await draft.save();
  expect(draft.state).toMatchObject({ text: "earlier\n\nnew", files: [IMAGE] });
  expect(shelf.changes).toEqual([{ text: "earlier\n\nnew" }]);
});

test("a message is a draft until it is handed over, and not from then on", async () => {
  const { shelf, draft } = open({ text: "first", files: [IMAGE] });
  await draft.save();
  const seen: unknown[] = [];
  const sent = draft.send(async (message) => {
    seen.push(message, draft.unsaved?.text);
    return async () => seen.push(draft.unsaved?.text);
  });
  expect(draft.state).toMatchObject({ text: "", files: [] });
  draft.write("second");
  await sent;
  expect(seen).toEqual([{ text: "first", files: [IMAGE] }, "first\n\nsecond", "second"]);
  expect(shelf.stored).toEqual({ text: "second", files: [] });
});

const refuse = () => Promise.reject(new Error("No."));

test.each([
  ["prepared", refuse],
  ["handed over", async () => refuse],
])("a message that cannot be %s returns, ahead of what was typed since", async (_, prepare) => {
  const { shelf, draft } = open({ text: "first", files: [IMAGE] });
  await draft.save();
  const sent = draft.send(prepare);
  draft.write("second");
  await sent;
  expect(draft.state).toMatchObject({ text: "first\n\nsecond", files: [IMAGE], error: { message: "No." } });
  expect(shelf.stored).toEqual({ text: "first\n\nsecond", files: [IMAGE] });
});

test("an earlier message is stored only once it is edited, and sending it brings back the unsent text", async () => {
  const { shelf, draft } = open({ text: "unsent" });
  await draft.save();
  draft.recall("old");
  await draft.save();
  expect([draft.state.text, shelf.stored.text]).toEqual(["old", "unsent"]);
  draft.write("old, edited");
  await draft.save();
  expect(shelf.stored.text).toBe("unsent\n\nold, edited");
  await draft.send(async () => async () => {});
  expect([draft.state.text, shelf.stored.text]).toEqual(["unsent", "unsent"]);
});

test("another window's change is taken over, but never over newer text", async () => {
  const { shelf, draft } = open({ text: "both have this" });
  await draft.save();
  shelf.stored.text = "";
  await draft.refresh();
  expect(draft.state.text).toBe("");
  shelf.stored.text = "theirs";
  draft.write("mine");
  await draft.refresh();
  expect([draft.state.text, shelf.stored.text]).toEqual(["mine", "mine"]);
});

test("what a reload cut short counts for more than what was stored", async () => {
  const { shelf, draft } = open({ text: "was sent", files: [IMAGE] }, { text: "", hasFiles: false });
  await draft.save();
  expect(draft.state).toMatchObject({ text: "", files: [] });
  expect(shelf.stored).toEqual({ text: "", files: [] });
});

test("a draft that cannot be stored says so until it can", async () => {
  const { shelf, draft } = open();
  await draft.save();
  shelf.isFull = true;
  draft.write("words");
  await draft.save();
  expect(draft.state.saveError?.message).toBe("The disk is full.");
  shelf.isFull = false;
  await draft.save();
  expect([draft.state.saveError, shelf.stored.text]).toEqual([undefined, "words"]);
});
