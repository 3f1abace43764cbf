// Dictation for an agent that runs in its own terminal.

import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { isOverlayOpen } from "../../kit/overlay";
import { t } from "../../locales";
import { useViewers } from "../../nodes/terminal/screen/viewers";
import { isRunning } from "../../nodes/terminal/work";
import { Dictate } from "./Dictate";

/** The core has left no line end or control character in `text`, so it submits nothing, bracketed or not. */
function paste(node: NodeId, text: string) {
  const viewer = useViewers.get(node);
  const needs = useCore.getState().agents.get(node)?.needs;
  if (!isRunning(node)) throw new Error(t("voice.problem.notRunning"));
  if (!viewer) throw new Error(t("voice.problem.notShown"));
  // Its menus take a single letter or digit as the choice.
  if (needs === "answer" || needs === "start") throw new Error(t("voice.problem.asking"));
  viewer.paste(`${text} `);
  // An Enter that was meant for another input must not send this.
  if (!isOverlayOpen() && !document.activeElement?.matches("input, textarea, [contenteditable]")) viewer.focus();
}

export const DictateToTerminal = ({ node }: { node: NodeId }) => (
  <Dictate node={node} onText={(text) => paste(node, text)} />
);
