// A plugin's title, large. Several are shown in turn.

import clsx from "clsx";
import { useEffect, useState } from "react";
import type { PluginItem } from "../../ipc";
import { t } from "../../locales";
import { isClickable, tooltipOf } from "./effects";
import { ItemText } from "./ItemText";

const TURN_MS = 5000;
/** A longer title is set smaller. */
const SHORT = 20;

interface TitlesProps {
  titles: PluginItem[];
  choose(item: PluginItem): void;
  aim(item?: PluginItem): void;
}

export function Titles({ titles, choose, aim }: TitlesProps) {
  const [turn, setTurn] = useState(0);
  // What is about to be clicked must not change.
  const [isHeld, setHeld] = useState(false);
  const takesTurns = titles.length > 1 && !isHeld;
  useEffect(() => {
    if (!takesTurns) return;
    const timer = setInterval(() => document.hidden || setTurn((it) => it + 1), TURN_MS);
    return () => clearInterval(timer);
  }, [takesTurns]);

  const at = turn % titles.length;
  const title = titles[at];
  useEffect(() => {
    if (!isHeld) return;
    aim(title);
    return () => aim(undefined);
  }, [isHeld, title, aim]);
  if (!title) return null;

  const Tag = isClickable(title) ? "button" : "p";
  const isShort = titles.every(({ text }) => text.length <= SHORT);
  return (
    <div
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={({ target }) => setHeld(target.matches(":focus-visible"))}
      onBlur={() => setHeld(false)}
      className="flex h-12 items-center justify-between gap-2 px-3"
    >
      <Tag
        data-title
        title={tooltipOf(title)}
        onClick={() => choose(title)}
        className={clsx(
          "flex min-w-0 items-center gap-[0.3em] rounded-sm font-semibold tracking-tight tabular-nums",
          isShort ? "text-[24px]" : "text-[17px]",
          Tag === "button" ? "hover:underline" : "select-text",
        )}
      >
        <ItemText item={title} isLine />
      </Tag>
      {titles.length > 1 && (
        <button
          type="button"
          title={t("monitors.nextTitle")}
          onClick={() => setTurn(turn + 1)}
          className="h-6 shrink-0 rounded-md px-1.5 text-xs text-faint tabular-nums hover:bg-hover"
        >
          {at + 1}/{titles.length}
        </button>
      )}
    </div>
  );
}
