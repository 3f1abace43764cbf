// The plugins that the core knows. They are listed once something shows them, and from then on follow its events.

import { useEffect } from "react";
import { create } from "zustand";
import { type ApiError, core, type NodeId, type Plugin, toApiError } from "../../ipc";
import { watchEvents } from "../../ipc/events";
import { useCore } from "../../ipc/store";
import { inTurns } from "../../nodes/specification/inTurns";

interface Listing {
  /** Absent until they are loaded. */
  plugins?: Plugin[];
  /** The plugin that each Monitor shows. */
  byNode: ReadonlyMap<NodeId, Plugin>;
  error?: ApiError;
}

export const usePlugins = create<Listing>(() => ({ byNode: new Map() }));

let isFollowed = false;

export const listPlugins = inTurns(async () => {
  isFollowed = true;
  try {
    const plugins = await core.call("plugins_list", {});
    const byNode = new Map(plugins.flatMap((plugin) => plugin.nodes.map((node) => [node, plugin] as const)));
    usePlugins.setState({ plugins, byNode, error: undefined });
  } catch (error) {
    usePlugins.setState({ error: toApiError(error) });
  }
});

/** For a dialog, which asks again as it opens. */
export function useFreshPlugins(): Listing {
  useEffect(listPlugins, []);
  return usePlugins();
}

/** What the list depends on of the canvas. */
let shown = "";

watchEvents((event) => {
  if (event?.type === "plugins" && isFollowed) listPlugins();
  if (event && event.type !== "canvas") return;
  const before = shown;
  const monitors = [...useCore.getState().nodes.values()].filter((node) => node.kind === "monitor");
  shown = monitors.map(({ id, path, paused }) => JSON.stringify([id, path, paused])).join();
  if (shown !== before || (!event && isFollowed)) listPlugins();
});
