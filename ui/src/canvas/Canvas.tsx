// The canvas: joins React Flow's camera and wires, and the gestures that arrange, to the view state and to the core.

import "@xyflow/react/base.css";
import "./canvas.css";
import "./arrange/arrange.css";
import {
  type AriaLabelConfig,
  Background,
  ConnectionMode,
  type NodeMouseHandler,
  type OnConnectStart,
  type OnMove,
  ReactFlow,
  type ReactFlowInstance,
  useReactFlowStoreApi,
} from "@xyflow/react";
import { type FocusEvent, useEffect, useLayoutEffect, useMemo } from "react";
import type { Viewport } from "../ipc";
import { useCore } from "../ipc/store";
import { t } from "../locales";
import { useLanguage } from "../locales/current";
import { NodeView } from "../nodes/NodeView";
import { GroupFrames } from "./arrange/GroupFrames";
import { listenToKeys } from "./arrange/keys";
import { Marks } from "./arrange/Marks";
import { Overview } from "./arrange/Overview";
import { listenToPointer } from "./arrange/pointer";
import { HistoryToolbar, SelectionToolbar } from "./arrange/Toolbars";
import {
  CANVAS_ID,
  fitFirst,
  forgetGlide,
  lowestZoom,
  MAX_ZOOM,
  mountCamera,
  noteMove,
  saveViewport,
  unmountCamera,
} from "./camera";
import { listenToPinch } from "./pinch";
import { look, useSight } from "./sight";
import { useDrawn } from "./useDrawn";
import { useView, type ViewNode } from "./view";
import { sumWheelByFrame } from "./wheel";
import { DraftWire, useDropWire } from "./wires/DraftWire";
import { Wire } from "./wires/Wire";

const NODE_TYPES = { node: NodeView };
const EDGE_TYPES = { wire: Wire };
const PRO_OPTIONS = { hideAttribution: true };
/** The middle and the right one. The left draws a marquee, unless Space is held. */
const PAN_BUTTONS = [1, 2];

const ariaLabels = (lng: string): Partial<AriaLabelConfig> => ({
  "node.a11yDescription.default": t("arrange.nodeKeys", { lng }),
  "node.a11yDescription.keyboardDisabled": t("arrange.nodeKeys", { lng }),
  "node.a11yDescription.ariaLiveMessage": ({ x, y }) => t("language.library.nodeMoved", { x, y, lng }),
  "edge.a11yDescription.default": t("language.library.wireKeys", { lng }),
  "handle.ariaLabel": t("language.library.wireEnd", { lng }),
});

const onConnectStart: OnConnectStart = (_, { nodeId }) => useView.setState({ wiringFrom: nodeId ?? undefined });

const onNodeMouseEnter: NodeMouseHandler = ({ buttons }, { id }) =>
  buttons === 0 && useView.setState({ pointedAt: id });

function onFocus({ target }: FocusEvent) {
  const focused = target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  if (focused !== undefined) useView.setState({ focused });
}

const onMove: OnMove = (gesture) => gesture && forgetGlide();

function listen() {
  const canvas = document.getElementById(CANVAS_ID)!;
  const listening = new AbortController();
  listenToPointer(canvas, listening.signal);
  listenToKeys(listening.signal);
  listenToPinch(canvas, listening.signal);
  return () => listening.abort();
}

export function Canvas({ viewport }: { viewport?: Viewport }) {
  const { nodes, edges } = useDrawn();
  const detail = useSight((sight) => sight.detail);
  const isHandingOverFocus = useView((view) => view.wantsFocus !== undefined);
  const isFilled = useView((view) => view.filled !== undefined);
  const isPanning = useView((view) => view.isPanning);
  const hasSeveral = useView((view) => view.nodes.filter((node) => node.selected).length > 1);
  const [saved, savedGroups] = [useCore((state) => state.nodes), useCore((state) => state.groups)];
  const minZoom = useMemo(() => lowestZoom([...saved.values(), ...savedGroups.values()]), [saved, savedGroups]);
  const language = useLanguage();
  const labels = useMemo(() => ariaLabels(language), [language]);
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
  useEffect(listen, []);
  // Before React Flow forgets its view.
  useLayoutEffect(() => unmountCamera, []);

  function onInit(flow: ReactFlowInstance<ViewNode>) {
    mountCamera(flow);
    if (!viewport) fitFirst();
  }

  return (
    <>
      <ReactFlow
        id={CANVAS_ID}
        aria-label={t("canvas.name")}
        ariaLabelConfig={labels}
        data-detail={detail}
        data-filled={isFilled || undefined}
        data-panning={isPanning || undefined}
        data-several={hasSeveral || undefined}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onInit={onInit}
        onNodeMouseEnter={onNodeMouseEnter}
        onFocus={onFocus}
        // A closing palette gives the keyboard back for a moment, which must not call the camera back too.
        autoPanOnNodeFocus={!isHandingOverFocus}
        nodesDraggable={false}
        elementsSelectable={false}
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
        onMoveEnd={saveViewport}
        minZoom={minZoom}
        maxZoom={MAX_ZOOM}
        panOnDrag={!isFilled && (isPanning || PAN_BUTTONS)}
        panOnScroll={!isFilled}
        zoomOnScroll={!isFilled}
        zoomOnPinch={!isFilled}
        panOnScrollSpeed={1}
        zoomOnDoubleClick={false}
        // React Flow would listen for these keys on the whole page, terminals included.
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        zoomActivationKeyCode={null}
        proOptions={PRO_OPTIONS}
      >
        {detail === "content" && (
          <Background gap={24} size={1.5} color="var(--color-dot)" bgColor="var(--color-canvas)" />
        )}
        {detail === "map" ? <Overview /> : !isFilled && <GroupFrames />}
        <Marks />
      </ReactFlow>
      <SelectionToolbar />
      <HistoryToolbar />
    </>
  );
}
