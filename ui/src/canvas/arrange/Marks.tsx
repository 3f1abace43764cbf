// Draws the marquee, and the guide lines of a snap.

import { useViewportStore, ViewportPortal } from "@xyflow/react";
import { useGesture } from "./pointer";

export function Marks() {
  const { marquee, guides = [] } = useGesture();
  const isShown = marquee !== undefined || guides.length > 0;
  const pixel = useViewportStore(({ transform }) => (isShown ? 1 / transform[2] : 1));
  if (!isShown) return null;
  return (
    <ViewportPortal>
      <svg aria-hidden strokeWidth={pixel} className="absolute z-2000 size-px overflow-visible stroke-accent">
        {marquee && <rect data-marquee {...marquee} className="fill-accent/8" />}
        {guides.map(({ axis, at, from, to }) => (
          <path
            key={`${axis}${at}`}
            data-guide={axis}
            d={axis === "x" ? `M${at},${from}V${to}` : `M${from},${at}H${to}`}
            className="stroke-specification"
          />
        ))}
      </svg>
    </ViewportPortal>
  );
}
