// Frames drawn on a real, headless xterm.js.

import { Terminal } from "@xterm/headless";
import { expect, test } from "vitest";
import { Painter } from "./painter";

const bytes = (text: string) => new TextEncoder().encode(text);
const output = (text: string) => Uint8Array.of(0, ...bytes(text));
const snapshot = (cols: number, rows: number, text: string) =>
  Uint8Array.of(1, cols >> 8, cols, rows >> 8, rows, ...bytes(text));
const preview = (cols: number, rows: number, text: string) => snapshot(cols, rows, text).fill(2, 0, 1);
const numbered = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, i) => `line ${from + i}`).join("\r\n");

function setUp(reading?: ReturnType<Painter["stop"]>) {
  const terminal = new Terminal({ allowProposedApi: true });
  const painter = new Painter(terminal, { turn: async () => {}, drawn: async () => {} }, reading);
  return {
    terminal,
    painter,
    paint: (...frames: Uint8Array[]) =>
      Promise.all(frames.map((frame) => new Promise<void>((parsed) => painter.paint(frame, parsed)))),
    topLine: () => terminal.buffer.active.getLine(terminal.buffer.active.viewportY)?.translateToString(true),
  };
}

test("a snapshot replaces output that was still waiting, even half a sequence, and later output follows it", async () => {
  const { terminal, paint, topLine } = setUp();
  await paint(output("old\x1b]0;unfinished"), snapshot(300, 5, "new"), output(" and more"));
  expect([terminal.cols, terminal.rows, topLine()]).toEqual([300, 5, "new and more"]);
});

test("a reader keeps their line when a snapshot has dropped old history and added new", async () => {
  const { terminal, paint, topLine } = setUp();
  await paint(snapshot(40, 5, numbered(0, 100)));
  terminal.scrollToLine(50);
  await paint(snapshot(60, 8, numbered(20, 180)));
  expect(topLine()).toBe("line 50");
});

test("a viewer at the bottom stays there", async () => {
  const { paint, topLine } = setUp();
  await paint(snapshot(40, 5, numbered(0, 100)), snapshot(40, 5, numbered(0, 200)));
  expect(topLine()).toBe("line 195");
});

test("the next viewer resumes where the last one was reading", async () => {
  const first = setUp();
  await first.paint(snapshot(40, 5, numbered(0, 100)));
  first.terminal.scrollToLine(30);
  const second = setUp(first.painter.stop());
  await second.paint(snapshot(40, 5, numbered(0, 120)));
  expect(second.topLine()).toBe("line 30");
});

test("previews show the live screen, and the snapshot after them brings the history", async () => {
  const { terminal, paint, topLine } = setUp();
  await paint(snapshot(40, 5, numbered(0, 100)), preview(40, 5, numbered(195, 200)), output("\r\nline 200"));
  expect(topLine()).toBe("line 196");
  await paint(snapshot(40, 5, numbered(0, 201)));
  expect([topLine(), terminal.buffer.active.length]).toEqual(["line 196", 201]);
});

test("a reader is not disturbed by previews, nor by the output that follows them", async () => {
  const { terminal, paint, topLine } = setUp();
  await paint(snapshot(40, 5, numbered(0, 100)));
  terminal.scrollToLine(50);
  await paint(preview(40, 5, numbered(195, 200)), output("\x1b[3J"));
  expect([topLine(), terminal.buffer.active.length]).toEqual(["line 50", 100]);
  await paint(snapshot(40, 5, numbered(20, 200)));
  expect(topLine()).toBe("line 50");
  await paint(output("\r\nline 200"));
  expect(terminal.buffer.active.length).toBe(181);
});

test("a resumed viewer shows the preview until there is a history to go back to", async () => {
  const { paint, topLine } = setUp({ line: 30, text: "line 30", fromBottom: 65 });
  await paint(preview(40, 5, numbered(95, 100)));
  expect(topLine()).toBe("line 95");
  await paint(snapshot(40, 5, numbered(0, 100)));
  expect(topLine()).toBe("line 30");
});
