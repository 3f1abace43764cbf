// What the welcome screen and the workspace picker share: opening a folder, finding a moved one, and a row for a recent one.

import clsx from "clsx";
import { Folder, FolderX } from "lucide-react";
import { desktop, type RecentWorkspace, toApiError } from "../ipc";
import { useCore } from "../ipc/store";
import { FormDialog } from "../kit/Dialog";
import { openOverlay } from "../kit/overlay";
import { baseName } from "../kit/paths";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { saveBeforeLeaving } from "./saving";

export async function openWorkspace(path: string) {
  await desktop.open(path);
  location.reload();
}

const RELINK_FAILURE = "relink-failure";

/** The workspace is closed and opened again even if this fails, so the page must load afresh to say why. */
async function relinkHere(from: string, to: string) {
  await saveBeforeLeaving();
  await desktop.relink(from, to).catch((error) => sessionStorage.setItem(RELINK_FAILURE, toApiError(error).message));
  location.reload();
}

export function reportRelinkFailure() {
  const message = sessionStorage.getItem(RELINK_FAILURE);
  sessionStorage.removeItem(RELINK_FAILURE);
  if (message) toast(message, true);
}

/** Asks where a moved folder is now, gives that folder its canvas, and calls `open` with it. */
export async function locate(moved: RecentWorkspace, open: (path: string) => Promise<unknown>) {
  const path = await desktop.pickFolder();
  if (!path) return;
  const isOpenHere = path === useCore.getState().workspace?.path;
  const relink = () =>
    isOpenHere ? relinkHere(moved.path, path) : desktop.relink(moved.path, path).then(() => open(path));
  const { recent } = await desktop.boot();
  // A folder that is back where it was needs nothing.
  if (path === moved.path) return void (await open(path));
  if (!isOpenHere && !recent.some((it) => it.path === path)) return void (await relink());
  const names = { from: moved.name, to: baseName(path), path };
  openOverlay(
    <FormDialog
      title={t("transfer.window.replace.title", names)}
      description={t(`transfer.window.replace.${isOpenHere ? "openHere" : "description"}`, names)}
      isDestructive={isOpenHere}
      action={t("transfer.window.replace.action")}
      submit={relink}
    />,
  );
}

export function RecentRow({ recent: { name, path, exists } }: { recent: RecentWorkspace }) {
  const Icon = exists ? Folder : FolderX;
  return (
    <>
      <Icon size={14} className="text-muted" />
      <span dir="auto" className={clsx("max-w-1/2 shrink-0 truncate", exists ? "font-medium" : "text-faint")}>
        {name}
      </span>
      <span dir="auto" title={path} className="flex-1 truncate text-start text-sm text-faint">
        {path}
      </span>
      {!exists && (
        <>
          <span className="shrink-0 text-sm text-faint">{t("workspace.missing")}</span>
          <span className="shrink-0 text-sm font-medium text-accent">{t("transfer.window.locate")}</span>
        </>
      )}
    </>
  );
}
