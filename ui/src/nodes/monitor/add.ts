// Adds a Monitor, after showing the source of a plugin that is not trusted.

import { addNode, type Origin } from "../../canvas/edits";
import { newId } from "../../canvas/ids";
import { inOrder } from "../../canvas/order";
import { withUniqueLabels } from "../../canvas/transfer/block";
import { withinWorkspace } from "../../canvas/transfer/review";
import { core, type NodeId, type Plugin } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { useCore } from "../../ipc/store";
import { trusting } from "../../panels/plugins/consent";
import { openPluginReview } from "../../panels/plugins/open";
import { needsTrust } from "../../panels/plugins/words";
import type { Monitor } from "./condition";

const MAX_LABEL = 192;

/** A file that the core has not listed has no state. */
type Candidate = Pick<Plugin, "path" | "name"> & Partial<Pick<Plugin, "is_users" | "state">>;

/** With `replaces`, that Monitor is given the plugin and none is added. */
export type Destination = Origin & { replaces?: Monitor };

export async function addMonitor(plugin: Candidate, destination: Destination = {}) {
  const { path, state, is_users: isUsers } = plugin;
  if (isUsers || (state && !needsTrust(state))) return place(plugin, destination);
  openPluginReview(
    plugin,
    trusting(path, destination.replaces ? "run" : "add", (it) => place(it, destination)),
  );
}

async function place(plugin: Candidate, { replaces, ...origin }: Destination) {
  const { nodes, workspace } = useCore.getState();
  const path = withinWorkspace(plugin.path, workspace!.path);
  const wanted = [...plugin.name.replace(/\p{Cc}/gu, "").trim()].slice(0, MAX_LABEL).join("");
  const label = wanted ? withUniqueLabels([{ label: wanted }], nodes.values())[0]!.label : undefined;
  const gesture = newId("gesture");
  const update = (id: NodeId, settings: object) =>
    inOrder(() => core.call("canvas_apply", { changes: [updateNode(id, settings)], gesture }));

  // It starts paused, or it would trust the file as that is by now, rather than as the human read it.
  const paused = !plugin.is_users;
  const start = async (id: NodeId) => paused && update(id, { paused: false });
  if (replaces) await update(replaces.id, { path, paused }).then(() => start(replaces.id));
  else await addNode({ kind: "monitor", label, path, paused }, { ...origin, gesture }, start);
}
