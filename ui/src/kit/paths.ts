// Shortens paths for display. Both separators are understood, since the core may run on Windows.

export const baseName = (path: string) => path.split(/[\\/]/).findLast((part) => part !== "") ?? path;

/** A path inside the workspace starts at the workspace's own folder; any other is left whole. */
export function displayPath(path: string, workspace: string): string {
  const rest = path.slice(workspace.length);
  return path.startsWith(workspace) && /^([\\/]|$)/.test(rest) ? baseName(workspace) + rest : path;
}

/** For telling whether two paths are the same one. It resolves no link and no `..`. */
export function absolutePath(path: string, workspace: string): string {
  const whole = /^([\\/~]|[A-Za-z]:)/.test(path) ? path : `${workspace}/${path}`;
  const plain = whole
    .replace(/^\\\\\?\\UNC/, "\\")
    .replace(/^(?:\\\\\?\\)?([a-z]:)/i, (_, drive: string) => drive.toUpperCase());
  // A Windows share starts with two separators.
  return (plain.startsWith("\\\\") ? "/" : "") + plain.replace(/[\\/](\.?[\\/])*/g, "/");
}
