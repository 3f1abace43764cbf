// The statuses of a Specification, as actions that set them.

import { Circle, CircleCheck, CircleDashed, CircleDot, CircleSlash, type LucideIcon } from "lucide-react";
import { core, type Node, type SpecStatus } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { saveOrFail } from "../document/sessions";

export const STATUSES: Record<SpecStatus, { icon: LucideIcon; iconClass: string }> = {
  draft: { icon: CircleDashed, iconClass: "text-muted" },
  ready: { icon: Circle, iconClass: "text-ink" },
  in_progress: { icon: CircleDot, iconClass: "text-accent" },
  blocked: { icon: CircleSlash, iconClass: "text-danger" },
  done: { icon: CircleCheck, iconClass: "text-terminal" },
};

export function statusActions(node: Node, current?: SpecStatus): Action[] {
  return (Object.keys(STATUSES) as SpecStatus[]).map((status) => ({
    ...STATUSES[status],
    id: `status-${status}`,
    label: t(`specification.status.${status}`),
    isChecked: status === current,
    async run() {
      // The status is a line of the file, so changing it under unsaved text would be a conflict.
      await saveOrFail(node);
      await core.call("specs_set_status", { node: node.id, status });
    },
  }));
}
