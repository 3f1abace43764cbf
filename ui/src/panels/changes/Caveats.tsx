// What to know before undoing a turn: who else wrote during it, and what it does not cover.

import { EyeOff, Users } from "lucide-react";
import type { LeftOut, Turn } from "../../ipc";
import { t } from "../../locales";
import { formatList } from "../../locales/format";

/** A line for each reason. */
export const describeLeftOut = (leftOut: LeftOut[]) =>
  [...new Set(leftOut.map(({ reason }) => reason))].map((reason) => {
    const paths = leftOut.filter((it) => it.reason === reason).map(({ path }) => path);
    return t("changes.turns.leftOut", { reason: t(`changes.turns.reason.${reason}`), files: formatList(paths) });
  });

export function Caveats({ turn, leftOut }: { turn: Turn; leftOut?: LeftOut[] }) {
  const others = turn.others.flatMap(({ actor, files, anywhere, label }) => {
    const [wrote, ran] = actor === "human" ? (["youWrote", "youRan"] as const) : (["wrote", "ran"] as const);
    return [
      ...(files.length > 0 ? [t(`changes.turns.${wrote}`, { label, files: formatList(files) })] : []),
      ...(anywhere ? [t(`changes.turns.${ran}`, { label })] : []),
    ];
  });
  const missing = describeLeftOut(leftOut ?? []);
  const count = leftOut ? turn.left_out_count - leftOut.length : 0;
  if (count > 0) missing.push(t("changes.turns.leftOutMore", { count }));
  const lines = [...others.map((text) => ({ Icon: Users, text })), ...missing.map((text) => ({ Icon: EyeOff, text }))];
  if (lines.length === 0) return null;
  return (
    <ul data-caveats tabIndex={0} className="max-h-32 shrink-0 overflow-y-auto border-b bg-header px-3 py-1.5 text-sm">
      {lines.map(({ Icon, text }, index) => (
        <li key={index} className="flex gap-2 py-0.5 wrap-anywhere select-text">
          <Icon size={13} className="mt-0.5 text-muted" />
          {text}
        </li>
      ))}
    </ul>
  );
}
