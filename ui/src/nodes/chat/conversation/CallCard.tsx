// One tool call: a line that says what it does, a glimpse of what came of it, and all of that when it is unfolded.

import clsx from "clsx";
import { Bot, Check, CircleDashed, CircleDot, type LucideIcon, X } from "lucide-react";
import { useCallback, useMemo } from "react";
import { type CallState, core, type ToolCall } from "../../../ipc";
import { labelOf, useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { memo } from "../../../kit/memo";
import { ErrorText } from "../../../kit/notices";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { linesOf, MAX_LINES, type TextLine, UnifiedDiff } from "../../../panels/changes/UnifiedDiff";
import { treeOf } from "../../../panels/worktrees/store";
import { useSessions, visit } from "../sessions/store";
import { Attachments } from "./Attachments";
import { argument, inputOf, isCommand, outcomeOf, summaryOf, toolOf } from "./calls";
import { Fold } from "./Fold";
import { MONO, Output } from "./Output";
import { Prose } from "./Prose";
import { Question } from "./Question";
import { useFold, useReading } from "./readings";
import { RunLinks } from "./RunLinks";

const GLIMPSE_LINES = 6;
const GLIMPSE_DIFF_LINES = 12;
const GLIMPSE_CHARS = 400;

const STATES: Record<CallState, { icon: LucideIcon; tint: string }> = {
  waiting: { icon: CircleDashed, tint: "text-faint" },
  running: { icon: CircleDot, tint: "text-agent" },
  done: { icon: Check, tint: "text-terminal" },
  failed: { icon: X, tint: "text-danger" },
};

export const CallCard = memo(function CallCard({ call, isHumans }: { call: ToolCall; isHumans: boolean }) {
  const { node } = useReading();
  const { question, diff, session } = call.details;
  const tool = toolOf(call);
  const plan = tool === "plan" ? argument(call, "text", "plan") : undefined;
  const fold = useFold(`call ${call.id}`, isHumans || plan !== undefined);
  const tree = useCore(({ nodes, workspace }) => treeOf(nodes.get(node)) ?? workspace?.path);
  const hasSubagent = useSessions(({ all }) => !!session && !!all?.has(session));
  const { output, exitCode, run } = useMemo(() => outcomeOf(call), [call]);
  const lines = useMemo(() => (diff ? linesOf(diff) : undefined), [diff]);
  if (question) return <Question call={call.id} question={question} />;

  const { verb, subject } = summaryOf(call, labelOf, tree);
  const { icon: Icon, tint } = STATES[exitCode ? "failed" : call.state];
  const hasGlimpse = isCommand(call) || tool === "question" || call.state === "failed" || call.state === "running";
  return (
    <div data-call={call.name} data-state={call.state} className="min-w-0 rounded-md border">
      <div className="flex items-center">
        <Fold {...fold} className="flex-1 px-2.5">
          <Icon size={13} role="img" aria-label={t(`conversation.call.state.${call.state}`)} className={tint} />
          <span dir="auto" className={clsx("truncate font-medium text-ink", subject && "max-w-2/3 shrink-0")}>
            {isHumans ? t("conversation.call.yours") : verb}
          </span>
          <span dir="ltr" className="min-w-0 flex-1 truncate font-mono font-[370] [font-variant-ligatures:none]">
            {subject}
          </span>
          {lines && <Counts lines={lines} />}
          {exitCode !== undefined && (
            <span data-exit className={clsx("shrink-0 text-xs", exitCode ? "text-danger" : "text-faint")}>
              {t("conversation.call.exit", { code: exitCode })}
            </span>
          )}
        </Fold>
        {hasSubagent && (
          <Button small look="quiet" icon={Bot} className="me-0.5" onClick={() => visit(node, session)}>
            {t("conversation.call.subagent")}
          </Button>
        )}
      </div>
      {lines && <Diff lines={lines} {...fold} />}
      {fold.isOpen && plan !== undefined && (
        <div className="border-t px-2.5 py-2">
          <Prose text={plan} />
        </div>
      )}
      {fold.isOpen && plan === undefined && (
        <Whole call={call} hasInput={!lines && !(isHumans && subject.length < 40)} run={run} />
      )}
      {!fold.isOpen && hasGlimpse && output && <Glimpse output={output} />}
      {call.images.length > 0 && <Attachments files={call.images} className="border-t p-2" />}
    </div>
  );
});

function Counts({ lines }: { lines: TextLine[] }) {
  const count = (kind: TextLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return (
    <span dir="ltr" className="shrink-0 text-xs tabular-nums">
      <span className="text-terminal">+{count("added")}</span> <span className="text-danger">−{count("removed")}</span>
    </span>
  );
}

function Diff({ lines: all, isOpen, toggle }: { lines: TextLine[]; isOpen: boolean; toggle(): void }) {
  // The card's own line names a single file.
  const files = all.filter(({ kind }) => kind === "file");
  const lines = files.length === 1 && !files[0]!.text.includes(" → ") ? all.filter((it) => it !== files[0]) : all;
  const shown = isOpen ? lines : lines.slice(0, GLIMPSE_DIFF_LINES);
  const count = lines.length - Math.min(shown.length, MAX_LINES);
  const more = t("conversation.call.moreLines", { count });
  return (
    <div className="border-t">
      <UnifiedDiff
        lines={isOpen ? shown : shown.map((line) => ({ ...line, text: line.text.slice(0, GLIMPSE_CHARS) }))}
        label={t("conversation.call.diff")}
        className="max-h-96"
      />
      {count > 0 && isOpen && <p className="px-2.5 pb-1 text-xs text-faint">{more}</p>}
      {count > 0 && !isOpen && (
        <Button data-fold small look="quiet" className="m-0.5 mt-0" onClick={toggle}>
          {more}
        </Button>
      )}
    </div>
  );
}

function Glimpse({ output }: { output: string }) {
  const lines = output.split("\n");
  const shown = lines.slice(-GLIMPSE_LINES).map((line) => line.slice(0, GLIMPSE_CHARS));
  return (
    <div className="border-t px-2.5 py-1.5">
      {lines.length > GLIMPSE_LINES && (
        <p aria-hidden className="text-xs/3 text-faint">
          ⋯
        </p>
      )}
      <pre
        data-output
        dir="ltr"
        className={clsx(
          MONO,
          "text-muted",
          lines.length > 1 ? "overflow-clip text-ellipsis" : "wrap-anywhere whitespace-pre-wrap",
        )}
      >
        {shown.join("\n")}
      </pre>
    </div>
  );
}

function Whole({ call, hasInput, run }: { call: ToolCall; hasInput: boolean; run?: string }) {
  const { id } = useReading();
  const { id: callId, truncated } = call;
  const { data: uncut, error } = useQuery(
    useCallback(
      async () => (truncated ? core.call("sessions_output", { id, call: callId }) : undefined),
      [id, callId, truncated],
    ),
  );
  const { output } = useMemo(() => outcomeOf(call, uncut?.text), [call, uncut]);
  const input = hasInput && inputOf(call);
  const isLive = call.state === "running" || call.state === "waiting";
  return (
    <>
      {input && <Output text={input} label={t("conversation.call.input")} className="border-t" />}
      <Output
        text={output}
        label={t(`conversation.call.${!output ? (isLive ? "silentYet" : "silent") : uncut ? "uncut" : "output"}`)}
        isLive={isLive}
        className="border-t"
      >
        {run && <RunLinks id={run} />}
      </Output>
      {error && (
        <div className="px-2.5 pb-2">
          <ErrorText error={error} />
        </div>
      )}
    </>
  );
}
