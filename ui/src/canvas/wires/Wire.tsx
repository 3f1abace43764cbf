// A wire between two nodes, and the label that shows its variable or its lock.

import { EdgeLabelRenderer, type EdgeProps, useInternalNode } from "@xyflow/react";
import clsx from "clsx";
import { Ellipsis, Lock, RotateCw } from "lucide-react";
import { Popover } from "radix-ui";
import type { Connection } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { useLanguage } from "../../locales/current";
import { restart } from "../../nodes/terminal/process";
import { AcrossTreesLabel } from "../../panels/worktrees/AcrossTrees";
import { route } from "../geometry";
import { useIsFar } from "../sight";
import { boxOf, useView } from "../view";
import { Cable } from "./Cable";
import { returnToNode, WireSettings } from "./WireSettings";

/** A Reviewer's wires are guarded without a guardrail of their own. */
const isGuarded = ({ guardrail, enforcement }: Connection) => (guardrail ?? enforcement) !== undefined;

export function Wire({ id, source, target }: EdgeProps) {
  const wire = useCore((state) => state.connections.get(id));
  const [a, b] = [useInternalNode(source), useInternalNode(target)];
  const isOpen = useView((view) => view.openWire === id);
  const isReached = useView((view) => view.reached?.has(source));
  const isLit = useView((view) => view.litWires?.includes(id));
  const isFar = useIsFar();
  useLanguage();
  if (!wire || !a || !b) return null;

  const line = route(boxOf(a), boxOf(b));
  const dimmed = (isReached === false || isLit === false) && !isOpen && "opacity-45";
  const color = isOpen || isLit ? "text-accent" : isReached ? "text-agent" : "text-wire hover:text-muted";
  const cable = <Cable route={line} isDashed={isGuarded(wire)} className={clsx(color, dimmed, isLit && "lit")} />;
  // Among cards, a label would be too small to read.
  if (isFar && !isOpen) return cable;
  return (
    <>
      {cable}
      <EdgeLabelRenderer>
        <div
          data-wire={id}
          // React would pass a click in the settings on to the wire, which would open them again.
          onClick={(event) => event.stopPropagation()}
          className={clsx("nopan pointer-events-auto absolute flex flex-col items-center gap-1", dimmed)}
          style={{ transform: `translate(${line.middle.x}px, ${line.middle.y}px) translate(-50%, -12px)` }}
        >
          <Label wire={wire} isOpen={isOpen} />
          {wire.env && <RestartToApply wire={wire} name={wire.env} />}
        </div>
      </EdgeLabelRenderer>
    </>
  );
}

function Label({ wire, isOpen }: { wire: Connection; isOpen: boolean }) {
  const { env, guardrail, enforcement } = wire;
  const isPlain = !env && !isGuarded(wire) && !wire.across_trees;
  return (
    <Popover.Root open={isOpen} onOpenChange={(open) => useView.setState({ openWire: open ? wire.id : undefined })}>
      <Popover.Trigger
        aria-label={isPlain ? t("wire.settings") : undefined}
        className={clsx(
          "flex flex-col items-center justify-center rounded-xl border bg-raised text-xs whitespace-nowrap",
          isOpen ? "border-accent" : "border-line-strong hover:border-faint",
          isPlain ? "mt-1 h-4 w-6 text-muted" : "min-h-6 px-2 py-0.5",
        )}
      >
        {isPlain && <Ellipsis size={12} />}
        {wire.across_trees && <AcrossTreesLabel />}
        {env && (
          <span dir="ltr" className="max-w-48 truncate font-mono text-sm font-[350]">
            ${env}
          </span>
        )}
        {isGuarded(wire) && (
          <span className="flex items-center gap-1 font-medium">
            <Lock size={11} />
            {t(guardrail === "messages_held" ? "wire.held" : "wire.readOnly")}
          </span>
        )}
        {enforcement && (
          <span className={clsx("-mt-0.5", enforcement === "enforced" ? "text-terminal" : "text-faint")}>
            {t(`wire.enforcement.${enforcement}`)}
          </span>
        )}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={t("wire.settings")}
          sideOffset={8}
          collisionPadding={8}
          onCloseAutoFocus={returnToNode}
          className={clsx(
            "floating z-30 max-h-(--radix-popover-content-available-height) overflow-y-auto outline-none",
            enforcement ? "w-104" : "w-80",
          )}
        >
          <WireSettings wire={wire} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function RestartToApply({ wire, name }: { wire: Connection; name: string }) {
  const terminal = useCore(({ ptys }) => [wire.a, wire.b].find((end) => ptys.get(end)?.stale_variables.includes(name)));
  if (!terminal) return null;
  return (
    <div className="flex rounded-md bg-canvas">
      <Button small look="attention" icon={RotateCw} onClick={() => attempt(restart(terminal))}>
        {t("terminal.restartToApply")}
      </Button>
    </div>
  );
}
