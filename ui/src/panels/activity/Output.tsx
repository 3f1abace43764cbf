// A run's output, a part at a time. It follows the end until the human scrolls up, selects or turns to another part.

import { ArrowDown, Copy } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { RunDetails } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Menu } from "../../kit/Menu";
import { t } from "../../locales";
import { runQuoteActions } from "../messages/quoting";
import { Pager } from "./Pager";
import { findText, partStarts } from "./parts";
import { isOver } from "./run";

const PART_CHARS = 16 * 1024;
/** Scroll positions are rounded. */
const SLACK = 4;

/** The output as it was when the human began to read it. */
interface Pin {
  text: string;
  part: number;
}

function pinAtMatch(text: string, match: number): Pin | undefined {
  if (match >= 0) return { text, part: partStarts(text, PART_CHARS).findLastIndex((start) => start <= match) };
}

function SendOutput({ run }: { run: RunDetails }) {
  const actions = runQuoteActions(run);
  const [first] = actions;
  if (!first) return null;
  if (actions.length === 1) return <IconButton small icon={first.icon} label={first.label} onClick={first.run} />;
  return (
    <Menu actions={() => actions}>
      <IconButton small icon={first.icon} label={t("messages.quote.anyRunOutput")} />
    </Menu>
  );
}

/** `sought` is shown and marked, if it is there when this is first drawn. */
export function Output({ run, sought = "" }: { run: RunDetails; sought?: string }) {
  const [match] = useState(() => (sought && isOver(run) ? findText(run.output, sought) : -1));
  const [pin, setPin] = useState(() => pinAtMatch(run.output, match));
  const text = pin?.text ?? run.output;
  const starts = useMemo(() => partStarts(text, PART_CHARS), [text]);
  const part = pin?.part ?? starts.length - 1;
  const [from = 0, to = text.length] = starts.slice(part, part + 2);
  const view = useRef<HTMLPreElement>(null);

  const isPinned = pin !== undefined;
  useLayoutEffect(() => {
    if (!isPinned) view.current!.scrollTo({ top: view.current!.scrollHeight });
  }, [isPinned, text]);
  useLayoutEffect(() => {
    const mark = view.current!.querySelector("mark");
    if (mark) view.current!.scrollTo({ top: mark.offsetTop - view.current!.clientHeight / 2 });
  }, [part]);

  function turnTo(next: number) {
    const isLast = next === starts.length - 1;
    setPin(isLast && next > part + 1 ? undefined : { text, part: next });
    view.current!.scrollTo({ top: 0 });
  }

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = view.current!;
    if (!isPinned && scrollTop + clientHeight < scrollHeight - SLACK) setPin({ text, part });
  }

  const matchEnd = Math.min(to, match + sought.length);
  return (
    <div className="relative flex min-h-32 flex-1 flex-col">
      <div className="flex h-6 shrink-0 items-center">
        <h4 className="flex-1 text-faint">{t("activity.run.output")}</h4>
        <Pager part={part} total={starts.length} onPart={turnTo} />
        {run.output && <SendOutput run={run} />}
        {run.output && (
          <IconButton small icon={Copy} label={t("activity.run.copyOutput")} onClick={() => copy(run.output)} />
        )}
      </div>
      <pre
        ref={view}
        data-output
        dir="ltr"
        role="group"
        aria-label={t("activity.run.output")}
        tabIndex={0}
        onScroll={onScroll}
        onPointerDown={() => text && setPin({ text, part })}
        className="relative min-h-0 flex-1 basis-0 overflow-y-auto rounded-md border bg-surface px-2 py-1.5 font-mono break-all whitespace-pre-wrap select-text [font-variant-ligatures:none]"
      >
        {match >= from && match < to ? (
          <>
            {text.slice(from, match)}
            <mark className="rounded-sm bg-accent-fill text-on-fill">{text.slice(match, matchEnd)}</mark>
            {text.slice(matchEnd, to)}
          </>
        ) : (
          text.slice(from, to)
        )}
        {!text && (
          <span className="font-sans text-faint">
            {t(isOver(run) ? "activity.run.silent" : "activity.run.silentYet")}
          </span>
        )}
      </pre>
      {run.truncated && <p className="pt-1 text-faint">{t("activity.run.truncated")}</p>}
      {text !== run.output && (
        <Button
          small
          look="primary"
          icon={ArrowDown}
          onClick={() => {
            setPin(undefined);
            view.current!.focus();
          }}
          className="absolute end-3 bottom-2"
        >
          {t("activity.pages.follow")}
        </Button>
      )}
    </div>
  );
}
