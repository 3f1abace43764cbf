// A node seen from far away: a large title, its status and one line of its content.

import clsx from "clsx";
import { goTo } from "../canvas/camera";
import type { Node } from "../ipc";
import { TONE_TEXT } from "../kit/notices";
import { KindIcon } from "./kinds";
import type { Status } from "./NodeHeader";

export function NodeCard({ node, status, summary }: { node: Node; status: Status; summary: string }) {
  const fontSize = Math.min(56, Math.max(32, node.width / 11), node.height / 4);
  return (
    <div
      data-card
      style={{ fontSize }}
      onDoubleClick={() => goTo(node)}
      className="flex size-full flex-col bg-header p-[0.6em] leading-snug"
    >
      <div className="flex items-center gap-[0.35em] font-semibold">
        <KindIcon kind={node.kind} size="1em" />
        <span className="truncate">{node.label}</span>
      </div>
      <p className={clsx("truncate text-[0.75em]", TONE_TEXT[status.tone])}>{status.text}</p>
      <p className="mt-auto truncate font-mono text-[0.65em] text-muted">{summary}</p>
    </div>
  );
}
