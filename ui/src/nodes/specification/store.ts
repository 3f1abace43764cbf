// The latest that is known of each Specification. It is asked for again when the core says that it may differ, but only
// while it is shown or may need the human, since the answer costs the core a look at the working tree.

import { useEffect } from "react";
import { type ApiError, core, type NodeId, type Spec, toApiError } from "../../ipc";
import { watchSpecs } from "../../ipc/specs";
import { useCore } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import { inTurns } from "./inTurns";

interface Answer {
  spec?: Spec;
  error?: ApiError;
}

interface Entry {
  viewers: number;
  isStale: boolean;
  load(): void;
}

export const useSpecs = createMapStore<Answer>();
const entries = new Map<NodeId, Entry>();

export const knownSpec = (node: NodeId) => useSpecs.get(node)?.spec;

/** How many changed criteria await the human. */
export const changesIn = (node: NodeId) => knownSpec(node)?.changes.length ?? 0;

function entryOf(node: NodeId): Entry {
  const known = entries.get(node);
  if (known) return known;
  const entry: Entry = {
    viewers: 0,
    isStale: true,
    load: inTurns(async () => {
      entry.isStale = false;
      const answer = await core.call("specs_get", { node }).then(
        (spec) => ({ spec }),
        (error) => ({ error: toApiError(error) }),
      );
      if (entries.get(node) === entry) useSpecs.set(node, answer);
    }),
  };
  entries.set(node, entry);
  return entry;
}

export const reloadSpec = (node: NodeId) => entryOf(node).load();

function expire(node: NodeId) {
  const entry = entries.get(node);
  if (!entry) return;
  entry.isStale = true;
  if (entry.viewers > 0 || changesIn(node) > 0) entry.load();
}

const UNKNOWN: Answer = {};

export function useSpec(node: NodeId): Answer {
  useEffect(() => {
    const entry = entryOf(node);
    entry.viewers++;
    if (entry.isStale) entry.load();
    return () => void entry.viewers--;
  }, [node]);
  return useSpecs((answers) => answers.get(node) ?? UNKNOWN);
}

/** Finds those out of view that need the human. If it fails, each still says so once it is shown. */
function findChanged() {
  if (![...useCore.getState().nodes.values()].some(({ kind }) => kind === "specification")) return;
  core.call("specs_list", {}).then(
    (all) => all.forEach(({ node, changes }) => node && changes > 0 && reloadSpec(node)),
    () => {},
  );
}

watchSpecs((change) => {
  if (!change) {
    for (const node of entries.keys()) expire(node);
    return findChanged();
  }
  if (useCore.getState().nodes.get(change.node)?.kind !== "specification") return;
  // An edit is how a criterion comes to need the human, in view or not.
  if (change.type === "document") reloadSpec(change.node);
  else expire(change.node);
});

useCore.subscribe(({ nodes }, before) => {
  if (nodes === before.nodes) return;
  for (const id of entries.keys()) {
    const [now, then] = [nodes.get(id), before.nodes.get(id)];
    if (now?.kind !== "specification") {
      entries.delete(id);
      useSpecs.set(id, undefined);
    } else if (then?.kind !== "specification" || then.path !== now.path) expire(id);
  }
});
