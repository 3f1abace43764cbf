// The nodes that a phone shows. Their components are the canvas's own, in another frame.

import { type ComponentType, useMemo } from "react";
import type { Node } from "../ipc";
import { AgentNode } from "../nodes/agent/AgentNode";
import { type FrameProps, OtherFrame } from "../nodes/frame";
import type { NodeOf } from "../nodes/kinds";
import { MonitorNode } from "../nodes/monitor/MonitorNode";
import { TerminalNode } from "../nodes/terminal/TerminalNode";

export type Listed = NodeOf<"agent" | "terminal" | "monitor">;

export const isListed = (node: Node): node is Listed => ["agent", "terminal", "monitor"].includes(node.kind);

export function Framed({ node, by: Frame }: { node: Listed; by: ComponentType<FrameProps> }) {
  return (
    <OtherFrame value={useMemo(() => ({ Frame }), [Frame])}>
      {node.kind === "agent" ? (
        <AgentNode node={node} />
      ) : node.kind === "terminal" ? (
        <TerminalNode node={node} />
      ) : (
        <MonitorNode node={node} />
      )}
    </OtherFrame>
  );
}
