// Shows a file, or a place in it, in the node that already has the file or in a new one.

import { goTo } from "../../canvas/camera";
import { addNode, type Origin } from "../../canvas/edits";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { absolutePath } from "../../kit/paths";
import { type Place, showPlace } from "../document/scroll";
import { sessionOf } from "../document/sessions";

export async function openFile(path: string, place?: Place, origin: Origin = {}) {
  const { nodes, workspace } = useCore.getState();
  const whole = (it: string) => absolutePath(it, workspace?.path ?? "");
  const known = [...nodes.values()].find(
    (node) => (node.kind === "file" || node.kind === "specification") && whole(node.path) === whole(path),
  );
  if (!known) {
    const show = place && ((id: NodeId) => showPlace(sessionOf({ id, kind: "file" }), place));
    return addNode({ kind: "file", path }, origin, show);
  }
  if (place) await showPlace(sessionOf(known), place);
  goTo(known);
}

export const openFileAt = (path: string, place: Place, from: NodeId) =>
  openFile(path, place, { beside: useCore.getState().nodes.get(from) });
