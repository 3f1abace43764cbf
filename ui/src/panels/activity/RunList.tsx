// A feed's runs. New ones flow in at the top, and wait while the human is at the list.

import { ArrowUp, CircleAlert, History, SearchX } from "lucide-react";
import { type RefObject, useCallback, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import type { RunId } from "../../ipc";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { VirtualList } from "../../kit/VirtualList";
import { t } from "../../locales";
import { type Feed, PAGE } from "./feed";
import { ROW_HEIGHT, RunRow } from "./RunRow";
import { focusPanel } from "./state";

interface ListProps {
  ref: RefObject<HTMLDivElement | null>;
  feed: Feed;
  /** Absent if nothing is filtered. */
  onClear?(): void;
  opened?: RunId;
  onOpen(run: RunId): void;
}

export function RunList(props: ListProps) {
  const { feed, onClear } = props;
  const isEmpty = useStore(feed.store, ({ runs }) => !runs?.length);
  const error = useStore(feed.store, (state) => state.error);
  const isUnread = useStore(feed.store, ({ runs }) => !runs);
  const retry = (
    <Button small={!isEmpty} onClick={() => feed.retry()}>
      {t("common.retry")}
    </Button>
  );

  if (!isEmpty) {
    return (
      <>
        <Rows {...props} />
        {error && (
          <Banner icon={CircleAlert} tone="danger" text={error.message}>
            {retry}
          </Banner>
        )}
      </>
    );
  }
  if (error) {
    return (
      <Placeholder icon={CircleAlert} title={t("activity.failed")} text={error.message}>
        {retry}
      </Placeholder>
    );
  }
  if (isUnread) return <Placeholder icon={History} text={t("activity.loading")} />;
  if (!onClear) return <Placeholder icon={History} title={t("activity.empty.title")} text={t("activity.empty.text")} />;
  return (
    <Placeholder icon={SearchX} title={t("activity.noMatch.title")} text={t("activity.noMatch.text")}>
      <Button onClick={onClear}>{t("activity.filter.clear")}</Button>
    </Placeholder>
  );
}

function Rows({ ref, feed, opened, onOpen }: ListProps) {
  const { runs = [], isComplete, isLoadingOlder, newer, error } = useStore(feed.store);
  const [cursor, setCursor] = useState<RunId>();
  const [isScrolled, setScrolled] = useState(false);
  const [hasPointer, setPointer] = useState(false);
  const [hasKeyboard, setKeyboard] = useState(false);

  // No leave is reported from an element that has gone from under the pointer.
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!hasPointer) return;
    const check = ({ target }: PointerEvent) => setPointer(frame.current?.contains(target as Node) === true);
    window.addEventListener("pointerover", check, true);
    return () => window.removeEventListener("pointerover", check, true);
  }, [hasPointer]);

  const isHeld = isScrolled || hasPointer || hasKeyboard || opened !== undefined;
  useEffect(() => feed.hold(isHeld), [feed, isHeld]);

  const canLoad = !isLoadingOlder && !error;
  const loadOlder = useCallback(() => void (canLoad && feed.loadOlder()), [feed, canLoad]);

  function showNewest() {
    feed.showNewest();
    ref.current?.scrollTo({ top: 0 });
    setCursor(feed.store.getState().runs?.[0]?.id);
  }

  return (
    <div
      ref={frame}
      onPointerMove={() => setPointer(true)}
      onPointerLeave={() => setPointer(false)}
      onFocus={() => setKeyboard(true)}
      onBlur={() => setKeyboard(false)}
      className="relative flex min-h-0 flex-1 flex-col"
    >
      <div role="status" className="pointer-events-none absolute inset-x-0 -top-2 z-10 flex justify-center">
        {newer > 0 && (
          <Button
            small
            look="primary"
            icon={ArrowUp}
            // Only a key takes the keyboard to the list, where it would hold back the next runs.
            onMouseDown={(event) => event.preventDefault()}
            onClick={({ detail }) => {
              if (detail === 0) ref.current?.focus();
              else focusPanel();
              showNewest();
            }}
            className="pointer-events-auto h-5! rounded-full!"
          >
            {t(newer < PAGE ? "activity.newer" : "activity.manyNewer", { count: newer })}
          </Button>
        )}
      </div>
      <VirtualList
        ref={ref}
        label={t("activity.runs")}
        items={runs}
        rowHeight={ROW_HEIGHT}
        isComplete={isComplete}
        cursor={cursor}
        selected={opened}
        onCursor={({ id }) => {
          setCursor(id);
          if (opened) onOpen(id);
        }}
        onChoose={({ id }) => {
          setCursor(id);
          onOpen(id);
        }}
        onNearEnd={loadOlder}
        onStart={() => {
          showNewest();
          const newest = feed.store.getState().runs?.[0];
          if (opened && newest) onOpen(newest.id);
        }}
        onScrolled={setScrolled}
      >
        {(run) => <RunRow run={run} />}
      </VirtualList>
      {isLoadingOlder && (
        <p className="floating absolute bottom-2 self-center px-2 py-1 text-sm text-muted">
          {t("activity.loadingOlder")}
        </p>
      )}
    </div>
  );
}
