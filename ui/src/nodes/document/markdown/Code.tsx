// A fenced block of code, in the editor's colours once its language has loaded.

import { LanguageDescription } from "@codemirror/language";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { type ReactNode, useCallback } from "react";
import { useQuery } from "../../../kit/useQuery";

const CLASSES = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: "text-(--ansi-magenta)" },
  { tag: [tags.string, tags.regexp, tags.inserted], class: "text-(--ansi-green)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.typeName, tags.className], class: "text-(--ansi-cyan)" },
  { tag: [tags.function(tags.variableName), tags.propertyName], class: "text-(--ansi-blue)" },
  { tag: [tags.comment, tags.meta], class: "text-muted" },
  { tag: [tags.invalid, tags.deleted], class: "text-(--ansi-red)" },
]);

async function highlight(code: string, name?: string) {
  if (!name) return undefined;
  const { languages } = await import("@codemirror/language-data");
  const found =
    LanguageDescription.matchLanguageName(languages, name, false) ??
    LanguageDescription.matchFilename(languages, `code.${name}`);
  if (!found) return undefined;
  const parts: ReactNode[] = [];
  const put = (text: string, className?: string) =>
    parts.push(
      className ? (
        <span key={parts.length} className={className}>
          {text}
        </span>
      ) : (
        text
      ),
    );
  highlightCode(code, (await found.load()).language.parser.parse(code), CLASSES, put, () => put("\n"));
  return { code, parts };
}

export function Code({ code, language, at }: { code: string; language?: string; at?: number }) {
  const { data } = useQuery(useCallback(() => highlight(code, language), [code, language]));
  // Code that is still being written keeps the colours that it has, so that it does not flicker.
  const coloured = data && code.startsWith(data.code) ? data : undefined;
  return (
    <pre data-at={at}>
      <code>
        {coloured?.parts}
        {code.slice(coloured?.code.length)}
      </code>
    </pre>
  );
}
