// The Specification node: a Markdown file with a status, and below it the proof of its criteria.

import "./specification.css";
import clsx from "clsx";
import { CircleAlert } from "lucide-react";
import { useIsFar } from "../../canvas/sight";
import type { Node } from "../../ipc";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { Banner } from "../../kit/notices";
import { t } from "../../locales";
import { DocumentView } from "../document/DocumentView";
import { useFileHeader } from "../document/header";
import { useDocumentStatus } from "../document/sessions";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import type { Status } from "../NodeHeader";
import { isDoneUnproven, progressText, type Standing, standingOf, statusText } from "./progress";
import { Proof } from "./Proof";
import { ProgressBar } from "./states";
import { statusActions, StatusIcon } from "./status";
import { reloadSpec, useSpec } from "./store";

/** What stands out. From near, the header's menu tells of an unproven `done`, and the drawer of the rest. */
function notable(standing: Standing, isVerifying: boolean, isFar: boolean): Status | undefined {
  const isUnproven = isFar && isDoneUnproven(standing);
  if (standing.changes > 0) {
    const changes = t("specification.changes.status", { count: standing.changes });
    return { text: isUnproven ? statusText(standing) : changes, tone: "attention" };
  }
  if (isUnproven) return { text: statusText(standing), tone: "danger" };
  return isFar && isVerifying ? { text: t("specification.verify.busy"), tone: "active" } : undefined;
}

export function SpecificationNode({ node }: { node: NodeOf<"specification"> }) {
  const { spec, error } = useSpec(node.id);
  const standing = spec && standingOf(spec);
  const header = useFileHeader(node);
  const file = useDocumentStatus(node.id);
  const isFar = useIsFar();
  const own = standing && notable(standing, spec.verification?.is_running === true, isFar);
  return (
    <NodeFrame
      {...header}
      status={!header.status || header.status.tone === "neutral" ? (own ?? header.status) : header.status}
      cardStatus={standing && statusText(standing)}
      summary={standing?.states.length ? <CardProgress standing={standing} /> : header.summary}
      controls={
        <>
          {header.controls}
          {standing && <StatusMenu node={node} standing={standing} />}
        </>
      }
    >
      <DocumentView node={node} />
      {spec && <Proof node={node} spec={spec} />}
      {/* If the file cannot be read, the editor's place already explains that. */}
      {error && error.code !== "not_found" && file && !file.problem && (
        <Banner icon={CircleAlert} tone="danger" text={error.message}>
          <Button small onClick={() => reloadSpec(node.id)}>
            {t("common.retry")}
          </Button>
        </Banner>
      )}
    </NodeFrame>
  );
}

const CardProgress = ({ standing: { states } }: { standing: Standing }) => (
  <>
    <span dir="auto" className="block truncate font-sans">
      {progressText(states)}
    </span>
    <ProgressBar states={states} className="mt-[0.4em] h-[0.5em] gap-[0.12em]" />
  </>
);

function StatusMenu({ node, standing }: { node: Node; standing: Standing }) {
  const isUnproven = isDoneUnproven(standing);
  return (
    <Menu heading={t("specification.setStatus")} actions={() => statusActions(node, standing.status)}>
      <Button small look="quiet" className={clsx(isUnproven && "text-danger!")}>
        <StatusIcon standing={standing} size={12} />
        <span className={clsx(isUnproven && "@max-md:hidden")}>{statusText(standing)}</span>
        {isUnproven && <span className="@md:hidden">{t("specification.unprovenShort")}</span>}
      </Button>
    </Menu>
  );
}
