// Adds an Agent, in a sandbox if Patchbay is the one to start it.

import { addNode, type Origin } from "../../canvas/edits";
import type { AgentSettings } from "../../ipc";
import { confinedByDefault } from "../confinement/byDefault";

export function addAgent(settings: AgentSettings, origin: Origin) {
  const add = (confined: boolean) => addNode({ kind: "agent", ...settings, confined }, origin);
  return settings.driver === "external" ? add(false) : confinedByDefault("agent", add);
}
