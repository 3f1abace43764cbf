import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Feed, PAGE } from "./feed";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const run = (number, status = "exited") => ({ id: `r${number}`, status });
const page = (newest, count = PAGE) => Array.from({ length: count }, (_, at) => run(newest - at));

/** A feed whose first page is `first`, and whose later reads the test answers. */
async function open(first) {
  const reads = [];
  const get = vi.fn();
  const feed = new Feed({
    list: (query) => new Promise((resolve, reject) => reads.push({ ...query, resolve, reject })),
    get,
  });
  const answer = async (runs, read = reads.at(-1)) => {
    read.resolve(runs);
    await vi.runAllTimersAsync();
  };
  feed.start();
  await answer(first);
  return { feed, reads, get, answer, state: feed.store.getState };
}

test("a burst of events costs two reads", async () => {
  const { feed, reads, answer, state } = await open([]);
  for (let number = 1; number <= 5000; number++) feed.hear(run(number));
  await answer([run(1)]);
  await answer(page(5000));
  expect(reads).toHaveLength(3);
  expect(state().runs).toEqual(page(5000));
});

test("a held feed updates its rows, and counts new ones until it is let go", async () => {
  const { feed, answer, state } = await open([run(1, "running")]);
  feed.hold(true);
  feed.hear(run(1));
  await answer(page(3, 3));
  expect(state()).toMatchObject({ runs: [run(1)], newer: 2 });
  feed.hold(false);
  expect(state()).toMatchObject({ runs: page(3, 3), newer: 0 });
});

test("a page that was read before a run ended does not bring it back to life", async () => {
  const { feed, reads, answer, state } = await open(page(200));
  feed.hold(true);
  void feed.loadOlder();
  const older = reads.at(-1);
  feed.hear(run(100));
  await vi.runAllTimersAsync();
  await answer([run(100, "running")], older);
  expect(older.before).toBe("r101");
  expect(state()).toMatchObject({ runs: [...page(200), run(100)], isComplete: true });
});

test("an older page is dropped if the list has started again meanwhile", async () => {
  const { feed, reads, answer, state } = await open(page(200));
  void feed.loadOlder();
  const older = reads.at(-1);
  feed.hear(run(201));
  await answer(page(201));
  await answer(page(100), older);
  expect(state()).toMatchObject({ runs: page(201), isLoadingOlder: false });
});

test("the list ends where retention has deleted its last run", async () => {
  const { feed, reads, state } = await open(page(200));
  const loading = feed.loadOlder();
  reads.at(-1).reject({ code: "not_found", message: "Gone." });
  await loading;
  expect(state()).toMatchObject({ isComplete: true, error: undefined });
});

test("a failed read keeps the rows, and can be tried again", async () => {
  const { feed, reads, answer, state } = await open([run(1)]);
  feed.hear(run(2));
  reads.at(-1).reject({ code: "internal", message: "The disk failed." });
  await vi.runAllTimersAsync();
  expect(state()).toMatchObject({ runs: [run(1)], error: { message: "The disk failed." } });
  feed.retry();
  await answer(page(2, 2));
  expect(state()).toMatchObject({ runs: page(2, 2), error: undefined });
});

test("after missed events, the unfinished rows are read again", async () => {
  const { feed, get, answer, state } = await open([run(2), run(1, "running")]);
  feed.hold(true);
  get.mockResolvedValue(run(1));
  feed.hear();
  await answer(page(500));
  expect(get.mock.calls).toEqual([["r1"]]);
  expect(state().runs).toEqual(page(2, 2));
});

test("a stopped feed reads no more", async () => {
  const { feed, reads, answer } = await open([]);
  feed.hear(run(1));
  feed.hear(run(2));
  feed.stop();
  await answer([run(1)]);
  expect(reads).toHaveLength(2);
});
