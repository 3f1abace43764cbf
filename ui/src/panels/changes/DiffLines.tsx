// The lines of a diff, with a cursor for the keyboard, and comments.

import clsx from "clsx";
import { MessageSquare } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import type { DiffLine, Hunk, NodeId } from "../../ipc";
import { Exact } from "../../kit/Exact";
import { memo } from "../../kit/memo";
import { t } from "../../locales";
import { CommentForm } from "./CommentForm";
import { keyOf, type Place, setComment, useComments } from "./comments";

/** Lines wrap, so they cannot be placed without being drawn. More are drawn as the end comes near. */
const BATCH = 300;
const PAGE = 25;

const isChanged = (line?: DiffLine) => !!line && (line.old === undefined || line.new === undefined);

export function DiffLines({ agent, path, hunks }: { agent: NodeId; path: string; hunks: Hunk[] }) {
  const [prefix, list] = [useId(), useRef<HTMLDivElement>(null)];
  const rows = useMemo(
    () => hunks.flatMap(({ header, lines }) => lines.map((line, at) => ({ ...line, header: at ? undefined : header }))),
    [hunks],
  );
  const [moved, setCursor] = useState<number>();
  const cursor = Math.min(rows.length - 1, moved ?? Math.max(0, rows.findIndex(isChanged)));
  const [drawn, setDrawn] = useState(BATCH);
  const [editing, setEditing] = useState<Place>();
  const comments = new Map(useComments(agent).map((it) => [keyOf(it), it.text]));

  useEffect(() => {
    if (moved !== undefined) document.getElementById(prefix + moved)?.scrollIntoView({ block: "nearest" });
  }, [prefix, moved, editing]);

  function moveTo(index: number) {
    const target = Math.max(0, Math.min(rows.length - 1, index));
    setCursor(target);
    setDrawn(Math.max(drawn, Math.ceil((target + PAGE) / BATCH) * BATCH));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const starts = rows.flatMap((row, at) => (isChanged(row) && (row.header || !isChanged(rows[at - 1])) ? [at] : []));
    const targets: Record<string, number> = {
      ArrowDown: cursor + 1,
      ArrowUp: cursor - 1,
      PageDown: cursor + PAGE,
      PageUp: cursor - PAGE,
      Home: 0,
      End: rows.length,
      n: starts.find((at) => at > cursor) ?? cursor,
      p: starts.findLast((at) => at < cursor) ?? cursor,
      Enter: cursor,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    moveTo(target);
    if (event.key === "Enter") setEditing({ path, line: rows[cursor]! });
  }

  function onClick(target: Element) {
    const index = Number(target.closest<HTMLElement>("[data-line]")?.dataset.line);
    const line = rows[index];
    if (!line) return;
    moveTo(index);
    if (target.closest("[data-comments]")) setEditing({ path, line });
  }

  return (
    <>
      <div
        ref={list}
        data-diff
        dir="ltr"
        role="listbox"
        tabIndex={0}
        aria-label={t("changes.diff.lines", { path })}
        aria-activedescendant={prefix + cursor}
        onKeyDown={onKeyDown}
        onClick={({ target }) => onClick(target as Element)}
        onScroll={({ currentTarget: it }) =>
          drawn < rows.length && it.scrollTop + 2 * it.clientHeight > it.scrollHeight && setDrawn(drawn + BATCH)
        }
        className="group min-h-0 flex-1 overflow-y-auto text-sm/5 outline-none [tab-size:4]"
      >
        {rows.slice(0, drawn).map((row, index) => (
          <Line
            key={index}
            {...row}
            id={prefix + index}
            index={index}
            isCurrent={index === cursor}
            comment={comments.size > 0 ? comments.get(keyOf({ path, line: row })) : undefined}
          />
        ))}
      </div>
      {editing ? (
        <CommentForm
          key={keyOf(editing)}
          place={editing}
          initial={comments.get(keyOf(editing)) ?? ""}
          onSave={(text) => setComment(agent, editing, text)}
          onClose={() => {
            list.current?.focus();
            setEditing(undefined);
          }}
        />
      ) : (
        <p className="shrink-0 truncate border-t px-3 py-1.5 text-sm text-faint phone:hidden">
          {t("changes.diff.hint")}
        </p>
      )}
    </>
  );
}

interface LineProps extends DiffLine {
  id: string;
  index: number;
  header?: string;
  isCurrent: boolean;
  comment?: string;
}

const LOOKS = {
  added: { sign: "+", tint: "bg-(--ansi-green)/12" },
  removed: { sign: "−", tint: "bg-(--ansi-red)/12" },
};

const Line = memo(function Line({ id, index, header, isCurrent, comment, text, ...numbers }: LineProps) {
  const kind = numbers.old === undefined ? "added" : numbers.new === undefined ? "removed" : undefined;
  const ending = text.endsWith("\r\n") ? "CRLF" : text.endsWith("\n") ? "" : t("changes.diff.unended");
  return (
    <div id={id} role="option" aria-selected={isCurrent} data-line={index} data-change={kind} className="relative">
      {header && (
        <p dir="auto" className="truncate bg-header px-3 py-0.5 font-mono text-faint">
          {header}
        </p>
      )}
      <div
        className={clsx(
          "flex -outline-offset-1 outline-accent",
          kind && LOOKS[kind].tint,
          isCurrent && "group-focus:outline-1",
        )}
      >
        <span data-comments className="flex shrink-0 cursor-pointer font-mono text-muted hover:bg-hover hover:text-ink">
          <span className="w-12 pe-2 text-end">{numbers.old}</span>
          <span className="w-12 pe-2 text-end">{numbers.new}</span>
          <span aria-hidden className="w-5 text-center">
            {kind && LOOKS[kind].sign}
          </span>
        </span>
        {kind && <span className="sr-only">{t(`changes.diff.${kind}`)}</span>}
        <span className="min-w-0 flex-1 pe-3">
          <Exact text={text.replace(/\r?\n$/, "")} />
        </span>
        {kind && ending && <span className="shrink-0 pe-3 text-xs/5 text-muted">{ending}</span>}
      </div>
      {comment && (
        <p data-comments className="my-1 me-3 ms-29 flex cursor-pointer gap-2 rounded-md border bg-raised px-2 py-1">
          <MessageSquare size={13} className="mt-1 text-accent" />
          <span dir="auto" className="text-base wrap-anywhere whitespace-pre-wrap">
            {comment}
          </span>
        </p>
      )}
    </div>
  );
});
