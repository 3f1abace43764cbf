// Whether a document shows its source or its rendered form. The choice is view state, kept by this browser or app.

import { Code, Eye } from "lucide-react";
import { select } from "../../canvas/view";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { formatOf, hasPreview, type OnDisk } from "./formats";

const useChoices = createMapStore<boolean>();

const keyOf = (id: NodeId) => `preview ${useCore.getState().workspace?.path} ${id}`;

function isPreviewed(node: OnDisk): boolean {
  const format = formatOf(node);
  if (!hasPreview(format)) return false;
  const choice = useChoices.get(node.id) ?? remembered(node.id);
  return choice ?? format === "svg";
}

export const useIsPreviewed = (node: OnDisk) => useChoices(() => isPreviewed(node));

function remembered(id: NodeId): boolean | undefined {
  try {
    const stored = localStorage.getItem(keyOf(id));
    return stored === null ? undefined : stored === "true";
  } catch {
    return undefined;
  }
}

export function setPreviewed(id: NodeId, isOn: boolean) {
  useChoices.set(id, isOn);
  try {
    localStorage.setItem(keyOf(id), String(isOn));
  } catch {
    // Where storage is refused, the choice lasts as long as the page.
  }
}

export function previewAction(node: OnDisk, isOn = isPreviewed(node)): Action {
  return {
    id: "toggle-preview",
    label: t(isOn ? "viewers.showSource" : "viewers.showPreview"),
    icon: isOn ? Code : Eye,
    run() {
      setPreviewed(node.id, !isOn);
      select(node.id, { focus: true });
    },
  };
}
