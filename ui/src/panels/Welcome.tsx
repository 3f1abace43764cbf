// The desktop's first screen: a folder picker and the recent workspaces.

import { AppWindow, FolderOpen } from "lucide-react";
import logo from "../../../icons/icon.svg";
import { desktop, type DesktopBoot } from "../ipc";
import { Button, IconButton } from "../kit/Button";
import { ErrorText } from "../kit/notices";
import { useSubmit } from "../kit/useSubmit";
import { t } from "../locales";
import { locate, openWorkspace, RecentRow } from "./workspaces";

async function pickAndOpen() {
  const path = await desktop.pickFolder();
  if (path) await openWorkspace(path);
}

export function Welcome({ boot }: { boot: DesktopBoot }) {
  const { submit, error, isBusy } = useSubmit((work: () => Promise<unknown>) => work());
  return (
    <main className="m-auto flex max-h-full w-128 max-w-full flex-col gap-6 p-4 pb-16">
      <div>
        <img src={logo} alt="" className="-ms-0.5 size-14" />
        <h1 className="mt-4 text-2xl font-semibold tracking-tight">{t("app.name")}</h1>
        <p className="mt-1 text-[14px] text-muted">{t("app.pitch")}</p>
      </div>
      <div className="flex flex-col items-start gap-3">
        <div className="flex gap-2">
          <Button
            autoFocus
            look="primary"
            icon={FolderOpen}
            disabled={isBusy}
            onClick={() => submit(pickAndOpen)}
            className="outline-offset-2"
          >
            {t("workspace.pick")}
          </Button>
          <Button look="quiet" icon={AppWindow} onClick={() => submit(() => desktop.openWindow())}>
            {t("transfer.window.new")}
          </Button>
        </div>
        <ErrorText error={error ?? boot.error} />
      </div>
      <section className="flex min-h-0 flex-col border-t pt-4">
        <h2 className="mb-2 text-sm font-medium text-muted">{t("workspace.recent")}</h2>
        {boot.recent.length === 0 && <p className="text-faint">{t("workspace.noRecent")}</p>}
        <div className="-mx-2 overflow-y-auto">
          {boot.recent.map((recent) => (
            <div key={recent.path} className="flex">
              <button
                type="button"
                onClick={() =>
                  submit(() => (recent.exists ? openWorkspace(recent.path) : locate(recent, openWorkspace)))
                }
                className="option min-w-0 flex-1 hover:bg-hover focus-visible:bg-hover"
              >
                <RecentRow recent={recent} />
              </button>
              {recent.exists && (
                <IconButton
                  icon={AppWindow}
                  label={t("transfer.window.openNamed", { name: recent.name })}
                  onClick={() => submit(() => desktop.openWindow(recent.path))}
                />
              )}
            </div>
          ))}
        </div>
      </section>
    </main>
  );
}
