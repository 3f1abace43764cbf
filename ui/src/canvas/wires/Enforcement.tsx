// Says what upholds a wire's limit and, while that is not the operating system, why not and what to do.

import { type Connection, core, type Gap, type NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { checkAgain } from "../../nodes/confinement/support";
import { templateFor } from "../../nodes/document/template";
import { restartAll } from "../../nodes/terminal/process";
import { apply } from "../edits";
import { endsOf, type Remedy, remedyFor } from "./remedies";

async function createFile(id: NodeId) {
  const node = useCore.getState().nodes.get(id);
  if (node?.kind !== "file" && node?.kind !== "specification") return;
  await core.call("documents_write", { node: id, content: templateFor(node.kind, node.path), version: null });
}

async function carryOut(remedies: Remedy[]) {
  if (remedies.some(({ name }) => name === "check")) await checkAgain();
  for (const { create } of remedies) if (create) await createFile(create);
  const changes = remedies.flatMap(({ change }) => change ?? []);
  if (changes.length > 0) await apply(...changes);
  await restartAll([...new Set(remedies.flatMap(({ restart }) => restart ?? []))]);
}

function explain(gap: Gap, ends: { agent: NodeId; target: NodeId }): string {
  if (gap.reason === "no_sandbox") return gap.message;
  const names = {
    agent: labelOf(ends.agent),
    target: labelOf(ends.target),
    node: "node" in gap ? labelOf(gap.node) : "",
  };
  return t(`wire.gap.${gap.reason}`, names);
}

export function Enforcement({ wire }: { wire: Connection }) {
  const graph = { nodes: useCore((state) => state.nodes), connections: useCore((state) => state.connections) };
  const { submit, error, isBusy } = useSubmit(carryOut);
  if (!wire.enforcement) return null;

  const isLooselyHeld = wire.guardrail === "messages_held" && wire.enforcement === "mediated";
  const ends = endsOf(wire, graph);
  const gaps = (wire.gaps ?? []).map((gap) => ({ gap, remedy: remedyFor(gap, wire, graph) }));
  const remedies = gaps.flatMap(({ remedy }) => remedy ?? []);
  return (
    <div data-enforcement className="flex flex-col gap-2 p-3 text-sm">
      <p className="text-muted">
        <strong className="font-medium text-ink">{t(`wire.upheld.${wire.enforcement}`)}</strong>{" "}
        {t(`wire.explain.${isLooselyHeld ? "held" : wire.enforcement}`)}
      </p>
      <ul className="divide-y rounded-md border empty:hidden">
        {gaps.map(({ gap, remedy }) => (
          <li key={JSON.stringify(gap)} data-gap={gap.reason} className="flex items-center gap-3 p-2">
            <p className="flex-1 wrap-anywhere select-text">{explain(gap, ends)}</p>
            {remedy && (
              <Button small aria-disabled={isBusy} onClick={() => submit([remedy])}>
                {t(`wire.remedy.${remedy.name}`)}
              </Button>
            )}
          </li>
        ))}
      </ul>
      {remedies.length > 1 && (
        <Button small look="primary" className="self-end" aria-disabled={isBusy} onClick={() => submit(remedies)}>
          {t("wire.remedy.all")}
        </Button>
      )}
      <ErrorText error={error} />
    </div>
  );
}
