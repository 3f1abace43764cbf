// Shows a document's session in CodeMirror.

import { searchPanelOpen } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useCallback, useEffect, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { attempt } from "../../kit/toasts";
import { useLanguage } from "../../locales/current";
import { useFocusRequest } from "../focus";
import { languageSlot, loadLanguage, wording, wordingSlot, wrappingSlot } from "./extensions";
import { FindBar } from "./FindBar";
import { isProse } from "./formats";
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

interface EditorProps {
  node: NodeId;
  session: DocumentSession;
  fileName: string;
  takesFocus?: boolean;
}

export function Editor({ node, session, fileName, takesFocus }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();

  useLayoutEffect(() => {
    session.update({ effects: wrappingSlot.reconfigure(isProse(fileName) ? EditorView.lineWrapping : []) });
  }, [session, fileName]);

  const kind = useCore((state) => state.nodes.get(node)?.kind);
  const spoken = useLanguage();
  useLayoutEffect(() => {
    if (kind) session.update({ effects: wordingSlot.reconfigure(wording(kind)) });
  }, [session, kind, spoken]);

  // A layout effect ends while the editor is still in the page, where its scroll position can be read.
  useLayoutEffect(() => {
    const mounted = mount(session, host.current!);
    setView(mounted);
    return () => unmount(session, mounted);
  }, [session]);

  useLayoutEffect(() => {
    if (takesFocus && !host.current?.contains(document.activeElement)) session.view?.focus();
  }, [session, takesFocus]);

  useEffect(() => {
    let isCurrent = true;
    const use = (language: Extension) => isCurrent && session.update({ effects: languageSlot.reconfigure(language) });
    attempt(loadLanguage(fileName).then(use));
    return () => {
      isCurrent = false;
    };
  }, [session, fileName]);

  useFocusRequest(
    node,
    useCallback(() => session.view?.focus(), [session]),
  );
  const finding = useSyncExternalStore(session.subscribe, () =>
    searchPanelOpen(session.state) ? session.state : null,
  );
  return (
    <>
      <div ref={host} className="isolate min-h-0 flex-1" />
      {view && finding && <FindBar view={view} state={finding} />}
    </>
  );
}
