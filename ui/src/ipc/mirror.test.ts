// Following the event stream: reloads, held events and the parsing of the stream itself.

import { expect, test, vi } from "vitest";
import { followEvents } from "./mirror";
import { createSseParser } from "./sse";

function follower() {
  const log: string[] = [];
  const loads: ((state: string) => void)[] = [];
  const sink = followEvents<string>({
    load: () => new Promise((resolve) => loads.push(resolve)),
    loaded: (state) => log.push(state),
    apply: (event) => event.type !== "hello" && log.push(`event ${event.seq}`),
    failed: (error) => log.push(error.message),
  });
  const change = (seq: number) => sink.event({ seq, type: "document", node: "n" });
  return { log, loads, sink, change };
}

test("events that arrive during a load are applied after it", async () => {
  const { log, loads, sink, change } = follower();
  sink.event({ seq: 7, type: "hello" });
  change(8);
  expect(log).toEqual([]);
  loads[0]("state");
  await vi.waitFor(() => expect(log).toEqual(["state", "event 8"]));
  change(9);
  expect(log.at(-1)).toBe("event 9");
  expect(loads).toHaveLength(1);
});

test("a gap loads afresh, and the load that it overtook is dropped", async () => {
  const { log, loads, sink, change } = follower();
  sink.event({ seq: 0, type: "hello" });
  change(1);
  change(5);
  loads[1]("new");
  loads[0]("old");
  await vi.waitFor(() => expect(log).toEqual(["new", "event 5"]));
});

test("a load that ends after the stream dropped does not hide the outage", async () => {
  const { log, loads, sink } = follower();
  sink.event({ seq: 0, type: "hello" });
  sink.dropped({ code: "internal", message: "down" });
  loads[0]("stale");
  sink.event({ seq: 3, type: "hello" });
  loads[1]("fresh");
  await vi.waitFor(() => expect(log).toEqual(["down", "fresh"]));
});

test("server-sent events are the same wherever the stream is cut", () => {
  const bytes = new TextEncoder().encode(': ping\n\ndata: {"a":"é─"}\n\ndata:one\r\ndata: two\r\n\r\n');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const parse = createSseParser();
    expect([...parse(bytes.slice(0, cut)), ...parse(bytes.slice(cut))]).toEqual(['{"a":"é─"}', "one\ntwo"]);
  }
});
