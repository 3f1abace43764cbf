// Lets agents into the program that the human is running, and out again.

import { KeyRound, Undo2 } from "lucide-react";
import { reach, touches } from "../../../canvas/graph";
import { select } from "../../../canvas/view";
import { core, type Guest, type Node, type NodeId } from "../../../ipc";
import type { Mirror } from "../../../ipc/mirror";
import { labelOf, useCore } from "../../../ipc/store";
import { createMapStore } from "../../../kit/mapStore";
import type { Action } from "../../../kit/Menu";
import { t } from "../../../locales";
import { isReviewer } from "../../confinement/settings";

/** By Terminal, the agent whose grant is being set up. */
export const usePendingGrants = createMapStore<NodeId>();

/** The agents that reach a Terminal and may write to it. */
export function writersOf({ nodes, connections }: Mirror, terminal: NodeId): Node[] {
  const guarded = [...connections.values()].filter((wire) => wire.guardrail && touches(wire, terminal));
  return [...reach([terminal], connections.values())]
    .flatMap((id) => nodes.get(id) ?? [])
    .filter((node) => node.kind === "agent" && !isReviewer(node) && !guarded.some((wire) => touches(wire, node.id)));
}

async function grant(node: NodeId, agent: NodeId, { pid }: Guest) {
  usePendingGrants.set(node, agent);
  select(node, { focus: true });
  try {
    await core.call("pty_grant", { node, agent, pid });
  } finally {
    usePendingGrants.set(node, undefined);
  }
}

export async function revoke(node: NodeId, agent: NodeId, { pid }: Guest) {
  await core.call("pty_revoke", { node, agent, pid });
  select(node, { focus: true });
}

export function grantActions(node: NodeId): Action[] {
  const state = useCore.getState();
  const guest = state.ptys.get(node)?.guest;
  if (!guest) return [];
  const { host, program, granted } = guest;
  const candidates = usePendingGrants.get(node) ? [] : writersOf(state, node);
  return [
    ...candidates
      .filter(({ id }) => !granted.includes(id))
      .map(({ id, label: agent }) => ({
        id: `grant-${id}`,
        label: host ? t("sharing.grant.host", { agent, host }) : t("sharing.grant.keys", { agent, program }),
        icon: KeyRound,
        run: () => grant(node, id, guest),
      })),
    ...granted.map((id) => ({
      id: `revoke-${id}`,
      label: t("sharing.grant.revokeFrom", { agent: labelOf(id), target: host ?? program }),
      icon: Undo2,
      run: () => revoke(node, id, guest),
    })),
  ];
}
