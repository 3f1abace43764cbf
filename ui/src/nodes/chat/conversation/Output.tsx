// Plain text of any length, a part at a time.

import clsx from "clsx";
import { Copy } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { IconButton } from "../../../kit/Button";
import { copy } from "../../../kit/clipboard";
import { t } from "../../../locales";
import { Pager } from "../../../panels/activity/Pager";
import { evenStarts } from "../../../panels/activity/parts";

const PART_CHARS = 32 * 1024;

export const MONO = "font-mono text-sm/[18px] font-[370] select-text [font-variant-ligatures:none]";

interface OutputProps {
  text: string;
  label: string;
  /** It follows its end, until the reader scrolls away from that. */
  isLive?: boolean;
  className?: string;
  /** Buttons. */
  children?: ReactNode;
}

export function Output({ text, label, isLive, className, children }: OutputProps) {
  const starts = useMemo(() => evenStarts(text, PART_CHARS), [text]);
  const [chosen, choose] = useState(0);
  const part = Math.min(chosen, starts.length - 1);
  const view = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isLive && isAtEnd.current) view.current!.scrollTop = view.current!.scrollHeight;
  });
  return (
    <div className={className}>
      <div className="flex flex-wrap items-center gap-x-1 pt-0.5 pe-0.5 ps-2.5 text-xs text-faint">
        <span dir="auto" className="min-w-0 flex-1 truncate">
          {label}
        </span>
        {children}
        <Pager part={part} total={starts.length} onPart={choose} />
        <IconButton small icon={Copy} label={t("common.copy")} onClick={() => copy(text)} />
      </div>
      <pre
        key={part}
        ref={view}
        data-output
        dir="ltr"
        role="group"
        aria-label={label}
        tabIndex={0}
        onScroll={({ currentTarget: it }) => (isAtEnd.current = it.scrollHeight - it.scrollTop - it.clientHeight < 4)}
        className={clsx(MONO, "max-h-72 overflow-y-auto px-2.5 pb-2 wrap-anywhere whitespace-pre-wrap")}
      >
        {text.slice(starts[part], starts[part + 1])}
      </pre>
    </div>
  );
}
