// Runs a form's request one at a time, and keeps its failure for the form to show.

import { useState } from "react";
import { type ApiError, toApiError } from "../ipc";

export function useSubmit<Arguments extends unknown[]>(
  work: (...args: Arguments) => Promise<unknown>,
  done?: () => void,
) {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<ApiError>();

  async function run(args: Arguments) {
    setBusy(true);
    setError(undefined);
    try {
      await work(...args);
      done?.();
    } catch (cause) {
      setError(toApiError(cause));
    }
    setBusy(false);
  }

  return {
    submit: (...args: Arguments) => void (isBusy || run(args)),
    clearError: () => setError(undefined),
    error,
    isBusy,
  };
}
