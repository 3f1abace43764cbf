// The files of the tree that an agent works in: the workspace, or the same folder in its worktree.

import { withinWorkspace } from "../../../canvas/transfer/review";
import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { baseName } from "../../../kit/paths";
import { search } from "../../../kit/search";
import { refreshWorktrees, treeOf, useWorktrees } from "../../../panels/worktrees/store";

const MAX_FOLDERS = 500;
const LISTING_LASTS_MS = 10_000;

export const workspacePath = () => useCore.getState().workspace?.path ?? "";

export async function folderOf(agent: NodeId): Promise<string> {
  const worktree = treeOf(useCore.getState().nodes.get(agent));
  if (!worktree) return workspacePath();
  if (!useWorktrees.getState().trees) await refreshWorktrees();
  const own = useWorktrees.getState().trees?.find(({ is_own }) => is_own)?.path;
  const isBelow = own !== undefined && withinWorkspace(workspacePath(), own) !== workspacePath();
  return isBelow ? worktree + workspacePath().slice(own.length) : worktree;
}

/** Nearest first. */
async function list(root: string) {
  const paths: string[] = [];
  let [level, room] = [[""], MAX_FOLDERS];
  while (level.length > 0 && room > 0) {
    const read = (at: string) =>
      core.call("files_children", { path: `${root}/${at}` }).then(
        ({ files, folders }) => ({ files: files.map((it) => at + it), folders: folders.map((it) => `${at}${it}/`) }),
        () => ({ files: [], folders: [] }),
      );
    const found = await Promise.all(level.splice(0, room).map(read));
    room -= found.length;
    found.forEach(({ files }) => files.forEach((path) => paths.push(path)));
    level = level.concat(found.flatMap(({ folders }) => folders));
  }
  return { paths, isWhole: level.length === 0 };
}

let listed: { root: string; until: number; listing: ReturnType<typeof list> } | undefined;

/** The core searches the workspace alone, so a worktree's own listing adds to what it finds, and takes from it. */
export async function findFiles(agent: NodeId, query: string): Promise<string[]> {
  const [root, found] = await Promise.all([folderOf(agent), core.call("files_find", { query, fuzzy: true })]);
  if (root === workspacePath()) return found;
  if (listed?.root !== root || listed.until < Date.now()) {
    listed = { root, until: Date.now() + LISTING_LASTS_MS, listing: list(root) };
  }
  const { paths, isWhole } = await listed.listing;
  const named = paths.map((label) => ({ label, name: baseName(label) }));
  const own = search(named, query).map(({ label }) => label);
  return [...new Set([...own, ...found.filter((path) => !isWhole || paths.includes(path))])];
}
