// Shows what a layout from elsewhere would run and reach, and lets the human confine it.

import { ShieldCheck, ShieldOff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Node, SandboxSupport } from "../../ipc";
import { useCore } from "../../ipc/store";
import { FormDialog, Section } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import { isConfinable } from "../../nodes/confinement/settings";
import { KindIcon } from "../../nodes/kinds";
import { timingText } from "../../nodes/schedule/words";
import type { Block } from "./block";
import { allConfined, commandLine, isOutside, type Review, reviewOf } from "./review";

interface ImportProps {
  name?: string;
  block: Block;
  skipped: string[];
  sandbox: SandboxSupport;
  add(block: Block): Promise<unknown>;
}

const MAX_SKIPPED = 50;

export function ImportDialog({ name, block, skipped, sandbox, add }: ImportProps) {
  const workspace = useCore((state) => state.workspace!.path);
  const [confines, setConfines] = useState(sandbox.available);
  const agreed = useMemo(() => (confines ? allConfined(block) : block), [block, confines]);
  const { starts, paused, monitors, access, outside } = useMemo(() => reviewOf(agreed, workspace), [agreed, workspace]);
  const unconfined = block.nodes.filter((node) => isConfinable(node) && !node.confined).length;
  const contents = (["nodes", "wires", "groups"] as const)
    .filter((part) => block[part].length > 0)
    .map((part) => t(`transfer.count.${part}`, { count: block[part].length }));

  return (
    <FormDialog
      wide
      title={name ? t("transfer.import.title", { name }) : t("transfer.import.pasteTitle")}
      description={t(starts.length > 0 ? "transfer.import.starts" : "transfer.import.quiet", { contents })}
      action={t(starts.length > 0 ? "transfer.import.addAndStart" : "transfer.import.add", { count: starts.length })}
      submit={() => add(agreed)}
    >
      {starts.length + paused.length + monitors.length + access.length + outside.length + skipped.length > 0 && (
        // It takes the keyboard first, so that an Enter meant for the picker agrees to nothing.
        <div
          role="group"
          tabIndex={0}
          aria-label={t("transfer.import.review")}
          className="-mx-2 -my-1 flex max-h-[48vh] flex-col gap-3 overflow-y-auto rounded-md p-2"
        >
          <List title={t("transfer.import.outside")}>
            {outside.map(({ node, wiredTo }) => (
              <Entry key={node.id} node={node}>
                <Fact name={t("transfer.fact.path")} text={node.path} />
                {wiredTo.length > 0 && (
                  <Fact name={t("transfer.fact.wiredTo")} text={wiredTo.map(({ label }) => label).join(", ")} />
                )}
              </Entry>
            ))}
          </List>
          <List title={t("transfer.import.wouldStart")}>
            {starts.map((start) => (
              <Start key={start.node.id} {...start} workspace={workspace} />
            ))}
          </List>
          <List title={t("transfer.import.access")}>
            {access.map(({ node, reached }) => (
              <Entry key={node.id} node={node}>
                {reached.length > 0 && (
                  <Fact
                    name={t("transfer.fact.reaches")}
                    text={reached.map((it) => ("path" in it ? it.path : it.label)).join(", ")}
                  />
                )}
                {node.driver === "external" && node.instructions && (
                  <Fact name={t("transfer.fact.instructions")} text={node.instructions} />
                )}
              </Entry>
            ))}
          </List>
          <List title={t("transfer.import.paused")}>
            {paused.map(({ node, target }) => (
              <Entry key={node.id} node={node}>
                <Fact
                  name={t(`transfer.fact.${target?.kind === "agent" ? "prompt" : "command"}`)}
                  text={node.payload}
                />
                <Fact name={t("transfer.fact.when")} text={timingText(node)} />
                {target && <Fact name={t("transfer.fact.wiredTo")} text={target.label} />}
              </Entry>
            ))}
          </List>
          <List title={t("transfer.import.monitors")}>
            {monitors.map((node) => (
              <Entry key={node.id} node={node}>
                <Fact name={t("transfer.fact.plugin")} text={node.path} />
                {node.messages && <Fact name={t("transfer.fact.changes")} note={t("transfer.fact.messages")} />}
              </Entry>
            ))}
          </List>
          <List title={t("transfer.import.skipped")}>
            {skipped.slice(0, MAX_SKIPPED + 1).map((reason, index) => (
              <li key={index} className="px-2 py-1.5 text-muted [&_code]:font-sans">
                {index < MAX_SKIPPED ? <Exact text={reason} /> : t("remove.more", { count: skipped.length - index })}
              </li>
            ))}
          </List>
        </div>
      )}
      {!sandbox.available && (
        <p className="rounded-md bg-hover p-2 text-sm wrap-anywhere select-text">
          {t("transfer.import.noSandbox")} <bdi>{sandbox.problem}</bdi>
        </p>
      )}
      {sandbox.available && unconfined > 0 && (
        <Switch label={t("transfer.import.confine", { count: unconfined })} isOn={confines} onChange={setConfines} />
      )}
    </FormDialog>
  );
}

function List({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="divide-y rounded-md border bg-canvas text-sm">{children}</ul>
    </Section>
  );
}

function Entry({ node, badge, children }: { node: Node; badge?: ReactNode; children: ReactNode }) {
  return (
    <li className="p-2">
      <div className="flex items-center gap-2">
        <KindIcon kind={node.kind} />
        <span className="min-w-0 flex-1 font-medium [&_code]:font-sans">
          <Exact isProse text={node.label} />
        </span>
        {badge}
      </div>
      <dl className="mt-1 grid grid-cols-[minmax(6rem,max-content)_minmax(0,1fr)] gap-x-2 gap-y-0.5 ps-5.5">
        {children}
      </dl>
    </li>
  );
}

/** `text` is the layout's, and `note` is Patchbay's. */
function Fact({ name, text, note }: { name: string; text?: string; note?: string | false }) {
  return (
    <>
      <dt className="text-muted">{name}</dt>
      <dd>
        {text !== undefined && <Exact text={text} />} {note && <span className="text-muted">{note}</span>}
      </dd>
    </>
  );
}

function Start({ node, variables, workspace }: Review["starts"][number] & { workspace: string }) {
  const Shield = node.confined ? ShieldCheck : ShieldOff;
  const cwd = node.kind === "terminal" ? node.cwd : undefined;
  const where = (path: string) => isOutside(path, workspace) && t("transfer.fact.outside");
  const badge = (
    <span className={`flex shrink-0 items-center gap-1 ${node.confined ? "text-muted" : "text-danger"}`}>
      <Shield size={12} />
      {t(node.confined ? "confinement.confined" : "transfer.fact.unconfined")}
    </span>
  );
  return (
    <Entry node={node} badge={badge}>
      {node.kind === "terminal" ? (
        <Fact name={t("transfer.fact.shell")} text={node.shell} note={!node.shell && t("transfer.fact.yourShell")} />
      ) : node.command ? (
        <Fact name={t("transfer.fact.command")} text={commandLine(node.command)} />
      ) : (
        <Fact name={t("kinds.agent")} text={node.driver} />
      )}
      {node.kind === "agent" && node.model && <Fact name={t("transfer.fact.model")} text={node.model} />}
      {node.kind === "agent" && node.args && node.args.length > 0 && (
        <Fact name={t("transfer.fact.args")} text={commandLine(node.args)} />
      )}
      {node.kind === "agent" && node.instructions && (
        <Fact name={t("transfer.fact.instructions")} text={node.instructions} />
      )}
      {node.kind === "agent" && node.own_shell && (
        <Fact name={t("transfer.fact.shell")} note={t("transfer.fact.ownShell")} />
      )}
      <Fact name={t("transfer.fact.directory")} text={cwd} note={cwd ? where(cwd) : t("transfer.fact.workspace")} />
      {variables.map(({ name, path }) => (
        <Fact key={name} name={t("transfer.fact.variable")} text={`${name}=${path}`} />
      ))}
      {node.paths?.map(({ path, access }, index) => (
        <Fact key={index} name={t(`confinement.paths.${access}`)} text={path} note={where(path)} />
      ))}
      {node.kind === "terminal" && node.network === false && (
        <Fact name={t("confinement.network")} note={t("confinement.offline")} />
      )}
      {node.kind === "agent" && node.role && <Fact name={t("transfer.fact.role")} note={t("reviewer.name")} />}
      {node.kind === "agent" && node.can_edit_canvas && (
        <Fact name={t("canvas.name")} note={t("transfer.fact.editsCanvas")} />
      )}
    </Entry>
  );
}
