// Explains a verdict, part by part.

import clsx from "clsx";
import type { Part, RuleAction } from "../../ipc/generated";
import { Exact } from "../../kit/Exact";
import { t } from "../../locales";

const MAX_PARTS = 12;
const MAX_CHARS = 160;

const COLOURS: Record<RuleAction, string> = { allow: "text-terminal", ask: "text-attention", deny: "text-danger" };

export const Verdict = ({ action }: { action: RuleAction }) => (
  <span className={clsx("font-medium", COLOURS[action])}>{t(`rules.action.${action}`)}</span>
);

export function Parts({ parts, hasVerdicts }: { parts: Part[]; hasVerdicts?: boolean }) {
  return (
    <ul className="grid grid-cols-[minmax(2.5rem,max-content)_minmax(0,1fr)] gap-x-2 gap-y-1 text-sm">
      {parts.slice(0, MAX_PARTS).map(({ permission, text, verdict, reason }, index) => (
        <li key={index} className="col-span-2 grid grid-cols-subgrid">
          <span className="text-faint">
            {hasVerdicts ? <Verdict action={verdict} /> : t(`rules.need.${needOf(permission)}`)}
          </span>
          <span className="min-w-0">
            <Exact text={text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text} />{" "}
            <span className="ms-1 text-muted">
              <bdi>{reason}</bdi>
            </span>
          </span>
        </li>
      ))}
      {parts.length > MAX_PARTS && (
        <li className="col-span-2 text-muted">{t("remove.more", { count: parts.length - MAX_PARTS })}</li>
      )}
    </ul>
  );
}

const needOf = (permission: string) =>
  (["shell", "read", "edit", "external_directory"] as const).find((it) => it === permission) ??
  (permission === "canvas_edit" ? "edit" : "tool");
