// Finds what the human must see of a layout from elsewhere before it is added.

import type { Node } from "../../ipc/generated";
import { type Confinable, isConfinable } from "../../nodes/confinement/settings";
import type { NodeOf } from "../../nodes/kinds";
import { reach } from "../graph";
import type { Block } from "./block";

/** A path inside the workspace, made relative to it. Any other is left whole. */
export function withinWorkspace(path: string, workspace: string): string {
  const rest = path.slice(workspace.length);
  if (!path.startsWith(workspace) || !/^[\\/]./.test(rest)) return path;
  // A file's own `~` must not come to mean the home folder.
  return rest[1] === "~" ? `.${rest}` : rest.slice(1);
}

/** Any `..` counts, since after a link it can lead anywhere. */
export function isOutside(path: string, workspace: string): boolean {
  if (path === workspace) return false;
  const rest = withinWorkspace(path, workspace);
  return /^([\\/~]|[A-Za-z]:)/.test(rest) || rest.split(/[\\/]/).includes("..");
}

export interface Review {
  /** What would start at once. */
  starts: { node: Confinable; variables: { name: string; path: string }[] }[];
  /** What would run once the human has resumed it. */
  paused: { node: NodeOf<"schedule">; target?: Node }[];
  /** Paused too, and their plugins are shown before they run. */
  monitors: NodeOf<"monitor">[];
  /** Each agent that has a wire, with all that it would reach, and each external one that has a role text. */
  access: { node: NodeOf<"agent">; reached: Node[] }[];
  outside: { node: NodeOf<"file" | "specification">; wiredTo: Node[] }[];
}

export function reviewOf({ nodes, wires }: Block, workspace: string): Review {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const wiresOf = ({ id }: Node) =>
    wires.flatMap(({ a, b, env }) => (a === id || b === id ? { env, far: byId.get(a === id ? b : a)! } : []));
  const whole = wires.map((wire) => ({ ...wire, id: "" }));
  return {
    starts: nodes.filter(isConfinable).map((node) => ({
      node,
      variables: wiresOf(node).flatMap(({ env, far }) => (env && "path" in far ? { name: env, path: far.path } : [])),
    })),
    paused: nodes.filter((node) => node.kind === "schedule").map((node) => ({ node, target: wiresOf(node)[0]?.far })),
    monitors: nodes.filter((node) => node.kind === "monitor"),
    access: nodes
      .filter((node) => node.kind === "agent")
      .map((node) => ({
        node,
        reached: [...reach([node.id], whole)].flatMap((id) => (id === node.id ? [] : byId.get(id)!)),
      }))
      .filter(({ node, reached }) => reached.length > 0 || (node.driver === "external" && node.instructions)),
    outside: nodes
      .filter((node) => node.kind === "file" || node.kind === "specification")
      .filter(({ path }) => isOutside(path, workspace))
      .map((node) => ({ node, wiredTo: wiresOf(node).map(({ far }) => far) })),
  };
}

/** Puts all that would start in a sandbox, where nothing is durable. */
export const allConfined = (block: Block): Block => ({
  ...block,
  nodes: block.nodes.map((node) =>
    isConfinable(node) ? { ...node, confined: true, ...("durable" in node && { durable: false }) } : node,
  ),
});

/** A command as a shell would take it, so that the ends of each argument show. */
export const commandLine = (words: string[]) =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
