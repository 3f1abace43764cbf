// A file that the editor cannot hold: a binary one says so, and a very large one is read a window at a time.

import { defaultKeymap } from "@codemirror/commands";
import { searchPanelOpen } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { Binary, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, FileX } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { type ApiError, core, type FileWindow, type NodeId } from "../../../ipc";
import { IconButton } from "../../../kit/Button";
import { Failed, Placeholder } from "../../../kit/notices";
import { baseName } from "../../../kit/paths";
import { t } from "../../../locales";
import { useFocusRequest } from "../../focus";
import { describeSize } from "../bytes";
import { look, searching } from "../extensions";
import { FindBar } from "../FindBar";
import type { OnDisk } from "../formats";
import { Blank, Footer, useFollowing } from "./parts";

/** Less than a window, so that a step back skips no line. */
const STEP_BACK = 192 * 1024;

export function Uneditable({ node, problem }: { node: OnDisk; problem: ApiError }) {
  const { id, path } = node;
  const inspect = useCallback(() => core.call("files_inspect", { path }), [path]);
  const { data: facts, error } = useFollowing(id, inspect);
  if (!facts && !error) return <Blank />;
  if (facts?.is_text === false) {
    return (
      <Placeholder
        icon={Binary}
        text={t("viewers.binary", { name: baseName(path), size: describeSize(facts.bytes) })}
      />
    );
  }
  return facts && problem.code === "too_large" ? (
    <Windows node={node} />
  ) : (
    <Placeholder icon={FileX} text={problem.message} />
  );
}

function Windows({ node: { id, path } }: { node: OnDisk }) {
  const [offset, setOffset] = useState(0);
  const read = useCallback(() => core.call("files_window", { path, offset }), [path, offset]);
  const { data: shown, error, reload } = useFollowing(id, read);
  if (error) return <Failed icon={FileX} error={error} retry={reload} />;
  if (!shown) return <Blank />;

  const { start, end, bytes } = shown;
  const last = Math.max(0, bytes - STEP_BACK);
  const step = (name: "first" | "previous" | "next" | "last", to: number, disabled: boolean) => ({
    small: true,
    disabled,
    label: t(`viewers.large.${name}`),
    onClick: () => setOffset(Math.max(0, to)),
  });
  return (
    <>
      <Excerpt node={id} shown={shown} />
      <Footer facts={[t("viewers.large.position", { at: describeSize(start), size: describeSize(bytes) })]}>
        <IconButton icon={ChevronFirst} {...step("first", 0, start === 0)} />
        <IconButton icon={ChevronLeft} {...step("previous", Math.min(start, offset) - STEP_BACK, start === 0)} />
        <IconButton icon={ChevronRight} {...step("next", end, end >= bytes)} />
        <IconButton icon={ChevronLast} {...step("last", last, end >= bytes)} />
        <input
          type="range"
          aria-label={t("viewers.large.slider")}
          max={100}
          value={Math.round((offset / last) * 100)}
          onChange={({ target }) => setOffset(Math.round((target.valueAsNumber / 100) * last))}
          className="ms-2 w-0 flex-1 accent-accent"
        />
      </Footer>
    </>
  );
}

function Excerpt({ node, shown: { text, start } }: { node: NodeId; shown: FileWindow }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const [finding, setFinding] = useState<{ view: EditorView; state: EditorState }>();

  useEffect(() => {
    const mounted = (view.current = new EditorView({
      parent: host.current!,
      extensions: [
        look(t("kinds.file")),
        searching,
        keymap.of(defaultKeymap),
        EditorState.readOnly.of(true),
        EditorView.updateListener.of(({ view, state }) =>
          setFinding(searchPanelOpen(state) ? { view, state } : undefined),
        ),
      ],
    }));
    return () => mounted.destroy();
  }, []);

  useEffect(() => {
    const { state, dispatch } = view.current!;
    dispatch({ changes: { from: 0, to: state.doc.length, insert: text } });
  }, [text]);
  useEffect(() => view.current!.dispatch({ selection: { anchor: 0 }, scrollIntoView: true }), [start]);

  useFocusRequest(
    node,
    useCallback(() => view.current?.focus(), []),
  );
  return (
    <>
      <div ref={host} className="isolate min-h-0 flex-1" />
      {finding && <FindBar {...finding} />}
    </>
  );
}
