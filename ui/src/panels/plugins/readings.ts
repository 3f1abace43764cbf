// Plugins' results. Each is read only while something shows it, and once for all that do.

import { useEffect } from "react";
import { type ApiError, core, type PluginReading, toApiError } from "../../ipc";
import { watchEvents } from "../../ipc/events";
import { createMapStore } from "../../kit/mapStore";
import { inTurns } from "../../nodes/specification/inTurns";

export interface Reading extends PluginReading {
  /** Why the core could not be asked. */
  error?: ApiError;
}

const useReadings = createMapStore<Reading>();
const watched = new Map<string, { viewers: number; read(): void }>();

async function load(path: string) {
  const before = useReadings.get(path);
  let reading: Reading;
  try {
    reading = await core.call("plugins_read", { path });
    // A run's beginning is an event too, and must not have the menu built again.
    if (before?.output && reading.output && before.at === reading.at && reading.running) reading.output = before.output;
  } catch (error) {
    reading = { history: [], ...before, running: false, error: toApiError(error) };
  }
  if (watched.has(path)) useReadings.set(path, reading);
}

function watch(path: string): () => void {
  const entry = watched.get(path) ?? { viewers: 0, read: inTurns(() => load(path)) };
  watched.set(path, entry);
  if (entry.viewers++ === 0) entry.read();
  return () => void (--entry.viewers === 0 && watched.delete(path));
}

const readAll = () => document.hidden || watched.forEach(({ read }) => read());

document.addEventListener("visibilitychange", readAll);
watchEvents((event) => {
  if (!event || event.type === "plugins") readAll();
  else if (event.type === "plugin" && !document.hidden) watched.get(event.path)?.read();
});

/** Unless it is wanted, this is only what was last read for someone else. */
export function useReading(path: string | undefined, isWanted = true): Reading | undefined {
  useEffect(() => (isWanted && path !== undefined ? watch(path) : undefined), [isWanted, path]);
  return useReadings((all) => (path === undefined ? undefined : all.get(path)));
}
