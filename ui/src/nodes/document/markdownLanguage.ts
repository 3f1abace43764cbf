// Markdown with task lists and front matter, which plain Markdown would take for a heading. Loaded on first use.

import { markdown as markdownSupport, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { languages } from "@codemirror/language-data";

export const markdown = yamlFrontmatter({
  content: markdownSupport({ base: markdownLanguage, codeLanguages: languages }),
});
