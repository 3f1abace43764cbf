// The tree that an agent works in: the workspace, or the same folder in its worktree.

import type { NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { refreshWorktrees, treeAt, treeOf } from "../../../panels/worktrees/store";

export const workspacePath = () => useCore.getState().workspace?.path ?? "";

export async function folderOf(agent: NodeId): Promise<string> {
  const worktree = treeOf(useCore.getState().nodes.get(agent));
  if (!worktree) return workspacePath();
  if (!treeAt(worktree)) await refreshWorktrees();
  return treeAt(worktree)?.folder ?? worktree;
}
