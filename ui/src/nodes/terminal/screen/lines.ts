// Reads lines as a program printed them, across the rows that the terminal wrapped them into.

import type { IBuffer, IBufferCellPosition } from "@xterm/xterm";

/** The rows of the line that `row` is part of, looking no further than `reach` rows each way. */
export function logicalLine(buffer: IBuffer, row: number, reach = Infinity) {
  let [first, last] = [row, row];
  while (first > 0 && row - first < reach && buffer.getLine(first)?.isWrapped) first--;
  // A full buffer is a ring, in which the row after the last is the first.
  while (last + 1 < buffer.length && last - row < reach && buffer.getLine(last + 1)?.isWrapped) last++;
  return { first, last };
}

/** The text of those rows, and for each of its UTF-16 units the cell that shows it, counted from 1. */
export function readCells(buffer: IBuffer, { first, last }: { first: number; last: number }) {
  let text = "";
  const cells: IBufferCellPosition[] = [];
  for (let row = first; row <= last; row++) {
    const line = buffer.getLine(row);
    for (let column = 0; line && column < line.length; column++) {
      const cell = line.getCell(column);
      // The second half of a wide character, or the gap left where one did not fit.
      const isGap = column === line.length - 1 && row < last && cell?.getChars() === "";
      if (!cell?.getWidth() || isGap) continue;
      text += cell.getChars() || " ";
      while (cells.length < text.length) cells.push({ x: column + 1, y: row + 1 });
    }
  }
  return { text, cells };
}
