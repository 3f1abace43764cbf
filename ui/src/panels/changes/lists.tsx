// The lists beside a diff, in which the selection follows the arrow keys.

import clsx from "clsx";
import { Square, SquareCheck } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { ApiError, FileStatus } from "../../ipc";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { useIsPhone } from "../../kit/phone";
import { VirtualList } from "../../kit/VirtualList";
import { t } from "../../locales";

interface ListProps<Item> {
  label: string;
  items: Item[];
  current?: Item;
  rowHeight?: number;
  takesKeyboard?: boolean;
  onCurrent(item: Item): void;
  /** For the space bar. */
  onToggle?(item: Item): void;
  children(item: Item): ReactNode;
}

const ignore = () => {};

export function List<Item extends { id: string }>(props: ListProps<Item>) {
  const usualHeight = useIsPhone() ? 44 : 32;
  const { label, items, current, rowHeight = usualHeight, takesKeyboard, onCurrent, onToggle } = props;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void (takesKeyboard && list.current?.focus()), [takesKeyboard]);

  function onKeyDown({ key, currentTarget }: KeyboardEvent) {
    if (key === " " && current) onToggle?.(current);
    if (key === "Enter") currentTarget.closest("[role=dialog]")?.querySelector<HTMLElement>("[data-diff]")?.focus();
  }

  return (
    <div onKeyDown={onKeyDown} className="flex min-h-0 flex-1 flex-col">
      <VirtualList
        {...{ label, items, rowHeight }}
        ref={list}
        isComplete
        cursor={current?.id}
        selected={current?.id}
        onCursor={onCurrent}
        onChoose={onCurrent}
        onNearEnd={ignore}
        onStart={ignore}
        onScrolled={ignore}
      >
        {props.children}
      </VirtualList>
    </div>
  );
}

export const Sidebar = ({ children }: { children: ReactNode }) => (
  <div className="flex w-80 max-w-[40%] shrink-0 flex-col border-e phone:h-2/5 phone:w-auto phone:max-w-none phone:border-e-0 phone:border-b">
    {children}
  </div>
);

export const ListHeading = ({ text, children }: { text: string; children?: ReactNode }) => (
  <div className="flex h-10 phone:h-11 shrink-0 items-center gap-1 border-b pe-2 ps-3">
    <h2 dir="auto" className="flex-1 truncate text-sm font-medium text-muted">
      {text}
    </h2>
    {children}
  </div>
);

interface FileLineProps {
  path: string;
  tick?: { isOn: boolean; label: string; toggle(): void };
  /** What is said of the file, at the end of the row. */
  children: ReactNode;
}

export function FileLine({ path, tick, children }: FileLineProps) {
  const name = baseName(path);
  const Box = tick?.isOn ? SquareCheck : Square;
  return (
    <div title={path} className={clsx("flex h-full items-center gap-2 pe-3", !tick && "ps-3")}>
      {tick && (
        <span data-tick={tick.isOn} onClick={tick.toggle} className="-me-2 flex h-full items-center pe-2 ps-3">
          <Box size={14} className={tick.isOn ? "text-accent" : "text-faint"} />
          <span className="sr-only">{tick.label}</span>
        </span>
      )}
      <span dir="auto" className="truncate">
        {name}
      </span>
      <span dir="auto" className="min-w-0 flex-1 truncate text-sm text-muted">
        {path.slice(0, path.lastIndexOf(name))}
      </span>
      {children}
    </div>
  );
}

const TONES: Record<FileStatus, string> = {
  added: "text-terminal",
  untracked: "text-terminal",
  renamed: "text-file",
  modified: "text-file",
  deleted: "text-danger",
  conflicted: "text-danger",
};

export const StatusLetter = ({ status }: { status: FileStatus }) => (
  <span title={t(`changes.status.${status}`)} className={clsx("w-3 text-center text-xs font-semibold", TONES[status])}>
    <span aria-hidden>{t(`changes.letter.${status}`)}</span>
    <span className="sr-only">{t(`changes.status.${status}`)}</span>
  </span>
);

/** Stands in for a view until its first answer. */
export const Pending = ({ error, retry }: { error?: ApiError; retry(): void }) => (
  <div className="flex flex-1 flex-col items-center justify-center gap-3 p-4">
    <ErrorText error={error} />
    {error ? (
      <Button onClick={retry}>{t("common.retry")}</Button>
    ) : (
      <p className="text-muted">{t("changes.loading")}</p>
    )}
  </div>
);
