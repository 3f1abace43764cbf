// Finds the corner of the canvas where a card hides the least.

import type { NodeId } from "../../../ipc";
import { directionOf } from "../../../locales/current";

/** The lower two leave room for the toolbars, and those at the end come last because toasts and the minimap are there. */
export const CORNERS = {
  topStart: "top-4 start-4",
  bottomStart: "bottom-18 start-4",
  topEnd: "top-4 end-4",
  bottomEnd: "end-4 bottom-18",
};
const [MARGIN, FOOT] = [16, 72];
/** How much worse it is to hide the node that the card is about. */
const OWN_WEIGHT = 100;

export function clearestCorner(card: HTMLElement, own: NodeId): keyof typeof CORNERS {
  const canvas = card.offsetParent ?? document.body;
  const [area, { width, height }] = [canvas.getBoundingClientRect(), card.getBoundingClientRect()];
  const others = canvas.querySelectorAll<HTMLElement>(".react-flow__node, [data-wire], .floating:not([data-reach])");
  const obstacles = [...others].map((it) => ({
    box: it.getBoundingClientRect(),
    weight: it.dataset.id === own ? OWN_WEIGHT : 1,
  }));

  function hidden(corner: string): number {
    const isLeft = corner.endsWith("Start") === (directionOf() === "ltr");
    const x = isLeft ? area.left + MARGIN : area.right - MARGIN - width;
    const y = corner.startsWith("top") ? area.top + MARGIN : area.bottom - FOOT - height;
    const shared = (from: number, size: number, start: number, end: number) =>
      Math.max(0, Math.min(from + size, end) - Math.max(from, start));
    return obstacles.reduce(
      (sum, { box, weight }) =>
        sum + weight * shared(x, width, box.left, box.right) * shared(y, height, box.top, box.bottom),
      0,
    );
  }
  return (Object.keys(CORNERS) as (keyof typeof CORNERS)[]).reduce((best, it) =>
    hidden(it) < hidden(best) ? it : best,
  );
}
