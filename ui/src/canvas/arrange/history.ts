// Undo and redo. The core keeps the steps; this asks before a harmful one, and shows what a step has changed.

import { create } from "zustand";
import { type Canvas, core, type History, type NodeId, type StepPreview } from "../../ipc";
import type { Mirror } from "../../ipc/mirror";
import { labelOf, untilMirrored, useCore } from "../../ipc/store";
import { confirm, listLosses } from "../../kit/Dialog";
import { attempt, offer, toast } from "../../kit/toasts";
import { t } from "../../locales";
import { bringIntoView } from "../camera";
import { type Box, union } from "../geometry";
import { flushText, lossesOf } from "../losses";
import { inOrder } from "../order";
import { sameBox } from "../view";
import { isDragging } from "./drag";
import { selectItems } from "./selection";

type Direction = keyof History;

const canvasChanged = (now: Mirror, before: Mirror) =>
  now.nodes !== before.nodes || now.connections !== before.connections || now.groups !== before.groups;

/** For the buttons only: a step itself always asks the core. */
export const useHistory = create<History>(() => ({}));

export function followHistory(): () => void {
  let latest = 0;
  function refresh() {
    const mine = ++latest;
    // A failure is an outage, which is shown elsewhere and ends in a reload.
    core.call("canvas_history", {}).then(
      (history) => mine === latest && useHistory.setState(history, true),
      () => {},
    );
  }
  refresh();
  return useCore.subscribe((now, before) => canvasChanged(now, before) && refresh());
}

/** What is new or different in `after`, and what has gone from `before`. */
function differences<T extends { id: string }>(
  before: ReadonlyMap<string, T>,
  after: T[],
  isSame: (a: T, b: T) => boolean,
) {
  const ids = new Set(after.map(({ id }) => id));
  return {
    changed: after.filter((it) => !before.has(it.id) || !isSame(before.get(it.id)!, it)),
    gone: [...before.values()].filter(({ id }) => !ids.has(id)),
  };
}

function showStep(before: Mirror, after: Canvas, { changes, removes }: StepPreview) {
  const ids = new Set(changes);
  const nodes = after.nodes.filter(({ id }) => ids.has(id));
  const groups = differences(before.groups, after.groups ?? [], (a, b) => sameBox(a, b) && a.label === b.label);
  const wires = differences(
    before.connections,
    after.connections,
    (a, b) => a.env === b.env && a.guardrail === b.guardrail,
  );
  const touched = new Set([...wires.changed, ...wires.gone].flatMap(({ a, b }) => [a, b]));
  const candidates: Box[][] = [
    [...nodes, ...groups.changed],
    [...removes.flatMap((id) => before.nodes.get(id) ?? []), ...groups.gone],
    after.nodes.filter(({ id }) => touched.has(id)),
  ];
  if (candidates[0]!.length > 0) selectItems({ nodes, groups: groups.changed });
  const boxes = candidates.find((it) => it.length > 0);
  if (boxes) bringIntoView(union(boxes), { onlyIfUnseen: true });
}

async function take(direction: Direction, preview: StepPreview) {
  await flushText(preview.removes);
  const before = useCore.getState();
  const after = await core.call(`canvas_${direction}`, {});
  await untilMirrored(() => canvasChanged(useCore.getState(), before));
  showStep(before, after, preview);
}

const previewOf = async (direction: Direction) => (await core.call("canvas_history", {}))[direction];

export function step(direction: Direction) {
  if (isDragging()) return;
  return inOrder(async () => {
    const preview = await previewOf(direction);
    if (!preview) return toast(t(`arrange.${direction}.nothing`));
    const losses = [...(preview.loosens ? [t("arrange.loosens")] : []), ...(await lossesOf(preview.removes))];
    losses.push(...(preview.restarts ?? []).map(restartOf));
    if (losses.length === 0) return take(direction, preview);
    confirm({
      title: t(`arrange.${direction}.ask`),
      description: listLosses(losses),
      action: t(`arrange.${direction}.action`),
      submit: () =>
        inOrder(async () => {
          const isSame = JSON.stringify(await previewOf(direction)) === JSON.stringify(preview);
          if (!isSame) throw new Error(t("arrange.changedMeanwhile"));
          await take(direction, preview);
        }),
    });
  });
}

/** Offers to undo a removal once `isGone`, until the canvas changes again: by then an undo would take back something else. */
export async function offerUndo(text: string, isGone: (mirror: Mirror) => boolean) {
  await untilMirrored(() => isGone(useCore.getState()));
  const withdraw = offer(text, { label: t("arrange.undo.action"), run: () => attempt(step("undo")) });
  const stop = useCore.subscribe((now, before) => {
    if (!isGone(before) || !canvasChanged(now, before)) return;
    withdraw();
    stop();
  });
}

/** An Agent restarts only to change its tree, and a Terminal also for its durability. */
function restartOf(id: NodeId): string {
  const isTerminal = useCore.getState().nodes.get(id)?.kind === "terminal";
  return t(isTerminal ? "durable.undoRestarts" : "worktrees.move.restarts", { label: labelOf(id) });
}
