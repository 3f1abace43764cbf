// The Specification node: a Markdown file with a status, and the outputs that agents attached to it.

import { ChevronRight, CircleAlert } from "lucide-react";
import { useCallback, useEffect } from "react";
import { core, type Node, type SpecOutput, type SpecStatus } from "../../ipc";
import { useCore, watchDocument } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { Banner } from "../../kit/notices";
import { TimeAgo } from "../../kit/TimeAgo";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { DocumentView } from "../document/DocumentView";
import { useFileHeader } from "../document/header";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import { statusActions, STATUSES } from "./status";

export function SpecificationNode({ node }: { node: NodeOf<"specification"> }) {
  const { id } = node;
  // When this fails the file cannot be read, which the editor's place already explains.
  const { data: spec, reload } = useQuery(useCallback(() => core.call("specs_get", { node: id }), [id]));
  useEffect(() => watchDocument(id, reload), [id, reload]);

  const header = useFileHeader(node);
  return (
    <NodeFrame
      {...header}
      cardStatus={spec && t(`specification.status.${spec.status}`)}
      controls={
        <>
          {header.controls}
          {spec && <StatusMenu node={node} status={spec.status} />}
        </>
      }
    >
      <DocumentView node={node} />
      {spec?.problem && <Banner icon={CircleAlert} tone="danger" text={spec.problem} />}
      {spec && spec.outputs.length > 0 && <Outputs outputs={spec.outputs} />}
    </NodeFrame>
  );
}

function StatusMenu({ node, status }: { node: Node; status: SpecStatus }) {
  const { icon: Icon, iconClass } = STATUSES[status];
  return (
    <Menu heading={t("specification.setStatus")} actions={() => statusActions(node, status)}>
      <Button small look="quiet">
        <Icon size={12} className={iconClass} />
        {t(`specification.status.${status}`)}
      </Button>
    </Menu>
  );
}

function Outputs({ outputs }: { outputs: SpecOutput[] }) {
  const nodes = useCore((state) => state.nodes);
  return (
    <details open className="group max-h-2/5 shrink-0 overflow-y-auto border-t bg-header text-sm">
      <summary className="flex h-7 cursor-default list-none items-center gap-1 px-2 font-medium text-muted">
        <ChevronRight size={12} className="group-open:rotate-90" />
        {t("specification.outputs", { count: outputs.length })}
      </summary>
      <ul className="flex flex-col gap-2 px-3 pb-2">
        {outputs.toReversed().map(({ actor, text, at }, index) => (
          <li key={outputs.length - index}>
            <p className="flex justify-between gap-2 text-faint">
              <span className="truncate text-agent">{nodes.get(actor)?.label ?? t("specification.removedAgent")}</span>
              <TimeAgo at={at} />
            </p>
            <p className="wrap-anywhere whitespace-pre-wrap select-text">{text}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}
