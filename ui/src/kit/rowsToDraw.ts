// Chooses which rows of a long list are in the page.

interface Scrolled {
  count: number;
  /** The first row in view, and how many fit. */
  first: number;
  perPage: number;
  /** Rows drawn beyond each edge, so that scrolling meets no blank. */
  spare: number;
  /** The cursor's row, or -1. A screen reader needs it even out of view. */
  at: number;
}

export function rowsToDraw({ count, first, perPage, spare, at }: Scrolled): number[] {
  const [from, to] = [Math.max(0, first - spare), Math.min(count, first + perPage + spare)];
  const drawn = Array.from({ length: Math.max(0, to - from) }, (_, offset) => from + offset);
  if (at >= 0 && at < from) drawn.unshift(at);
  if (at >= to && at < count) drawn.push(at);
  return drawn;
}
