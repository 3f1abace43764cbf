// Adds an Agent, in a sandbox if Patchbay is the one to start it.

import { addNode, type Origin } from "../../canvas/edits";
import type { AgentCli, AgentSettings, Role } from "../../ipc";
import { confinedByDefault } from "../confinement/byDefault";
import { afterSetUp } from "./SetUpDialog";

export function addAgent(settings: AgentSettings, origin: Origin) {
  const add = (confined: boolean) => addNode({ kind: "agent", ...settings, confined }, origin);
  return settings.driver === "external" ? add(false) : confinedByDefault("agent", add);
}

/** Without a CLI, it is an external one. */
export const addChosen = (cli: AgentCli | undefined, origin: Origin, role?: Role) =>
  cli
    ? afterSetUp(cli, () => addAgent({ driver: cli.driver, role }, origin))
    : addAgent({ driver: "external", role }, origin);
