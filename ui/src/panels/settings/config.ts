// config.toml as the core reads it, and changing one part of it.

import { type ConfigFile, core, type CoreEvent } from "../../ipc";
import { useLiveQuery } from "../../kit/useLiveQuery";

const load = () => core.call("config_get", {});
const changesConfig = ({ type }: CoreEvent) => type === "config";

export const useConfig = () => useLiveQuery(load, changesConfig);

/** Null removes it. With `from`, a file that has changed since then is left alone. */
export const setConfig = (keys: string[], value: unknown, from?: ConfigFile) =>
  core.call("config_set", { keys, value, version: from?.version });
