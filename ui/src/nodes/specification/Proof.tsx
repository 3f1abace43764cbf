// The drawer below a Specification's text: its progress, the way to verify it, and its criteria or its outputs.

import clsx from "clsx";
import {
  ChevronRight,
  CircleAlert,
  CircleStop,
  FileCheck,
  GitCompare,
  Paperclip,
  Play,
  Square,
  SquareTerminal,
  X,
} from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { Node, Spec, Verification } from "../../ipc";
import { useCore, useLabel } from "../../ipc/store";
import { Button, IconButton, Tip } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { Banner } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { VirtualList } from "../../kit/VirtualList";
import { t } from "../../locales";
import { useDocumentStatus } from "../document/sessions";
import { changesText, reviewChanges } from "./Changes";
import { dismissRefusal, type DrawerList, showInDrawer, useDismissedRefusal, useDrawerList } from "./drawer";
import { openEvidence } from "./EvidenceDialog";
import { Outputs } from "./Outputs";
import { checksOf, progressText, standingOf } from "./progress";
import { reportActions } from "./report";
import { CriterionLine, lookOf, ProgressBar } from "./states";
import { stopVerifying, verify } from "./verify";

const ROW_HEIGHT = 28;

interface Props {
  node: Node;
  spec: Spec;
}

export function Proof({ node, spec }: Props) {
  const { problem, changes, outputs, verification } = spec;
  const { states } = standingOf(spec);
  const list = useDrawerList(node.id);
  const toggle = (it: DrawerList) => ({
    "aria-expanded": list === it,
    onClick: () => showInDrawer(node.id, list === it ? "none" : it),
  });
  const outputsLabel = t("specification.outputs.count", { count: outputs.length });
  return (
    <>
      {problem && <Banner icon={CircleAlert} tone="danger" text={problem} />}
      {changes.length > 0 && (
        <Banner icon={GitCompare} tone="attention" text={changesText(changes)}>
          <Button small look="attention" onClick={() => reviewChanges(node)}>
            {t("specification.changes.review")}
          </Button>
        </Banner>
      )}
      {verification && !verification.is_running && <Refusal node={node} verification={verification} />}
      <div className="proof flex max-h-1/2 min-h-9 flex-col bg-header">
        {states.length > 0 ? <ProgressBar states={states} className="h-0.75 gap-px" /> : <hr />}
        <div className="flex h-8 shrink-0 items-center gap-1 px-1">
          <Button small look="quiet" className="min-w-0 shrink! not-hover:bg-transparent!" {...toggle("criteria")}>
            <ChevronRight size={12} className={clsx(list === "criteria" && "rotate-90")} />
            <span data-progress aria-live="polite" className="truncate text-ink tabular-nums">
              {verification?.is_running ? <Running verification={verification} /> : progressText(states)}
            </span>
          </Button>
          <Tip label={outputsLabel}>
            <Button
              small
              look="quiet"
              icon={Paperclip}
              aria-label={outputsLabel}
              className="ms-auto"
              {...toggle("outputs")}
            >
              {outputs.length > 0 && outputs.length}
            </Button>
          </Tip>
          <Menu actions={() => reportActions(node)}>
            <IconButton small icon={FileCheck} label={t("specification.report.name")} />
          </Menu>
          <VerifyButtons node={node} spec={spec} />
        </div>
        {list === "criteria" && <Criteria node={node} spec={spec} />}
        {list === "outputs" && <Outputs node={node} outputs={outputs} />}
      </div>
    </>
  );
}

function Running({ verification: { actor, terminal: id, done, total, run } }: { verification: Verification }) {
  const [agent, terminal] = [useLabel(actor), useLabel(id)];
  const isHeldUp = useCore(({ ptys }) => ptys.get(id)?.waiting.includes(actor));
  const key = !run && isHeldUp ? "waiting" : actor === "human" ? "running" : "byAgent";
  return (
    <span className="text-agent">
      {t(`specification.verify.${key}`, { agent, terminal, position: Math.min(done + 1, total), total })}
    </span>
  );
}

/** The core's words for a Stop, which agents read too. It is the one early end that is no trouble. */
const STOPPED = "The human stopped it.";

function Refusal({ node, verification: { refusal, done, total } }: { node: Node; verification: Verification }) {
  const dismissed = useDismissedRefusal(node.id);
  if (!refusal || dismissed === refusal.message) return null;
  const { message } = refusal;
  const look =
    message === STOPPED
      ? { icon: CircleStop, text: t("specification.verify.stopped", { done, total }) }
      : ({ icon: CircleAlert, tone: "danger", text: message } as const);
  return (
    <Banner {...look}>
      <IconButton small icon={X} label={t("common.dismiss")} onClick={() => dismissRefusal(node.id, message)} />
    </Banner>
  );
}

function VerifyButtons({ node, spec }: Props) {
  const isDirty = useDocumentStatus(node.id)?.isDirty;
  const isRunning = spec.verification?.is_running;
  // Unsaved text may have the first check.
  if (!isRunning && !isDirty && checksOf(spec).length === 0) return null;
  const isWanted = isDirty || spec.criteria.some(({ check, state }) => check !== undefined && state !== "passed");
  return (
    <>
      {!isRunning && (
        <IconButton
          small
          icon={SquareTerminal}
          label={t("specification.verify.choose")}
          action={{ id: "verify-in" }}
          onClick={() => attempt(verify(node, { asks: true }))}
        />
      )}
      <Button
        small
        data-verify
        look={isWanted && !isRunning ? "primary" : "plain"}
        icon={isRunning ? Square : Play}
        // The second click of a double one would stop what the first has started.
        onClick={({ detail }) => detail < 2 && attempt(isRunning ? stopVerifying(node) : verify(node))}
      >
        {t(`specification.verify.${isRunning ? "stop" : isDirty ? "withSave" : "action"}`)}
      </Button>
    </>
  );
}

const ignore = () => {};

function Criteria({ node, spec: { criteria, verification } }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<string>();
  const items = useMemo(() => criteria.map((criterion, index) => ({ id: String(index), criterion })), [criteria]);
  if (items.length === 0) {
    return (
      <p className="min-h-0 overflow-hidden border-t bg-surface px-3 py-2 text-sm text-muted">
        {t("specification.criteria.empty")}
        <code className="block font-mono text-ink select-text">{t("specification.criteria.example")}</code>
      </p>
    );
  }
  return (
    <div style={{ height: items.length * ROW_HEIGHT + 1 }} className="flex min-h-0 flex-col border-t bg-surface">
      <VirtualList
        isComplete
        ref={list}
        label={t("specification.criteria.name")}
        items={items}
        rowHeight={ROW_HEIGHT}
        cursor={cursor}
        onCursor={({ id }) => setCursor(id)}
        onChoose={({ id, criterion }) => {
          setCursor(id);
          openEvidence(node, criterion);
        }}
        onNearEnd={ignore}
        onStart={ignore}
        onScrolled={ignore}
      >
        {({ criterion }) => (
          <div title={criterion.text} className="flex h-full items-center gap-2 px-3">
            <CriterionLine criterion={criterion} look={lookOf(criterion, verification)} />
          </div>
        )}
      </VirtualList>
    </div>
  );
}
