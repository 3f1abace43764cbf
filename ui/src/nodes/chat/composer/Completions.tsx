// The list that opens over the composer for `@` and `/`. The keyboard stays in the text.

import { useEffect, useLayoutEffect, useRef } from "react";
import { t } from "../../../locales";
import type { Completion } from "./useCompletion";

const MAX_HEIGHT = 266;
const MARGIN = 12;

export function Completions({ id, completion }: { id: string; completion: Completion }) {
  const { kind, items, index, pick, accept } = completion;
  const list = useRef<HTMLDivElement>(null);

  // A node cuts off what leaves it.
  useLayoutEffect(() => {
    const room = (list.current?.closest<HTMLElement>("[data-composer]")?.offsetTop ?? 0) - MARGIN;
    list.current?.style.setProperty("max-height", `${Math.min(MAX_HEIGHT, room)}px`);
  });
  useEffect(() => {
    const [box, row] = [list.current, list.current?.children[index]];
    if (!box || !(row instanceof HTMLElement)) return;
    // `scrollIntoView` would also move the canvas.
    const lowest = row.offsetTop + row.offsetHeight + 4 - box.clientHeight;
    box.scrollTop = Math.min(row.offsetTop - 4, Math.max(box.scrollTop, lowest));
  }, [index, items]);

  return (
    <div
      ref={list}
      id={id}
      role="listbox"
      tabIndex={0}
      aria-label={t(kind === "command" ? "composer.commands.list" : "composer.mentions.list")}
      onMouseDown={(event) => event.preventDefault()}
      className="floating absolute inset-x-0 bottom-full z-20 mb-1 overflow-y-auto p-1"
    >
      {items.map((item, at) => (
        <div
          key={item.words}
          id={`${id}-${at}`}
          role="option"
          aria-selected={at === index}
          data-selected={at === index}
          title={item.detail}
          onMouseMove={() => at !== index && pick(at)}
          onClick={() => accept(item)}
          className="option pointer-coarse:min-h-10"
        >
          <item.icon size={14} className={item.iconClass ?? "text-muted"} />
          <span dir="auto" className="truncate">
            {item.label}
          </span>
          <span dir="auto" className="min-w-0 flex-1 truncate text-sm text-faint">
            {item.detail}
          </span>
          {item.tag && <span className="shrink-0 text-xs text-faint">{item.tag}</span>}
        </div>
      ))}
    </div>
  );
}
