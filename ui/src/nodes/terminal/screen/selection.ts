// Carries a selection across a snapshot.

import type { Terminal } from "@xterm/xterm";

/** Returns what selects the same text again, if that is still as far from the live screen. */
export function keepSelection(terminal: Terminal): () => void {
  const [range, text] = [terminal.getSelectionPosition(), terminal.getSelection()];
  const { cols } = terminal;
  const { baseY } = terminal.buffer.active;
  return () => {
    const row = range ? range.start.y - baseY + terminal.buffer.active.baseY : -1;
    if (!range || row < 0 || terminal.cols !== cols) return;
    terminal.select(range.start.x, row, (range.end.y - range.start.y) * cols + range.end.x - range.start.x);
    if (terminal.getSelection() !== text) terminal.clearSelection();
  };
}
