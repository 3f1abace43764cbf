// What can be done about a node's confinement, for its menu and for the palette.

import { Box, Glasses } from "lucide-react";
import { apply } from "../../canvas/edits";
import type { Node } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { restart } from "../terminal/process";
import { isRunning } from "../terminal/work";
import { confinedByDefault } from "./byDefault";
import { openConfinement } from "./ConfinementDialog";
import { isConfinable, isReviewer, setSandbox } from "./settings";

function toggleReviewer(agent: NodeOf<"agent">) {
  const { id } = agent;
  const role = isReviewer(agent) ? null : "reviewer";
  async function change(confined: boolean) {
    await apply(setSandbox(id, confined ? { role, confined } : { role }));
    // Outside a sandbox the role holds at once, and a restart would only cost the conversation.
    if (confined && isRunning(id)) await restart(id);
  }
  const needsSandbox = role !== null && !agent.confined && agent.driver !== "external";
  return needsSandbox ? confinedByDefault("agent", change) : change(agent.confined ?? false);
}

export function confinementActions(node: Node): Action[] {
  const actions = [
    node.kind === "agent" && {
      id: "reviewer",
      label: t(isReviewer(node) ? "reviewer.undo" : "reviewer.make"),
      icon: Glasses,
      run: () => toggleReviewer(node),
    },
    isConfinable(node) && {
      id: "confinement",
      label: t("confinement.open"),
      icon: Box,
      run: () => openConfinement(node),
    },
  ];
  return actions.filter((action) => !!action);
}
