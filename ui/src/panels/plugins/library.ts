// The user's plugin folder, the samples, and other hosts' folders.

import { core, type CoreEvent, type PluginSample } from "../../ipc";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { t } from "../../locales";

const load = () => core.call("plugins_library", {});
const changesPlugins = ({ type }: CoreEvent) => type === "plugins";

export const useLibrary = () => useLiveQuery(load, changesPlugins);

export const sampleName = ({ about, file }: PluginSample) => about.title ?? file;

/** Gives the path of its copy. */
export async function installSample({ file, installed }: PluginSample): Promise<string> {
  if (installed) return installed;
  const { paths, notes } = await core.call("plugins_install", { from: "sample", file });
  if (paths[0] === undefined) throw new Error(notes[0] ?? t("plugins.install.nothing"));
  return paths[0];
}
