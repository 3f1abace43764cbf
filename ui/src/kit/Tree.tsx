// An ARIA tree that draws only the rows in view, however many there are.

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useMemo, useRef, useState } from "react";
import { directionOf } from "../locales/current";
import { revealRow, rowsToDraw, useRowsPerPage } from "./longList";

export const ROW_HEIGHT = 24;
/** The room for the line above a row. */
const RULE = 9;
const INDENT = 12;
const SPARE = 8;
/** Letters typed within this time of each other spell one name. */
const TYPING_MS = 1000;

export interface TreeRow {
  id: string;
  /** What typing finds it by. */
  name: string;
  /** From 1, as is `position` among its `size` siblings. */
  level: number;
  position: number;
  size: number;
  /** Absent for a leaf. */
  isExpanded?: boolean;
  /** For a row that is taller than usual. */
  height?: number;
  /** A line sets it off from the row above. */
  hasRule?: boolean;
}

interface TreeProps<Row> {
  label: string;
  /** Each parent is followed by its children, if it is expanded. */
  rows: readonly Row[];
  /** The row that the arrow keys are at. */
  cursor?: string;
  onCursor(id: string): void;
  onToggle(row: Row): void;
  onOpen(row: Row): void;
  /** More attributes for a row's element. */
  rowProps(row: Row): ComponentProps<"div">;
  children(row: Row): ReactNode;
}

/** Where each row ends. */
function endsOf(rows: readonly TreeRow[]): number[] {
  let end = 0;
  return rows.map(({ height = ROW_HEIGHT, hasRule }) => (end += height + (hasRule ? RULE : 0)));
}

export function Tree<Row extends TreeRow>(props: TreeProps<Row>) {
  const { label, rows, cursor, onCursor, onToggle, onOpen } = props;
  const ref = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const [scrolled, setScrolled] = useState(0);
  const perPage = useRowsPerPage(ref, ROW_HEIGHT);
  const typing = useRef({ text: "", time: 0 });
  const found = useMemo(() => rows.findIndex(({ id }) => id === cursor), [rows, cursor]);
  const at = Math.max(0, found);
  const ends = useMemo(() => endsOf(rows), [rows]);
  const topOf = (index: number) => ends[index]! - (rows[index]!.height ?? ROW_HEIGHT);

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(rows.length - 1, wanted));
    revealRow(ref.current!, topOf(index), ends[index]!);
    onCursor(rows[index]!.id);
  }

  const activate = (row: Row) => (row.isExpanded === undefined ? onOpen : onToggle)(row);

  function typeAhead(letter: string, time: number) {
    const before = time - typing.current.time < TYPING_MS ? typing.current.text : "";
    const text = before + letter.toLowerCase();
    typing.current = { text, time };
    const start = before === "" ? at + 1 : at;
    for (let step = 0; step < rows.length; step++) {
      const index = (start + step) % rows.length;
      if (rows[index]!.name.toLowerCase().startsWith(text)) return moveTo(index);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const parent = () => rows.findLastIndex(({ level }, index) => index < at && level < row.level);
    const hasChild = (rows[at + 1]?.level ?? 0) > row.level;
    const [inward, outward] = directionOf() === "rtl" ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      PageDown: () => moveTo(at + perPage),
      PageUp: () => moveTo(at - perPage),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      [inward]: () => (row.isExpanded === false ? onToggle(row) : hasChild && moveTo(at + 1)),
      [outward]: () => (row.isExpanded ? onToggle(row) : row.level > 1 && moveTo(parent())),
      Enter: () => activate(row),
      " ": () => activate(row),
    };
    const handle = keys[event.key];
    if (!handle && event.key.length > 1) return;
    event.preventDefault();
    if (!handle) return typeAhead(event.key, event.timeStamp);
    typing.current.text = "";
    handle();
  }

  // The list may have shrunk since it was last scrolled.
  const first = Math.min(scrolled, Math.max(0, rows.length - perPage));
  const drawn = rowsToDraw({ count: rows.length, first, perPage, spare: SPARE, at });
  const elementId = ({ id }: Row) => prefix + encodeURIComponent(id);

  return (
    <div
      ref={ref}
      role="tree"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={rows[at] && elementId(rows[at])}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) =>
        setScrolled(
          Math.max(
            0,
            ends.findIndex((end) => end > currentTarget.scrollTop),
          ),
        )
      }
      className="group min-h-0 flex-1 overflow-y-auto outline-none"
    >
      <div className="relative" style={{ height: ends.at(-1) }}>
        {drawn.map((index) => {
          const row = rows[index]!;
          return (
            <div
              key={row.id}
              id={elementId(row)}
              role="treeitem"
              aria-level={row.level}
              aria-posinset={row.position}
              aria-setsize={row.size}
              aria-expanded={row.isExpanded}
              aria-selected={index === at}
              onClick={({ detail }) => {
                onCursor(row.id);
                // The second click of a double one would close the folder again, or open the file twice.
                if (detail < 2) activate(row);
              }}
              {...props.rowProps(row)}
              style={{
                top: topOf(index),
                height: row.height ?? ROW_HEIGHT,
                paddingInlineStart: 4 + (row.level - 1) * INDENT,
              }}
              className={clsx(
                "absolute inset-x-1 flex items-center gap-1.5 rounded-md pe-2 -outline-offset-1 outline-accent hover:bg-hover",
                row.hasRule &&
                  "before:pointer-events-none before:absolute before:inset-x-1 before:-top-1.25 before:border-t before:border-line",
                index === found && "bg-hover",
                index === at && "group-focus:outline-1",
              )}
            >
              {row.isExpanded !== undefined && (
                <ChevronRight size={14} className={clsx("text-faint", row.isExpanded && "rotate-90")} />
              )}
              {props.children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
