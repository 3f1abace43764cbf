// The colours of a Note, as actions that set them.

import { Circle, CircleOff } from "lucide-react";
import { apply } from "../../canvas/edits";
import type { Color, Node } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";

const SWATCHES: Record<Color, string> = {
  red: "fill-current text-(--note-red)",
  orange: "fill-current text-(--note-orange)",
  yellow: "fill-current text-(--note-yellow)",
  green: "fill-current text-(--note-green)",
  cyan: "fill-current text-(--note-cyan)",
  purple: "fill-current text-(--note-purple)",
};

export function colorActions(node: NodeOf<"note">): Action[] {
  return [null, ...(Object.keys(SWATCHES) as Color[])].map((color) => ({
    id: `color-${color ?? "none"}`,
    label: t(`viewers.note.colors.${color ?? "none"}`),
    icon: color ? Circle : CircleOff,
    iconClass: color ? SWATCHES[color] : undefined,
    isChecked: color === (node.color ?? null),
    run: () => apply(updateNode(node.id, { color })),
  }));
}

/** For the palette, where a colour's name alone would say too little. */
export const noteActions = (node: Node): Action[] =>
  node.kind === "note"
    ? colorActions(node).map((action) => ({ ...action, label: t("viewers.note.setColor", { color: action.label }) }))
    : [];
