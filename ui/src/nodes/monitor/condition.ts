// Why a Monitor shows no result, if it shows none.

import type { Plugin, PluginState } from "../../ipc/generated";
import type { Tone } from "../../kit/notices";
import type { NodeOf } from "../kinds";

export type Monitor = NodeOf<"monitor">;
export type Condition = PluginState | "paused";

/** Absent until the plugins have been listed. */
export const conditionOf = (node: Monitor, plugin?: Plugin): Condition | undefined =>
  node.paused ? "paused" : plugin?.state;

const TONES: Partial<Record<Condition, Tone>> = {
  untrusted: "attention",
  changed: "attention",
  needs_settings: "attention",
  broken: "danger",
};

export const toneOf = (condition?: Condition): Tone => (condition && TONES[condition]) ?? "neutral";

export const needsHuman = (node: Monitor, plugin?: Plugin) => toneOf(conditionOf(node, plugin)) === "attention";
