// Reads the local images of one rendered document: each path once, and one at a time.

import { core } from "../../../ipc";
import { t } from "../../../locales";
import { imageType } from "../formats";

/** Resolves to an address for an `img`. */
export type ReadImage = (path: string) => Promise<string>;

async function read(path: string): Promise<string> {
  const type = imageType(path);
  if (!type) throw new Error(t("viewers.image.broken", { name: path }));
  return `data:${type};base64,${(await core.call("files_read", { path })).base64}`;
}

export function imageReader(): ReadImage {
  const reads = new Map<string, Promise<string>>();
  let last: Promise<unknown> = Promise.resolve();
  return (path) => {
    const known = reads.get(path);
    if (known) return known;
    const reading = last.then(() => read(path));
    reads.set(path, reading);
    last = reading.catch(() => {});
    return reading;
  };
}
