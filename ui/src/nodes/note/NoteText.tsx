// A Note's text: rendered, until a click or Enter opens it in the editor.

import { EditorView } from "@codemirror/view";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { NodeId } from "../../ipc";
import { Boundary } from "../../kit/Boundary";
import { t } from "../../locales";
import { Editor } from "../document/Editor";
import { MAX_RENDERED, Rendered } from "../document/markdown/Rendered";
import { scrollPositions } from "../document/scroll";
import type { DocumentSession } from "../document/session";
import { sessionOf, useDocumentStatus, useText } from "../document/sessions";
import { Retry, Strip } from "../document/troubles";
import { Blank } from "../document/viewers/parts";
import { useFocusRequest } from "../focus";

/** The place in the source of the rendered text under the pointer. Past the text, it is the end. */
function offsetAt({ target, clientX, clientY }: MouseEvent, source: string): number {
  const element = (target as Element).closest<HTMLElement>("[data-at]");
  if (!element) return source.length;
  const start = Number(element.dataset.at);
  const caret = document.caretRangeFromPoint?.(clientX, clientY);
  const text = caret?.startContainer instanceof Text ? caret.startContainer.data : undefined;
  const found = text ? source.indexOf(text.trim(), start) : -1;
  if (found < 0) return start;
  const indent = text!.length - text!.trimStart().length;
  return Math.min(source.length, Math.max(start, found + caret!.startOffset - indent));
}

function putCursor(session: DocumentSession, anchor: number) {
  session.update({ selection: { anchor } });
  scrollPositions.set(session, EditorView.scrollIntoView(anchor));
}

export function NoteText({ node }: { node: NodeId }) {
  const session = useMemo(() => sessionOf({ id: node, kind: "note" }), [node]);
  const status = useDocumentStatus(node);
  const { length } = useText(session);
  const canBeRendered = length > 0 && length <= MAX_RENDERED;
  const [isEditing, setEditing] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const edit = useCallback(() => setEditing(true), []);

  useEffect(() => {
    if (!isEditing) return;
    // A menu or the palette hands the keyboard back, and so does another window.
    function leave({ target }: Event) {
      const isAway = target instanceof Element && !target.closest("[role=dialog], [role=menu]");
      if (isAway && !body.current?.closest("section")?.contains(target)) setEditing(false);
    }
    const listening = new AbortController();
    for (const type of ["focusin", "pointerdown"])
      window.addEventListener(type, leave, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [isEditing]);

  function leaveOnEscape({ key, nativeEvent }: KeyboardEvent) {
    if (key !== "Escape" || nativeEvent.defaultPrevented || nativeEvent.isComposing || !canBeRendered) return;
    flushSync(() => setEditing(false));
    body.current?.querySelector<HTMLElement>("[data-pane]")?.focus({ preventScroll: true });
    void session.save();
  }

  if (!status) return <Blank />;
  const failure = status.saveError ?? status.problem;
  return (
    <div ref={body} className="contents [--editor-font:var(--font-sans)]">
      {isEditing || !canBeRendered ? (
        <div className="contents" onFocus={edit} onKeyDown={leaveOnEscape}>
          <Editor node={node} session={session} fileName="text.md" takesFocus={isEditing} />
        </div>
      ) : (
        <Reading node={node} session={session} edit={edit} />
      )}
      {failure && (
        <Strip icon={CircleAlert} tone="danger" text={failure.message}>
          <Retry small session={session} />
        </Strip>
      )}
    </div>
  );
}

function Reading({ node, session, edit }: { node: NodeId; session: DocumentSession; edit(): void }) {
  useFocusRequest(node, edit);
  return (
    <div
      data-pane
      role="group"
      tabIndex={0}
      aria-label={t("viewers.note.reading")}
      className="relative min-h-0 flex-1 cursor-text overflow-auto rounded-b-lg focus-visible:outline-1"
      onClick={(event) => {
        // A drag selects text to copy, and a click with a modifier selects the node.
        const isSelecting =
          getSelection()?.type === "Range" && event.currentTarget.contains(getSelection()!.anchorNode);
        if (isSelecting || event.ctrlKey || event.metaKey || event.shiftKey) return;
        putCursor(session, offsetAt(event, session.state.doc.toString()));
        edit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.target !== event.currentTarget) return;
        event.preventDefault();
        edit();
      }}
    >
      <Boundary>
        <Rendered node={node} session={session} />
      </Boundary>
    </div>
  );
}
