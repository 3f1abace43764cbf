// Every worktree of the repository, with or without a node, and what each still holds.

import { GitBranch, SquareTerminal } from "lucide-react";
import { useEffect } from "react";
import { goTo } from "../../canvas/camera";
import { addNode } from "../../canvas/edits";
import { core, type Worktree } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button, IconButton } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { KindIcon } from "../../nodes/kinds";
import { openMerge } from "./MergeDialog";
import { Sheet } from "./parts";
import { openRemoval, useWorktreeState } from "./RemoveDialog";
import { refreshWorktrees, useWorktrees } from "./store";

export function WorktreesDialog() {
  const { trees, error } = useWorktrees();
  useEffect(() => void refreshWorktrees(), []);
  return (
    <Sheet title={t("worktrees.title")}>
      <p className="-mt-2 text-muted">{t("worktrees.about")}</p>
      <ErrorText error={error} />
      {!error && !trees?.length && (
        <p className="rounded-md bg-hover p-3">{t(trees ? "worktrees.none" : "worktrees.loading")}</p>
      )}
      <ul className="divide-y rounded-md border empty:hidden">
        {trees?.map((tree) => (
          <Row key={tree.path} tree={tree} />
        ))}
      </ul>
    </Sheet>
  );
}

function openTerminal({ path: worktree, ports }: Worktree) {
  closeOverlay();
  if (ports) return addNode({ kind: "terminal", worktree });
  // It takes a move to give a tree that the user made its ports.
  return addNode({ kind: "terminal" }, {}, (node) => core.call("worktrees_move", { node, worktree }));
}

function Row({ tree }: { tree: Worktree }) {
  const { path, branch, ports, is_own, is_missing } = tree;
  const { data, error } = useWorktreeState(path);
  const all = useCore((state) => state.nodes);
  const nodes = tree.nodes.flatMap((id) => all.get(id) ?? []);
  const facts = [
    data && (data.ahead > 0 ? t("worktrees.ahead", { count: data.ahead }) : t("worktrees.merged")),
    data?.behind && t("worktrees.behind", { count: data.behind }),
    data?.change_count && t("worktrees.uncommitted", { count: data.change_count }),
    ports && t("worktrees.ports", { ...ports }),
    !is_own && t("worktrees.users"),
  ];
  return (
    <li data-tree={branch} className="flex flex-col gap-1 p-3 text-sm">
      <div className="flex items-center gap-2">
        <GitBranch size={14} className="text-muted" />
        <span dir="auto" className="flex-1 truncate text-base font-medium">
          {branch ?? t("worktrees.detached")}
        </span>
        {!is_missing && (
          <IconButton
            small
            icon={SquareTerminal}
            label={t("worktrees.addTerminal")}
            onClick={() => attempt(openTerminal(tree))}
          />
        )}
        <Button small disabled={!branch} onClick={() => openMerge(path)}>
          {t("worktrees.merge.short")}
        </Button>
        {(is_own || is_missing) && (
          <Button small onClick={() => openRemoval(tree)}>
            {t("worktrees.remove.short")}
          </Button>
        )}
      </div>
      <p className="wrap-anywhere text-faint select-text">{path}</p>
      {is_missing && <p className="text-danger">{t("worktrees.missing")}</p>}
      <p className="text-muted">{facts.filter(Boolean).join(" · ")}</p>
      <ErrorText error={error} />
      <div className="-ms-2 flex flex-wrap">
        {nodes.length === 0 && <p className="ps-2 text-faint">{t("worktrees.noNodes")}</p>}
        {nodes.map((node) => (
          <Button key={node.id} small look="quiet" onClick={() => (closeOverlay(), goTo(node))}>
            <KindIcon kind={node.kind} size={12} />
            <span dir="auto" className="max-w-48 truncate">
              {node.label}
            </span>
          </Button>
        ))}
      </div>
    </li>
  );
}
