// How full the context is and what the conversation has cost, with the details a click away.

import clsx from "clsx";
import { Wallet } from "lucide-react";
import { Popover } from "radix-ui";
import type { NodeId } from "../../../ipc";
import { Button } from "../../../kit/Button";
import { t } from "../../../locales";
import { formatNumber } from "../../../locales/format";
import { showDollars } from "../../../panels/models/amounts";
import { openSpending } from "../../../panels/models/SpendingDialog";
import { useAbility } from "../drivers";
import { useShownSession } from "../sessions/store";

const NEARLY_FULL = 90;

export function Meters({ node }: { node: NodeId }) {
  const session = useShownSession(node);
  const hasCaps = useAbility(node, "cap");
  if (!session) return null;
  const { usage } = session;
  const context = session.context?.size ? session.context : undefined;
  const tokens = usage.input + usage.output;
  if (!context && tokens === 0 && usage.cost === 0) return null;

  const percent = context && Math.min(100, Math.round((100 * context.used) / context.size));
  const readings = [
    percent === undefined ? t("conversation.meters.tokens", { tokens }) : `${percent}%`,
    ...(usage.cost > 0 ? [showDollars(usage.cost)] : []),
  ].join(" · ");
  const rows = [
    ["context", context && t("conversation.meters.fill", { used: context.used, size: context.size })],
    ...(["input", "cache_read", "cache_write", "output"] as const).map(
      (it) => [it, usage[it] > 0 && formatNumber(usage[it])] as const,
    ),
    ["cost", usage.cost > 0 ? showDollars(usage.cost) : t("conversation.meters.noPrice")],
  ] as const;
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button
          data-meters
          small
          look="quiet"
          aria-label={t("conversation.meters.name", { readings })}
          className="font-normal! tabular-nums"
        >
          {percent !== undefined && <Ring percent={percent} />}
          {readings}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          side="top"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          aria-label={t("conversation.meters.title")}
          className="nokey floating z-40 flex w-72 flex-col gap-2 p-3 text-sm outline-none"
        >
          <h2 className="font-semibold">{t("conversation.meters.title")}</h2>
          <dl className="flex flex-col gap-1 tabular-nums">
            {rows.map(
              ([name, value]) =>
                value && (
                  <div key={name} className="flex justify-between gap-3">
                    <dt className="text-muted">{t(`conversation.meters.${name}`)}</dt>
                    <dd className="select-text">{value}</dd>
                  </div>
                ),
            )}
          </dl>
          {hasCaps && (
            <Popover.Close asChild>
              <Button small icon={Wallet} className="self-start" onClick={() => openSpending(node)}>
                {t("models.spending.action")}
              </Button>
            </Popover.Close>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Ring({ percent }: { percent: number }) {
  const circle = { cx: 7, cy: 7, r: 5.5, fill: "none", strokeWidth: 2, pathLength: 100 };
  return (
    <svg aria-hidden width={14} height={14} className="shrink-0 -rotate-90">
      <circle {...circle} className="stroke-line-strong" />
      <circle
        {...circle}
        strokeDasharray={`${percent} 100`}
        className={clsx(percent >= NEARLY_FULL ? "stroke-danger" : "stroke-agent")}
      />
    </svg>
  );
}
