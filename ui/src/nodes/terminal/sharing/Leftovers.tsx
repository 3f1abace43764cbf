// The header's count of the processes that runs left running, and the list that ends them.

import { Cpu } from "lucide-react";
import { Popover } from "radix-ui";
import type { Leftover, NodeId } from "../../../ipc";
import { Button, Tip } from "../../../kit/Button";
import { attempt } from "../../../kit/toasts";
import { t } from "../../../locales";
import { endLeftovers } from "../process";

export function Leftovers({ node, leftovers }: { node: NodeId; leftovers: Leftover[] }) {
  const title = t("sharing.leftovers.title", { count: leftovers.length });
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Tip label={title}>
          <Button small look="quiet" icon={Cpu} aria-label={title} className="tabular-nums">
            {leftovers.length}
          </Button>
        </Tip>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          aria-label={title}
          // An Enter meant for the shell must not land on "End all".
          onOpenAutoFocus={(event) => event.preventDefault()}
          className="nokey floating z-40 w-96 outline-none"
        >
          <div className="flex h-10 items-center justify-between gap-2 border-b pe-2 ps-3 font-medium">
            {title}
            <Button small onClick={() => attempt(endLeftovers(node))}>
              {t("sharing.leftovers.endAll")}
            </Button>
          </div>
          <ul className="max-h-64 overflow-y-auto py-1">
            {leftovers.map(({ pid, command }) => (
              <li key={pid} className="flex h-8 items-center gap-2 pe-2 ps-3 text-sm">
                <code title={command} className="flex-1 truncate font-mono select-text">
                  {command}
                </code>
                <span className="text-faint tabular-nums select-text">{t("sharing.leftovers.pid", { pid })}</span>
                <Button small look="quiet" onClick={() => attempt(endLeftovers(node, pid))}>
                  {t("sharing.leftovers.end")}
                </Button>
              </li>
            ))}
          </ul>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
