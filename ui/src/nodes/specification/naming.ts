// Names the file of a new Specification.

/** In characters, which at four bytes each still fit a file's name. */
const MAX_NAME = 60;

/** “Import: keep every row” gives `import-keep-every-row.md`. */
export function fileNameFor(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["specification"];
  return `${Array.from(words.join("-")).slice(0, MAX_NAME).join("").replace(/-$/, "")}.md`;
}

export function inRoot([root = "."]: string[], name: string): string {
  const folder = root.replace(/[\\/]+$/, "");
  return folder === "." ? name : `${folder}/${name}`;
}

/** What was typed with a folder is a path as it stands. Anything else is a name, which goes in the first root. */
export function pathFor(roots: string[], typed: string): string {
  if (/[\\/]/.test(typed)) return typed;
  return inRoot(roots, /\.(md|markdown|mdx)$/i.test(typed) ? typed : fileNameFor(typed));
}
