// What can be done with worktrees, for menus and for the palette.

import { Copy, FolderGit2, FolderX, GitBranch, GitBranchPlus, GitMerge, Undo2 } from "lucide-react";
import type { Node } from "../../ipc";
import { copy } from "../../kit/clipboard";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { CreateDialog } from "./CreateDialog";
import { openMerge } from "./MergeDialog";
import { moveTo } from "./moving";
import { openRemoval } from "./RemoveDialog";
import { isWorker, nameOf, treeAt, treeOf, useWorktrees, type Worker } from "./store";
import { WorktreesDialog } from "./WorktreesDialog";

export const worktreesAction = (): Action => ({
  id: "worktrees",
  label: t("worktrees.open"),
  icon: FolderGit2,
  shortcut: { code: "KeyW", macShift: true },
  run: () => openOverlay(<WorktreesDialog />),
});

/** For the node's menu. */
export function worktreeActions(node: Node): Action[] {
  if (!isWorker(node)) return [];
  const path = node.worktree;
  if (!path) {
    const run = () => openOverlay(<CreateDialog node={node} />);
    return [{ id: "new-worktree", label: t("worktrees.create.action"), icon: GitBranchPlus, run }];
  }
  const tree = treeAt(path);
  const actions = [
    { id: "merge-worktree", label: t("worktrees.merge.action"), icon: GitMerge, run: () => openMerge(path) },
    tree?.is_own !== false && {
      id: "remove-worktree",
      label: t("worktrees.remove.action"),
      icon: FolderX,
      run: () => (tree ? openRemoval(tree) : worktreesAction().run()),
    },
    { id: "leave-worktree", label: t("worktrees.move.back"), icon: Undo2, run: () => moveTo(node) },
  ];
  return actions.filter((action) => !!action);
}

/** One for each other tree, so the node's menu goes without them. */
export function furtherWorktreeActions(node: Node): Action[] {
  const [path, { trees = [] }] = [treeOf(node), useWorktrees.getState()];
  const toOther = (worker: Worker) =>
    trees
      .filter((tree) => tree.path !== path && !tree.is_missing)
      .map((tree) => ({
        id: `move-to-${tree.path}`,
        label: t("worktrees.move.to", { name: nameOf(tree.path) }),
        icon: GitBranch,
        run: () => moveTo(worker, tree.path),
      }));
  return [
    ...(isWorker(node) ? toOther(node) : []),
    ...(path ? [{ id: "copy-worktree", label: t("worktrees.copyPath"), icon: Copy, run: () => copy(path) }] : []),
  ];
}
