// Makes File nodes of what is dropped or pasted. A dropped JSON Canvas file is imported instead.

import { core, isDesktop, toApiError } from "../../ipc";
import { useCore } from "../../ipc/store";
import { baseName } from "../../kit/paths";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import type { Point } from "../geometry";
import { importLayout } from "./importing";
import { draft, land } from "./landing";
import { withinWorkspace } from "./review";

const GAP = 32;
/** As base64, this just fits in a request of 16 MiB. */
const MAX_UPLOAD_MB = 12;

const isLayout = (names: string[]) => names.length === 1 && /\.canvas$/i.test(names[0]!);

/** Adds the files that `toPath` finds a path for, in a grid, and says why it left the others out. */
async function addFiles<T>(items: T[], toPath: (item: T) => Promise<string>, nameOf: (item: T) => string, at?: Point) {
  const paths: string[] = [];
  for (const item of items) {
    await toPath(item).then(
      (path) => paths.push(path),
      (error) => toast(t("transfer.drop.failed", { name: nameOf(item), reason: toApiError(error).message }), true),
    );
  }
  if (paths.length === 0) return;
  const columns = Math.ceil(Math.sqrt(paths.length));
  const nodes = paths.map((path, index) => {
    const node = draft({ kind: "file", path });
    return { ...node, x: (index % columns) * (node.width + GAP), y: Math.floor(index / columns) * (node.height + GAP) };
  });
  await land({ nodes, groups: [], wires: [] }, { at });
}

export function dropPaths(paths: string[], at: Point) {
  if (isLayout(paths)) return importLayout({ path: paths[0]! }, { name: baseName(paths[0]!), at });
  const workspace = useCore.getState().workspace!.path;
  // The core says why a folder or a device cannot be a File.
  const check = (path: string) => core.call("files_inspect", { path }).then(() => withinWorkspace(path, workspace));
  return addFiles(paths, check, baseName, at);
}

/** A browser gives a page a file's contents, and never its path. */
export async function dropContents(files: File[], at: Point) {
  if (!isLayout(files.map(({ name }) => name))) return addContents(files, ".patchbay/dropped", at);
  return importLayout({ content: await withinLimit(files[0]!).text() }, { name: files[0]!.name, at });
}

/** Copies files into a folder of the workspace. */
export function addContents(files: File[], folder: string, at?: Point) {
  async function store(file: File) {
    const base64 = await toBase64(withinLimit(file));
    return (await core.call("files_create", { path: `${folder}/${baseName(file.name) || "file"}`, base64 })).path;
  }
  return addFiles(files, store, ({ name }) => name, at);
}

function withinLimit(file: File): File {
  if (isDesktop || file.size <= MAX_UPLOAD_MB * 1e6) return file;
  throw new Error(t("transfer.drop.tooLarge", { limit: MAX_UPLOAD_MB }));
}

export function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(t("transfer.drop.unreadable")));
    reader.readAsDataURL(file);
  });
}
