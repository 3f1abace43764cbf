// The repository's worktrees, as git last listed them.

import { create } from "zustand";
import { type ApiError, core, type Node, toApiError, type Worktree } from "../../ipc";
import { useCore } from "../../ipc/store";
import { baseName } from "../../kit/paths";
import type { NodeOf } from "../../nodes/kinds";

export type Worker = NodeOf<"agent" | "terminal">;

export const useWorktrees = create<{ trees?: Worktree[]; error?: ApiError }>(() => ({}));

export const isWorker = (node: Node): node is Worker => node.kind === "agent" || node.kind === "terminal";

export const treeOf = (node?: Node) => (node && isWorker(node) ? node.worktree : undefined);

export const treeAt = (path?: string) => useWorktrees.getState().trees?.find((tree) => tree.path === path);

/** Its branch, or else its folder. */
export const nameOf = (path: string) => treeAt(path)?.branch ?? baseName(path);

let round = 0;

export async function refreshWorktrees() {
  const mine = ++round;
  const answer = await core.call("worktrees_list", {}).then(
    (trees) => ({ trees, error: undefined }),
    (error) => ({ error: toApiError(error) }),
  );
  if (mine === round) useWorktrees.setState(answer);
}

/** Git reports nothing by itself, so it is asked whenever a change is likely. Returns what stops that. */
export function followWorktrees(): () => void {
  const refresh = () => void refreshWorktrees();
  const placed = (nodes: ReadonlyMap<string, Node>) =>
    [...nodes.values()].flatMap((node) => (treeOf(node) ? [node.id, treeOf(node)] : [])).join();
  const stop = useCore.subscribe(({ nodes, ptys }, before) => {
    const hasFinished = (id: string) => before.ptys.get(id)?.foreground && !ptys.get(id)?.foreground;
    const hasMoved = nodes !== before.nodes && placed(nodes) !== placed(before.nodes);
    const hasRun = ptys !== before.ptys && useWorktrees.getState().trees?.some((tree) => tree.nodes.some(hasFinished));
    if (hasMoved || hasRun) refresh();
  });
  window.addEventListener("focus", refresh);
  refresh();
  return () => {
    stop();
    window.removeEventListener("focus", refresh);
  };
}
