// Turns folders, git's changes and search matches into what a tree shows.

import type { Folder, GitChange, GitStatus, TextMatch } from "../../ipc/generated";
import type { TreeRow } from "../../kit/Tree";

export const ROOT = "";

/** Its `id` is its path from the workspace. */
export type EntryRow = TreeRow;

const join = (folder: string, name: string) => (folder === ROOT ? name : `${folder}/${name}`);
const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export function listRows(folders: ReadonlyMap<string, Folder>, expanded: ReadonlySet<string>): EntryRow[] {
  const rows: EntryRow[] = [];
  function add(path: string, level: number) {
    const folder = folders.get(path);
    if (!folder) return;
    const size = folder.folders.length + folder.files.length;
    let position = 0;
    for (const name of folder.folders) {
      const id = join(path, name);
      rows.push({ id, name, level, position: ++position, size, isExpanded: expanded.has(id) });
      if (expanded.has(id)) add(id, level + 1);
    }
    for (const name of folder.files) rows.push({ id: join(path, name), name, level, position: ++position, size });
  }
  add(ROOT, 1);
  return rows;
}

/** The folders whose content shows, from `path` down. */
export function shownFolders(
  folders: ReadonlyMap<string, Folder>,
  expanded: ReadonlySet<string>,
  path = ROOT,
): string[] {
  const children = (folders.get(path)?.folders ?? []).map((name) => join(path, name));
  return [path, ...children.filter((it) => expanded.has(it)).flatMap((it) => shownFolders(folders, expanded, it))];
}

/** A folder shows the weightiest change inside it. A deletion makes it modified. */
const WEIGHT: GitStatus[] = ["untracked", "added", "modified", "conflicted"];

/** Returns the status of any file or folder. */
export function indexChanges(changes: GitChange[]): (path: string) => GitStatus | undefined {
  const statuses = new Map<string, GitStatus>();
  const untrackedFolders = new Set<string>();
  for (const change of changes) {
    const path = change.path.replace(/\/$/, "");
    if (path !== change.path) untrackedFolders.add(path);
    statuses.set(path, change.status);
    const status = change.status === "deleted" ? "modified" : change.status;
    for (let folder = parentOf(path); folder !== ROOT; folder = parentOf(folder)) {
      const known = statuses.get(folder);
      if (!known || WEIGHT.indexOf(known) < WEIGHT.indexOf(status)) statuses.set(folder, status);
    }
  }
  const isUntracked = (path: string): boolean =>
    untrackedFolders.has(path) || (path !== ROOT && isUntracked(parentOf(path)));
  return (path) => statuses.get(path) ?? (isUntracked(path) ? "untracked" : undefined);
}

export type ResultRow = TreeRow & { path: string; count?: number; match?: TextMatch };

/** Each file, and below it its lines unless it is in `collapsed`. */
export function listResults(matches: TextMatch[], collapsed: ReadonlySet<string>): ResultRow[] {
  const byFile = new Map<string, TextMatch[]>();
  for (const match of matches) byFile.set(match.path, [...(byFile.get(match.path) ?? []), match]);
  return [...byFile].flatMap(([path, lines], index) => {
    const isExpanded = !collapsed.has(path);
    const name = path.slice(path.lastIndexOf("/") + 1);
    const file = { id: path, path, name, level: 1, position: index + 1, size: byFile.size, count: lines.length };
    const below = (isExpanded ? lines : []).map((match, at) => {
      return { id: `${path}/${match.line}`, path, name: "", level: 2, position: at + 1, size: lines.length, match };
    });
    return [{ ...file, isExpanded }, ...below];
  });
}
