// Shows a document's session in CodeMirror.

import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useCallback, useEffect, useLayoutEffect, useRef } from "react";
import type { NodeId } from "../../ipc";
import { attempt } from "../../kit/toasts";
import { useFocusRequest } from "../focus";
import { languageSlot, loadLanguage } from "./extensions";
import { scrollPositions } from "./scroll";
import type { DocumentSession } from "./session";

function mount(session: DocumentSession, parent: HTMLElement): EditorView {
  const view = new EditorView({
    parent,
    state: session.state,
    scrollTo: scrollPositions.get(session),
    dispatchTransactions: (transactions) => session.dispatch(transactions),
  });
  session.view = view;
  return view;
}

function unmount(session: DocumentSession, view: EditorView) {
  scrollPositions.set(session, view.scrollSnapshot());
  session.view = undefined;
  view.destroy();
}

export function Editor({ node, session, fileName }: { node: NodeId; session: DocumentSession; fileName: string }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);

  // A layout effect ends while the editor is still in the page, where its scroll position can be read.
  useLayoutEffect(() => {
    const mounted = (view.current = mount(session, host.current!));
    return () => unmount(session, mounted);
  }, [session]);

  useEffect(() => {
    const use = (effects: StateEffect<unknown>) => session.dispatch([session.state.update({ effects })]);
    attempt(loadLanguage(fileName).then((language) => use(languageSlot.reconfigure(language))));
  }, [session, fileName]);

  useFocusRequest(
    node,
    useCallback(() => view.current?.focus(), []),
  );
  return <div ref={host} className="isolate min-h-0 flex-1" />;
}
