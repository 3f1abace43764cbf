// What the welcome screen and the workspace picker share: opening a folder, and a row for a recent one.

import clsx from "clsx";
import { Folder, FolderX } from "lucide-react";
import { desktop, type RecentWorkspace } from "../ipc";
import { t } from "../locales";

export async function openWorkspace(path: string) {
  await desktop.open(path);
  location.reload();
}

export function RecentRow({ recent: { name, path, exists } }: { recent: RecentWorkspace }) {
  const Icon = exists ? Folder : FolderX;
  return (
    <>
      <Icon size={14} className="text-muted" />
      <span className={clsx("max-w-1/2 shrink-0 truncate", exists ? "font-medium" : "text-faint")}>{name}</span>
      <span title={path} className="flex-1 truncate text-left text-sm text-faint">
        {path}
      </span>
      {!exists && <span className="shrink-0 text-sm text-faint">{t("workspace.missing")}</span>}
    </>
  );
}
