// A plugin's menu, as a tree whose submenus open in place.

import clsx from "clsx";
import { ArrowUpRight, Play, RotateCw, SquareTerminal } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import type { PluginEntry, PluginItem } from "../../ipc";
import { Keys } from "../../kit/Keys";
import { useIsPhone } from "../../kit/phone";
import { ROW_HEIGHT, Tree } from "../../kit/Tree";
import { t } from "../../locales";
import type { Monitor } from "./condition";
import { effectsOf, isClickable, tooltipOf } from "./effects";
import { ItemText } from "./ItemText";
import { useIsAltHeld, useItemKeys } from "./keys";
import { chordFor, identify, itemsIn, type MenuRow, rowsOf } from "./menu";

const FINGER = 44;

interface MenuProps {
  node: Monitor;
  menu: PluginEntry[];
  choose(item: PluginItem): void;
  /** Tells which item a click or Enter would choose. */
  aim(item?: PluginItem): void;
  /** The pointer or the keyboard has come into the menu. */
  enter(): void;
}

export function PluginMenu({ node, menu, choose, aim, enter }: MenuProps) {
  const [known, setKnown] = useState(() => ({ menu, branches: identify(menu) }));
  if (known.menu !== menu) setKnown({ menu, branches: identify(menu, known.branches) });
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState<string>();
  const [pointedAt, setPointedAt] = useState<string>();
  const lastPlace = useRef("");
  const [hasPointer, setHasPointer] = useState(false);
  const [hasFocus, setHasFocus] = useState(false);
  const isInside = hasPointer || hasFocus;

  const items = useMemo(() => itemsIn(menu), [menu]);
  const isAltHeld = useIsAltHeld(isInside && items.some((item) => item.alternate));
  useItemKeys(node.id, items, choose);
  const rowHeight = useIsPhone() ? FINGER : ROW_HEIGHT;
  const rows = useMemo(
    () => rowsOf(known.branches, { open, isAltHeld, rowHeight }),
    [known.branches, open, isAltHeld, rowHeight],
  );

  const atCursor = rows.find(({ id }) => id === cursor) ?? rows[0];
  const aimed = rows.find(({ id }) => id === pointedAt) ?? (hasFocus ? atCursor : undefined);
  const target = aimed?.isExpanded === undefined ? aimed?.item : undefined;
  useEffect(() => {
    aim(target);
    return () => aim(undefined);
  }, [aim, target]);

  function toggle({ id }: MenuRow) {
    const next = new Set(open);
    if (!next.delete(id)) next.add(id);
    setOpen(next);
  }

  /** A row that the keys scroll under a resting pointer is not pointed at. */
  function point(id: string, { screenX, screenY }: PointerEvent) {
    const place = `${screenX},${screenY}`;
    if (place !== lastPlace.current || pointedAt !== undefined) setPointedAt(id);
    lastPlace.current = place;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Alt") setPointedAt(undefined);
    // The tree leaves keys with Alt alone, and an alternate can be chosen with no others.
    if (!event.altKey || event.key !== "Enter" || !atCursor) return;
    event.preventDefault();
    if (atCursor.isExpanded === undefined) choose(atCursor.item);
    else toggle(atCursor);
  }

  if (rows.length === 0) return <div className="flex-1" />;
  const come = (set: (isHere: boolean) => void) => () => (isInside || enter(), set(true));
  return (
    <div
      onPointerEnter={come(setHasPointer)}
      onPointerLeave={() => (setHasPointer(false), setPointedAt(undefined))}
      onFocus={come(setHasFocus)}
      onBlur={() => setHasFocus(false)}
      onKeyDown={onKeyDown}
      className="flex min-h-0 flex-1 flex-col border-t py-1 first:border-t-0"
    >
      <Tree
        label={t("monitors.menu", { label: node.label })}
        rows={rows}
        cursor={hasFocus ? cursor : undefined}
        onCursor={setCursor}
        onToggle={toggle}
        onOpen={({ item }) => choose(item)}
        rowProps={({ id, item }) => ({
          title: tooltipOf(item),
          "aria-disabled": item.disabled,
          "aria-label":
            item.text.trim() === "" ? (item.tooltip ?? t(item.image ? "monitors.image" : "monitors.blank")) : undefined,
          onPointerMove: (event) => point(id, event),
        })}
      >
        {(row) => <Row row={row} />}
      </Tree>
    </div>
  );
}

function Row({ row: { item, isExpanded } }: { row: MenuRow }) {
  const isPhone = useIsPhone();
  const isLeaf = isExpanded === undefined;
  const acts = isLeaf && isClickable(item);
  const chord = isClickable(item) ? chordFor(item) : undefined;
  const { command, href } = item;
  const Effect = command ? (command.terminal ? SquareTerminal : Play) : href ? ArrowUpRight : RotateCw;
  return (
    // The tree's own arrow goes to the far end, so that all texts start in line.
    <span
      className={clsx(
        "order-first flex min-w-0 flex-1 items-center gap-1.5 ps-1",
        item.disabled ? "text-faint" : isLeaf && !acts && "text-muted",
      )}
    >
      <span className="flex min-w-0 flex-1 flex-col phone:leading-tight">
        <ItemText item={item} />
        {acts && isPhone && (
          // A finger cannot point first.
          <span dir="auto" className="truncate font-mono text-xs text-faint">
            {effectsOf(item)
              .map(({ subject }) => subject)
              .join(" ")}
          </span>
        )}
      </span>
      {chord && <Keys chord={chord} />}
      {acts && <Effect size={12} className="me-px text-faint" />}
    </span>
  );
}
