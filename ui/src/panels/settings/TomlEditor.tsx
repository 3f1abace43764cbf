// CodeMirror for config.toml, with its mistaken lines marked.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { Compartment, type Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { ConfigProblem } from "../../ipc";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { languageSlot, loadLanguage, look } from "../../nodes/document/extensions";

const marksSlot = new Compartment();
const MARKS = {
  error: Decoration.line({ class: "bg-danger/10! shadow-[inset_2px_0_var(--color-danger)]" }),
  warning: Decoration.line({ class: "shadow-[inset_2px_0_var(--color-muted)]" }),
};

const lineAt = (text: Text, line: number) => text.line(Math.min(line, text.lines));

const marksOf = (problems: ConfigProblem[]) =>
  EditorView.decorations.of(({ state }) => {
    const marks = problems.flatMap(({ line, severity }) =>
      line ? MARKS[severity].range(lineAt(state.doc, line).from) : [],
    );
    return Decoration.set(marks, true);
  });

interface TomlEditorProps {
  text: string;
  problems: ConfigProblem[];
  /** Each new one takes the keyboard there. */
  goal?: { line?: number };
  onChange(text: string): void;
  save(): void;
}

export function TomlEditor({ text, problems, goal, onChange, save }: TomlEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(() => (save(), true));

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: host.current!,
      extensions: [
        look(t("settings.file.label")),
        [lineNumbers(), highlightActiveLine(), history(), languageSlot.of([]), marksSlot.of([])],
        placeholder(t("settings.file.empty")),
        keymap.of([{ key: "Mod-s", run: () => run() }, ...defaultKeymap, ...historyKeymap]),
        EditorView.updateListener.of(({ state, transactions }) => {
          if (transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote)))
            changed(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    attempt(loadLanguage("config.toml").then((it) => editor.dispatch({ effects: languageSlot.reconfigure(it) })));
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = view.current!.state.doc.toString();
    if (shown === text) return;
    // Only what differs is replaced, so that the cursor stays on its line.
    let [from, tail] = [0, 0];
    const most = Math.min(shown.length, text.length);
    while (from < most && shown[from] === text[from]) from++;
    while (from + tail < most && shown.at(-1 - tail) === text.at(-1 - tail)) tail++;
    view.current!.dispatch({
      changes: { from, to: shown.length - tail, insert: text.slice(from, text.length - tail) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  useEffect(() => view.current!.dispatch({ effects: marksSlot.reconfigure(marksOf(problems)) }), [problems]);

  useEffect(() => {
    if (!goal) return;
    const anchor = lineAt(view.current!.state.doc, goal.line ?? 1).from;
    view.current!.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.current!.focus();
  }, [goal]);

  return <div ref={host} dir="ltr" className="isolate min-h-0 flex-1 border-t bg-surface" />;
}
