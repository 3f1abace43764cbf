// The slash commands that are the chat's own, and never reach the agent.

import { Download, GitFork, ListTodo, type LucideIcon, MessageSquarePlus, Pencil } from "lucide-react";
import { type ChatAbilities, core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import type { Action } from "../../../kit/Menu";
import { toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { currentSession, useSessions } from "../sessions/store";

export interface OwnCommand {
  name: "new" | "fork" | "clone" | "plan" | "rename" | "export";
  icon: LucideIcon;
  needs?: keyof ChatAbilities;
  /** Whether the words after it are a message, to send once it has run. */
  leadsMessage?: boolean;
  run(node: NodeId, rest: string): Promise<unknown>;
}

export const isAble = (node: NodeId, ability: keyof ChatAbilities) =>
  useCore.getState().chats.get(node)?.can[ability] ?? false;

/** Asks the core, since the command before this one may just have changed it. */
const current = async (node: NodeId) => (await core.call("sessions_list", { node })).find((it) => it.current);

async function currentId(node: NodeId) {
  const session = await current(node);
  if (!session) throw new Error(t("composer.commands.noSession"));
  return session.id;
}

export async function setPlan(node: NodeId, plan: boolean) {
  const session = await current(node);
  await (session ? core.call("sessions_set", { id: session.id, plan }) : core.call("sessions_create", { node, plan }));
}

const togglePlan = (node: NodeId) => setPlan(node, !currentSession(useSessions.getState(), node)?.plan);

export const planCommand = () => ({
  id: "plan-mode",
  label: t("composer.plan.action"),
  icon: ListTodo,
  shortcut: { code: "Semicolon", macShift: true },
});

export const planActions = (node: NodeId): Action[] =>
  isAble(node, "plan") ? [{ ...planCommand(), run: () => togglePlan(node) }] : [];

async function clone(node: NodeId) {
  await core.call("sessions_clone", { id: await currentId(node) });
  toast(t("composer.commands.cloned"));
}

async function rename(node: NodeId, title: string) {
  if (title === "") throw new Error(t("composer.commands.noTitle"));
  await core.call("sessions_set", { id: await currentId(node), title });
}

async function exportTo(node: NodeId, path: string) {
  const format = /\.json$/i.test(path) ? "json" : "markdown";
  const saved = await core.call("sessions_export", { id: await currentId(node), format, path: path || undefined });
  toast(t("composer.commands.exported", { path: saved.path }));
}

const COMMANDS: OwnCommand[] = [
  { name: "new", icon: MessageSquarePlus, leadsMessage: true, run: (node) => core.call("sessions_create", { node }) },
  {
    name: "plan",
    icon: ListTodo,
    needs: "plan",
    leadsMessage: true,
    run: (node, rest) => (rest === "" ? togglePlan(node) : setPlan(node, true)),
  },
  { name: "fork", icon: GitFork, needs: "clone", leadsMessage: true, run: clone },
  { name: "clone", icon: GitFork, needs: "clone", leadsMessage: true, run: clone },
  { name: "rename", icon: Pencil, run: rename },
  { name: "export", icon: Download, run: exportTo },
];

export const ownCommands = (node: NodeId) => COMMANDS.filter(({ needs }) => !needs || isAble(node, needs));
