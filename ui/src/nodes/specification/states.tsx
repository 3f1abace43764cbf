// How the states of criteria look: one by one, and together as a bar.

import clsx from "clsx";
import { Circle, CircleCheck, CircleDot, CircleX, History, type LucideIcon, UserCheck, UserRound } from "lucide-react";
import type { Criterion, CriterionState, Verification } from "../../ipc";
import { t } from "../../locales";
import { segmentsOf } from "./progress";

/** A state, told apart by whether there is a check, and whether it has its turn. */
export type Look = CriterionState | "attested" | "unattested" | "running" | "waiting";

const LOOKS: Record<Look, [icon: LucideIcon, colour: string]> = {
  passed: [CircleCheck, "text-terminal"],
  attested: [UserCheck, "text-terminal"],
  failed: [CircleX, "text-danger"],
  stale: [History, "text-file"],
  unchecked: [Circle, "text-faint"],
  unattested: [UserRound, "text-faint"],
  running: [CircleDot, "text-agent"],
  waiting: [CircleDot, "text-agent"],
};

export function lookOf({ state, text, check }: Criterion, verification?: Verification): Look {
  const current = verification?.is_running ? verification.current : undefined;
  if (current?.text === text && current.check === check) return verification?.run ? "running" : "waiting";
  if (check !== undefined) return state;
  return state === "passed" ? "attested" : state === "unchecked" ? "unattested" : state;
}

export function StateIcon({ look, size = 14 }: { look: Look; size?: number }) {
  const [Icon, colour] = LOOKS[look];
  return <Icon size={size} className={colour} />;
}

export const StateName = ({ look }: { look: Look }) => (
  <span data-criterion={look} className={clsx("shrink-0 text-sm", LOOKS[look][1])}>
    {t(`specification.state.${look}`)}
  </span>
);

/** One line for a criterion. */
export function CriterionLine({ criterion, look }: { criterion: Criterion; look: Look }) {
  return (
    <>
      <StateIcon look={look} />
      <span dir="auto" className="min-w-0 flex-1 truncate">
        {criterion.text || criterion.check}
      </span>
      <StateName look={look} />
    </>
  );
}

const FILLS: Record<CriterionState, string> = {
  passed: "bg-terminal",
  failed: "bg-danger",
  stale: "bg-file",
  unchecked: "bg-line-strong",
};

/** The words beside it say the same. */
export function ProgressBar({ states, className }: { states: CriterionState[]; className: string }) {
  return (
    <span aria-hidden className={clsx("flex shrink-0", className)}>
      {segmentsOf(states).map(({ state, size }, index) => (
        <span key={index} style={{ flexGrow: size }} className={clsx("min-w-px", FILLS[state])} />
      ))}
    </span>
  );
}
