// Loads the list of Specifications, and again whenever it is likely to differ.

import { useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import { type ApiError, core, type SpecSummary, toApiError } from "../../ipc";
import { watchSpecs } from "../../ipc/specs";
import { useCore } from "../../ipc/store";
import { loadRoots } from "../../nodes/specification/create";
import { inTurns } from "../../nodes/specification/inTurns";
import { watchForChanges } from "../explorer/freshness";

const useRound = create(() => 0);

export const reloadListing = () => useRound.setState((round) => round + 1, true);

export function useListing() {
  const [answer, setAnswer] = useState<{ specs?: SpecSummary[]; roots?: string[]; error?: ApiError }>({});
  const [load] = useState(() =>
    inTurns(() =>
      Promise.all([core.call("specs_list", {}), loadRoots()]).then(
        ([specs, roots]) => setAnswer({ specs, roots }),
        (error) => setAnswer({ error: toApiError(error) }),
      ),
    ),
  );

  const round = useRound();
  const nodes = useCore((state) => state.nodes);
  const onCanvas = useMemo(
    () => [...nodes.values()].flatMap((it) => (it.kind === "specification" ? [it.id, it.path] : [])).join("\n"),
    [nodes],
  );
  useEffect(load, [load, round, onCanvas]);
  useEffect(() => watchSpecs(load), [load]);
  // No event tells of a file that has no node.
  useEffect(() => watchForChanges(load), [load]);
  return answer;
}
