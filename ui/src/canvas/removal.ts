// Removes nodes and wires, asking first when something would be lost for good.

import type { Connection, Node } from "../ipc";
import { useCore } from "../ipc/store";
import { confirm, listLosses } from "../kit/Dialog";
import { t } from "../locales";
import { documentStatus } from "../nodes/document/sessions";
import { isLive, workIn } from "../nodes/terminal/work";
import { apply } from "./edits";
import { touches } from "./graph";

function lossOf(node: Node): string[] | string | undefined {
  const { ptys, connections } = useCore.getState();
  const { label } = node;
  const work = workIn(node);
  if (work.length > 0) return work;
  const pty = ptys.get(node.id);
  if (pty && isLive(pty)) return t("remove.loses.shell", { label });
  if (documentStatus(node.id)?.isDirty) return t("remove.loses.unsaved", { label });
  if (node.kind === "note" && node.text.trim() !== "") return t("remove.loses.note", { label });
  if (node.kind === "specification") return t("remove.loses.outputs", { label });
  if (node.kind === "agent" && node.driver === "external") return t("remove.loses.endpoint", { label });
  const isGuarded = [...connections.values()].some((wire) => wire.guardrail && touches(wire, node.id));
  return isGuarded ? t("remove.loses.guardrail", { label }) : undefined;
}

export async function removeNodes(nodes: Node[]) {
  const submit = () => apply(...nodes.map(({ id }) => ({ op: "remove_node" as const, id })));
  const losses = nodes.flatMap((node) => lossOf(node) ?? []);
  if (losses.length === 0) return void (await submit());
  confirm({
    title: t("remove.title", { count: nodes.length, label: nodes[0]!.label }),
    description: listLosses(losses),
    action: t("remove.action"),
    submit,
  });
}

export async function disconnect({ id, guardrail }: Connection) {
  const submit = () => apply({ op: "disconnect", id });
  if (!guardrail) return void (await submit());
  confirm({
    title: t("wire.disconnectGuarded.title"),
    description: t("wire.disconnectGuarded.description"),
    action: t("wire.disconnect"),
    submit,
  });
}
