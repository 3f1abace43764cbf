// Tells from a file's name how it is shown.

import type { NodeOf } from "../kinds";

export type OnDisk = NodeOf<"file" | "specification">;
export type Format = "text" | "markdown" | "mermaid" | "svg" | "image" | "pdf";

const IMAGE_TYPES = new Map([
  ...["png", "jpeg", "gif", "webp", "avif", "bmp"].map((name) => [name, `image/${name}`] as const),
  ["jpg", "image/jpeg"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

const extension = (path: string) => /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

export const imageType = (path: string) => IMAGE_TYPES.get(extension(path));

export function formatOf({ kind, path }: Pick<OnDisk, "kind" | "path">): Format {
  const name = extension(path);
  if (kind === "specification" || name === "md" || name === "markdown") return "markdown";
  if (name === "mmd" || name === "mermaid") return "mermaid";
  if (name === "svg" || name === "pdf") return name;
  return IMAGE_TYPES.has(name) ? "image" : "text";
}

const PROSE =
  /\.(md|mdx|markdown|txt|text|rst|adoc|asciidoc|org|tex)$|^(readme|licen[cs]e|copying|notice|authors|changelog|contributing|todo)(-\w+)?$/i;

/** Its lines are paragraphs, which the editor wraps. */
export const isProse = (fileName: string) => PROSE.test(fileName);

/** Has a source and a rendered form. */
export const hasPreview = (format: Format) => format === "markdown" || format === "mermaid" || format === "svg";

/** Has no source to edit. */
export const isMedia = (format: Format) => format === "image" || format === "pdf";
