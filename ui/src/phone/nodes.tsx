// The nodes that a phone shows. Their components are the canvas's own, in another frame.

import { type ComponentType, useMemo } from "react";
import type { Node } from "../ipc";
import { AgentNode } from "../nodes/agent/AgentNode";
import { type FrameProps, OtherFrame } from "../nodes/frame";
import type { NodeOf } from "../nodes/kinds";
import { TerminalNode } from "../nodes/terminal/TerminalNode";

export type Listed = NodeOf<"agent" | "terminal">;

export const isListed = (node: Node): node is Listed => node.kind === "agent" || node.kind === "terminal";

export function Framed({ node, by: Frame }: { node: Listed; by: ComponentType<FrameProps> }) {
  return (
    <OtherFrame value={useMemo(() => ({ Frame }), [Frame])}>
      {node.kind === "agent" ? <AgentNode node={node} /> : <TerminalNode node={node} />}
    </OtherFrame>
  );
}
