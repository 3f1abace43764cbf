// Loads something for a component, and ignores an answer that a newer request has overtaken.

import { useCallback, useEffect, useState } from "react";
import { type ApiError, toApiError } from "../ipc";

/** Loads again whenever `load` changes, so it must be memoised. The previous answer stays until the next arrives. */
export function useQuery<T>(load: () => Promise<T>) {
  const [answer, setAnswer] = useState<{ data?: T; error?: ApiError }>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    let isCurrent = true;
    load().then(
      (data) => isCurrent && setAnswer({ data }),
      (error) => isCurrent && setAnswer({ error: toApiError(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [load, round]);

  return { ...answer, reload: useCallback(() => setRound((it) => it + 1), []) };
}
