// A node's part in dragging a wire: the handles that start one, and the cover that says whether it may end here.

import { Handle, useViewportStore } from "@xyflow/react";
import clsx from "clsx";
import { Ban } from "lucide-react";
import type { Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { refusal } from "../graph";
import { SIDES, useView } from "../view";

export function WireHandles() {
  return SIDES.map((side) => (
    <Handle
      key={side}
      id={side}
      type="source"
      position={side}
      isConnectableEnd={false}
      // The drag would otherwise select the text that it passes over.
      onMouseDown={(event) => event.preventDefault()}
    />
  ));
}

export function WireTarget({ node }: { node: Node }) {
  const fromId = useView((view) => view.wiringFrom);
  const from = fromId && useCore.getState().nodes.get(fromId);
  return from && <Cover from={from} node={node} />;
}

function Cover({ from, node }: { from: Node; node: Node }) {
  const isUnderWire = useView((view) => view.wiringOver === node.id);
  const isConcerned = useView((view) => view.gaining?.has(node.id));
  const zoom = useViewportStore(({ transform }) => (isUnderWire ? transform[2] : 1));
  const { connections } = useCore.getState();
  const reason = refusal(from, node, connections.values());
  const look =
    isConcerned && !isUnderWire
      ? "border-2 border-agent bg-agent/10"
      : reason
        ? from.id !== node.id && "bg-canvas/60"
        : ["border-2 border-accent", isUnderWire && "bg-accent/10"];
  return (
    <div
      data-target={reason ? "invalid" : "valid"}
      className={clsx(
        "absolute inset-0 z-20 flex cursor-crosshair items-start justify-center rounded-[7px] px-2 pt-10",
        look,
      )}
    >
      {reason && isUnderWire && (
        <p style={{ fontSize: 12 / zoom }} className="floating flex items-center gap-[0.5em] px-[0.8em] py-[0.5em]">
          <Ban size="1.1em" className="text-danger" />
          <bdi>{reason}</bdi>
        </p>
      )}
    </div>
  );
}
