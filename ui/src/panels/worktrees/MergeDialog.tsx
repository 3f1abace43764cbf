// Shows what merging a worktree back would do, or what stands in its way, and then does exactly that.

import { useCallback } from "react";
import { core, type MergeConflict, type MergePreview } from "../../ipc";
import { Button } from "../../kit/Button";
import { FormDialog, Section } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { offer, toast } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { Asking, Files, Rows } from "./parts";
import { openRemoval } from "./RemoveDialog";
import { treeAt } from "./store";

export const openMerge = (worktree: string) => openOverlay(<MergeDialog worktree={worktree} />);

function outlook({ commit_count, conflicts, in_the_way, is_fast_forward }: MergePreview) {
  if (commit_count === 0) return "nothing";
  if (conflicts.length > 0) return "conflicting";
  if (in_the_way.length > 0) return "blocked";
  return is_fast_forward ? "forward" : "commit";
}

function MergeDialog({ worktree }: { worktree: string }) {
  const { data, error, reload } = useQuery(useCallback(() => core.call("worktrees_preview", { worktree }), [worktree]));
  if (!data) return <Asking title={t("worktrees.merge.action")} error={error} />;

  const { branch, into, version, commits, commit_count, files, file_count, conflicts, in_the_way, left_out } = data;
  const state = outlook(data);
  const isReady = state === "forward" || state === "commit";

  async function merge() {
    // After a refusal the dialog shows things as they now are.
    await core.call("worktrees_merge", { worktree, version }).catch((cause) => (reload(), Promise.reject(cause)));
    const [text, tree] = [t("worktrees.merge.done", { branch, into }), treeAt(worktree)];
    if (tree?.is_own) offer(text, { label: t("worktrees.remove.action"), run: () => openRemoval(tree) });
    else toast(text);
  }

  return (
    <FormDialog
      wide
      title={t("worktrees.merge.title", { branch, into })}
      description={t(`worktrees.merge.${state}`, { branch, into })}
      action={t("worktrees.merge.short")}
      isIncomplete={!isReady}
      submit={merge}
    >
      {conflicts.length > 0 && (
        <Section title={t("worktrees.merge.conflicts", { count: conflicts.length })}>
          {conflicts.map((conflict, index) => (
            <Conflict key={conflict.path} {...conflict} isOpen={index === 0} />
          ))}
        </Section>
      )}
      {state === "blocked" && (
        <Section title={t("worktrees.merge.inTheWay")}>
          <Files files={in_the_way.map((path) => ({ path, status: "modified" }))} total={in_the_way.length} />
        </Section>
      )}
      {isReady && (
        <>
          <Section title={t("worktrees.merge.commits", { count: commit_count })}>
            <Rows total={commit_count}>
              {commits.map(({ hash, subject }) => (
                <li key={hash} dir="ltr" title={subject} className="truncate py-0.5">
                  <span className="me-2 font-mono text-faint">{hash}</span>
                  {subject}
                </li>
              ))}
            </Rows>
          </Section>
          {file_count > 0 && (
            <Section title={t("worktrees.merge.files", { count: file_count })}>
              <Files files={files} total={file_count} />
            </Section>
          )}
        </>
      )}
      {left_out > 0 && <p className="text-sm text-muted">{t("worktrees.merge.leftOut", { count: left_out })}</p>}
      {!isReady && (
        <Button small className="self-start" onClick={reload}>
          {t("worktrees.merge.again")}
        </Button>
      )}
    </FormDialog>
  );
}

const isMarker = (line: string) => /^(<{7}|={7}|>{7}|\|{7})/.test(line);

function Conflict({ path, reason, excerpt, isOpen }: MergeConflict & { isOpen: boolean }) {
  return (
    <details data-conflict open={isOpen} className="rounded-md border text-sm">
      <summary className="px-2 py-1 font-medium wrap-anywhere">{path}</summary>
      <div className="border-t px-2 py-1.5 wrap-anywhere select-text">
        {excerpt === "" ? (
          <p className="text-muted">
            <bdi>{reason}</bdi>
          </p>
        ) : (
          <pre className="font-mono whitespace-pre-wrap [font-variant-ligatures:none]">
            {excerpt.split("\n").map((line, index) => (
              <span key={index} className={isMarker(line) ? "text-danger" : undefined}>{`${line}\n`}</span>
            ))}
          </pre>
        )}
      </div>
    </details>
  );
}
