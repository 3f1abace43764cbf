// Shows a file, or a place in it, in the node that already has the file or in a new one.

import { goTo } from "../../canvas/camera";
import { addNode, type Origin } from "../../canvas/edits";
import { core, type Node, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { absolutePath } from "../../kit/paths";
import { setPreviewed } from "../document/previewing";
import { type Place, showPlace } from "../document/scroll";
import { sessionOf } from "../document/sessions";

export async function openFile(path: string, place?: Place, origin: Origin = {}, { prefersPreview = false } = {}) {
  const { nodes, workspace } = useCore.getState();
  const whole = (it: string) => absolutePath(it, workspace?.path ?? "");
  const known = [...nodes.values()].find(
    (node) => (node.kind === "file" || node.kind === "specification") && whole(node.path) === whole(path),
  );
  async function show(node: Pick<Node, "id" | "kind">) {
    if (place || prefersPreview) setPreviewed(node.id, !place);
    if (place) await showPlace(sessionOf(node), place);
  }
  if (!known) {
    return addNode({ kind: "file", path }, origin, (id) => show({ id, kind: "file" }));
  }
  await show(known);
  goTo(known);
}

export const openFileAt = (path: string, place: Place, from: NodeId) =>
  openFile(path, place, { beside: useCore.getState().nodes.get(from) });

/** For a link in a document. One that leads nowhere adds no node. */
export async function openLinkedFile(path: string, line: number | undefined, from: NodeId) {
  await core.call("files_inspect", { path });
  const beside = useCore.getState().nodes.get(from);
  await openFile(path, line === undefined ? undefined : { line }, { beside }, { prefersPreview: true });
}
