// A node seen from far away: a large title, its status and one line of its content. From the furthest, where little
// else could be read, the title has its kind's colour and only a status that stands out is added.

import clsx from "clsx";
import type { ReactNode } from "react";
import { goTo } from "../canvas/camera";
import { useSight } from "../canvas/sight";
import type { Node } from "../ipc";
import { TONE_TEXT } from "../kit/notices";
import { KindIcon, KINDS } from "./kinds";
import type { Status, Trait } from "./NodeHeader";

interface CardProps {
  node: Node;
  traits?: Trait[];
  status: Status;
  summary: ReactNode;
  headline?: ReactNode;
}

export function NodeCard({ node, traits, status, summary, headline }: CardProps) {
  const isFurthest = useSight((sight) => sight.detail === "title");
  const { width, height } = node;
  const fontSize = isFurthest
    ? Math.min(80, width / 6.5, height / 3)
    : Math.min(56, Math.max(32, width / 11), height / 4);
  const statusLine = (
    <p dir="auto" className={clsx("truncate text-[0.75em]", TONE_TEXT[status.tone])}>
      {status.text}
    </p>
  );
  return (
    <div
      data-card
      style={{ fontSize }}
      onDoubleClick={() => goTo(node)}
      className={clsx("flex size-full flex-col leading-snug", isFurthest ? "px-[0.4em] pt-[0.25em]" : "p-[0.55em]")}
    >
      {isFurthest ? (
        <>
          <p dir="auto" className={clsx("truncate font-semibold", KINDS[node.kind].iconClass)}>
            {node.label}
          </p>
          {status.tone === "neutral" ? headline : statusLine}
        </>
      ) : (
        <>
          <div className="flex items-center gap-[0.35em] font-semibold">
            <KindIcon kind={node.kind} size="1em" />
            <span dir="auto" className="flex-1 truncate">
              {node.label}
            </span>
            {traits?.map(({ icon: Icon, text }) => (
              <Icon key={text} data-trait={text} aria-label={text} size="0.75em" className="text-muted" />
            ))}
          </div>
          {statusLine}
          {headline ? (
            <div className="mt-auto text-[1.25em] font-semibold">{headline}</div>
          ) : (
            <p dir="auto" className="mt-auto truncate font-mono text-[0.65em] text-muted">
              {summary}
            </p>
          )}
        </>
      )}
    </div>
  );
}
