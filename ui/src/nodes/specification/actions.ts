// What can be done to a Specification beyond editing it, for its menu and for the palette.

import { GitCompare, LocateFixed, Paperclip, Play, Square, SquareTerminal } from "lucide-react";
import { core, type Node } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { saveOrFail } from "../document/sessions";
import { reviewChanges } from "./Changes";
import { attachOutput } from "./Outputs";
import { reportActions } from "./report";
import { changesIn, knownSpec } from "./store";
import { stopVerifying, verify } from "./verify";

async function follow(node: Node) {
  await saveOrFail(node);
  await core.call("specs_give_id", { node: node.id });
  toast(t("specification.followed", { label: node.label }));
}

export function specificationActions(node: Node): Action[] {
  const spec = knownSpec(node.id);
  const verifying: Action[] = spec?.verification?.is_running
    ? [
        {
          id: "stop-verifying",
          label: t("specification.verify.stopAction"),
          icon: Square,
          run: () => stopVerifying(node),
        },
      ]
    : [
        { id: "verify", label: t("specification.verify.action"), icon: Play, run: () => verify(node) },
        {
          id: "verify-in",
          label: t("specification.verify.choose"),
          icon: SquareTerminal,
          run: () => verify(node, { asks: true }),
        },
      ];
  const actions: (Action | false | undefined)[] = [
    ...verifying,
    changesIn(node.id) > 0 && {
      id: "review-changes",
      label: t("specification.changes.action"),
      icon: GitCompare,
      run: () => reviewChanges(node),
    },
    { id: "attach-output", label: t("specification.outputs.add"), icon: Paperclip, run: () => attachOutput(node) },
    ...reportActions(node),
    spec &&
      !spec.id && { id: "follow-file", label: t("specification.follow"), icon: LocateFixed, run: () => follow(node) },
  ];
  return actions.filter((action) => !!action);
}
