// The record behind a criterion's state: who, when and on which tree, what has changed since, and the run's output.

import { Check, History, Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { core, type Criterion, type Evidence, type Node, type RunId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { TimeAgo } from "../../kit/TimeAgo";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { formatDate } from "../../locales/format";
import { Output } from "../../panels/activity/Output";
import { isOver } from "../../panels/activity/run";
import { showRun } from "../../panels/activity/state";
import { useRun } from "../../panels/activity/useRun";

/** Enough of a hash to tell it from others. */
export const ShortHash = ({ hash }: { hash: string }) => (
  <code title={hash} className="font-mono">
    {hash.slice(0, 10)}
  </code>
);

export function EvidenceFacts({ criterion, evidence }: { criterion: Criterion; evidence: Evidence }) {
  const { at, exit_code, note, tree, folder, changed_during: during = [] } = evidence;
  const terminal = useCore(({ nodes }) => nodes.get(evidence.terminal ?? "")?.label);
  const workspace = useCore((state) => baseName(state.workspace?.path ?? "."));
  const actor = evidence.actor === "human" ? t("specification.you") : evidence.actor_label;
  const since = criterion.changed_since ?? [];
  const place = { actor, terminal: terminal ?? t("specification.removedTerminal") };
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 text-sm">
      {since.length > 0 && (
        <Fact name="since">
          <Paths paths={since} />
        </Fact>
      )}
      {during.length > 0 && (
        <Fact name="during">
          <Paths paths={during} />
          <p className="text-muted">{t("specification.evidence.duringHint")}</p>
        </Fact>
      )}
      {exit_code !== undefined && <Fact name="exit">{exit_code}</Fact>}
      {note && (
        <Fact name="note">
          <bdi>{note}</bdi>
        </Fact>
      )}
      <Fact name="who">{evidence.terminal ? t("specification.evidence.inTerminal", place) : actor}</Fact>
      <Fact name="when">
        {formatDate(at)}
        <span className="ms-2 text-faint">
          <TimeAgo at={at} />
        </span>
      </Fact>
      <Fact name="tree">
        <Exact text={tree.path === "." ? workspace : tree.path} />
        {tree.branch && <> · {tree.branch}</>}
        {tree.commit && (
          <>
            {" · "}
            <ShortHash hash={tree.commit} />
          </>
        )}
      </Fact>
      {folder && (
        <Fact name="folder">
          <Exact text={folder} />
          <span className="ms-2 text-faint">{t("specification.evidence.belowTop")}</span>
        </Fact>
      )}
      <Fact name="fingerprint">
        <ShortHash hash={tree.fingerprint} />
      </Fact>
    </dl>
  );
}

type FactName = "since" | "during" | "exit" | "note" | "who" | "when" | "tree" | "folder" | "fingerprint";

const Fact = ({ name, children }: { name: FactName; children: ReactNode }) => (
  <>
    <dt className="text-faint">{t(`specification.evidence.${name}`)}</dt>
    <dd data-fact={name} className="min-w-0 wrap-anywhere select-text">
      {children}
    </dd>
  </>
);

const Paths = ({ paths }: { paths: string[] }) => (
  <ul className="flex flex-wrap gap-x-3">
    {paths.map((path) => (
      <li key={path}>
        <Exact text={path} />
      </li>
    ))}
  </ul>
);

export function RunOutput({ node, id, isAttached }: { node: Node; id: RunId; isAttached: boolean }) {
  const { run, error } = useRun(id);
  if (error?.code === "not_found")
    return <p className="text-sm text-faint">{t("specification.evidence.runDeleted")}</p>;
  if (error) return <ErrorText error={error} />;

  function show() {
    closeOverlay();
    // The dialog traps the keyboard until it has closed.
    setTimeout(() => showRun(id));
  }
  const attach = () => attempt(core.call("specs_add_output", { node: node.id, kind: "run", text: id }));

  // Its room is kept while it loads, so that the buttons below stay in place.
  return (
    <div className="flex h-48 flex-col gap-1 text-sm">
      {run && (
        <>
          <Output run={run} />
          <div className="-ms-2 flex gap-1">
            <Button small look="quiet" icon={History} onClick={show}>
              {t("specification.evidence.openRun")}
            </Button>
            {isOver(run) && (
              <Button
                small
                look="quiet"
                icon={isAttached ? Check : Paperclip}
                aria-disabled={isAttached}
                className="aria-disabled:pointer-events-none"
                onClick={({ detail }) => isAttached || detail > 1 || attach()}
              >
                {t(isAttached ? "specification.evidence.attached" : "specification.evidence.attach")}
              </Button>
            )}
          </div>
        </>
      )}
    </div>
  );
}
