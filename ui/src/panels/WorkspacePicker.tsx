// Chooses another workspace: for this window, for a new one, or to find its moved folder.

import { AppWindow, FolderOpen, FolderSearch } from "lucide-react";
import { useState } from "react";
import { desktop, isDesktop, type RecentWorkspace } from "../ipc";
import { useCore } from "../ipc/store";
import { FormDialog } from "../kit/Dialog";
import { type Action, ActionRow } from "../kit/Menu";
import { ErrorText } from "../kit/notices";
import { openOverlay, useCloseSelf } from "../kit/overlay";
import { baseName } from "../kit/paths";
import { Picker, PickerItem } from "../kit/Picker";
import { search } from "../kit/search";
import { useQuery } from "../kit/useQuery";
import { useSubmit } from "../kit/useSubmit";
import { t } from "../locales";
import { hasUnsavedText } from "../nodes/document/sessions";
import { remoteAction } from "./remote/RemoteDialog";
import { saveBeforeLeaving } from "./saving";
import { locate, openWorkspace, RecentRow } from "./workspaces";

async function switchTo(path: string) {
  await saveBeforeLeaving();
  const names = { current: useCore.getState().workspace!.name, next: baseName(path) };
  openOverlay(
    <FormDialog
      isDestructive
      title={t("workspace.confirm.title", names)}
      description={t(hasUnsavedText() ? "workspace.confirm.unsaved" : "workspace.confirm.description", names)}
      action={t("workspace.confirm.action")}
      submit={() => openWorkspace(path)}
      alternative={{ action: t("transfer.window.open"), submit: () => desktop.openWindow(path) }}
    />,
  );
}

const newWindow = (): Action => ({
  id: "new-window",
  label: t("transfer.window.new"),
  icon: AppWindow,
  run: () => desktop.openWindow(),
});

const openInWindow = (): Action => ({
  id: "open-in-window",
  label: t("transfer.window.openAction"),
  icon: AppWindow,
  run: () => openOverlay(<WorkspacePicker purpose="window" />),
});

export function windowActions(): Action[] {
  if (!isDesktop) return [];
  const run = () => openOverlay(<WorkspacePicker purpose="locate" />);
  return [
    newWindow(),
    openInWindow(),
    remoteAction(),
    { id: "locate-workspace", label: t("transfer.window.locateAction"), icon: FolderSearch, run },
  ];
}

const WORDS = {
  switch: { title: "workspace.switch", placeholder: "workspace.search" },
  window: { title: "transfer.window.open", placeholder: "transfer.window.search" },
  locate: { title: "transfer.window.locateAction", placeholder: "transfer.window.locateSearch" },
} as const;

export function WorkspacePicker({ purpose = "switch" }: { purpose?: keyof typeof WORDS }) {
  const [query, setQuery] = useState("");
  const current = useCore((state) => state.workspace?.path);
  const boot = useQuery(desktop.boot);
  const { submit, error } = useSubmit(async (work: () => unknown) => work(), useCloseSelf());

  const open = purpose === "window" ? desktop.openWindow : switchTo;
  const choose = (recent: RecentWorkspace) => (recent.exists ? open(recent.path) : locate(recent, open));
  const pick: Action = {
    id: "pick",
    label: t("workspace.pick"),
    icon: FolderOpen,
    run: () => desktop.pickFolder().then((path) => path && open(path)),
  };
  const actions = {
    switch: [pick, ...search([openInWindow(), newWindow(), remoteAction()], query)],
    window: [pick],
    locate: [],
  };
  const others = (boot.data?.recent ?? [])
    .filter(({ path, exists }) => path !== current && !(purpose === "locate" && exists))
    .map((it) => ({ ...it, label: it.path }));
  // The list waits for the recent ones, so that the first of them is the row that Enter chooses.
  const isLoaded = boot.data ?? boot.error;
  const failure = error ?? boot.error;
  return (
    <Picker
      title={t(WORDS[purpose].title)}
      placeholder={t(WORDS[purpose].placeholder)}
      query={query}
      onQuery={setQuery}
      empty={isLoaded ? t(others.length > 0 ? "common.noMatch" : "transfer.window.noneMoved") : ""}
      footer={failure ? <ErrorText error={failure} /> : purpose === "locate" && t("transfer.window.locateHelp")}
    >
      {search(others, query).map((recent) => (
        <PickerItem key={recent.path} value={recent.path} onSelect={() => submit(() => choose(recent))}>
          <RecentRow recent={recent} />
        </PickerItem>
      ))}
      {isLoaded &&
        actions[purpose].map((action) => (
          <PickerItem key={action.id} value={action.id} onSelect={() => submit(action.run)}>
            <ActionRow action={action} />
          </PickerItem>
        ))}
    </Picker>
  );
}
