// What the worktree dialogs share.

import clsx from "clsx";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError, GitChange } from "../../ipc";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { STATUS_TEXT } from "../explorer/FileTree";

/** A dialog that only shows something. */
export function Sheet({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Dialog title={title} wide>
      <div className="flex flex-col gap-3 p-4">
        <p aria-hidden className="text-lg font-semibold wrap-anywhere">
          {title}
        </p>
        {children}
        <Button className="mt-1 self-end" onClick={closeOverlay}>
          {t("worktrees.close")}
        </Button>
      </div>
    </Dialog>
  );
}

/** Stands in for a form until git has answered, or if it cannot. */
export const Asking = ({ title, error }: { title: string; error?: ApiError }) => (
  <Sheet title={title}>
    {error ? <ErrorText error={error} /> : <p className="text-muted">{t("worktrees.loading")}</p>}
  </Sheet>
);

/** Rows that scroll, and how many more there are. */
export function Rows({ total, children }: { total: number; children: ReactNode[] }) {
  const count = total - children.length;
  return (
    <ul tabIndex={0} className="max-h-36 overflow-y-auto rounded-md border px-2 py-1 text-sm select-text">
      {children}
      {count > 0 && <li className="py-0.5 text-faint">{t("worktrees.more", { count })}</li>}
    </ul>
  );
}

export const Files = ({ files, total }: { files: (GitChange & { is_guarded?: boolean })[]; total: number }) => (
  <Rows total={total}>
    {files.map(({ path, status, is_guarded }) => (
      <li key={`${status} ${path}`} data-file={status} className="flex items-center gap-2 py-0.5">
        <span
          title={t(`navigation.files.status.${status}`)}
          className={clsx("w-3 shrink-0 text-center font-mono", STATUS_TEXT[status])}
        >
          {t(`navigation.files.letter.${status}`)}
        </span>
        <span dir="auto" title={path} className="flex-1 truncate">
          {path}
        </span>
        {is_guarded && (
          <span className="flex shrink-0 items-center gap-1 text-danger">
            <Lock size={11} />
            {t("worktrees.merge.guarded")}
          </span>
        )}
      </li>
    ))}
  </Rows>
);
