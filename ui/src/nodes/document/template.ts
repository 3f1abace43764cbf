// The text that a new file starts with.

import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";

function titleOf(path: string): string {
  const words = baseName(path)
    .replace(/\.[^.]*$/, "")
    .replace(/[-_]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function templateFor(kind: "file" | "specification", path: string, title = titleOf(path)): string {
  if (kind === "file") return "";
  return `---\nid: ${crypto.randomUUID()}\nstatus: draft\n---\n\n${unmarked(t("specification.template", { title }))}`;
}
