// Shows a place in a file, in the node that already has the file or in a new one.

import { goTo } from "../../canvas/camera";
import { addNode } from "../../canvas/edits";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { absolutePath } from "../../kit/paths";
import { type Place, showPlace } from "../document/scroll";
import { sessionOf } from "../document/sessions";

export async function openFileAt(path: string, place: Place, from: NodeId) {
  const { nodes, workspace } = useCore.getState();
  const whole = (it: string) => absolutePath(it, workspace?.path ?? "");
  const known = [...nodes.values()].find(
    (node) => (node.kind === "file" || node.kind === "specification") && whole(node.path) === whole(path),
  );
  if (!known) {
    const show = (id: NodeId) => showPlace(sessionOf({ id, kind: "file" }), place);
    return addNode({ kind: "file", path }, { beside: nodes.get(from) }, show);
  }
  await showPlace(sessionOf(known), place);
  goTo(known);
}
