// The two sides of a conflict, next to each other. The user's own can be edited, and can take changes from the other.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { MergeView } from "@codemirror/merge";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { Dialog } from "radix-ui";
import { useEffect, useState } from "react";
import { Button } from "../../kit/Button";
import { closeOverlay, restoreFocus } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import "./comparison.css";
import { choose } from "./copies";
import { loadLanguage, look } from "./extensions";
import type { OnDisk } from "./formats";
import type { DocumentSession } from "./session";
import { sessionOf, useDocumentStatus } from "./sessions";
import { DIFF_LIMITS } from "./text";

function takeButton() {
  const button = document.createElement("button");
  button.textContent = "→";
  button.title = button.ariaLabel = t("viewers.conflict.take");
  // The library listens for the mouse alone, and a click from the keyboard has no count.
  button.onclick = ({ detail }) => detail === 0 && button.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  return button;
}

function mount(parent: HTMLElement, session: DocumentSession, theirs: string, fileName: string) {
  const side = (label: string) => [look(label), lineNumbers(), EditorView.lineWrapping];
  const merge = new MergeView({
    parent,
    a: { doc: theirs, extensions: [side(t("viewers.conflict.theirs")), EditorState.readOnly.of(true)] },
    b: {
      doc: session.state.doc,
      extensions: [
        side(t("viewers.conflict.mine")),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.updateListener.of(({ docChanged, changes }) => docChanged && session.update({ changes })),
      ],
    },
    revertControls: "a-to-b",
    renderRevertControl: takeButton,
    collapseUnchanged: {},
    diffConfig: DIFF_LIMITS,
  });
  const highlight = async () => {
    const effects = StateEffect.appendConfig.of(await loadLanguage(fileName));
    if (merge.dom.isConnected) for (const view of [merge.a, merge.b]) view.dispatch({ effects });
  };
  attempt(highlight());
  return () => merge.destroy();
}

export function Comparison({ node }: { node: OnDisk }) {
  const [host, setHost] = useState<HTMLElement | null>(null);
  const theirs = useDocumentStatus(node.id)?.theirs;
  const name = baseName(node.path);

  useEffect(() => {
    if (theirs === undefined) closeOverlay();
    else if (host) return mount(host, sessionOf(node), theirs, name);
  }, [host, node, theirs, name]);

  return (
    <Dialog.Root open onOpenChange={closeOverlay}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          onCloseAutoFocus={restoreFocus}
          className="floating fixed inset-x-0 top-[10vh] z-40 mx-auto flex max-h-[80vh] w-280 max-w-[92vw] flex-col outline-none"
        >
          <div className="p-4">
            <Dialog.Title className="truncate text-lg font-semibold">
              {t("viewers.conflict.title", { name })}
            </Dialog.Title>
            <Dialog.Description className="mt-1 text-muted">{t("viewers.conflict.help")}</Dialog.Description>
          </div>
          <div
            aria-hidden
            className="grid grid-cols-2 gap-12 border-y bg-header px-4 py-1 text-sm font-medium text-muted"
          >
            <span>{t("viewers.conflict.theirs")}</span>
            <span>{t("viewers.conflict.mine")}</span>
          </div>
          <div ref={setHost} dir="ltr" className="comparison min-h-40 overflow-y-auto bg-surface" />
          <div className="flex justify-end gap-2 border-t p-4">
            <Button onClick={closeOverlay}>{t("viewers.conflict.later")}</Button>
            <Button onClick={() => choose(node, "theirs")}>{t("document.loadTheirs")}</Button>
            <Button look="primary" onClick={() => choose(node, "mine")}>
              {t("document.keepMine")}
            </Button>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
