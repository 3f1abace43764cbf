// The nodes and edges for React Flow: those near the view, and those that a gesture or the keyboard still needs.

import { type Edge, useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Connection } from "../ipc";
import { useCore } from "../ipc/store";
import { t } from "../locales";
import { useLanguage } from "../locales/current";
import { cull } from "./culling";
import { useSight } from "./sight";
import { boxOf, useView, type ViewNode } from "./view";

/** React Flow renders again whatever comes as a new object. */
function remembered<From extends object, To>(make: (from: From) => To) {
  const made = new WeakMap<From, To>();
  return (from: From) => made.get(from) ?? made.set(from, make(from)).get(from)!;
}

const hidden = remembered((node: ViewNode): ViewNode => ({ ...node, hidden: true }));

const edgesIn = (lng: string) =>
  remembered(({ id, a, b }: Connection): Edge => ({
    id,
    type: "wire",
    source: a,
    target: b,
    selectable: false,
    ariaLabel: t("wire.name", { lng }),
  }));

export function useDrawn(): { nodes: ViewNode[]; edges: Edge[] } {
  const nodes = useView((view) => view.nodes);
  const focused = useView((view) => view.focused);
  const openWire = useView((view) => view.openWire);
  const inUse = useView(useShallow((view) => [view.pointedAt, view.wiringFrom, view.renaming, view.wantsFocus]));
  const connections = useCore((state) => state.connections);
  const region = useSight((sight) => (sight.detail === "map" ? undefined : sight.region));
  const filled = useView((view) => view.filled);
  const size = useViewportStore(useShallow(({ width, height }) => filled && { width, height }));
  const language = useLanguage();
  const edgeOf = useMemo(() => edgesIn(language), [language]);
  const boxes = useMemo(() => new Map(nodes.map((node) => [node.id, boxOf(node)])), [nodes]);

  return useMemo(() => {
    if (filled) {
      const filling = { position: { x: filled.x, y: filled.y }, ...size, measured: size };
      return { nodes: nodes.flatMap((node) => (node.id === filled.id ? { ...node, ...filling } : [])), edges: [] };
    }
    if (!region) return { nodes: [], edges: [] };
    const { drawn, wires } = cull({ boxes, wires: connections.values(), region, focused, openWire });
    const ends = new Set(wires.flatMap(({ a, b }) => [a, b]));
    return {
      nodes: nodes.flatMap((node) => {
        if (drawn.has(node.id) || inUse.includes(node.id)) return node;
        // A hidden node has no element, but it anchors its wires.
        return ends.has(node.id) ? hidden(node) : [];
      }),
      edges: wires.map(edgeOf),
    };
  }, [nodes, boxes, connections, region, focused, openWire, inUse, filled, size, edgeOf]);
}
