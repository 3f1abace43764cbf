// A query that follows the core's events, and files that were edited in another window.

import { useEffect } from "react";
import type { CoreEvent } from "../ipc";
import { watchEvents } from "../ipc/events";
import { useQuery } from "./useQuery";

/** Both functions must be memoised. */
export function useLiveQuery<T>(load: () => Promise<T>, outdates: (event: CoreEvent) => boolean) {
  const query = useQuery(load);
  const { reload } = query;
  useEffect(() => watchEvents((event) => (!event || outdates(event)) && reload()), [outdates, reload]);
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  return query;
}
