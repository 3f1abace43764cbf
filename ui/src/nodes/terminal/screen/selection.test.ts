import type { Terminal } from "@xterm/xterm";
import { expect, test, vi } from "vitest";
import { keepSelection } from "./selection";

test.each([
  ["the same", "word", 0],
  ["other", "else", 1],
])("a selection moves down with the history that arrives above it, and finds %s text", (_, found, cleared) => {
  const terminal = {
    cols: 80,
    buffer: { active: { baseY: 0 } },
    getSelectionPosition: () => ({ start: { x: 78, y: 3 }, end: { x: 2, y: 4 } }),
    getSelection: vi.fn().mockReturnValueOnce("word").mockReturnValue(found),
    select: vi.fn(),
    clearSelection: vi.fn(),
  };
  const restore = keepSelection(terminal as unknown as Terminal);
  terminal.buffer.active.baseY = 10_000;
  restore();
  expect(terminal.select).toHaveBeenCalledWith(78, 10_003, 4);
  expect(terminal.clearSelection).toHaveBeenCalledTimes(cleared);
});
