// The node at the other end of a Schedule's one wire.

import { useMemo } from "react";
import { touches } from "../../canvas/graph";
import type { Connection, Node, NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";

function farEnd(connections: ReadonlyMap<string, Connection>, schedule: NodeId): NodeId | undefined {
  for (const wire of connections.values()) if (touches(wire, schedule)) return wire.a === schedule ? wire.b : wire.a;
  return undefined;
}

/** Goes through the wires only when they change, not on every event. */
export function useTarget(schedule: NodeId): Node | undefined {
  const connections = useCore((state) => state.connections);
  const id = useMemo(() => farEnd(connections, schedule), [connections, schedule]);
  return useCore((state) => state.nodes.get(id ?? ""));
}
