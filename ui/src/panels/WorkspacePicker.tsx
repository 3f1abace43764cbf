// Switches this window to another workspace.

import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { desktop } from "../ipc";
import { useCore } from "../ipc/store";
import { confirm } from "../kit/Dialog";
import { ErrorText } from "../kit/notices";
import { baseName } from "../kit/paths";
import { Picker, PickerItem } from "../kit/Picker";
import { search } from "../kit/search";
import { useQuery } from "../kit/useQuery";
import { useSubmit } from "../kit/useSubmit";
import { t } from "../locales";
import { hasUnsavedText, saveAll } from "../nodes/document/sessions";
import { openWorkspace, RecentRow } from "./workspaces";

async function switchTo(recent?: string) {
  const path = recent ?? (await desktop.pickFolder());
  if (!path) return;
  await saveAll();
  const names = { current: useCore.getState().workspace!.name, next: baseName(path) };
  confirm({
    title: t("workspace.confirm.title", names),
    description: t(hasUnsavedText() ? "workspace.confirm.unsaved" : "workspace.confirm.description", names),
    action: t("workspace.confirm.action"),
    submit: () => openWorkspace(path),
  });
}

export function WorkspacePicker() {
  const [query, setQuery] = useState("");
  const current = useCore((state) => state.workspace?.path);
  const boot = useQuery(desktop.boot);
  const { submit, error } = useSubmit(switchTo);
  const others = (boot.data?.recent ?? [])
    .filter(({ path }) => path !== current)
    .map((it) => ({ ...it, label: it.path }));
  const failure = error ?? boot.error;
  return (
    <Picker
      title={t("workspace.switch")}
      placeholder={t("workspace.search")}
      query={query}
      onQuery={setQuery}
      empty={t("common.noMatch")}
      footer={failure && <ErrorText error={failure} />}
    >
      {search(others, query).map((recent) => (
        <PickerItem
          key={recent.path}
          value={recent.path}
          disabled={!recent.exists}
          onSelect={() => submit(recent.path)}
        >
          <RecentRow recent={recent} />
        </PickerItem>
      ))}
      <PickerItem value="pick" onSelect={() => submit()}>
        <FolderOpen size={14} className="text-muted" />
        {t("workspace.pick")}
      </PickerItem>
    </Picker>
  );
}
