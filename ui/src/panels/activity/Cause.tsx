// The Specification, the Schedule or the Monitor that a run was for, and the way there.

import { goTo } from "../../canvas/camera";
import type { Cause } from "../../ipc";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";
import { KindIcon } from "../../nodes/kinds";

export const CauseIcon = ({ cause }: { cause: Cause }) => (
  <KindIcon kind={cause.kind === "check" ? "specification" : cause.kind} size={12} />
);

function detail(cause: Cause) {
  if (cause.kind === "check") return cause.criterion;
  if (cause.kind === "monitor") return cause.item;
  return cause.due ? t("activity.cause.due", { time: formatDate(cause.due) }) : t("activity.cause.byHand");
}

export function CauseLink({ cause }: { cause: Cause }) {
  const node = useCore((state) => state.nodes.get(cause.node));
  return (
    <span data-cause>
      {node ? (
        <button
          type="button"
          aria-label={t("activity.run.goTo", { label: node.label })}
          onClick={() => goTo(node)}
          className="inline-flex items-center gap-1 rounded-sm text-start align-top text-accent hover:underline"
        >
          <CauseIcon cause={cause} />
          {node.label}
        </button>
      ) : (
        t("activity.removed", { label: cause.label })
      )}
      {" · "}
      {detail(cause)}
    </span>
  );
}
