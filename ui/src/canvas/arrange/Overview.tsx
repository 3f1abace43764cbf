// The canvas from furthest away, as one picture.

import { useReactFlowStoreApi } from "@xyflow/react";
import { useEffect, useRef } from "react";
import { keepPainted, paint } from "./paint";

export function Overview() {
  const picture = useRef<HTMLCanvasElement>(null);
  const { viewportStore } = useReactFlowStoreApi();
  useEffect(() => {
    const element = picture.current!;
    const { redraw, stop } = keepPainted(() => {
      const [x, y, zoom] = viewportStore.getState().transform;
      paint(element, { x, y, zoom }, { isDetailed: true });
    });
    const unsubscribe = viewportStore.subscribe(redraw);
    return () => {
      unsubscribe();
      stop();
    };
  }, [viewportStore]);
  return <canvas ref={picture} data-overview aria-hidden className="pointer-events-none absolute inset-0 size-full" />;
}
