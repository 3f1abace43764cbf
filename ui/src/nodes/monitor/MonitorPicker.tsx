// Asks which plugin a new Monitor shows: an installed one, the workspace's, a sample, or any file.

import { Blocks, Download, FileCode, type LucideIcon } from "lucide-react";
import { useCallback, useState } from "react";
import { core, type Plugin } from "../../ipc";
import { ErrorText } from "../../kit/notices";
import { useCloseSelf } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { Picker, PickerGroup, PickerItem } from "../../kit/Picker";
import { search } from "../../kit/search";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { installSample, sampleName, useLibrary } from "../../panels/plugins/library";
import { openPluginManager } from "../../panels/plugins/open";
import { useFreshPlugins } from "../../panels/plugins/store";
import { factsOf, haltText } from "../../panels/plugins/words";
import { KINDS } from "../kinds";
import { addMonitor, type Destination } from "./add";

const MAX_FILES = 8;

interface Offer {
  id: string;
  label: string;
  /** Found by this too. */
  name?: string;
  detail?: string;
  note?: string;
  icon: LucideIcon;
  iconClass?: string;
  run(): Promise<unknown>;
}

export function MonitorPicker({ origin }: { origin: Destination }) {
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const { plugins, error: listError } = useFreshPlugins();
  const library = useLibrary();
  const found = useQuery<string[]>(
    useCallback(async () => (typed ? core.call("files_find", { query: typed }) : []), [typed]),
  );
  const { submit, error, clearError } = useSubmit((offer: Offer) => offer.run(), useCloseSelf());

  const ofPlugin = (plugin: Plugin): Offer => ({
    ...KINDS.monitor,
    id: plugin.path,
    label: plugin.name,
    name: baseName(plugin.path),
    detail: plugin.about.description ?? factsOf(plugin).join(" · "),
    note: haltText(plugin.state),
    run: () => addMonitor(plugin, origin),
  });
  const ofFile = (path: string): Offer => ({
    id: `file ${path}`,
    label: baseName(path),
    name: path,
    detail: path.slice(0, -baseName(path).length),
    icon: FileCode,
    run: () => addMonitor({ path, name: baseName(path).split(".").find(Boolean) ?? path }, origin),
  });
  const samples = (library.data?.samples ?? [])
    .filter(({ installed }) => !installed)
    .map((sample): Offer => {
      const name = sampleName(sample);
      return {
        id: `sample ${sample.file}`,
        label: name,
        name: sample.file,
        detail: sample.about.description,
        icon: Download,
        run: async () => addMonitor({ path: await installSample(sample), name, is_users: true }, origin),
      };
    });
  const isListed = (path: string) => plugins?.some((it) => it.path.replaceAll("\\", "/").endsWith(`/${path}`));
  const files = (found.data ?? []).filter((path) => !isListed(path));
  // The search skips ignored files and other folders.
  const isPath = /[\\/]/.test(typed) && !found.data?.includes(typed);
  const manage: Offer = { id: "manage", label: t("plugins.open"), icon: Blocks, run: async () => openPluginManager() };

  const groups = {
    installed: search((plugins ?? []).filter((it) => it.is_users).map(ofPlugin), typed),
    workspace: search((plugins ?? []).filter((it) => !it.is_users).map(ofPlugin), typed),
    samples: search(samples, typed),
    files: [...search(files.map(ofFile), typed).slice(0, MAX_FILES), ...(isPath ? [ofFile(typed)] : [])],
    more: search([manage], typed),
  };
  const failure = error ?? listError ?? library.error ?? found.error;
  // The first row is the chosen one, so none is shown until it is known which that is.
  const isLoaded = (plugins ?? listError) && (library.data ?? library.error);
  return (
    <Picker
      title={origin.replaces ? t("monitors.states.broken.step") : t("canvas.add", { kind: t("kinds.monitor") })}
      placeholder={t("monitors.pick.placeholder")}
      query={query}
      onQuery={(text) => {
        setQuery(text);
        clearError();
      }}
      empty={t(isLoaded ? "monitors.pick.empty" : "plugins.loading")}
      footer={failure ? <ErrorText error={failure} /> : t("monitors.pick.help")}
    >
      {isLoaded &&
        (Object.keys(groups) as (keyof typeof groups)[]).map((group) => (
          <PickerGroup key={group} heading={t(`monitors.pick.groups.${group}`)}>
            {groups[group].map((offer) => (
              <PickerItem key={offer.id} value={offer.id} onSelect={() => submit(offer)}>
                <offer.icon size={14} className={offer.iconClass ?? "text-muted"} />
                <span dir="auto" className="max-w-2/3 shrink-0 truncate">
                  {offer.label}
                </span>
                <span dir="auto" className="flex-1 truncate text-sm text-faint">
                  {offer.detail}
                </span>
                <span className="shrink-0 text-sm text-muted">{offer.note}</span>
              </PickerItem>
            ))}
          </PickerGroup>
        ))}
    </Picker>
  );
}
