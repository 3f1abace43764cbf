// How the editor looks and behaves, and how it finds a file's language.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Kind } from "../../ipc";
import { t } from "../../locales";
import { saveOnLeaving } from "./leaving";

export const languageSlot = new Compartment();
export const wrappingSlot = new Compartment();
/** Holds `wording`, since a session outlasts a change of language. */
export const wordingSlot = new Compartment();

/** Loads the language for a file name, or nothing for plain text. */
export async function loadLanguage(fileName: string): Promise<Extension> {
  const { languages } = await import("@codemirror/language-data");
  const language = LanguageDescription.matchFilename(languages, fileName);
  return language?.name === "Markdown"
    ? (await import("./markdownLanguage")).markdown
    : ((await language?.load()) ?? []);
}

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: "var(--ansi-magenta)" },
  { tag: [tags.string, tags.regexp, tags.inserted, tags.monospace], color: "var(--ansi-green)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.typeName, tags.className], color: "var(--ansi-cyan)" },
  { tag: [tags.function(tags.variableName), tags.propertyName, tags.link, tags.url], color: "var(--ansi-blue)" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction, tags.contentSeparator], color: "var(--color-faint)" },
  { tag: [tags.invalid, tags.deleted], color: "var(--ansi-red)" },
  { tag: [tags.heading, tags.strong], fontWeight: "650" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--editor-font, var(--font-mono))", fontWeight: "370", lineHeight: "20px" },
  ".cm-content": { padding: "8px 0", outline: "none", userSelect: "text", WebkitUserSelect: "text" },
  ".cm-line": { padding: "0 12px" },
  ".cm-gutters": { border: "none", background: "var(--color-surface)", color: "var(--color-wire)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "28px", padding: "0 0 0 8px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--color-hover)" },
  ".cm-cursor": { borderLeft: "2px solid var(--color-accent)" },
  ".cm-selectionBackground": { background: "var(--color-selection) !important" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--color-selection)" },
  ".cm-placeholder": { color: "var(--color-faint)" },
  ".cm-searchMatch": { background: "var(--color-match)", borderRadius: "2px" },
  ".cm-searchMatch-selected": { background: "var(--color-match)", outline: "1px solid var(--color-accent)" },
  ".cm-panels": { background: "var(--color-header)", color: "inherit", borderColor: "var(--color-line)" },
  ".cm-textfield": { width: "72px" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--color-line-strong)",
    borderRadius: "6px",
    background: "var(--color-surface) !important",
    fontSize: "12px",
  },
});

/** An empty panel, which `FindBar` fills. */
function createPanel() {
  const dom = document.createElement("div");
  dom.dataset.find = "";
  return { dom, top: true };
}

/** CodeMirror's own words, in which it replaces `$`. */
const phrases = () => ({
  "$ unchanged lines": t("language.library.unchangedLines", { number: "$" }),
  "Control character": t("language.library.controlCharacter"),
  "Go to line": t("language.library.goToLine"),
  go: t("language.library.go"),
  close: t("common.close"),
  "Selection deleted": t("language.library.selectionDeleted"),
  "current match": t("language.library.currentMatch"),
  "on line": t("language.library.onLine"),
  "replaced $ matches": t("language.library.replacedAll", { number: "$" }),
  "replaced match on line $": t("language.library.replacedOne", { number: "$" }),
});

/** What every editor has, whether or not its text can be changed. */
export const look = (label: string): Extension => [
  theme,
  syntaxHighlighting(highlighting),
  highlightSpecialChars(),
  // A blinking cursor would be an endless animation.
  drawSelection({ cursorBlinkRate: 0 }),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  EditorState.phrases.of(phrases()),
];

/** A Note is prose, and runs in the direction of its own script. */
export const wording = (kind: Kind): Extension => [
  look(t(`kinds.${kind}`)),
  kind === "note" ? [placeholder(t("note.placeholder")), EditorView.contentAttributes.of({ dir: "auto" })] : [],
];

export const searching: Extension = [
  search({ createPanel }),
  keymap.of(searchKeymap),
  EditorState.allowMultipleSelections.of(true),
];

export function editorExtensions(kind: Kind, save: () => void): Extension {
  const run = () => {
    save();
    return true;
  };
  return [
    wordingSlot.of(wording(kind)),
    languageSlot.of([]),
    wrappingSlot.of([]),
    history(),
    searching,
    keymap.of([{ key: "Mod-s", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
    saveOnLeaving(save),
    kind === "file" ? [lineNumbers(), highlightActiveLine(), bracketMatching()] : [],
  ];
}
