// What follows the last message: the approvals that wait, a sign of work, or a program that is not running.

import { CircleDot, RotateCw } from "lucide-react";
import type { MouseEvent } from "react";
import { useShallow } from "zustand/shallow";
import { type Approval, core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { ErrorText } from "../../../kit/notices";
import { useSubmit } from "../../../kit/useSubmit";
import { t } from "../../../locales";
import { linesOf, MAX_LINES, UnifiedDiff } from "../../../panels/changes/UnifiedDiff";
import { ApprovalCard } from "../../../panels/inbox/ApprovalCard";
import { useShownSession } from "../sessions/store";
import { Trouble } from "./Ending";
import { handsBackKeyboard } from "./handBack";
import { COLUMN } from "./Message";
import { Output } from "./Output";
import { ASKING } from "./Question";

/** The next approval takes the place of one that is answered, so a double click would answer both. */
const ignoreSecondClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

/** `isLive` says that the conversation shown is one that the agent may be writing. */
export function Present({ node, isLive }: { node: NodeId; isLive: boolean }) {
  const approvals = useCore(useShallow((state) => [...state.approvals.values()].filter(({ agent }) => agent === node)));
  const isWorking = useCore(({ agents }) => agents.get(node)?.state === "working");
  const process = useCore(({ chats }) => chats.get(node)?.process);
  // The built-in agent's plan is in its call's card, just above.
  const showsPlan = useShownSession(node)?.current === true && !process;
  const activity = process?.state === "starting" ? "starting" : isLive && isWorking && "working";
  return (
    <div className={`${COLUMN} flex flex-col gap-2 pt-1 pb-2`}>
      {approvals.map((approval) => (
        <div key={approval.id} ref={handsBackKeyboard} onClickCapture={ignoreSecondClick} className="[&_kbd]:hidden">
          <ApprovalCard approval={approval} className={ASKING} subject={subjectOf(approval, showsPlan)} />
        </div>
      ))}
      {process?.state === "dead" && <Dead node={node} {...process} />}
      {activity && approvals.length === 0 && (
        <p data-activity className="flex h-6 items-center gap-2 text-sm text-muted">
          <CircleDot size={13} className="text-agent" />
          {t(`conversation.${activity}`)}
        </p>
      )}
    </div>
  );
}

/** Without one, the card shows the exact text. */
function subjectOf({ tool, command }: Approval, showsPlan: boolean) {
  if (tool === "plan" && showsPlan) return <></>;
  const lines = ["edit", "write", "patch"].includes(tool) ? linesOf(command) : [];
  if (lines[0]?.kind !== "file" || lines.length > MAX_LINES) return undefined;
  return <UnifiedDiff lines={lines} label={t("conversation.call.diff")} className="rounded-md border bg-surface" />;
}

function Dead({ node, cause, stderr }: { node: NodeId; cause: string; stderr: string }) {
  const { submit, error, isBusy } = useSubmit(() => core.call("chats_restart", { node }));
  return (
    <div data-dead ref={handsBackKeyboard} role="alert">
      <Trouble text={cause}>
        {stderr.trim() && (
          <Output
            isLive
            text={stderr.trimEnd()}
            label={t("conversation.dead.stderr")}
            className="rounded-md border bg-surface"
          />
        )}
        <div className="flex flex-wrap items-center gap-2">
          <Button small look="primary" icon={RotateCw} aria-disabled={isBusy} onClick={() => submit()}>
            {t("conversation.dead.restart")}
          </Button>
          <p className="text-sm text-muted">{t("conversation.dead.hint")}</p>
        </div>
        <ErrorText error={error} />
      </Trouble>
    </div>
  );
}
