// The text that a new file starts with.

import { baseName } from "../../kit/paths";
import { t } from "../../locales";

export function templateFor(kind: "file" | "specification", path: string): string {
  if (kind === "file") return "";
  const words = baseName(path)
    .replace(/\.[^.]*$/, "")
    .replace(/[-_]+/g, " ");
  const title = words.charAt(0).toUpperCase() + words.slice(1);
  return `---\nstatus: draft\n---\n\n${t("specification.template", { title })}`;
}
