// The canvas: joins React Flow's gestures to the view state and to the core.

import "@xyflow/react/base.css";
import "./canvas.css";
import {
  Background,
  ConnectionMode,
  type Edge,
  type OnConnectStart,
  type OnMove,
  type OnNodesChange,
  ReactFlow,
  type ReactFlowInstance,
  SelectionMode,
} from "@xyflow/react";
import { useMemo } from "react";
import { core, type Viewport } from "../ipc";
import { useCore } from "../ipc/store";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { NodeView } from "../nodes/NodeView";
import { CANVAS_ID, fitFirst, forgetGlide, MAX_ZOOM, MIN_ZOOM, mountCamera } from "./camera";
import { saveBoxes } from "./edits";
import { updateReach, useView, type ViewNode } from "./view";
import { DraftWire, useDropWire } from "./wires/DraftWire";
import { Wire } from "./wires/Wire";

const NODE_TYPES = { node: NodeView };
const EDGE_TYPES = { wire: Wire };
const PRO_OPTIONS = { hideAttribution: true };

const onNodesChange: OnNodesChange<ViewNode> = (changes) => {
  useView.setState(({ nodes }) => ({ nodes: changes.applyTo(nodes) }));
  if (changes.getByType("select").length > 0) updateReach();
  // The end of a drag, a move by the arrow keys, or the end of a resize. Resizing from the left moves a node too.
  const resized = changes.getByType("dimensions").filter((change) => change.resizing === false);
  const moved = changes.getByType("position").filter((change) => change.dragging === false);
  if (resized.length + moved.length > 0) saveBoxes(new Set([...resized, ...moved].map(({ id }) => id)));
};

const onConnectStart: OnConnectStart = (_, { nodeId }) => useView.setState({ wiringFrom: nodeId ?? undefined });

const onMove: OnMove = (gesture) => gesture && forgetGlide();

const onMoveEnd: OnMove = (_, viewport) => {
  if (!useCore.getState().outage) attempt(core.call("workspace_set_viewport", viewport));
};

export function Canvas({ viewport }: { viewport?: Viewport }) {
  const nodes = useView((view) => view.nodes);
  const connections = useCore((state) => state.connections);
  const edges = useMemo(
    () =>
      [...connections.values()].map(({ id, a, b }): Edge => ({
        id,
        type: "wire",
        source: a,
        target: b,
        selectable: false,
        ariaLabel: t("wire.name"),
      })),
    [connections],
  );

  function onInit(flow: ReactFlowInstance<ViewNode>) {
    mountCamera(flow);
    if (!viewport) fitFirst();
  }

  return (
    <ReactFlow
      id={CANVAS_ID}
      aria-label={t("canvas.name")}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onInit={onInit}
      onNodesChange={onNodesChange}
      onEdgeClick={(_, { id }) => useView.setState({ openWire: id })}
      edgesFocusable={false}
      elevateEdgesOnSelect={false}
      connectionMode={ConnectionMode.Loose}
      connectionLineComponent={DraftWire}
      connectionRadius={0}
      connectOnClick={false}
      onConnectStart={onConnectStart}
      onConnectEnd={useDropWire()}
      defaultViewport={viewport}
      onMoveStart={onMove}
      onMove={onMove}
      onMoveEnd={onMoveEnd}
      minZoom={MIN_ZOOM}
      maxZoom={MAX_ZOOM}
      panOnScroll
      panOnScrollSpeed={1}
      zoomOnDoubleClick={false}
      selectionMode={SelectionMode.Partial}
      // React Flow would listen for these keys on the whole page, terminals included.
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomActivationKeyCode={null}
      proOptions={PRO_OPTIONS}
    >
      <Background gap={24} size={1.5} color="var(--color-dot)" bgColor="var(--color-canvas)" />
    </ReactFlow>
  );
}
