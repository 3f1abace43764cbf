// The limits that a Terminal or an Agent is under now, as its header and its card show them.

import { Box, Glasses, WifiOff } from "lucide-react";
import type { Node, PtyStatus } from "../../ipc";
import { t } from "../../locales";
import { isChat } from "../chat/drivers";
import type { Trait } from "../NodeHeader";
import { isReviewer } from "./settings";

/** A chat has no PTY to report a sandbox. It is confined as its node says, since a change applies at once. */
export const isConfinedChat = (node: Node) => node.kind === "agent" && isChat(node) && !!node.confined;

export function confinementTraits(node: Node, pty?: PtyStatus): Trait[] {
  const sandbox = pty?.process.state === "running" ? pty.sandbox : undefined;
  const traits = [
    isReviewer(node) && { icon: Glasses, text: t("reviewer.name"), hint: t("reviewer.meaning") },
    sandbox && {
      icon: Box,
      text: t("confinement.confined"),
      hint: t(sandbox.is_tree_writable ? "confinement.writes" : "confinement.reads", { tree: sandbox.tree }),
    },
    isConfinedChat(node) && { icon: Box, text: t("confinement.confined"), hint: t("confinement.tools") },
    sandbox?.network === false && { icon: WifiOff, text: t("confinement.offline"), hint: t("confinement.noNetwork") },
  ];
  return traits.filter((trait) => !!trait);
}
