// The attempts that need the human, whether or not their Schedules are in view.

import { create } from "zustand";
import type { Attempt } from "../../ipc";
import { useCore } from "../../ipc/store";
import type { NodeOf } from "../kinds";

export interface Trouble {
  /** The same for as long as it is the same news: one that waited at a prompt and then fails is news again. */
  id: string;
  node: NodeOf<"schedule">;
  attempt: Attempt;
}

/** Oldest first, as approvals are. */
export const useTroubles = create<Trouble[]>(() => []);

useCore.subscribe(({ nodes, schedules }, before) => {
  if (nodes === before.nodes && schedules === before.schedules) return;
  const troubles = [...schedules.values()].flatMap(({ node: id, trouble: attempt }) => {
    const node = nodes.get(id);
    return attempt && node?.kind === "schedule" ? { id: `${id} ${attempt.id} ${attempt.state}`, node, attempt } : [];
  });
  if (troubles.length + useTroubles.getState().length === 0) return;
  useTroubles.setState(
    troubles.sort((a, b) => Date.parse(a.attempt.at) - Date.parse(b.attempt.at)),
    true,
  );
});
