// The branch in the header of a node that works in a worktree, and the menu behind it.

import clsx from "clsx";
import { GitBranch } from "lucide-react";
import type { Node } from "../../ipc";
import { Menu } from "../../kit/Menu";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { furtherWorktreeActions, worktreeActions, worktreesAction } from "./actions";
import { treeOf, useWorktrees } from "./store";

export function BranchBadge({ node }: { node: Node }) {
  const path = treeOf(node);
  return path && <Badge node={node} path={path} />;
}

function Badge({ node, path }: { node: Node; path: string }) {
  const tree = useWorktrees(({ trees }) => trees?.find((it) => it.path === path));
  const name = tree?.branch ?? baseName(path);
  return (
    <Menu
      align="start"
      heading={tree?.is_missing ? t("worktrees.missing") : tree?.ports && t("worktrees.ports", { ...tree.ports })}
      actions={() => [...worktreeActions(node), ...furtherWorktreeActions(node), worktreesAction()]}
    >
      <button
        type="button"
        data-worktree
        aria-label={t("worktrees.badge", { name })}
        title={t("worktrees.badgeHint", { path })}
        className={clsx(
          "nodrag nokey flex h-5 max-w-44 min-w-5 items-center gap-1 rounded-sm bg-hover px-1 text-xs",
          tree?.is_missing ? "text-danger" : "text-muted hover:text-ink",
        )}
      >
        <GitBranch size={12} />
        <span dir="auto" className="truncate">
          {name}
        </span>
      </button>
    </Menu>
  );
}
