// How far a Specification is proven, in numbers and in words.

import type { CriterionState, Spec, SpecSummary } from "../../ipc/generated";
import { t } from "../../locales";

/** What both a node and a row of the panel know. */
export type Standing = Pick<SpecSummary, "status" | "states" | "changes">;

export const standingOf = ({ status, criteria, changes }: Spec): Standing => ({
  status,
  states: criteria.map(({ state }) => state),
  changes: changes.length,
});

export const isProven = ({ states, changes }: Standing) => changes === 0 && states.every((it) => it === "passed");

export const isDoneUnproven = (standing: Standing) => standing.status === "done" && !isProven(standing);

export const statusText = (standing: Standing) =>
  t(isDoneUnproven(standing) ? "specification.unproven" : `specification.status.${standing.status}`);

const countOf = (states: CriterionState[], state: CriterionState) => states.filter((it) => it === state).length;

export function progressText(states: CriterionState[]): string {
  if (states.length === 0) return t("specification.progress.none");
  const troubles = (["failed", "stale"] as const).flatMap((state) => {
    const count = countOf(states, state);
    return count > 0 ? t(`specification.progress.${state}`, { count }) : [];
  });
  const passed = t("specification.progress.passed", { passed: countOf(states, "passed"), total: states.length });
  return [passed, ...troubles].join(" · ");
}

/** More would be too thin to tell apart. */
const MAX_SEGMENTS = 24;

/** The parts of a progress bar: one for each criterion, or in a long list one for each state. */
export function segmentsOf(states: CriterionState[]): { state: CriterionState; size: number }[] {
  if (states.length <= MAX_SEGMENTS) return states.map((state) => ({ state, size: 1 }));
  return (["passed", "failed", "stale", "unchecked"] as const)
    .map((state) => ({ state, size: countOf(states, state) }))
    .filter(({ size }) => size > 0);
}

/** The command of each check. */
export const checksOf = ({ criteria }: Spec) => criteria.flatMap(({ check }) => check ?? []);
