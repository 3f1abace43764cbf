// Says what removing a worktree would lose, and asks for separate consent if that is any work.

import { useCallback, useState } from "react";
import { inOrder } from "../../canvas/order";
import { core, type Worktree } from "../../ipc";
import { useCore } from "../../ipc/store";
import { FormDialog, Section } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { Switch } from "../../kit/Switch";
import { toast } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { formatSome } from "../../locales/format";
import { commandsIn } from "./moving";
import { Asking, Files } from "./parts";
import { nameOf, refreshWorktrees, treeOf } from "./store";

const MAX_IGNORED = 6;

export const openRemoval = (tree: Worktree) => openOverlay(<RemoveDialog tree={tree} />);

export const useWorktreeState = (worktree: string) =>
  useQuery(useCallback(() => core.call("worktrees_inspect", { worktree }), [worktree]));

function describe({ path, is_missing }: Worktree): string {
  const nodes = [...useCore.getState().nodes.values()].filter((node) => treeOf(node) === path);
  const labels = nodes.map(({ label }) => label);
  return [
    is_missing ? t("worktrees.remove.forgets") : t("worktrees.remove.deletes", { path }),
    ...(labels.length > 0 ? [t("worktrees.remove.returns", { labels, count: labels.length })] : []),
    ...nodes.flatMap(commandsIn),
  ].join("\n");
}

function RemoveDialog({ tree }: { tree: Worktree }) {
  const { path: worktree, branch } = tree;
  const { data, error, reload } = useWorktreeState(worktree);
  const [name] = useState(() => nameOf(worktree));
  const [description] = useState(() => describe(tree));
  const [deletesBranch, setDeletesBranch] = useState(true);
  /** Consent is to one state of the tree, so it lapses when another is shown. */
  const [discard, setDiscard] = useState<string>();
  const title = t("worktrees.remove.title", { name });
  if (!data) return <Asking title={title} error={error} />;

  const { ahead, changes, change_count, ignored, loose_commits, has_submodules } = data;
  const mayDeleteBranch = branch !== undefined && tree.is_own && ahead === 0;

  async function remove() {
    const body = { worktree, discard, delete_branch: mayDeleteBranch && deletesBranch };
    await inOrder(() => core.call("worktrees_remove", body)).catch((cause) => (reload(), Promise.reject(cause)));
    toast(t("worktrees.remove.done", { name }));
    await refreshWorktrees();
  }

  return (
    <FormDialog
      wide
      isDestructive
      title={title}
      description={description}
      action={t("worktrees.remove.short")}
      isIncomplete={data.discard !== undefined && discard !== data.discard}
      submit={remove}
    >
      {change_count > 0 && (
        <Section title={t("worktrees.remove.lost")}>
          <Files files={changes} total={change_count} />
        </Section>
      )}
      <div className="flex flex-col gap-1 text-sm wrap-anywhere text-muted empty:hidden">
        {loose_commits > 0 && <p className="text-danger">{t("worktrees.remove.loose", { count: loose_commits })}</p>}
        {has_submodules && <p className="text-danger">{t("worktrees.remove.submodules")}</p>}
        {ignored.length > 0 && <p>{t("worktrees.remove.ignored", { files: formatSome(ignored, MAX_IGNORED) })}</p>}
        {branch && ahead > 0 && <p>{t("worktrees.remove.keepsBranch", { branch, count: ahead })}</p>}
      </div>
      {mayDeleteBranch && (
        <Switch
          label={t("worktrees.remove.deleteBranch", { branch })}
          isOn={deletesBranch}
          onChange={setDeletesBranch}
        />
      )}
      {data.discard && (
        <Switch
          label={t("worktrees.remove.consent")}
          isOn={discard === data.discard}
          onChange={(isOn) => setDiscard(isOn ? data.discard : undefined)}
        />
      )}
    </FormDialog>
  );
}
