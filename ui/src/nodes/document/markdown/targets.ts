// Works out what the address of a link or an image in a document points to.

import { absolutePath } from "../../../kit/paths";

export type Target =
  | { kind: "outside"; address: string }
  | { kind: "anchor"; name: string }
  | { kind: "file"; path: string; line?: number };

function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `from` is the document's path. A path that starts with `/` is the workspace's, as on a forge, and so is a Note's. */
export function targetOf(address: string, from = ""): Target {
  if (address.startsWith("#")) return { kind: "anchor", name: unescape(address.slice(1)) };
  if (address.startsWith("//")) return { kind: "outside", address: `https:${address}` };
  if (/^[a-z][a-z\d+.-]*:/i.test(address)) return { kind: "outside", address };

  const written = unescape(address.replace(/[?#][^]*/, ""));
  const parts = /^[\\/]/.test(written) ? [] : from.split(/[\\/]/).slice(0, -1);
  // Empty parts are dropped, so no spelling of the address names a share on another machine.
  for (const part of written.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && !["..", ".", ""].includes(parts.at(-1)!)) parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  const line = /#L(\d+)/.exec(address)?.[1];
  return { kind: "file", path: parts.join("/"), ...(line && { line: Number(line) }) };
}

/** Goes by the path's text, so it follows no symbolic link. */
export function isInWorkspace(path: string, workspace: string): boolean {
  const whole = absolutePath(path, workspace);
  return whole.startsWith(absolutePath("", workspace)) && !whole.split("/").includes("..");
}
