// Decides which nodes and wires React Flow is given, so that the page's size follows the view and not the canvas.
//
// React Flow's `onlyRenderVisibleElements` would look at every node in every frame, and would remove one that has the
// keyboard.

import type { Connection, ConnectionId, NodeId } from "../ipc/generated";
import { type Box, overlaps, union } from "./geometry";

export interface Scene {
  /** In the order that Tab visits them. */
  boxes: ReadonlyMap<NodeId, Box>;
  wires: Iterable<Connection>;
  region: Box;
  /** The node that last had the keyboard. */
  focused?: NodeId;
  openWire?: ConnectionId;
}

/** The nodes that Tab or Shift+Tab may go to next, whether from `focused` or from outside the canvas. */
function tabStops(order: NodeId[], focused?: NodeId) {
  const place = focused === undefined ? -1 : order.indexOf(focused);
  return [order[0], order.at(-1), order[place - 1], order[place], order[place + 1]].filter((id) => id !== undefined);
}

export function cull({ boxes, wires, region, focused, openWire }: Scene) {
  const drawn = new Set(tabStops([...boxes.keys()], focused));
  for (const [id, box] of boxes) if (overlaps(box, region)) drawn.add(id);
  return {
    drawn,
    wires: [...wires].filter(({ id, a, b }) => {
      const [from, to] = [boxes.get(a), boxes.get(b)];
      // A wire may cross the view although neither of its ends is in it.
      return from && to && (id === openWire || overlaps(union([from, to]), region));
    }),
  };
}
