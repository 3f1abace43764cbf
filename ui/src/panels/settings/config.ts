// config.toml as the core reads it. Its values are as the user wrote them, so any of them may have any shape.

import { type ConfigFile, core, type CoreEvent } from "../../ipc";
import { useLiveQuery } from "../../kit/useLiveQuery";

export type Table = Record<string, unknown>;

const load = () => core.call("config_get", {});
const changesConfig = ({ type }: CoreEvent) => type === "config";

export const useConfig = () => useLiveQuery(load, changesConfig);

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asTable = (value: unknown): Table => (isTable(value) ? value : {});
export const asText = (value: unknown) => (typeof value === "string" ? value : "");
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Null removes it. With `from`, a file that has changed since then is left alone. */
export const setConfig = (keys: string[], value: unknown, from?: ConfigFile) =>
  core.call("config_set", { keys, value, version: from?.version });
