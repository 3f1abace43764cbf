// The tree that an agent works in: the workspace, or the same folder in its worktree.

import { withinWorkspace } from "../../../canvas/transfer/review";
import type { NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { refreshWorktrees, treeOf, useWorktrees } from "../../../panels/worktrees/store";

export const workspacePath = () => useCore.getState().workspace?.path ?? "";

export async function folderOf(agent: NodeId): Promise<string> {
  const worktree = treeOf(useCore.getState().nodes.get(agent));
  if (!worktree) return workspacePath();
  if (!useWorktrees.getState().trees) await refreshWorktrees();
  const own = useWorktrees.getState().trees?.find(({ is_own }) => is_own)?.path;
  const isBelow = own !== undefined && withinWorkspace(workspacePath(), own) !== workspacePath();
  return isBelow ? worktree + workspacePath().slice(own.length) : worktree;
}
