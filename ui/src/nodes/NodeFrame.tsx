// What every node has: a border, and either a header above its content or, from far away, a card.

import { useViewportStore } from "@xyflow/react";
import clsx from "clsx";
import { type ReactNode, use, useState } from "react";
import { overlaps } from "../canvas/geometry";
import { useIsFar, viewOf } from "../canvas/sight";
import { useView } from "../canvas/view";
import { WireTarget } from "../canvas/wires/ends";
import type { Node } from "../ipc";
import { Boundary } from "../kit/Boundary";
import { type FrameProps, OtherFrame } from "./frame";
import { NodeCard } from "./NodeCard";
import { NodeHeader } from "./NodeHeader";
import { keepKeyboard } from "./parking";
import { useInTurn } from "./turns";
import { routeWheel } from "./wheel";

/** Content is drawn a little before it scrolls into view. */
const OVERSCAN = 160;

export function NodeFrame(props: FrameProps) {
  const other = use(OtherFrame);
  return other ? <other.Frame {...props} /> : <CanvasFrame {...props} />;
}

function CanvasFrame({ summary, headline, cardStatus = "", children, ...header }: FrameProps) {
  const { node, traits, status } = header;
  const [hasFocus, setHasFocus] = useState(false);
  const isCard = useIsFar();
  const isReached = useView(({ reached, wiringFrom, gaining }) =>
    wiringFrom ? gaining?.has(node.id) || undefined : reached?.has(node.id),
  );

  return (
    <section
      aria-label={node.label}
      data-kind={node.kind}
      data-reached={isReached}
      onFocus={({ currentTarget, target }) => {
        setHasFocus(true);
        keepKeyboard(node.id, currentTarget, target);
      }}
      onBlur={() => setHasFocus(false)}
      className={clsx(
        "flex size-full flex-col border-(length:--hairline)",
        // Without a GPU, rounding and clipping hundreds of cards would take much of each frame.
        isCard ? "bg-header in-data-[detail=card]:rounded-2xl" : "relative overflow-clip rounded-lg bg-surface",
        status?.tone === "attention" ? "border-attention/70" : isReached && "border-agent/70",
        isReached === false && "opacity-60",
      )}
    >
      {isCard ? (
        <NodeCard
          node={node}
          traits={traits}
          status={status ?? { text: cardStatus, tone: "neutral" }}
          summary={summary}
          headline={headline}
        />
      ) : (
        <>
          <NodeHeader {...header} />
          <Content node={node} hasFocus={hasFocus}>
            {children}
          </Content>
        </>
      )}
      <WireTarget node={node} />
    </section>
  );
}

function Content({ node, hasFocus, children }: { node: Node; hasFocus: boolean; children: ReactNode }) {
  const isOnScreen = useViewportStore((camera) => overlaps(node, viewOf(camera), OVERSCAN));
  const isWanted = useView((view) => view.wantsFocus === node.id || view.filled?.id === node.id);
  const isOpen = useInTurn(isOnScreen, hasFocus || isWanted);
  return (
    <div ref={routeWheel} data-content className="nodrag nokey flex min-h-0 flex-1 cursor-auto flex-col">
      <Boundary>{isOpen && children}</Boundary>
    </div>
  );
}
