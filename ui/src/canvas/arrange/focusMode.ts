// Fills the window with one node. The node stays mounted and its stored box stays as it is: it is only drawn larger.

import { Maximize2, Minimize2 } from "lucide-react";
import type { Node } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { fillWith, unfill } from "../camera";
import { select, useView } from "../view";

export function focusModeAction(node: Node): Action {
  const isOn = useView.getState().filled?.id === node.id;
  return {
    id: "focus-mode",
    label: t(isOn ? "arrange.focusMode.leave" : "arrange.focusMode.enter"),
    icon: isOn ? Minimize2 : Maximize2,
    shortcut: { code: "Digit3" },
    run() {
      if (isOn) unfill();
      else fillWith(node);
      select(node.id, { focus: true });
    },
  };
}
