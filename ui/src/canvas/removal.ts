// Removes nodes and wires. It asks first only if work, text or a guardrail would be lost, and otherwise offers to undo.

import type { Change, Connection, Node } from "../ipc";
import { useCore } from "../ipc/store";
import { confirm, listLosses } from "../kit/Dialog";
import { t } from "../locales";
import { offerUndo } from "./arrange/history";
import { apply } from "./edits";
import { contains } from "./geometry";
import { flushText, lossesOf } from "./losses";
import { applyAsOneStep, inOrder } from "./order";
import { selectedGroups } from "./view";

/** A selected group goes too, if none of its nodes stays. */
export async function removeNodes(nodes: Node[]) {
  const ids = nodes.map(({ id }) => id);
  const leaving = new Set(ids);
  const staying = [...useCore.getState().nodes.values()].filter(({ id }) => !leaving.has(id));
  const groups = selectedGroups().filter((group) => !staying.some((node) => contains(group, node)));
  const named = nodes.length > 0 ? nodes : groups;
  if (named.length === 0) return;
  const names = { count: named.length, label: named[0]!.label };

  async function submit() {
    await flushText(ids);
    const changes = [
      ...groups.map(({ id }): Change => ({ op: "remove_group", id })),
      ...ids.map((id): Change => ({ op: "remove_node", id })),
    ];
    await inOrder(() => applyAsOneStep(changes));
  }
  const losses = await lossesOf(ids);
  if (losses.length > 0) {
    return confirm({
      title: t(names.count === 1 ? "remove.title" : "remove.titleSeveral", names),
      description: listLosses(losses),
      action: t("remove.action"),
      submit,
    });
  }
  await submit();
  const part = nodes.length > 0 ? "nodes" : "groups";
  const text = t(`arrange.removed.${names.count === 1 ? "one" : part}`, names);
  await offerUndo(text, (mirror) => !mirror[part].has(named.at(-1)!.id));
}

export async function disconnect({ id, guardrail }: Connection) {
  const submit = () => apply({ op: "disconnect", id });
  if (guardrail) {
    return confirm({
      title: t("wire.disconnectGuarded.title"),
      description: t("wire.disconnectGuarded.description"),
      action: t("wire.disconnect"),
      submit,
    });
  }
  await submit();
  await offerUndo(t("arrange.removed.wire"), ({ connections }) => !connections.has(id));
}
