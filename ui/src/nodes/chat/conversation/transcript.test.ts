import { expect, test } from "vitest";
import type { ChatMessage, ChatQuery } from "../../../ipc/generated";
import { PAGE, Transcript } from "./transcript";

const said = (index: number, text: string, more: Partial<ChatMessage> = {}): ChatMessage => ({
  session: "s",
  index,
  revision: 1,
  role: "assistant",
  parts: [{ type: "text", text }],
  at: "",
  ...more,
});

const delta = (index: number, revision: number, text: string) => ({ session: "s", index, revision, text });

/** A core that answers with what it held when it was asked, once it is told to. */
function setUp(stored: ChatMessage[]) {
  const asked: Omit<ChatQuery, "id">[] = [];
  const waiting: ((error?: object) => void)[] = [];
  const transcript = new Transcript((query) => {
    asked.push(query);
    const page = stored.slice(0, query.before).slice(-query.limit!);
    return new Promise((resolve, reject) => waiting.push((error) => (error ? reject(error) : resolve(page))));
  });
  async function answer(error?: object) {
    waiting.splice(0).forEach((settle) => settle(error));
    await new Promise((resolve) => setTimeout(resolve));
  }
  const at = (index: number) => transcript.store.getState().messages?.[index];
  void transcript.refresh();
  return { transcript, asked, answer, at };
}

const many = (length: number) => Array.from({ length }, (_, index) => said(index, "old", { ending: "done" }));

test("events that come while the page loads are applied once, whether it has them or not", async () => {
  const { transcript, answer, at, asked } = setUp([said(0, "ab", { revision: 2 })]);
  transcript.put(said(0, "a"));
  transcript.grow(delta(0, 2, "b"));
  transcript.grow(delta(0, 3, "c"));
  await answer();
  expect(at(0)).toEqual(said(0, "abc", { revision: 3 }));
  expect(asked).toHaveLength(1);
});

test("a missed revision loads the message again, once", async () => {
  const stored = [said(0, "a")];
  const { transcript, answer, at, asked } = setUp(stored);
  await answer();
  stored[0] = said(0, "abc", { revision: 3 });
  transcript.grow(delta(0, 3, "c"));
  transcript.grow(delta(0, 4, "d"));
  expect(at(0)).toEqual(said(0, "a"));
  await answer();
  expect(at(0)).toEqual(said(0, "abcd", { revision: 4 }));
  expect(asked).toHaveLength(2);
});

test("a message that a crash ended replaces a later revision that was never stored", async () => {
  const stored = [said(0, "abc", { revision: 9 })];
  const { transcript, answer, at } = setUp(stored);
  await answer();
  stored[0] = said(0, "a", { revision: 4, ending: "interrupted" });
  void transcript.refresh();
  await answer();
  expect(at(0)).toEqual(stored[0]);
});

test("only the pages that are wanted are loaded, each once", async () => {
  const { transcript, answer, at, asked } = setUp(many(5000));
  await answer();
  transcript.want(90, 110);
  transcript.want(95, 115);
  await answer();
  transcript.want(60, 140);
  expect(asked.map(({ before }) => before)).toEqual([undefined, 100, 150]);
  expect([at(49), at(50)?.index, at(4999)?.index]).toEqual([undefined, 50, 4999]);
});

test("after a long outage, a message that was open is loaded again", async () => {
  const stored = [said(0, "half")];
  const { transcript, answer, at } = setUp(stored);
  await answer();
  stored.splice(0, 1, ...many(3 * PAGE));
  void transcript.refresh();
  await answer();
  transcript.want(0, 0);
  await answer();
  expect(at(0)).toEqual(stored[0]);
});

test("a failure is shown and not repeated, until a refresh works", async () => {
  const { transcript, answer, asked } = setUp(many(200));
  await answer();
  transcript.want(0, 0);
  await answer({ code: "internal", message: "The disk is gone." });
  transcript.want(0, 0);
  expect([transcript.store.getState().error?.message, asked.length]).toEqual(["The disk is gone.", 2]);
  void transcript.refresh();
  await answer();
  expect(transcript.store.getState().error).toBeUndefined();
});
