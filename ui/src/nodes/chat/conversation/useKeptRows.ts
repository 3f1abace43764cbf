// Finds the messages that must stay in the page when they scroll away: those with the keyboard or the selection.

import { type RefObject, useEffect, useState } from "react";
import { shallow } from "zustand/shallow";

/** A selection over more than this keeps only the messages nearest to where it began. */
const MAX_SELECTED = 200;

export function useKeptRows(view: RefObject<HTMLElement | null>): number[] {
  const [kept, setKept] = useState<number[]>([]);
  useEffect(() => {
    function indexOf(inner?: Node | null) {
      const row = (inner instanceof Element ? inner : inner?.parentElement)?.closest<HTMLElement>("[data-message]");
      return row && view.current?.contains(row) ? Number(row.dataset.message) : undefined;
    }
    function update() {
      const selection = getSelection();
      const from = selection?.isCollapsed ? undefined : indexOf(selection?.anchorNode);
      const to = indexOf(selection?.focusNode);
      const focused = indexOf(document.activeElement);
      setKept((before) => {
        // Between two messages, a selection that is being dragged ends in neither.
        if (from !== undefined && to === undefined && before.includes(from)) return before;
        const span = from === undefined ? 0 : (to ?? from) - from;
        const length = from === undefined ? 0 : Math.min(MAX_SELECTED, Math.abs(span) + 1);
        const now = [
          ...Array.from({ length }, (_, at) => from! + at * Math.sign(span)),
          ...(focused === undefined ? [] : [focused]),
        ];
        return shallow(now, before) ? before : now;
      });
    }
    const listening = new AbortController();
    for (const type of ["selectionchange", "focusin"]) document.addEventListener(type, update, listening);
    return () => listening.abort();
  }, [view]);
  return kept;
}
