// The workspace's files as a tree, with git's status on each.

import clsx from "clsx";
import { CircleAlert, FileText, FolderOpen } from "lucide-react";
import { type PointerEvent, useEffect, useMemo } from "react";
import type { GitStatus } from "../../ipc/generated";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { Tree } from "../../kit/Tree";
import { t } from "../../locales";
import { openFile } from "../../nodes/file/open";
import { refresh, toggleFolder, useFolders } from "./folders";
import { keepFresh } from "./freshness";
import { type EntryRow, indexChanges, listRows, ROOT } from "./rows";
import { useListFocus } from "./useListFocus";
import { useFileDrag } from "./useFileDrag";

export const STATUS_TEXT: Record<GitStatus, string> = {
  modified: "text-file",
  added: "text-terminal",
  untracked: "text-terminal",
  deleted: "text-danger",
  conflicted: "text-danger",
};

export function FileTree() {
  const { folders, failures, expanded, cursor, git, gitFailure } = useFolders();
  const rows = useMemo(() => listRows(folders, expanded), [folders, expanded]);
  const statusOf = useMemo(() => indexChanges(git?.changes ?? []), [git]);
  const drag = useFileDrag();
  useEffect(() => keepFresh(refresh), []);
  useListFocus(folders.has(ROOT) || failures.has(ROOT));

  const failure = failures.get(ROOT);
  if (failure) {
    return (
      <Placeholder icon={CircleAlert} text={failure.message}>
        <Button onClick={refresh}>{t("common.retry")}</Button>
      </Placeholder>
    );
  }
  if (rows.length === 0) {
    return <Placeholder icon={FolderOpen} text={t(`navigation.files.${folders.has(ROOT) ? "empty" : "loading"}`)} />;
  }

  /** Why an expanded folder shows nothing. */
  function remark({ id, isExpanded }: EntryRow): string | undefined {
    if (!isExpanded) return undefined;
    const folder = folders.get(id);
    if (!folder) return failures.get(id)?.message ?? t("navigation.files.loading");
    return folder.folders.length + folder.files.length === 0 ? t("navigation.files.emptyFolder") : undefined;
  }

  function changeOf({ id, isExpanded }: EntryRow): string | undefined {
    const status = statusOf(id);
    return (
      status && t(isExpanded === undefined ? `navigation.files.status.${status}` : "navigation.files.holdsChanges")
    );
  }

  const rowProps = (row: EntryRow) => ({
    title: [row.id, changeOf(row), remark(row)].filter(Boolean).join(", "),
    onPointerDown: (event: PointerEvent) => row.isExpanded === undefined && drag.start(event, row.id),
  });

  return (
    <>
      <Tree
        label={t("navigation.files.title")}
        rows={rows}
        cursor={cursor}
        onCursor={(id) => useFolders.setState({ cursor: id })}
        onToggle={({ id }) => toggleFolder(id)}
        onOpen={({ id }) => attempt(openFile(id))}
        rowProps={rowProps}
      >
        {(row) => {
          const isFile = row.isExpanded === undefined;
          const status = statusOf(row.id);
          const tone = status && STATUS_TEXT[status];
          return (
            <>
              {isFile && <FileText size={14} className="text-faint" />}
              <span dir="auto" className={clsx("truncate", tone)}>
                {row.name}
              </span>
              <span dir="auto" className="min-w-0 flex-1 truncate text-sm text-faint">
                {remark(row)}
              </span>
              <span className="sr-only">{changeOf(row)}</span>
              {status && (
                <span aria-hidden className={clsx("flex w-3 shrink-0 justify-center text-xs font-semibold", tone)}>
                  {isFile ? t(`navigation.files.letter.${status}`) : <i className="size-1.5 rounded-full bg-current" />}
                </span>
              )}
            </>
          );
        }}
      </Tree>
      {gitFailure && (
        <Banner icon={CircleAlert} text={t("navigation.files.gitFailed", { message: gitFailure.message })} />
      )}
      {git?.truncated && <Banner icon={CircleAlert} text={t("navigation.files.gitTruncated")} />}
      {drag.ghost}
    </>
  );
}
