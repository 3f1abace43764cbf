// Answers a request to close the desktop window or to quit: saves, and asks first if anything would stop or be lost.

import { Power } from "lucide-react";
import { useEffect } from "react";
import { core, desktop, type Node, type NodeId } from "../ipc";
import { useCore } from "../ipc/store";
import { FormDialog, listLosses } from "../kit/Dialog";
import type { Action } from "../kit/Menu";
import { openOverlay } from "../kit/overlay";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { textAtRisk } from "../nodes/document/sessions";
import { workIn } from "../nodes/terminal/work";
import { saveBeforeLeaving } from "./saving";

/** Twice this is still inside the time after which the app closes a window that has not answered. */
const PATIENCE_MS = 2000;

const unlessSlow = <T,>(work: Promise<T>) =>
  Promise.race([work, new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS))]);

export async function answerCloseRequest() {
  await unlessSlow(saveBeforeLeaving());
  if (!(await desktop.hide())) await closeOrAsk(t("workspace.close.title"), t("workspace.close.action"));
}

export async function quit() {
  await unlessSlow(saveBeforeLeaving());
  await closeOrAsk(t("tray.quitting", { workspace: useCore.getState().workspace?.name }), t("tray.quit"));
}

export const quitAction = (): Action => ({ id: "quit", label: t("tray.quit"), icon: Power, run: quit });

/** The Monitors whose plugin could not run anyway. */
async function idleMonitors(): Promise<NodeId[]> {
  const plugins = await unlessSlow(core.call("plugins_list", {}).catch(() => undefined));
  return plugins?.flatMap(({ state, nodes }) => (state === "enabled" ? [] : nodes)) ?? [];
}

function stopsIn(node: Node, idle: NodeId[]): string[] {
  const { schedules, chats, agents } = useCore.getState();
  const { id, label } = node;
  if (node.kind === "monitor") return node.paused || idle.includes(id) ? [] : [t("tray.loses.monitor", { label })];
  if (node.kind === "schedule")
    return !node.paused && schedules.get(id)?.next ? [t("tray.loses.schedule", { label })] : [];
  return chats.has(id) && agents.get(id)?.state === "working" ? [t("remove.loses.agent", { label })] : [];
}

async function closeOrAsk(title: string, action: string) {
  const nodes = [...useCore.getState().nodes.values()];
  const idle = nodes.some(({ kind }) => kind === "monitor") ? await idleMonitors() : [];
  const losses = [
    ...textAtRisk().map((label) => t("remove.loses.unsaved", { label })),
    ...nodes.filter((node) => !(node.kind === "terminal" && node.durable)).flatMap(workIn),
    ...nodes.flatMap((node) => stopsIn(node, idle)),
  ];
  if (losses.length === 0) await desktop.close();
  else openOverlay(<CloseDialog title={title} action={action} losses={losses} />);
}

function CloseDialog({ title, action, losses }: { title: string; action: string; losses: string[] }) {
  // Only a question that really got drawn may keep the window open.
  useEffect(() => attempt(desktop.holdOpen()), []);
  return (
    <FormDialog isDestructive title={title} description={listLosses(losses)} action={action} submit={desktop.close} />
  );
}
