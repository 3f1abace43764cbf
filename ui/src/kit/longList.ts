// What the tree and the list box share: which rows fit, which are in the page, and scrolling to one.

import { type RefObject, useLayoutEffect, useState } from "react";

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

export function useRowsPerPage(ref: RefObject<HTMLElement | null>, rowHeight: number): number {
  const [perPage, setPerPage] = useState(1);
  useLayoutEffect(() => {
    const list = ref.current!;
    const observer = new ResizeObserver(() => setPerPage(Math.max(1, Math.floor(list.clientHeight / rowHeight))));
    observer.observe(list);
    return () => observer.disconnect();
  }, [ref, rowHeight]);
  return perPage;
}

/** Scrolls as little as will show the row. */
export const revealRow = (list: HTMLElement, top: number, bottom: number) =>
  list.scrollTo({ top: Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight)) });
