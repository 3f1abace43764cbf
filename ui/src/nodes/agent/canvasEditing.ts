// Gives an agent the right to edit the canvas, or takes it away.

import { PencilRuler } from "lucide-react";
import { apply } from "../../canvas/edits";
import { updateNode } from "../../ipc/changes";
import type { Action } from "../../kit/Menu";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";

export const canvasEditingAction = ({ id, label, can_edit_canvas: mayEdit }: NodeOf<"agent">): Action => ({
  id: "canvas-editing",
  label: t(mayEdit ? "canvasEdit.forbid" : "canvasEdit.allow"),
  icon: PencilRuler,
  async run() {
    await apply(updateNode(id, { can_edit_canvas: !mayEdit }));
    toast(t(mayEdit ? "canvasEdit.forbidden" : "canvasEdit.allowed", { label }));
  },
});
