// Shows the whole of a payload, exactly, before the human resumes or runs it.

import { core } from "../../ipc";
import { useCore } from "../../ipc/store";
import { FormDialog } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { RunsAs } from "./RunsAs";
import { useTarget } from "./target";
import { Upcoming } from "./Upcoming";
import { timingText } from "./words";

/** `node` is as it was when the dialog opened, so the core refuses a payload that has changed since. */
export function Consent({ node, to }: { node: NodeOf<"schedule">; to: "resume" | "run" }) {
  const { id, label, payload, cron, at, zone } = node;
  const target = useTarget(id);
  const problem = useCore((state) => state.schedules.get(id)?.problem);
  const isPossible = to === "resume" ? !problem : target !== undefined && payload.trim() !== "";
  const kind = target?.kind === "agent" ? "agent" : target ? "terminal" : "none";
  return (
    <FormDialog
      wide
      title={t(`schedules.${to}.title`, { label })}
      description={t(`schedules.${to}.${kind}`, { target: target?.label ?? "", timing: timingText(node) })}
      action={t(`schedules.${to}.action`)}
      isIncomplete={!isPossible}
      submit={() => core.call(`schedules_${to}`, { node: id, payload })}
    >
      {/* It takes the keyboard first, so that an Enter meant for the palette agrees to nothing. */}
      <div
        data-payload
        dir={kind === "agent" ? undefined : "ltr"}
        role="group"
        tabIndex={0}
        aria-label={t(`schedules.${kind === "agent" ? "prompt" : "command"}`)}
        className="min-h-9 rounded-md border bg-surface px-3 py-2"
      >
        <Exact text={payload} isProse={kind === "agent"} />
      </div>
      {node.runs_as && <RunsAs agent={node.runs_as} />}
      {!isPossible && problem && <ErrorText error={{ code: "invalid", message: problem }} />}
      {isPossible && to === "resume" && <Upcoming cron={cron} at={at} zone={zone} />}
    </FormDialog>
  );
}
