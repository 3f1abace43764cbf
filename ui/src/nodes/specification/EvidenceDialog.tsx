// One criterion: what its state means, the evidence that it rests on, and the ways to prove it.

import { ChevronDown, ChevronUp, Play, Square, TextCursorInput, X } from "lucide-react";
import { useRef, useState } from "react";
import { goTo } from "../../canvas/camera";
import { core, type Criterion, type Node, type Spec } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { closeOverlay, openOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { setPreviewed } from "../document/previewing";
import { showPlace } from "../document/scroll";
import { saveOrFail, sessionOf } from "../document/sessions";
import { EvidenceFacts, RunOutput } from "./EvidenceFacts";
import { type Look, lookOf, StateIcon, StateName } from "./states";
import { useSpec } from "./store";
import { stopVerifying, verify } from "./verify";

export const openEvidence = (node: Node, criterion: Criterion) =>
  openOverlay(<EvidenceDialog node={node} first={criterion} />);

async function goToLine(node: Node, line: number) {
  closeOverlay();
  setPreviewed(node.id, false);
  await showPlace(sessionOf(node), { line });
  goTo(node);
}

/** An edit may have moved it. */
function indexOf(criteria: Criterion[], { text, line }: Criterion): number {
  const unmoved = criteria.findIndex((it) => it.text === text && it.line === line);
  return unmoved >= 0 ? unmoved : criteria.findIndex((it) => it.text === text);
}

function explain({ check, evidence }: Criterion, look: Look): string {
  if (look === "stale" && check === undefined) return t("specification.evidence.explain.staleWord");
  if (look === "stale" && evidence?.changed_during?.length) return t("specification.evidence.explain.during");
  return t(`specification.evidence.explain.${look}`, { code: evidence?.exit_code ?? "" });
}

function EvidenceDialog({ node, first }: { node: Node; first: Criterion }) {
  const { spec, error } = useSpec(node.id);
  const [wanted, setWanted] = useState(first);
  const criteria = spec?.criteria ?? [];
  const index = indexOf(criteria, wanted);
  const criterion = criteria[index];
  const step = (by: number) => setWanted(criteria.at((index + by) % criteria.length) ?? wanted);

  return (
    <Dialog wide title={t("specification.evidence.title")}>
      <div className="proof flex max-h-[78vh] flex-col">
        <div className="flex h-10 shrink-0 items-center gap-1 border-b pe-2 ps-4 text-sm text-faint">
          <span dir="auto" className="min-w-0 flex-1 truncate">
            {node.label}
          </span>
          {criterion && criteria.length > 1 && (
            <>
              <span className="px-1 tabular-nums">
                {t("specification.evidence.position", { position: index + 1, total: criteria.length })}
              </span>
              <IconButton small icon={ChevronDown} label={t("specification.evidence.next")} onClick={() => step(1)} />
              <IconButton
                small
                icon={ChevronUp}
                label={t("specification.evidence.previous")}
                onClick={() => step(-1)}
              />
            </>
          )}
          <IconButton small icon={X} label={t("specification.evidence.close")} onClick={closeOverlay} />
        </div>
        {spec && criterion ? (
          <Details key={`${wanted.line} ${wanted.text}`} node={node} spec={spec} criterion={criterion} />
        ) : (
          <div className="p-4 text-muted">{error ? <ErrorText error={error} /> : t("specification.evidence.gone")}</div>
        )}
      </div>
    </Dialog>
  );
}

function Details({ node, spec, criterion }: { node: Node; spec: Spec; criterion: Criterion }) {
  const { text, check, line, evidence } = criterion;
  const { verification } = spec;
  const look = lookOf(criterion, verification);
  const hasTurn = look === "running" || look === "waiting";
  const run = hasTurn ? verification?.run : evidence?.run;
  const [note, setNote] = useState("");
  const [hasStarted, setStarted] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const { submit, error } = useSubmit((work: () => Promise<unknown>) => work());

  async function runOrStop() {
    await (verification?.is_running ? stopVerifying(node) : verify(node, { only: check }));
    setStarted(!verification?.is_running);
  }

  async function attest(holds: boolean) {
    await saveOrFail(node);
    await core.call("specs_attest", { node: node.id, text, holds, note: (holds && note.trim()) || undefined });
    setNote("");
    // The control that was used is about to go.
    body.current?.focus();
  }

  return (
    <>
      <div
        ref={body}
        role="group"
        tabIndex={0}
        aria-label={t("specification.evidence.title")}
        className="flex min-h-0 flex-col gap-3 overflow-y-auto p-4 -outline-offset-2 *:shrink-0"
      >
        <div className="flex gap-2">
          <span className="mt-0.75">
            <StateIcon look={look} size={16} />
          </span>
          <div className="min-w-0">
            <h3 className="text-lg font-semibold wrap-anywhere select-text">{text}</h3>
            <p role="status" className="mt-0.5 text-sm text-muted">
              <span className="font-medium">
                <StateName look={look} />
              </span>
              {" · "}
              {explain(criterion, look)}
            </p>
          </div>
        </div>
        {check !== undefined && (
          <p dir="ltr" className="flex gap-2 rounded-md border bg-surface px-2 py-1.5 text-sm">
            <span aria-hidden className="font-mono text-faint">
              $
            </span>
            <Exact text={check} />
          </p>
        )}
        {evidence && !hasTurn && <EvidenceFacts criterion={criterion} evidence={evidence} />}
        {run && <RunOutput key={run} node={node} id={run} isAttached={spec.outputs.some((it) => it.text === run)} />}
      </div>
      <form
        className="flex shrink-0 flex-col gap-2 border-t p-3"
        onSubmit={(event) => {
          event.preventDefault();
          submit(() => attest(true));
        }}
      >
        <ErrorText error={error ?? (hasStarted && !verification?.is_running ? verification?.refusal : undefined)} />
        <div className="flex justify-end gap-2">
          <Button look="quiet" icon={TextCursorInput} className="me-auto" onClick={() => attempt(goToLine(node, line))}>
            {t("specification.evidence.line", { line })}
          </Button>
          {check !== undefined ? (
            // One button, so that it keeps the keyboard.
            <Button
              look={verification?.is_running ? "plain" : "primary"}
              icon={verification?.is_running ? Square : Play}
              onClick={({ detail }) => detail < 2 && submit(runOrStop)}
            >
              {verification?.is_running
                ? t("specification.verify.stopAction")
                : t(evidence ? "specification.evidence.runAgain" : "specification.evidence.run")}
            </Button>
          ) : look === "attested" ? (
            <Button onClick={() => submit(() => attest(false))}>{t("specification.evidence.withdraw")}</Button>
          ) : (
            <>
              <input
                aria-label={t("specification.evidence.note")}
                placeholder={t("specification.evidence.noteHint")}
                value={note}
                onChange={({ target }) => setNote(target.value)}
                className="field"
              />
              <Button type="submit" look="primary">
                {t(evidence ? "specification.evidence.attestAgain" : "specification.evidence.attest")}
              </Button>
            </>
          )}
        </div>
      </form>
    </>
  );
}
