// While a canvas has a Terminal and no Agent, offers to wire one up in a click, or says how to get one.

import { Bot, Copy, MessagesSquare, Plug, RotateCw, X } from "lucide-react";
import { useState } from "react";
import { useView } from "../canvas/view";
import type { AgentCli, Node } from "../ipc";
import { useCore } from "../ipc/store";
import { Button, IconButton } from "../kit/Button";
import { copy } from "../kit/clipboard";
import { ErrorText } from "../kit/notices";
import { useSubmit } from "../kit/useSubmit";
import { t } from "../locales";
import { addBuiltin, addChosen } from "../nodes/agent/add";
import { useClis } from "../nodes/agent/clis";

export function FirstAgent() {
  const [isDismissed, setDismissed] = useState(false);
  const selected = useView(({ nodes }) => nodes.find((node) => node.selected)?.id);
  const nodes = [...useCore((state) => state.nodes).values()];
  const terminals = nodes.filter((node) => node.kind === "terminal");
  const terminal = terminals.find((node) => node.id === selected) ?? terminals[0];
  if (isDismissed || !terminal || nodes.some((node) => node.kind === "agent")) return null;
  return <Offer terminal={terminal} isOnlyTerminal={terminals.length === 1} dismiss={() => setDismissed(true)} />;
}

function Offer({ terminal, isOnlyTerminal, dismiss }: { terminal: Node; isOnlyTerminal: boolean; dismiss(): void }) {
  const clis = useClis();
  const [hasRechecked, setRechecked] = useState(false);
  const { submit: add, error } = useSubmit((cli?: AgentCli) => addChosen(cli, { wireTo: terminal }));
  const builtin = useSubmit(() => addBuiltin({ wireTo: terminal }));
  if (!clis.data && !clis.error) return null;

  const installed = clis.data?.filter((cli) => cli.installed) ?? [];
  const target = isOnlyTerminal ? t("firstAgent.thisTerminal") : terminal.label;
  const close = <IconButton small icon={X} label={t("common.dismiss")} onClick={dismiss} />;
  return (
    <aside
      aria-label={t("firstAgent.name")}
      className="floating pointer-events-auto flex max-h-[calc(100vh-128px)] max-w-full flex-col gap-2 overflow-y-auto p-2"
    >
      {installed.length > 0 ? (
        <div className="flex flex-wrap items-center gap-2">
          {installed.map((cli, index) => (
            <Button key={cli.driver} look={index === 0 ? "primary" : "plain"} icon={Bot} onClick={() => add(cli)}>
              {index === 0 ? t("firstAgent.add", { agent: cli.name, target }) : cli.name}
            </Button>
          ))}
          <Button icon={MessagesSquare} onClick={() => builtin.submit()}>
            {t("agent.pick.builtin")}
          </Button>
          {close}
        </div>
      ) : (
        <div className="flex w-128 max-w-full flex-col gap-2 ps-1">
          <div className="flex items-start justify-between gap-2">
            <p className="pt-0.5">
              <strong className="font-semibold">{t(hasRechecked ? "firstAgent.stillNone" : "firstAgent.none")}</strong>{" "}
              <span className="text-muted">{t("firstAgent.how")}</span>
            </p>
            {close}
          </div>
          <ul className="me-1 divide-y rounded-md border bg-canvas empty:hidden">
            {clis.data?.map((cli) => (
              <InstallCommand key={cli.driver} cli={cli} />
            ))}
          </ul>
          <div className="flex flex-wrap gap-2 pb-1">
            <Button small look="primary" icon={MessagesSquare} onClick={() => builtin.submit()}>
              {t(builtin.isBusy ? "models.picker.asking" : "firstAgent.builtin")}
            </Button>
            <Button
              small
              icon={RotateCw}
              onClick={() => {
                clis.reload();
                setRechecked(true);
              }}
            >
              {t("firstAgent.checkAgain")}
            </Button>
            <Button small look="quiet" icon={Plug} onClick={() => add()}>
              {t("firstAgent.external")}
            </Button>
          </div>
        </div>
      )}
      <ErrorText error={error ?? builtin.error ?? clis.error} />
    </aside>
  );
}

function InstallCommand({ cli: { name, install } }: { cli: AgentCli }) {
  return (
    <li className="flex h-8 items-center gap-2 pe-1 ps-2 text-sm">
      <span className="w-22 shrink-0 font-medium">{name}</span>
      <code className="flex-1 truncate text-muted select-text">{install}</code>
      <IconButton small icon={Copy} label={t("firstAgent.copy", { agent: name })} onClick={() => copy(install)} />
    </li>
  );
}
