// The statuses of a Specification, as actions that set them. The human may call it done unproven, but is warned.

import { Circle, CircleAlert, CircleCheck, CircleDashed, CircleDot, CircleSlash, type LucideIcon } from "lucide-react";
import { core, type Node, type Spec, type SpecStatus } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { saveOrFail } from "../document/sessions";
import { reviewChanges } from "./Changes";
import { isDoneUnproven, isProven, type Standing, standingOf } from "./progress";
import { CriterionLine, lookOf } from "./states";
import { verify } from "./verify";

export const STATUSES: Record<SpecStatus, { icon: LucideIcon; iconClass: string }> = {
  draft: { icon: CircleDashed, iconClass: "text-muted" },
  ready: { icon: Circle, iconClass: "text-ink" },
  in_progress: { icon: CircleDot, iconClass: "text-accent" },
  blocked: { icon: CircleSlash, iconClass: "text-danger" },
  done: { icon: CircleCheck, iconClass: "text-terminal" },
};

export function StatusIcon({ standing, size }: { standing: Standing; size: number }) {
  const { icon: Icon, iconClass } = isDoneUnproven(standing)
    ? { icon: CircleAlert, iconClass: "text-danger" }
    : STATUSES[standing.status];
  return <Icon size={size} className={iconClass} />;
}

export function statusActions(node: Node, current?: SpecStatus): Action[] {
  return (Object.keys(STATUSES) as SpecStatus[]).map((status) => ({
    ...STATUSES[status],
    id: `status-${status}`,
    label: t(`specification.status.${status}`),
    isChecked: status === current,
    async run() {
      // The status is a line of the file, so changing it under unsaved text would be a conflict.
      await saveOrFail(node);
      const spec = status === "done" && (await core.call("specs_get", { node: node.id }));
      if (spec && !isProven(standingOf(spec))) openOverlay(<DoneWarning node={node} spec={spec} />);
      else await core.call("specs_set_status", { node: node.id, status });
    },
  }));
}

const MAX_LISTED = 6;

function DoneWarning({ node, spec: { criteria, changes, verification } }: { node: Node; spec: Spec }) {
  const unproven = criteria.filter(({ state }) => state !== "passed");
  const reasons = [
    unproven.length > 0 && t("specification.done.unproven", { count: unproven.length }),
    changes.length > 0 && t("specification.done.changes", { count: changes.length }),
    t("specification.done.shown"),
  ];
  const canVerify = !verification?.is_running && unproven.some(({ check }) => check !== undefined);
  const remedy =
    changes.length > 0
      ? { action: t("specification.changes.review"), submit: async () => reviewChanges(node) }
      : canVerify
        ? { action: t("specification.verify.action"), submit: () => verify(node) }
        : undefined;
  return (
    <FormDialog
      isDestructive
      title={t("specification.done.title", { label: node.label })}
      description={reasons.filter(Boolean).join(" ")}
      action={t("specification.done.action")}
      alternative={remedy}
      submit={() => core.call("specs_set_status", { node: node.id, status: "done" })}
    >
      {unproven.length > 0 && (
        <ul aria-label={t("specification.done.list")} className="divide-y rounded-md border bg-surface *:h-7 *:px-2">
          {unproven.slice(0, MAX_LISTED).map((criterion) => (
            <li key={criterion.line} className="flex items-center gap-2">
              <CriterionLine criterion={criterion} look={lookOf(criterion)} />
            </li>
          ))}
          {unproven.length > MAX_LISTED && (
            <li className="flex items-center text-sm text-faint">
              {t("remove.more", { count: unproven.length - MAX_LISTED })}
            </li>
          )}
        </ul>
      )}
    </FormDialog>
  );
}
