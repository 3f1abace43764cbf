// One file's diff, or why it has none.

import { CircleAlert, File, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import type { FileDiff, NodeId } from "../../ipc";
import { Banner, Placeholder } from "../../kit/notices";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { DiffLines } from "./DiffLines";

interface DiffPaneProps {
  agent: NodeId;
  file: { path: string; from?: string };
  /** Must be memoised. */
  load(): Promise<FileDiff>;
  remark?: string;
  /** Buttons. */
  children?: ReactNode;
}

/** Give it a key for each file, so that one file's lines never show under another's name. */
export function DiffPane({ agent, file, load, remark, children }: DiffPaneProps) {
  const { data: diff, error } = useQuery(load);
  const remarks = [
    file.from && t("changes.diff.from", { path: file.from }),
    diff?.modes && t("changes.diff.modes", { from: diff.modes[0], to: diff.modes[1] }),
    remark,
  ].filter(Boolean);
  return (
    <section aria-label={file.path} className="flex min-h-0 min-w-0 flex-1 flex-col bg-surface">
      <div className="flex min-h-10 shrink-0 items-center gap-3 border-b py-1 pe-2 ps-3">
        <h2 className="font-medium wrap-anywhere select-text">{file.path}</h2>
        <p className="min-w-0 flex-1 text-sm wrap-anywhere text-muted">{remarks.join(" · ")}</p>
        {children}
      </div>
      {error && <Placeholder icon={CircleAlert} text={error.message} />}
      {diff &&
        (diff.hunks.length > 0 ? (
          <DiffLines agent={agent} path={file.path} hunks={diff.hunks} />
        ) : (
          <Placeholder icon={File} text={t(`changes.diff.${diff.opaque ?? "same"}`)} />
        ))}
      {diff?.truncated && <Banner icon={Scissors} text={t("changes.diff.truncated")} />}
    </section>
  );
}
