// A list box of equally tall rows that draws only those in view, however many there are.

import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useId, useLayoutEffect, useState } from "react";
import { revealRow, rowsToDraw, useRowsPerPage } from "./longList";

const SPARE = 6;
/** How many rows before the end more are asked for. */
const LEAD = 30;

interface ListProps<Item> {
  ref: RefObject<HTMLDivElement | null>;
  label: string;
  items: readonly Item[];
  rowHeight: number;
  /** Whether `items` is the whole list. */
  isComplete: boolean;
  /** The row that the arrow keys are at. */
  cursor?: string;
  selected?: string;
  onCursor(item: Item): void;
  onChoose(item: Item): void;
  onNearEnd(): void;
  /** The keyboard asked for what comes before the first row. */
  onStart(): void;
  onScrolled(isScrolled: boolean): void;
  children(item: Item): ReactNode;
}

export function VirtualList<Item extends { id: string }>(props: ListProps<Item>) {
  const { ref, label, items, rowHeight, isComplete, cursor, selected, onCursor, onChoose, onNearEnd } = props;
  const prefix = useId();
  const [first, setFirst] = useState(0);
  const perPage = useRowsPerPage(ref, rowHeight);
  const at = cursor === undefined ? -1 : items.findIndex(({ id }) => id === cursor);

  const isNearEnd = !isComplete && first + perPage + LEAD > items.length;
  useEffect(() => {
    if (isNearEnd) onNearEnd();
  }, [isNearEnd, items, onNearEnd]);

  // What a selection opens may take the room that its row was in.
  useLayoutEffect(() => {
    if (selected !== undefined)
      ref.current!.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [ref, selected]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const targets: Record<string, number> = {
      ArrowDown: at < 0 ? first : at + 1,
      ArrowUp: at < 0 ? first : at - 1,
      PageDown: at + perPage,
      PageUp: at - perPage,
      Home: -1,
      End: items.length - 1,
    };
    const isChoice = event.key === "Enter" || event.key === " ";
    const target = isChoice ? (at < 0 ? first : at) : targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(items.length - 1, target));
    const item = items[index];
    if (!item) return;
    revealRow(ref.current!, index * rowHeight, (index + 1) * rowHeight);
    (isChoice ? onChoose : onCursor)(item);
    if (target < 0) props.onStart();
  }

  const drawn = rowsToDraw({ count: items.length, first, perPage, spare: SPARE, at });

  return (
    <div
      ref={ref}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={at < 0 ? undefined : prefix + cursor}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop } }) => {
        setFirst(Math.max(0, Math.floor(scrollTop / rowHeight)));
        props.onScrolled(scrollTop > 0);
      }}
      className={clsx("group min-h-0 flex-1 overflow-y-auto -outline-offset-2", at >= 0 && "outline-none")}
    >
      <div className="relative" style={{ height: items.length * rowHeight }}>
        {drawn.map((index) => {
          const item = items[index]!;
          return (
            <div
              key={item.id}
              id={prefix + item.id}
              role="option"
              aria-selected={item.id === selected}
              aria-posinset={index + 1}
              aria-setsize={isComplete ? items.length : -1}
              onClick={() => onChoose(item)}
              style={{ top: index * rowHeight, height: rowHeight }}
              className={clsx(
                "absolute inset-x-0 overflow-hidden border-b -outline-offset-2 outline-accent hover:bg-hover aria-selected:bg-match/50",
                index === at && "group-focus:outline-2",
              )}
            >
              {props.children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
