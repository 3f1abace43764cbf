// The wire that is being dragged: where it would land, and what happens when it is let go.

import { type ConnectionLineComponentProps, type OnConnectEnd, useReactFlow } from "@xyflow/react";
import { useCallback, useEffect } from "react";
import type { Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { openOverlay } from "../../kit/overlay";
import { attempt, toast } from "../../kit/toasts";
import { CANVAS_ID } from "../camera";
import { wire } from "../edits";
import { dot, overlaps, type Point, route } from "../geometry";
import { refusal, whyFull } from "../graph";
import { boxOf, useView, type ViewNode } from "../view";
import { Cable } from "./Cable";
import { DropMenu } from "./DropMenu";
import { GainsPanel } from "./GainsPanel";

/** Reaches just past a node's edge, so that its handles count as part of it. */
const SLACK = 12;

function nodeAt(point: Point): Node | undefined {
  const under = useView.getState().nodes.filter((node) => overlaps(boxOf(node), dot(point), SLACK));
  const top = under.findLast((node) => node.selected) ?? under.at(-1);
  return top && useCore.getState().nodes.get(top.id);
}

const refusalNow = (a: Node, b: Node) => refusal(a, b, useCore.getState().connections.values());

export function DraftWire({ fromNode, toX, toY }: ConnectionLineComponentProps<ViewNode>) {
  const from = useCore((state) => state.nodes.get(fromNode.id));
  const flow = useReactFlow();
  const pointer = { x: toX, y: toY };
  const target = nodeAt(pointer);
  // Every drag starts at its own node's edge, which is no attempt to wire the node to itself.
  const isLeaving = from && target === from && !overlaps(from, dot(pointer), -SLACK);
  const wiringOver = isLeaving ? undefined : target?.id;
  useEffect(() => useView.setState({ wiringOver }), [wiringOver]);

  if (!from) return null;
  const fits = target && !refusalNow(from, target);
  const isRefused = target && !fits && target !== from;
  return (
    <>
      <Cable
        route={route(from, fits ? target : dot(pointer))}
        isDashed={!fits}
        className={isRefused ? "text-danger" : "text-accent"}
      />
      {fits && <GainsPanel from={from.id} to={target.id} onScreen={flow.flowToScreenPosition(pointer)} />}
    </>
  );
}

export function useDropWire(): OnConnectEnd {
  const flow = useReactFlow();
  return useCallback(
    (event, { fromNode }) => {
      useView.setState({ wiringFrom: undefined, wiringOver: undefined });
      const from = fromNode && useCore.getState().nodes.get(fromNode.id);
      const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
      if (!from || !pointer) return;

      const onScreen = { x: pointer.clientX, y: pointer.clientY };
      if (!document.elementFromPoint(onScreen.x, onScreen.y)?.closest(`#${CANVAS_ID}`)) return;
      const at = flow.screenToFlowPosition(onScreen);
      const target = nodeAt(at);
      if (!target) {
        const full = whyFull(from, [...useCore.getState().connections.values()]);
        return full ? toast(full, true) : openOverlay(<DropMenu from={from} at={at} onScreen={onScreen} />);
      }
      // Letting go where the drag began is how one changes one's mind.
      if (target === from) return;
      const reason = refusalNow(from, target);
      if (reason) toast(reason, true);
      else attempt(wire(from, target));
    },
    [flow],
  );
}
