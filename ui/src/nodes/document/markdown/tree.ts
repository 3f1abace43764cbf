// Adds to the parsed Markdown what ties it to its source: where each element starts, and where each task's mark is.

import type { Element, ElementContent, Root } from "hast";

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n(?:---|\.\.\.)[ \t]*(?=\n|$)/;

/** The body keeps its offsets, because blank lines take the front matter's place. */
export function splitFrontMatter(text: string): { matter?: string; body: string } {
  const [whole, matter] = FRONT_MATTER.exec(text) ?? [""];
  return { matter, body: "\n".repeat(whole.length) + text.slice(whole.length) };
}

export const textOf = (node: ElementContent): string =>
  node.type === "text" ? node.value : node.type === "element" ? node.children.map(textOf).join("") : "";

/** As GitHub names a heading for links. */
const slug = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .replace(/\s/g, "-");

const isTag = (node: ElementContent, name: string): node is Element => node.type === "element" && node.tagName === name;

function markTask(item: Element, source: string, start: number) {
  const line = item.children.find((it) => isTag(it, "p")) ?? item;
  const box = line.children.find((it) => isTag(it, "input"));
  if (!box) return;
  box.properties.dataMark = source.indexOf("[", start) + 1;
  box.properties.ariaLabel = textOf(line).trim().split("\n")[0];
}

/** A Note is written line by line, so there a single line break is kept. */
function keepBreaks(element: Element) {
  const isInline = (it?: ElementContent) =>
    it && !["p", "ul", "ol", "pre", "blockquote", "table"].some((tag) => isTag(it, tag));
  element.children = element.children.flatMap((child, index, all): ElementContent[] => {
    const [before, after] = [all[index - 1], all[index + 1]];
    if (child.type !== "text") return [child];
    // The parser puts line ends of its own around blocks, and after a hard break.
    if (child.value === "\n" && !(isInline(before) && isInline(after) && !isTag(before!, "br"))) return [child];
    const lines = child.value.split("\n").map((value) => ({ type: "text", value }) as const);
    return lines.flatMap((line, at) =>
      at ? [{ type: "element", tagName: "br", properties: {}, children: [] }, line] : [line],
    );
  });
}

/** A rehype plugin. */
export function annotate({ source, keepsBreaks }: { source: string; keepsBreaks: boolean }) {
  function visit(parent: Root | Element) {
    for (const child of parent.children) {
      if (child.type !== "element") continue;
      const start = child.position?.start.offset;
      child.properties.dataAt = start;
      if (parent.type === "root" && child.tagName !== "pre") child.properties.dir = "auto";
      if (child.tagName === "li" && start !== undefined) markTask(child, source, start);
      if (/^h\d$/.test(child.tagName)) child.properties.dataAnchor = slug(textOf(child));
      // A wide one scrolls, which the keyboard must be able to do too.
      if (child.tagName === "table") child.properties.tabIndex = 0;
      if (keepsBreaks && ["p", "li", "em", "strong"].includes(child.tagName)) keepBreaks(child);
      visit(child);
    }
  }
  return visit;
}
