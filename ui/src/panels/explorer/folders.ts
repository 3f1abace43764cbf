// The folders that the explorer has read, and git's view of them.

import { create } from "zustand";
import { type ApiError, core, toApiError } from "../../ipc";
import type { Folder, GitChanges } from "../../ipc/generated";
import { shownFolders } from "./rows";

interface Folders {
  folders: ReadonlyMap<string, Folder>;
  failures: ReadonlyMap<string, ApiError>;
  expanded: ReadonlySet<string>;
  /** The row that the arrow keys are at. */
  cursor?: string;
  git?: GitChanges;
  gitFailure?: ApiError;
}

export const useFolders = create<Folders>(() => ({ folders: new Map(), failures: new Map(), expanded: new Set() }));

const sameNames = (a: string[], b: string[]) => a.length === b.length && a.every((name, index) => name === b[index]);

function withEntry<T>(map: ReadonlyMap<string, T>, path: string, value?: T): ReadonlyMap<string, T> {
  if (map.get(path) === value) return map;
  const next = new Map(map);
  if (value) next.set(path, value);
  else next.delete(path);
  return next;
}

/** By folder, its latest request. An answer to an earlier one is out of date. */
const requests = new Map<string, Promise<unknown>>();

async function load(path: string) {
  const request = core.call("files_children", { path: path || "." }).then(
    (folder) => ({ folder, failure: undefined }),
    (error) => ({ folder: undefined, failure: toApiError(error) }),
  );
  requests.set(path, request);
  const { folder, failure } = await request;
  if (requests.get(path) !== request) return;
  requests.delete(path);
  const { folders, failures } = useFolders.getState();
  const old = folders.get(path);
  // Listing 100,000 rows again is worth avoiding.
  if (old && folder && sameNames(old.folders, folder.folders) && sameNames(old.files, folder.files)) return;
  useFolders.setState({ folders: withEntry(folders, path, folder), failures: withEntry(failures, path, failure) });
}

const loadGit = () =>
  core.call("files_git_status", {}).then(
    (git) => useFolders.setState({ git, gitFailure: undefined }),
    (error) => useFolders.setState({ git: undefined, gitFailure: toApiError(error) }),
  );

function loadFrom(path?: string) {
  const { folders, expanded } = useFolders.getState();
  return Promise.all(shownFolders(folders, expanded, path).map(load));
}

/** Reads all that shows again. It never rejects. */
export const refresh = () => Promise.all([loadFrom(), loadGit()]);

export function toggleFolder(path: string) {
  const expanded = new Set(useFolders.getState().expanded);
  if (!expanded.delete(path)) expanded.add(path);
  useFolders.setState({ expanded });
  if (expanded.has(path)) void loadFrom(path);
}

export const collapseAll = () => useFolders.setState({ expanded: new Set() });
