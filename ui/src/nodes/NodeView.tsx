// Picks the component for a node's kind, and gives it edges to resize by and handles to wire from.

import { Grips } from "../canvas/arrange/Grips";
import { useIsFar } from "../canvas/sight";
import { useView } from "../canvas/view";
import { WireHandles } from "../canvas/wires/ends";
import { useCore } from "../ipc/store";
import { memo } from "../kit/memo";
import { AgentNode } from "./agent/AgentNode";
import { FileNode } from "./file/FileNode";
import { MonitorNode } from "./monitor/MonitorNode";
import { NoteNode } from "./note/NoteNode";
import { ScheduleNode } from "./schedule/ScheduleNode";
import { SpecificationNode } from "./specification/SpecificationNode";
import { TerminalNode } from "./terminal/TerminalNode";

const ByKind = memo(function ByKind({ id }: { id: string }) {
  const node = useCore((state) => state.nodes.get(id));
  switch (node?.kind) {
    case "terminal":
      return <TerminalNode node={node} />;
    case "agent":
      return <AgentNode node={node} />;
    case "file":
      return <FileNode node={node} />;
    case "specification":
      return <SpecificationNode node={node} />;
    case "note":
      return <NoteNode node={node} />;
    case "schedule":
      return <ScheduleNode node={node} />;
    case "monitor":
      return <MonitorNode node={node} />;
    case undefined:
      return null;
  }
});

/** Eight invisible elements, which hundreds of cards can do without until one is pointed at. */
const Resizer = memo(function Resizer({ id }: { id: string }) {
  const isFar = useIsFar();
  const isPointedAt = useView((view) => view.pointedAt === id);
  return (!isFar || isPointedAt) && <Grips />;
});

/** Passes on no position, so that dragging a node does not render its content again. */
export function NodeView({ id }: { id: string }) {
  return (
    <>
      <ByKind id={id} />
      <Resizer id={id} />
      <WireHandles />
    </>
  );
}
