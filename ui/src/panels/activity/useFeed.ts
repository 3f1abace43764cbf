// Keeps a feed alive for a filter.

import { useEffect, useState } from "react";
import { core } from "../../ipc";
import { watchRuns } from "../../ipc/runs";
import { Feed } from "./feed";
import { useRetention } from "./retention";
import type { RunFilter } from "./state";

/** So that a word which is being typed is searched for once. */
const TYPING_MS = 200;

interface Shown {
  feed: Feed;
  filter: RunFilter;
  /** Tells one feed from the next. */
  key: number;
}

/**
 * Each filter has a feed of its own, so an answer to an earlier one has nowhere to show. The last feed that answered
 * stays until the next has.
 */
export function useFeed(filter: RunFilter): Shown | undefined {
  const [shown, setShown] = useState<Shown>();
  const retention = useRetention();

  useEffect(() => {
    const feed = new Feed({
      list: (page) => core.call("runs_list", { ...filter, ...page }),
      get: (id) => core.call("runs_get", { id }),
    });
    const forget = feed.store.subscribe(() => {
      forget();
      setShown((last) => ({ feed, filter, key: (last?.key ?? 0) + 1 }));
    });
    let unwatch: (() => void) | undefined;
    const start = () => {
      unwatch = watchRuns((run) => feed.hear(run));
      feed.start();
    };
    const timer = setTimeout(start, filter.search ? TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      forget();
      unwatch?.();
      feed.stop();
    };
  }, [filter, retention]);

  return shown;
}
