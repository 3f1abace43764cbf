// The canvas: joins React Flow's gestures to the view state and to the core.

import "@xyflow/react/base.css";
import "./canvas.css";
import {
  Background,
  ConnectionMode,
  type NodeMouseHandler,
  type OnConnectStart,
  type OnMove,
  type OnNodesChange,
  ReactFlow,
  type ReactFlowInstance,
  SelectionMode,
  useReactFlowStoreApi,
} from "@xyflow/react";
import { type FocusEvent, useEffect } from "react";
import { core, type Viewport } from "../ipc";
import { useCore } from "../ipc/store";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { NodeView } from "../nodes/NodeView";
import { CANVAS_ID, fitFirst, forgetGlide, MAX_ZOOM, MIN_ZOOM, mountCamera, noteMove } from "./camera";
import { saveBoxes } from "./edits";
import { look, useSight } from "./sight";
import { useDrawn } from "./useDrawn";
import { updateReach, useView, type ViewNode } from "./view";
import { sumWheelByFrame } from "./wheel";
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

const onNodeMouseEnter: NodeMouseHandler = ({ buttons }, { id }) =>
  buttons === 0 && useView.setState({ pointedAt: id });

function onFocus({ target }: FocusEvent) {
  const focused = target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  if (focused !== undefined) useView.setState({ focused });
}

const onSelectionStart = () => useSight.setState({ isSelecting: true });
const onSelectionEnd = () => useSight.setState({ isSelecting: false });

const onMove: OnMove = (gesture) => gesture && forgetGlide();

const onMoveEnd: OnMove = (_, viewport) => {
  if (!useCore.getState().outage) attempt(core.call("workspace_set_viewport", viewport));
};

export function Canvas({ viewport }: { viewport?: Viewport }) {
  const { nodes, edges } = useDrawn();
  const detail = useSight((sight) => sight.detail);
  const isHandingOverFocus = useView((view) => view.wantsFocus !== undefined);
  const { viewportStore } = useReactFlowStoreApi();

  // React Flow's own effects come first, and have set the size and the stored viewport.
  useEffect(() => {
    look(viewportStore.getState());
    return viewportStore.subscribe((camera, before) => {
      if (camera.transform !== before.transform) noteMove();
      look(camera);
    });
  }, [viewportStore]);

  useEffect(() => sumWheelByFrame(document.querySelector(`#${CANVAS_ID} .react-flow__pane`)!), []);

  function onInit(flow: ReactFlowInstance<ViewNode>) {
    mountCamera(flow);
    if (!viewport) fitFirst();
  }

  return (
    <ReactFlow
      id={CANVAS_ID}
      aria-label={t("canvas.name")}
      data-detail={detail}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onInit={onInit}
      onNodesChange={onNodesChange}
      onNodeMouseEnter={onNodeMouseEnter}
      onFocus={onFocus}
      // A closing palette gives the keyboard back for a moment, which must not call the camera back too.
      autoPanOnNodeFocus={!isHandingOverFocus}
      onSelectionStart={onSelectionStart}
      onSelectionEnd={onSelectionEnd}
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
      {detail === "content" && (
        <Background gap={24} size={1.5} color="var(--color-dot)" bgColor="var(--color-canvas)" />
      )}
    </ReactFlow>
  );
}
