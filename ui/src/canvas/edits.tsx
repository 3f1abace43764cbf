// The edits that the user makes to the canvas. Each is one batch, so it happens whole or not at all.

import { type Change, core, type Kind, type NewNode, type Node, type NodeId } from "../ipc";
import { untilMirrored, useCore } from "../ipc/store";
import { openOverlay } from "../kit/overlay";
import { toastError } from "../kit/toasts";
import { defaultSize } from "../nodes/kinds";
import { reveal, viewCenter } from "./camera";
import { type Box, center, freePlaceAmong, type Point, type Size } from "./geometry";
import { pairOf } from "./graph";
import { newId } from "./ids";
import { inOrder } from "./order";
import { boxOf, select, useView } from "./view";
import { VariableDialog } from "./wires/VariableDialog";

export const apply = (...changes: Change[]) => inOrder(() => core.call("canvas_apply", { changes }));

/** Where a new node comes from. */
export interface Origin {
  wireTo?: Node;
  /** Where the wire was dropped. */
  at?: Point;
  /** The node to put it next to, if that is not `wireTo`. */
  beside?: Node;
  /** More wires, made in the same batch. */
  wires?(id: NodeId): Change[];
  /** Leaves the selection and the keyboard where they are. */
  staysBehind?: boolean;
  /** Later batches of the same gesture are undone with this one. */
  gesture?: string;
}

type End = { kind: Kind; path?: string };

/** Runs `connect`, first asking for a variable's name if the pair needs one. */
async function withVariable(a: End, b: End, connect: (env?: string) => Promise<unknown>) {
  if (pairOf(a.kind, b.kind)?.env) openOverlay(<VariableDialog path={a.path ?? b.path ?? ""} connect={connect} />);
  else await connect();
}

export const wire = (a: Node, b: Node) => withVariable(a, b, (env) => apply({ op: "connect", a: a.id, b: b.id, env }));

function wantedBox(size: Size, { wireTo, at, beside = wireTo }: Origin): Box {
  const { x, y } = at ?? (beside ? center(beside) : viewCenter());
  const box = { x: x - size.width / 2, y: y - size.height / 2, ...size };
  if (!beside) return box;
  if (!at) return { ...box, x: beside.x + beside.width, y: beside.y };
  // The new node's near side meets the end of the wire.
  if (x > beside.x + beside.width) return { ...box, x };
  if (x < beside.x) return { ...box, x: x - size.width };
  return { ...box, y: y > beside.y ? y : y - size.height };
}

/** Adds a node in a free place and gives it the keyboard. `prepare` runs once it exists, before it is shown. */
export function addNode(settings: NewNode, origin: Origin = {}, prepare?: (id: NodeId) => Promise<unknown>) {
  const { wireTo, beside = wireTo, staysBehind } = origin;
  async function add(env?: string) {
    const id = newId("node");
    const wires: Change[] = wireTo ? [{ op: "connect", a: id, b: wireTo.id, env }] : [];
    // The place is chosen in turn, so that two nodes which are added at once see each other.
    const box = await inOrder(async () => {
      const { nodes, groups } = useView.getState();
      const free = freePlaceAmong(wantedBox(defaultSize(settings), origin), nodes.map(boxOf), groups);
      const changes: Change[] = [{ op: "add_node", ...settings, id, ...free }, ...wires, ...(origin.wires?.(id) ?? [])];
      await core.call("canvas_apply", { changes, gesture: origin.gesture });
      await untilMirrored(() => useCore.getState().nodes.has(id));
      return free;
    });
    await prepare?.(id).catch(toastError);
    if (!staysBehind) select(id, { focus: true });
    if (staysBehind && beside) reveal(beside, box);
    else reveal(box, beside);
  }
  return wireTo ? withVariable(settings, wireTo, add) : add();
}
