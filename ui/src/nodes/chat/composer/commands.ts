// The slash commands that are the chat's own, and never reach the agent.

import { Cpu, Download, GitFork, History, ListTodo, type LucideIcon, MessageSquarePlus, Pencil } from "lucide-react";
import { type ChatAbilities, core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import type { Action } from "../../../kit/Menu";
import { toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { openModelPicker } from "../../../panels/models/ModelButton";
import { exportSession } from "../sessions/actions";
import { openSessions } from "../sessions/SessionsDialog";
import { currentSession, useSessions } from "../sessions/store";
import { shellCommandIn, slashCommandIn } from "./syntax";

export interface OwnCommand {
  name: "new" | "fork" | "clone" | "plan" | "model" | "sessions" | "rename" | "export";
  icon: LucideIcon;
  needs?: keyof ChatAbilities;
  /** Whether the words after it are a message, to send once it has run. */
  leadsMessage?: boolean;
  run(node: NodeId, rest: string): unknown;
}

export const isAble = (node: NodeId, ability: keyof ChatAbilities) =>
  useCore.getState().chats.get(node)?.can[ability] ?? false;

/** Asks the core, since the command before this one may just have changed it. */
const current = async (node: NodeId) => (await core.call("sessions_list", { node })).find((it) => it.current);

async function begun(node: NodeId) {
  const session = await current(node);
  if (!session) throw new Error(t("composer.commands.noSession"));
  return session;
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
  await core.call("sessions_clone", { id: (await begun(node)).id });
  toast(t("sessions.cloned"));
}

async function rename(node: NodeId, title: string) {
  if (title === "") throw new Error(t("composer.commands.noTitle"));
  await core.call("sessions_set", { id: (await begun(node)).id, title });
}

async function exportAs(node: NodeId, typed: string) {
  const format = typed.toLowerCase() || "markdown";
  if (format !== "markdown" && format !== "json") throw new Error(t("composer.commands.noFormat"));
  await exportSession(await begun(node), format);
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
  { name: "model", icon: Cpu, needs: "choose_model", run: openModelPicker },
  { name: "sessions", icon: History, run: (node) => openSessions({ node }) },
  { name: "rename", icon: Pencil, run: rename },
  { name: "export", icon: Download, run: exportAs },
];

/** What was sent as a message must not return to the box as a command. Sending takes the space off again. */
export function asTyped(text: string) {
  const slash = slashCommandIn(text);
  const isCommand = shellCommandIn(text) !== undefined || COMMANDS.some(({ name }) => name === slash?.name);
  return isCommand ? ` ${text}` : text;
}

export const ownCommands = (node: NodeId) => COMMANDS.filter(({ needs }) => !needs || isAble(node, needs));
