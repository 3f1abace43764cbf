// What every node has: a border, handles, and either a header above its content or, from far away, a card.

import { Handle, NodeResizer, Position, useViewportStore } from "@xyflow/react";
import clsx from "clsx";
import { Ban } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CARD_ZOOM } from "../canvas/camera";
import { overlaps } from "../canvas/geometry";
import { refusal } from "../canvas/graph";
import { useView } from "../canvas/view";
import type { Node } from "../ipc";
import { useCore } from "../ipc/store";
import { Boundary } from "../kit/Boundary";
import { t } from "../locales";
import { NodeCard } from "./NodeCard";
import { type HeaderProps, NodeHeader } from "./NodeHeader";
import { routeWheel } from "./wheel";

const SIDES = [Position.Top, Position.Right, Position.Bottom, Position.Left];
/** Content is drawn a little before it scrolls into view. */
const OVERSCAN = 160;

interface FrameProps extends HeaderProps {
  /** The line of content that the card shows. */
  summary: string;
  /** What the card says when there is no `status`, for a state that the header shows as a control. */
  cardStatus?: string;
  /** Mounted only while the node is on screen at a readable size. */
  children: ReactNode;
}

export function NodeFrame({ summary, cardStatus, children, ...header }: FrameProps) {
  const { node, status } = header;
  const [hasFocus, setHasFocus] = useState(false);
  const isCard = useViewportStore(({ transform }) => transform[2] < CARD_ZOOM);
  const isOnScreen = useViewportStore(({ transform: [x, y, zoom], width, height }) =>
    overlaps(node, { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom }, OVERSCAN),
  );
  const isReached = useView(({ reached, wiringFrom }) => (wiringFrom ? undefined : reached?.has(node.id)));

  return (
    <>
      <section
        aria-label={node.label}
        data-kind={node.kind}
        data-reached={isReached}
        onFocus={() => setHasFocus(true)}
        onBlur={() => setHasFocus(false)}
        className={clsx(
          "relative flex size-full flex-col overflow-clip rounded-lg border bg-surface",
          status?.tone === "attention" ? "border-attention/70" : isReached && "border-agent/70",
          isReached === false && "opacity-60",
        )}
      >
        {isCard ? (
          <NodeCard
            node={node}
            status={status ?? { text: cardStatus ?? t(`kinds.${node.kind}`), tone: "neutral" }}
            summary={summary}
          />
        ) : (
          <>
            <NodeHeader {...header} />
            <div ref={routeWheel} className="nodrag nokey flex min-h-0 flex-1 cursor-auto flex-col">
              <Boundary>{(isOnScreen || hasFocus) && children}</Boundary>
            </div>
          </>
        )}
        <WireTarget node={node} />
      </section>
      <NodeResizer minWidth={280} minHeight={140} />
      {SIDES.map((side) => (
        <Handle key={side} id={side} type="source" position={side} isConnectableEnd={false} />
      ))}
    </>
  );
}

/** While a wire is dragged, lights the node up or says why the wire cannot end here. */
function WireTarget({ node }: { node: Node }) {
  const fromId = useView((view) => view.wiringFrom);
  const zoom = useViewportStore(({ transform }) => (fromId ? transform[2] : 1));
  const { nodes, connections } = useCore.getState();
  const from = fromId && nodes.get(fromId);
  if (!from) return null;

  const reason = refusal(from, node, connections.values());
  const cover = "absolute inset-0 z-20 cursor-crosshair rounded-[7px]";
  if (!reason)
    return <div data-target="valid" className={clsx(cover, "border-2 border-accent bg-accent/5 hover:bg-accent/15")} />;
  return (
    <div
      data-target="invalid"
      className={clsx(cover, "group grid place-items-center p-2", from.id !== node.id && "bg-canvas/60")}
    >
      <p
        style={{ fontSize: 12 / zoom }}
        className="floating hidden items-center gap-[0.5em] px-[0.8em] py-[0.5em] group-hover:flex"
      >
        <Ban size="1.1em" className="text-danger" />
        {reason}
      </p>
    </div>
  );
}
