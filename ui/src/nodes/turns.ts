// Opens and closes nodes' contents one to a frame, and mostly while the camera rests. A terminal or an editor takes
// several frames' time to open, which is wasted on one that is only flying past.

import { useEffect, useState } from "react";
import { isCameraMoving } from "../canvas/camera";

/** While the camera moves, a node waits this long in view, and turns are this far apart. */
const PATIENCE_MS = 600;

interface Turn {
  since: number;
  opens: boolean;
  take(): void;
}

const waiting = new Set<Turn>();
let lastTurn = 0;
let isServing = false;

function serve() {
  const turns = [...waiting];
  const next = turns.find((turn) => turn.opens) ?? turns[0];
  isServing = next !== undefined;
  if (!next) return;
  const isOverdue = next.opens && performance.now() - Math.max(next.since, lastTurn) > PATIENCE_MS;
  if (isOverdue || !isCameraMoving()) {
    waiting.delete(next);
    lastTurn = performance.now();
    next.take();
  }
  requestAnimationFrame(serve);
}

/** Follows `isWanted` when its turn comes. With `isUrgent` it is true at once. */
export function useInTurn(isWanted: boolean, isUrgent: boolean): boolean {
  const [isOpen, setOpen] = useState(isUrgent);
  if (isUrgent && !isOpen) setOpen(true);
  const shouldBeOpen = isWanted || isUrgent;

  useEffect(() => {
    if (isOpen === shouldBeOpen) return;
    const turn = { since: performance.now(), opens: shouldBeOpen, take: () => setOpen(shouldBeOpen) };
    waiting.add(turn);
    if (!isServing) serve();
    return () => void waiting.delete(turn);
  }, [isOpen, shouldBeOpen]);
  return isOpen;
}
