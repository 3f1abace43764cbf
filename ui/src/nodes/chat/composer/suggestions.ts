// What `@` and `/` can be completed to.

import { FileText, type LucideIcon, Sparkles, SquareSlash } from "lucide-react";
import { pairOf, reach } from "../../../canvas/graph";
import { core, type NodeId, type SlashCommand } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { baseName } from "../../../kit/paths";
import { search } from "../../../kit/search";
import { t } from "../../../locales";
import { KINDS } from "../../kinds";
import { ownCommands } from "./commands";
import { nameOfNode } from "./mentions";
import { writeMention } from "./syntax";

const MAX_NODES = 5;
const MAX_FILES = 20;

export interface Suggestion {
  /** What it puts in the text. */
  words: string;
  label: string;
  detail: string;
  /** A word at the end of its row. */
  tag?: string;
  icon: LucideIcon;
  iconClass?: string;
}

/** The chat's own come first, and hide the agent's of the same name. */
export function suggestCommands(node: NodeId, agents: SlashCommand[], query: string): Suggestion[] {
  const own = ownCommands(node).map(({ name, icon }) => ({ name, icon, detail: t(`composer.commands.about.${name}`) }));
  const others = agents
    .filter(({ name }) => !own.some((it) => it.name === name))
    .map(({ name, description, is_skill }) => ({
      name,
      detail: description,
      icon: is_skill ? Sparkles : SquareSlash,
      tag: is_skill ? t("composer.commands.skill") : undefined,
    }));
  const all = [...own, ...others].map((it) => ({ ...it, words: `/${it.name}`, label: `/${it.name}` }));
  return search(all, query);
}

export async function suggestMentions(agent: NodeId, query: string): Promise<Suggestion[]> {
  const paths = await core.call("files_find", { query, fuzzy: true, node: agent });
  const files = paths.slice(0, MAX_FILES).map((path) => ({
    words: writeMention(path),
    label: baseName(path),
    detail: path.slice(0, -baseName(path).length - 1),
    icon: FileText,
    iconClass: "text-file",
  }));
  const { nodes, connections } = useCore.getState();
  const reached = reach([agent], connections.values());
  const others = [...nodes.values()]
    .filter(({ id, kind }) => id !== agent && pairOf("agent", kind))
    .sort((a, b) => Number(reached.has(b.id)) - Number(reached.has(a.id)));
  const named = search(others, query)
    .slice(0, MAX_NODES)
    .map((node) => ({
      ...KINDS[node.kind],
      words: writeMention(nameOfNode(node)),
      label: node.label,
      detail: t(`kinds.${node.kind}`),
      tag: reached.has(node.id) ? undefined : t("composer.mentions.notWired"),
    }));
  return [...named.filter(({ words }) => !files.some((file) => file.words === words)), ...files];
}
