// The rows of the Specifications panel. Choosing one goes to its node, or gives it one.

import clsx from "clsx";
import { type RefObject, useMemo, useState } from "react";
import { goTo } from "../../canvas/camera";
import { addNode } from "../../canvas/edits";
import type { SpecSummary } from "../../ipc";
import { useCore } from "../../ipc/store";
import { attempt } from "../../kit/toasts";
import { VirtualList } from "../../kit/VirtualList";
import { t } from "../../locales";
import { isDoneUnproven, progressText, statusText } from "../../nodes/specification/progress";
import { ProgressBar } from "../../nodes/specification/states";
import { StatusIcon } from "../../nodes/specification/status";

const ROW_HEIGHT = 72;

/** The second click of a double one must not add a second node. */
const opening = new Set<string>();

export async function openSpec({ node, path }: SpecSummary) {
  const { nodes } = useCore.getState();
  // The list may be a moment behind the canvas.
  const known =
    nodes.get(node ?? "") ?? [...nodes.values()].find((it) => it.kind === "specification" && it.path === path);
  if (known) return goTo(known);
  if (opening.has(path)) return;
  opening.add(path);
  await addNode({ kind: "specification", path }).finally(() => opening.delete(path));
}

const ignore = () => {};

export function SpecList({ ref, specs }: { ref: RefObject<HTMLDivElement | null>; specs: SpecSummary[] }) {
  const [cursor, setCursor] = useState<string>();
  const items = useMemo(() => specs.map((spec) => ({ id: encodeURIComponent(spec.path), spec })), [specs]);
  return (
    <VirtualList
      isComplete
      ref={ref}
      label={t("specification.panel.title")}
      items={items}
      rowHeight={ROW_HEIGHT}
      cursor={cursor}
      onCursor={({ id }) => setCursor(id)}
      onChoose={({ id, spec }) => {
        setCursor(id);
        attempt(openSpec(spec));
      }}
      onNearEnd={ignore}
      onStart={ignore}
      onScrolled={ignore}
    >
      {({ spec }) => <Row spec={spec} />}
    </VirtualList>
  );
}

function Row({ spec }: { spec: SpecSummary }) {
  const { title, path, states, changes, problem } = spec;
  const remark =
    problem ?? (changes > 0 ? t("specification.changes.status", { count: changes }) : progressText(states));
  return (
    <div
      data-spec={path}
      className="grid h-full grid-cols-[auto_minmax(0,1fr)] content-center items-center gap-x-2 px-3"
    >
      <StatusIcon standing={spec} size={14} />
      <p className="flex items-baseline gap-2">
        <span dir="auto" title={title} className="flex-1 truncate font-medium">
          {title}
        </span>
        <span className={clsx("shrink-0 text-sm", isDoneUnproven(spec) ? "text-danger" : "text-muted")}>
          {statusText(spec)}
        </span>
      </p>
      <p dir="auto" title={path} className="col-start-2 truncate text-sm text-faint">
        {path}
      </p>
      <p className="col-start-2 flex items-center gap-2 text-sm">
        {states.length > 0 && <ProgressBar states={states} className="h-1 w-14 gap-px overflow-hidden rounded-full" />}
        <span
          dir="auto"
          title={remark}
          className={clsx("truncate", problem ? "text-danger" : changes > 0 ? "text-attention" : "text-muted")}
        >
          {remark}
        </span>
      </p>
    </div>
  );
}
