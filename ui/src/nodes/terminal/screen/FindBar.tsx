// The bar that searches a terminal. It starts from the newest output, so Enter goes up.

import clsx from "clsx";
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { IconButton } from "../../../kit/Button";
import { t } from "../../../locales";
import { type Matches, MAX_MATCHES } from "./search";
import type { Viewer } from "./viewer";

function describe({ index, count }: Matches): string {
  if (count === 0) return t("terminal.find.none");
  if (count >= MAX_MATCHES) return t("terminal.find.many", { total: MAX_MATCHES });
  return index < 0 ? String(count) : t("terminal.find.position", { position: index + 1, total: count });
}

export function FindBar({ viewer, request }: { viewer: Viewer; request: { text: string } }) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(request.text);
  const matches = useStore(viewer.state, (state) => state.matches);
  const { search } = viewer;

  useEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, [request]);
  useEffect(() => search.find(text, "up"), [search, text]);
  useEffect(() => search.end, [search]);

  function close() {
    viewer.state.setState({ findRequest: undefined });
    viewer.focus();
  }

  function onKeyDown({ key, shiftKey, nativeEvent, target }: KeyboardEvent) {
    if (nativeEvent.isComposing) return;
    if (key === "Escape") close();
    if (key === "Enter" && target === input.current) search.find(text, shiftKey ? "down" : "up");
  }

  const step = (direction: "up" | "down") => ({
    disabled: text === "" || matches.count === 0,
    label: t(`terminal.find.${direction}`),
    onClick: () => search.find(text, direction),
  });
  return (
    <div
      role="search"
      onKeyDown={onKeyDown}
      className="floating absolute top-1 end-3 flex h-8 w-80 max-w-[calc(100%-24px)] items-center pe-1 ps-2 text-sm"
    >
      <input
        ref={input}
        value={text}
        spellCheck={false}
        aria-label={t("terminal.find.label")}
        placeholder={t("terminal.find.placeholder")}
        onChange={(event) => setText(event.target.value)}
        className="h-full min-w-0 flex-1 outline-none"
      />
      <output className={clsx("px-2 tabular-nums", matches.count === 0 ? "text-danger" : "text-faint")}>
        {text && describe(matches)}
      </output>
      <IconButton small icon={ChevronUp} {...step("up")} />
      <IconButton small icon={ChevronDown} {...step("down")} />
      <IconButton small icon={X} label={t("terminal.find.close")} onClick={close} />
    </div>
  );
}
