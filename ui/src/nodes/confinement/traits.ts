// The limits that a Terminal or an Agent is under now, as its header and its card show them.

import { Box, Glasses, WifiOff } from "lucide-react";
import type { Node, PtyStatus } from "../../ipc";
import { t } from "../../locales";
import type { Trait } from "../NodeHeader";
import { isReviewer } from "./settings";

/** The built-in agent has no process. Each of its tools is confined as the node says at that moment. */
export const hasConfinedTools = (node: Node) => node.kind === "agent" && node.driver === "builtin" && !!node.confined;

export function confinementTraits(node: Node, pty?: PtyStatus): Trait[] {
  const sandbox = pty?.process.state === "running" ? pty.sandbox : undefined;
  const traits = [
    isReviewer(node) && { icon: Glasses, text: t("reviewer.name"), hint: t("reviewer.meaning") },
    sandbox && {
      icon: Box,
      text: t("confinement.confined"),
      hint: t(sandbox.is_tree_writable ? "confinement.writes" : "confinement.reads", { tree: sandbox.tree }),
    },
    hasConfinedTools(node) && { icon: Box, text: t("confinement.confined"), hint: t("confinement.tools") },
    sandbox?.network === false && { icon: WifiOff, text: t("confinement.offline"), hint: t("confinement.noNetwork") },
  ];
  return traits.filter((trait) => !!trait);
}
