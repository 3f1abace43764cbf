// What can be done to a File, a Specification or a Note, for its menu and for the palette.

import { openSearchPanel } from "@codemirror/search";
import { CopyPlus, GitCompare, Languages, Link2, Search, Undo2 } from "lucide-react";
import { reveal } from "../../canvas/camera";
import { select } from "../../canvas/view";
import type { Node } from "../../ipc";
import { confirm } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { specificationActions } from "../specification/actions";
import { Comparison } from "./Comparison";
import { saveCopy } from "./copies";
import { formatOf, hasPreview, isMedia, type OnDisk } from "./formats";
import { encode } from "./lineEnds";
import { previewAction } from "./previewing";
import { RelinkPicker } from "./relink";
import { documentStatus, sessionOf } from "./sessions";

export const compare = (node: OnDisk) => openOverlay(<Comparison node={node} />);
export const pickNewPath = (node: OnDisk) => openOverlay(<RelinkPicker node={node} />);
export const saveMineAsCopy = (node: OnDisk) => saveCopy(node, "mine", encode(sessionOf(node).state));

function discard(node: OnDisk) {
  const submit = () => sessionOf(node).discard();
  if (!documentStatus(node.id)?.problem) {
    // The editor gets the keyboard, so that an undo takes this back.
    select(node.id, { focus: true });
    return submit();
  }
  // With no file to show there is no editor to undo it in.
  const description = t("remove.loses.unsaved", { label: node.label });
  return confirm({ title: t("viewers.discardTitle"), description, action: t("viewers.discard"), submit });
}

export function documentActions(node: Node): Action[] {
  if (node.kind !== "file" && node.kind !== "specification") return [];
  const status = documentStatus(node.id);
  const format = formatOf(node);
  const view = status && sessionOf(node).view;
  const actions: (Action | false | undefined)[] = [
    hasPreview(format) && !status?.problem && previewAction(node),
    view && {
      id: "find-in-document",
      label: t("viewers.find.action"),
      icon: Search,
      run() {
        reveal(node);
        view.focus();
        openSearchPanel(view);
      },
    },
    status?.hasConflict && {
      id: "compare",
      label: t("viewers.conflict.action"),
      icon: GitCompare,
      run: () => compare(node),
    },
    status?.encoding !== undefined &&
      !status.problem &&
      !isMedia(format) && {
        id: "save-as-utf8",
        label: t("viewers.saveAsUtf8"),
        icon: Languages,
        run: () => sessionOf(node).saveAsUtf8(),
      },
    status?.isDirty && {
      id: "save-copy",
      label: t("viewers.saveCopy"),
      icon: CopyPlus,
      run: () => saveMineAsCopy(node),
    },
    status?.isDirty && { id: "discard-changes", label: t("viewers.discard"), icon: Undo2, run: () => discard(node) },
    status?.problem?.code === "not_found" && {
      id: "relink",
      label: t("viewers.relink.choose"),
      icon: Link2,
      run: () => pickNewPath(node),
    },
    ...(node.kind === "specification" && !status?.problem ? specificationActions(node) : []),
  ];
  return actions.filter((action) => !!action);
}
