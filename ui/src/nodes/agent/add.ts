// Adds an Agent, in a sandbox if Patchbay is the one to start it.

import { addNode, type Origin } from "../../canvas/edits";
import { withUniqueLabels } from "../../canvas/transfer/block";
import type { AgentCli, AgentSettings, ChatProgram, Role } from "../../ipc";
import { useCore } from "../../ipc/store";
import { withDefaultModel } from "../../panels/models/firstRun";
import { confinedByDefault } from "../confinement/byDefault";
import { afterSetUp } from "./SetUpDialog";

export function addAgent(settings: AgentSettings & { label?: string }, origin: Origin) {
  const add = (confined: boolean) => addNode({ kind: "agent", ...settings, confined }, origin);
  return settings.driver === "external" ? add(false) : confinedByDefault("agent", add);
}

/** Without a CLI, it is an external one. */
export const addChosen = (cli: AgentCli | undefined, origin: Origin, role?: Role) =>
  cli
    ? afterSetUp(cli, () => addAgent({ driver: cli.driver, role }, origin))
    : addAgent({ driver: "external", role }, origin);

/** It is added once there is a model for it. */
export const addBuiltin = (origin: Origin, role?: Role) =>
  withDefaultModel(() => addAgent({ driver: "builtin", role }, origin));

export function addProgram({ name, driver, command }: ChatProgram, origin: Origin, role?: Role) {
  const [named] = withUniqueLabels([{ label: name }], useCore.getState().nodes.values());
  return addAgent({ driver, command, role, ...named }, origin);
}
