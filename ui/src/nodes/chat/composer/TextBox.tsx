// The text of the composer: it grows with what is written, and gives the keys their meanings.

import clsx from "clsx";
import { type ClipboardEvent, type KeyboardEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { holdsText, readPaste } from "../../../canvas/transfer/copying";
import { isDesktop, type NodeId } from "../../../ipc";
import { ErrorText } from "../../../kit/notices";
import { isMac, matches } from "../../../kit/shortcuts";
import { t } from "../../../locales";
import { Completions } from "./Completions";
import { draftOf } from "./drafts";
import { walkHistory } from "./history";
import { attachFiles } from "./intake";
import { send } from "./sending";
import { shellCommandIn, triggerAt } from "./syntax";
import { useCompletion } from "./useCompletion";

/** More than this fills the box at any width, so the rest need not be laid out twice. */
const MEASURED_CHARS = 4000;

const isTouch = () => matchMedia("(pointer: coarse)").matches;

/** Safari ends a composition before the Enter that ends it, and marks that key only by its code. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) => nativeEvent.isComposing || nativeEvent.keyCode === 229;

/** Whether the arrow has no line to move the caret to. */
function isAtEdge(field: HTMLTextAreaElement, key: string) {
  const { value, selectionStart, selectionEnd } = field;
  if (selectionStart !== selectionEnd) return false;
  const beyond = key === "ArrowUp" ? value.slice(0, selectionStart) : value.slice(selectionEnd);
  const wraps = field.scrollHeight / parseFloat(getComputedStyle(field).lineHeight) >= value.split("\n").length + 1;
  return beyond === "" || (!beyond.includes("\n") && !wraps);
}

/** WebKitGTK keeps a field's history, but has no keys for it. */
function takeUndo(event: KeyboardEvent): boolean {
  if (!isDesktop || isMac) return false;
  const is = (code: string, shift = false) => matches(event, { code, onCanvas: true, shift });
  const command = is("KeyZ") ? "undo" : is("KeyZ", true) || is("KeyY") ? "redo" : undefined;
  if (command) document.execCommand(command);
  return command !== undefined;
}

export function TextBox({ node, placeholder }: { node: NodeId; placeholder: string }) {
  const draft = draftOf(node);
  const { text, recall } = useStore(draft.store);
  const field = useRef<HTMLTextAreaElement>(null);
  /** Absent while there is a selection, or the keyboard is elsewhere. */
  const [caret, setCaret] = useState<number>();
  const isRecalled = text === recall?.message;
  const completion = useCompletion(node, caret === undefined || isRecalled ? undefined : triggerAt(text, caret));
  const listId = useId();
  const isListed = completion.items.length > 0;

  useLayoutEffect(() => {
    const area = field.current!;
    area.setSelectionRange(area.value.length, area.value.length);
    area.scrollTop = area.scrollHeight;
  }, [recall?.message]);

  const followCaret = ({ currentTarget: { selectionStart, selectionEnd } }: { currentTarget: HTMLTextAreaElement }) =>
    setCaret(selectionStart === selectionEnd ? selectionEnd : undefined);

  function takeKey(event: KeyboardEvent<HTMLTextAreaElement>): boolean {
    const { key, shiftKey, altKey, repeat, currentTarget } = event;
    const isChord = event.ctrlKey || event.metaKey;
    if (key === "Enter" && (shiftKey || altKey || (isTouch() && !isChord))) return false;
    // A key that is held down must not complete a word and then send it.
    if (key === "Enter" && repeat) return true;
    if (takeUndo(event)) return true;
    if (completion.takeKey(event, () => send(node))) return true;
    if (key === "Enter") {
      send(node, { steer: isChord });
      return true;
    }
    const by = key === "ArrowUp" ? 1 : key === "ArrowDown" && recall ? -1 : undefined;
    if (!by || shiftKey || altKey || isChord) return false;
    if (!(isRecalled && currentTarget.selectionStart === text.length) && !isAtEdge(currentTarget, key)) return false;
    void walkHistory(node, by);
    return true;
  }

  function onPaste({ nativeEvent }: ClipboardEvent) {
    const { inEvent, whole } = readPaste(nativeEvent);
    if (holdsText(inEvent)) return;
    if (inEvent.files.length > 0) nativeEvent.preventDefault();
    void whole.then(({ files }) => (files.length > 0 ? attachFiles(node, files) : undefined));
  }

  const type = clsx(
    "px-2.5 pt-2 pb-1 leading-5 wrap-break-word whitespace-pre-wrap",
    // A phone zooms in on a smaller field.
    "pointer-coarse:text-[16px] pointer-coarse:leading-6",
    shellCommandIn(text) !== undefined && "font-mono [font-variant-ligatures:none]",
  );
  return (
    <>
      {isListed && <Completions id={listId} completion={completion} />}
      <div className="relative flex min-h-8 shrink">
        <div aria-hidden className={clsx(type, "invisible max-h-53 min-w-0 flex-1 overflow-hidden")}>
          {text.slice(0, MEASURED_CHARS)}
          {"\u200b"}
        </div>
        <textarea
          ref={field}
          data-composer-of={node}
          value={text}
          placeholder={placeholder}
          aria-label={t("composer.label")}
          aria-autocomplete="list"
          aria-controls={isListed ? listId : undefined}
          aria-activedescendant={isListed ? `${listId}-${completion.index}` : undefined}
          dir="auto"
          spellCheck={false}
          autoCapitalize={shellCommandIn(text) === undefined ? undefined : "off"}
          onChange={(event) => {
            draft.write(event.target.value);
            followCaret(event);
          }}
          onSelect={followCaret}
          onBlur={() => setCaret(undefined)}
          onKeyDown={(event) => !isComposing(event) && takeKey(event) && event.preventDefault()}
          onPaste={onPaste}
          className={clsx(type, "absolute inset-0 size-full resize-none outline-none select-text placeholder:truncate")}
        />
      </div>
      {completion.error && (
        <div className="px-2.5">
          <ErrorText error={completion.error} />
        </div>
      )}
    </>
  );
}
