// What can be done to a Monitor, for its buttons, its menu and the palette.

import { Bell, Code, Pause, Play, RotateCw, SlidersHorizontal } from "lucide-react";
import { goTo } from "../../canvas/camera";
import { apply } from "../../canvas/edits";
import { core, type Node, type Plugin, type PluginItem } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { untilMirrored, useCore } from "../../ipc/store";
import { openLink } from "../../kit/links";
import { createMapStore } from "../../kit/mapStore";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { consentFor, trusting } from "../../panels/plugins/consent";
import { openPluginReview, openPluginSettings } from "../../panels/plugins/open";
import { usePlugins } from "../../panels/plugins/store";
import { needsTrust } from "../../panels/plugins/words";
import type { Monitor } from "./condition";
import { OptionsDialog } from "./OptionsDialog";

/** By node, what the human is waiting for. A timer's runs are not told of, since they would flicker. */
export const useAwaited = createMapStore<"refresh" | "click">();

function awaiting<T>({ id }: Monitor, what: "refresh" | "click", work: Promise<T>): Promise<T> {
  useAwaited.set(id, what);
  return work.finally(() => useAwaited.set(id));
}

const pluginOf = ({ id }: Monitor) => usePlugins.getState().byNode.get(id);

export const refresh = (node: Monitor) => awaiting(node, "refresh", core.call("plugins_refresh", { path: node.path }));

export async function click(node: Monitor, { action, disabled }: PluginItem) {
  if (!action || disabled) return;
  const request = core.call("plugins_click", { path: node.path, action, node: node.id });
  const { href, terminal } = await awaiting(node, "click", request);
  if (href) await openLink(href);
  if (!terminal) return;
  await untilMirrored(() => useCore.getState().nodes.has(terminal));
  const target = useCore.getState().nodes.get(terminal);
  if (target) goTo(target);
}

export function resume(node: Monitor) {
  const plugin = pluginOf(node);
  const unpause = () => apply(updateNode(node.id, { paused: false }));
  if (!plugin || !needsTrust(plugin.state)) return unpause();
  openPluginReview(plugin, trusting(plugin.path, "resume", unpause));
}

/** Asks for trust too, if the plugin lacks it. */
export const showSource = (plugin: Pick<Plugin, "path" | "name">) => openPluginReview(plugin, consentFor(plugin));

const openOptions = (node: Monitor) => openOverlay(<OptionsDialog node={node} />);

export function monitorActions(node: Node): Action[] {
  if (node.kind !== "monitor") return [];
  const plugin = pluginOf(node);
  const named = plugin ?? { path: node.path, name: node.label };
  const action = (
    id: "refresh" | "resume" | "pause" | "settings" | "options" | "source",
    icon: Action["icon"],
    run: Action["run"],
  ) => ({
    id: `${id}-monitor`,
    label: t(`monitors.actions.${id}`),
    icon,
    run,
  });
  const actions = [
    !node.paused && (!plugin || plugin.state === "enabled") && action("refresh", RotateCw, () => refresh(node)),
    node.paused
      ? action("resume", Play, () => resume(node))
      : action("pause", Pause, () => apply(updateNode(node.id, { paused: true }))),
    plugin?.has_settings !== false && action("settings", SlidersHorizontal, () => openPluginSettings(named)),
    action("options", Bell, () => openOptions(node)),
    action("source", Code, () => showSource(named)),
  ];
  return actions.filter((it) => !!it);
}
