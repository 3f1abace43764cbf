// The order of a terminal's input.

import { expect, test, vi } from "vitest";
import { type Chunk, createInputQueue } from "./input";

test("keys typed during a request are joined, in order, and never with binary input", async () => {
  const sent: Chunk[] = [];
  const type = createInputQueue(async (chunk) => sent.push(chunk), vi.fn());
  for (const key of "abc") type(key);
  type("\xff", true);
  type("d");
  expect(sent).toHaveLength(1);
  await vi.waitFor(() => expect(sent.map(({ data }) => data)).toEqual(["a", "bc", "\xff", "d"]));
  expect(sent[2].binary).toBe(true);
});

test("after a failure the rest of the line is dropped, and typing works again", async () => {
  const send = vi.fn().mockRejectedValueOnce("lost").mockResolvedValue({});
  const failed = vi.fn();
  const type = createInputQueue(send, failed);
  type("echo ");
  type("reboot\r");
  await vi.waitFor(() => expect(failed).toHaveBeenCalledWith("lost"));
  type("ls");
  expect(send.mock.calls.map(([chunk]) => chunk.data)).toEqual(["echo ", "ls"]);
});
