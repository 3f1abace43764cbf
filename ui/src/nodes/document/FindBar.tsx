// The bar that searches an editor's text, and replaces in it.

import {
  closeSearchPanel,
  findNext,
  findPrevious,
  getSearchQuery,
  replaceAll,
  replaceNext,
  SearchQuery,
  setSearchQuery,
} from "@codemirror/search";
import type { EditorState, Text } from "@codemirror/state";
import { EditorView, runScopeHandlers } from "@codemirror/view";
import clsx from "clsx";
import { CaseSensitive, ChevronDown, ChevronUp, Regex, WholeWord, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton } from "../../kit/Button";
import { t } from "../../locales";

const MAX_COUNTED = 1000;
/** Longer text is searched only on Enter, since going through it at every key would hold up the typing. */
const MAX_LIVE_LENGTH = 2 ** 20;

const OPTIONS = [
  ["caseSensitive", CaseSensitive],
  ["wholeWord", WholeWord],
  ["regexp", Regex],
] as const;

/** Where the matches start. */
function startsOf(query: SearchQuery, doc: Text): number[] | undefined {
  if (!query.valid || doc.length > MAX_LIVE_LENGTH) return undefined;
  const starts: number[] = [];
  const cursor = query.getCursor(doc);
  for (let it = cursor.next(); !it.done && starts.length < MAX_COUNTED; it = cursor.next()) starts.push(it.value.from);
  return starts;
}

function describe(query: SearchQuery, starts: number[] | undefined, at: number): string {
  if (!starts) return query.search === "" || query.valid ? "" : t("viewers.find.invalid");
  const total = starts.length;
  if (total === 0) return t("terminal.find.none");
  if (total === MAX_COUNTED) return t("terminal.find.many", { total });
  return starts.includes(at) ? t("terminal.find.position", { position: starts.indexOf(at) + 1, total }) : String(total);
}

function change(view: EditorView, changes: Partial<ConstructorParameters<typeof SearchQuery>[0]>) {
  const { state } = view;
  const query = new SearchQuery({ ...getSearchQuery(state), ...changes });
  view.dispatch({ effects: setSearchQuery.of(query) });
  if ("replace" in changes || !query.valid || state.doc.length > MAX_LIVE_LENGTH) return;
  const nearest = [state.selection.main.from, 0]
    .map((from) => query.getCursor(state, from).next())
    .find((it) => !it.done);
  if (!nearest) return;
  const { from, to } = nearest.value;
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from) });
}

/** Draws into the panel that the search extension has opened in `view`. */
export function FindBar({ view, state }: { view: EditorView; state: EditorState }) {
  const input = useRef<HTMLInputElement>(null);
  const query = getSearchQuery(state);
  const starts = useMemo(() => startsOf(query, state.doc), [query, state.doc]);

  useEffect(() => {
    // A bar that was left open must not take the keyboard when its node comes back into view.
    if (!view.hasFocus) return;
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, [view]);

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, nativeEvent, target } = event;
    if (nativeEvent.isComposing) return;
    if (key === "Enter" && target instanceof HTMLInputElement) {
      (target !== input.current ? replaceNext : shiftKey ? findPrevious : findNext)(view);
    } else if (!runScopeHandlers(view, nativeEvent, "search-panel")) return;
    event.preventDefault();
  }

  const panel = view.dom.querySelector("[data-find]");
  const hasNone = !query.valid || starts?.length === 0;
  const field = (name: "search" | "replace") => ({
    value: query[name],
    spellCheck: false,
    "aria-label": t(`viewers.find.${name}`),
    placeholder: t(`viewers.find.${name}`),
    onChange: ({ target }: { target: HTMLInputElement }) => change(view, { [name]: target.value }),
    className: "h-6 w-0 flex-1 outline-none",
  });
  const box = "flex min-w-0 flex-1 items-center rounded-md border bg-surface ps-2 has-[input:focus]:border-accent";
  const bar = (
    <div role="search" onKeyDown={onKeyDown} className="@container flex flex-col gap-1 p-1 font-sans text-sm">
      <div className="flex items-center">
        <div className={clsx(box, "me-1")}>
          {/* The search extension looks for this attribute, to focus the field again. */}
          <input ref={input} main-field="true" {...field("search")} />
          <output className={clsx("px-1 text-xs tabular-nums @max-xs:sr-only", hasNone ? "text-danger" : "text-faint")}>
            {describe(query, starts, state.selection.main.from)}
          </output>
          {OPTIONS.map(([option, icon]) => (
            <span key={option} className="flex *:aria-pressed:bg-selection *:aria-pressed:text-ink">
              <IconButton
                small
                icon={icon}
                label={t(`viewers.find.${option}`)}
                aria-pressed={query[option]}
                onClick={() => change(view, { [option]: !query[option] })}
              />
            </span>
          ))}
        </div>
        <IconButton
          small
          icon={ChevronUp}
          label={t("viewers.find.previous")}
          disabled={hasNone}
          onClick={() => findPrevious(view)}
        />
        <IconButton
          small
          icon={ChevronDown}
          label={t("viewers.find.next")}
          disabled={hasNone}
          onClick={() => findNext(view)}
        />
        <IconButton small icon={X} label={t("terminal.find.close")} onClick={() => closeSearchPanel(view)} />
      </div>
      {!state.readOnly && (
        <div className="flex items-center gap-1">
          <div className={box}>
            <input {...field("replace")} />
          </div>
          <Button small look="quiet" disabled={hasNone} onClick={() => replaceNext(view)}>
            {t("viewers.find.replaceOne")}
          </Button>
          <Button small look="quiet" disabled={hasNone} onClick={() => replaceAll(view) && view.focus()}>
            {t("viewers.find.replaceAll")}
          </Button>
        </div>
      )}
    </div>
  );
  return panel && createPortal(bar, panel);
}
