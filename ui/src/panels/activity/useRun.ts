// Loads one run with its output, and follows it while it is live.

import { useEffect, useState } from "react";
import { type ApiError, core, type RunDetails, type RunId, toApiError } from "../../ipc";
import { watchRuns } from "../../ipc/runs";
import { useRetention } from "./retention";

/** No event reports output, so it is asked for. */
const POLL_MS = 400;
/** A large output takes long to fetch, and is fetched that much more rarely. */
const REST_FACTOR = 4;
/** A held arrow key passes over runs faster than this, and loads none of them. */
const SETTLE_MS = 50;

export function useRun(id: RunId) {
  const [answer, setAnswer] = useState<{ run?: RunDetails; error?: ApiError }>({});
  const [round, setRound] = useState(0);
  const retention = useRetention();

  useEffect(() => {
    let [isCurrent, isLoading, isStale] = [true, false, false];
    let timer = setTimeout(load, SETTLE_MS);

    async function load() {
      clearTimeout(timer);
      isStale = isLoading;
      if (isLoading) return;
      isLoading = true;
      const began = performance.now();
      const next: typeof answer = await core.call("runs_get", { id }).then(
        (run) => ({ run }),
        (error) => ({ error: toApiError(error) }),
      );
      isLoading = false;
      if (!isCurrent) return;
      setAnswer(next);
      if (isStale) void load();
      else if (next.run?.status === "running" || next.run?.status === "needs_input") {
        timer = setTimeout(load, Math.max(POLL_MS, (performance.now() - began) * REST_FACTOR));
      }
    }

    const unwatch = watchRuns((run) => void ((!run || run.id === id) && load()));
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      unwatch();
    };
  }, [id, round, retention]);

  return { ...answer, reload: () => setRound((it) => it + 1) };
}
