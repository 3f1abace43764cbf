// Starts a verification, first asking the human if there is a command to read or a Terminal to choose.

import { RadioGroup } from "radix-ui";
import { useMemo, useState } from "react";
import { addNode } from "../../canvas/edits";
import { core, type Node, type NodeId, type Spec, type SpecVerify, toApiError } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { FormDialog, Section } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { openOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { saveOrFail } from "../document/sessions";
import { KINDS } from "../kinds";
import { processStatus } from "../terminal/status";
import { makeWayForResults } from "./drawer";
import { checksOf } from "./progress";
import { rankTerminals } from "./terminals";

interface Plan {
  spec: Spec;
  /** The commands that the human has yet to be shown. */
  unseen: string[];
}

async function planFor({ id: node }: Node, only?: string): Promise<Plan> {
  const [spec, unseen] = await Promise.all([core.call("specs_get", { node }), core.call("specs_preview", { node })]);
  return { spec, unseen: unseen.filter((check) => only === undefined || check === only) };
}

function start(request: SpecVerify) {
  makeWayForResults(request.node);
  return core.call("specs_verify", request);
}

interface Wish {
  /** The one command to run. */
  only?: string;
  /** Asks for the Terminal even if there is an obvious one. */
  asks?: boolean;
}

export async function verify(node: Node, { only, asks }: Wish = {}) {
  // Checks run from the file on disk.
  await saveOrFail(node);
  const plan = await planFor(node, only);
  if (checksOf(plan.spec).length === 0) throw new Error(t("specification.verify.noChecks", { label: node.label }));

  const { nodes, connections } = useCore.getState();
  const { terminals, isGuess } = rankTerminals(node, plan.spec, nodes.values(), [...connections.values()]);
  const [best] = terminals;
  if (!best || isGuess || asks || plan.unseen.length > 0) openOverlay(<VerifyDialog {...{ node, plan, only }} />);
  else await start({ node: node.id, terminal: best.id, only });
}

export const stopVerifying = ({ id }: Node) => core.call("specs_cancel", { node: id });

function VerifyDialog({ node, only, ...first }: { node: Node; plan: Plan; only?: string }) {
  // The commands do not follow the file, or they could change just before the click.
  const [{ spec, unseen }, setPlan] = useState(first.plan);
  const nodes = useCore((state) => state.nodes);
  const connections = useCore((state) => state.connections);
  const { terminals } = useMemo(
    () => rankTerminals(node, spec, nodes.values(), [...connections.values()]),
    [node, spec, nodes, connections],
  );
  const [chosen, choose] = useState<NodeId>();
  const terminal = chosen !== undefined && nodes.has(chosen) ? chosen : terminals[0]?.id;

  const checks = checksOf(spec).filter((check) => only === undefined || check === only);
  const isFirstTime = unseen.length > 0;
  const shown = isFirstTime ? unseen : [...new Set(checks)];
  const known = checks.filter((check) => !shown.includes(check)).length;

  async function submit() {
    try {
      await start({ node: node.id, terminal: terminal!, previewed: unseen, only });
    } catch (error) {
      if (toApiError(error).code === "conflict") setPlan(await planFor(node, only));
      throw error;
    }
  }

  return (
    <FormDialog
      wide
      title={t("specification.verify.title", { label: node.label })}
      description={
        isFirstTime ? t("specification.verify.firstTime", { count: unseen.length }) : t("specification.verify.where")
      }
      action={t("specification.verify.run", { count: checks.length })}
      isIncomplete={terminal === undefined}
      submit={submit}
    >
      <Section title={t("specification.verify.commands")}>
        {/* It has no scrollbar of its own, so the way to the button leads past every command. */}
        <ol data-commands dir="ltr" className="proof divide-y rounded-md border bg-surface text-sm">
          {shown.map((command, index) => (
            <li key={index} className="flex gap-2 px-2 py-1.5">
              <span aria-hidden className="font-mono text-faint">
                $
              </span>
              <Exact text={command} />
            </li>
          ))}
        </ol>
        {known > 0 && <p className="text-sm text-faint">{t("specification.verify.known", { count: known })}</p>}
      </Section>
      <Section title={t("specification.verify.terminal")}>
        {terminal === undefined ? (
          <div className="flex items-center justify-between gap-2 text-muted">
            {t("specification.verify.noTerminal")}
            <Button
              icon={KINDS.terminal.icon}
              onClick={() => attempt(addNode({ kind: "terminal" }, { beside: node, staysBehind: true }))}
            >
              {t("specification.verify.addTerminal")}
            </Button>
          </div>
        ) : (
          <RadioGroup.Root
            aria-label={t("specification.verify.terminal")}
            value={terminal}
            onValueChange={choose}
            // A radio button swallows Enter, and has the keyboard when the dialog opens.
            onKeyDown={({ key, repeat, currentTarget }) =>
              key === "Enter" && !repeat && currentTarget.closest("form")?.requestSubmit()
            }
            className="proof relative flex max-h-44 flex-col overflow-y-auto rounded-md border bg-surface p-1"
          >
            {terminals.map((it) => (
              <TerminalChoice key={it.id} terminal={it} />
            ))}
          </RadioGroup.Root>
        )}
      </Section>
    </FormDialog>
  );
}

function TerminalChoice({ terminal: { id, label } }: { terminal: Node }) {
  const cwd = useCore(({ ptys }) => ptys.get(id)?.cwd ?? "");
  const obstacle = useCore(({ ptys }) => {
    const pty = ptys.get(id);
    return processStatus(pty)?.text ?? pty?.run?.command ?? pty?.foreground;
  });
  return (
    <RadioGroup.Item value={id} className="flex shrink-0 gap-2 rounded-sm px-2 py-1 text-start hover:bg-hover">
      <span className="mt-0.75 flex size-3.5 shrink-0 items-center justify-center rounded-full border border-wire">
        <RadioGroup.Indicator className="size-2 rounded-full bg-accent" />
      </span>
      <span className="min-w-0 flex-1">
        <span className="flex justify-between gap-2">
          <span dir="auto" className="truncate font-medium">
            {label}
          </span>
          <span dir="auto" className="max-w-1/2 truncate text-sm text-faint">
            {obstacle}
          </span>
        </span>
        <span className="block text-sm text-muted">
          <Exact text={cwd} />
        </span>
      </span>
    </RadioGroup.Item>
  );
}
