// Lists every action with its keys, and lets the user change them.

import { Keyboard, RotateCcw, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { core } from "../../ipc";
import { useCore } from "../../ipc/store";
import { bindingsOf, takerOf, useChoices } from "../../kit/bindings";
import { Button, IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Keys } from "../../kit/Keys";
import type { Action } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { closeOverlay, openOverlay } from "../../kit/overlay";
import { search } from "../../kit/search";
import { SEARCH_FIELD, SearchHeader } from "../../kit/SearchHeader";
import { type Chord, chordOf, isReserved, pressed, sameChord, writeChord } from "../../kit/shortcuts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { type Entry, listBindable, listFixed } from "./catalogue";
import { describeBad } from "./choices";

export const shortcutsAction = (): Action => ({
  id: "shortcuts",
  label: t("navigation.keys.open"),
  icon: Keyboard,
  shortcut: { code: "Slash" },
  run: () => openOverlay(<ShortcutsDialog />),
});

const HEADING = "px-2 pt-2 pb-1 text-xs font-medium text-faint";

/** By action, its new keys as they are written. `undefined` gives it back its own. */
type Changes = Record<string, string | undefined>;

/** The row that is listening for keys, and the last ones that it could not simply take. */
interface Recording {
  id: string;
  refused?: Chord;
  clash?: { chord: Chord; holder: Entry };
}

function store(changes: Changes) {
  const all = Object.entries({ ...useCore.getState().settings.shortcuts, ...changes });
  const kept = all.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return core.call("settings_set", { shortcuts: Object.fromEntries(kept) });
}

function ShortcutsDialog() {
  const [groups] = useState(listBindable);
  const entries = groups.flatMap(([, all]) => all);
  const { choices, bad } = useChoices();
  const [query, setQuery] = useState("");
  const [recording, setRecording] = useState<Recording>();
  const { submit: save, error } = useSubmit(store);
  const field = useRef<HTMLInputElement>(null);

  const named = entries.map((it) => ({ ...it, name: bindingsOf(it, choices).map((keys) => writeChord(keys))[0] }));
  const shown = query.trim() === "" ? groups : [["", search(named, query)] as const];
  const fixed = listFixed()
    .map(([heading, all]) => [heading, search(all, query)] as const)
    .filter(([, all]) => all.length > 0);

  /** Up and Down go from row to row, past each one's other buttons. */
  function onKeyDown({ key, currentTarget, target, nativeEvent }: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (!step || nativeEvent.isComposing) return;
    nativeEvent.preventDefault();
    const rows = [...currentTarget.querySelectorAll("[data-action]")];
    const next = rows[rows.findIndex((row) => row.contains(target as Node)) + step];
    (next?.querySelector("button") ?? field.current)?.focus();
  }

  function onEscape(event: Event) {
    if (!recording) return;
    event.preventDefault();
    setRecording(undefined);
  }

  return (
    <Dialog wide title={t("navigation.keys.title")} onEscape={onEscape}>
      <div onKeyDown={onKeyDown} className="flex max-h-[72vh] flex-col">
        <SearchHeader>
          <input
            ref={field}
            aria-label={t("navigation.keys.search")}
            placeholder={t("navigation.keys.search")}
            spellCheck={false}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            className={SEARCH_FIELD}
          />
        </SearchHeader>
        <div className="min-h-0 scroll-py-8 overflow-y-auto p-2">
          {bad.map((entry) => (
            <div key={entry.id} className="mb-1 flex items-center gap-2 rounded-md bg-danger/10 py-1 pe-1 ps-2 text-sm">
              <p className="flex-1 wrap-anywhere">{t("navigation.keys.ignored", { problem: describeBad(entry) })}</p>
              <Button small onClick={() => (field.current?.focus(), save({ [entry.id]: undefined }))}>
                {t("navigation.keys.removeEntry")}
              </Button>
            </div>
          ))}
          {shown.map(([heading, all]) => (
            <div key={heading}>
              {heading && <h3 className={HEADING}>{heading}</h3>}
              {all.length + fixed.length === 0 && (
                <p className="px-2 py-6 text-center text-muted">{t("common.noMatch")}</p>
              )}
              {all.map((entry) => (
                <Row
                  key={entry.id}
                  entry={entry}
                  others={entries.filter(({ id }) => id !== entry.id)}
                  recording={recording?.id === entry.id ? recording : undefined}
                  setRecording={setRecording}
                  save={save}
                />
              ))}
            </div>
          ))}
          {fixed.map(([heading, all]) => (
            <div key={heading}>
              <h3 className={HEADING}>{heading}</h3>
              {all.map(({ label, chord }) => (
                <div key={label} className="flex h-8 items-center justify-between gap-1 ps-2 pe-16">
                  {label}
                  <Keys chord={chord} />
                </div>
              ))}
            </div>
          ))}
        </div>
        <div className="flex shrink-0 items-center gap-2 border-t py-2 pe-2 ps-4">
          <div className="flex-1 text-sm text-faint">
            {error ? <ErrorText error={error} /> : t("navigation.keys.hint")}
          </div>
          <Button onClick={closeOverlay}>{t("navigation.keys.done")}</Button>
        </div>
      </div>
    </Dialog>
  );
}

interface RowProps {
  entry: Entry;
  others: Entry[];
  recording?: Recording;
  setRecording(recording?: Recording): void;
  save(changes: Changes): void;
}

function Row({ entry, others, recording, setRecording, save }: RowProps) {
  const { id, label, shortcut } = entry;
  const { choices } = useChoices();
  const [binding] = bindingsOf(entry, choices);
  const recorder = useRef<HTMLButtonElement>(null);

  function change(changes: Changes) {
    setRecording(undefined);
    save(changes);
    // The button that was pressed may be about to go.
    recorder.current?.focus();
  }

  function take(chord: Chord, holder?: Entry) {
    const isOwn = shortcut && sameChord(chordOf(shortcut), chord);
    // An action loses its own keys by itself, and has them again once they are free.
    const freed = holder && choices.has(holder.id) ? { [holder.id]: "" } : {};
    change({ ...freed, [id]: isOwn ? undefined : writeChord(chord) });
  }

  function record(event: KeyboardEvent) {
    const isPlain = !event.ctrlKey && !event.altKey && !event.metaKey;
    if (!recording || (isPlain && event.key === "Tab")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat || event.key === "Escape" || /^(Control|Shift|Alt|Meta|OS|Super)/.test(event.code)) return;
    if (recording.clash && isPlain && event.key === "Enter") return take(recording.clash.chord, recording.clash.holder);
    const chord = pressed(event);
    const holder = others.find((other) => bindingsOf(other, choices).some((it) => sameChord(it, chord)));
    if (isReserved(chord)) setRecording({ id, refused: chord });
    else if (holder) setRecording({ id, clash: { chord, holder } });
    else take(chord);
  }

  function note(): string | undefined {
    const { refused, clash } = recording ?? {};
    if (refused) return t("navigation.keys.reserved", { keys: writeChord(refused) });
    if (clash) return t("navigation.keys.clash", { keys: writeChord(clash.chord), action: clash.holder.label });
    if (choices.has(id)) {
      return binding?.isCanvasOnly ? t("navigation.keys.needed", { keys: writeChord(binding) }) : undefined;
    }
    const own = shortcut && chordOf(shortcut);
    const taker = own && others.find((other) => other.id === takerOf(own, choices));
    return taker && t("navigation.keys.lost", { keys: writeChord(own), action: taker.label });
  }

  const { clash } = recording ?? {};
  return (
    <div
      data-action={id}
      onBlur={({ currentTarget, relatedTarget }) =>
        recording && !currentTarget.contains(relatedTarget) && setRecording()
      }
      className="rounded-md pe-1 ps-2 focus-within:bg-hover hover:bg-hover"
    >
      <div className="flex h-8 items-center gap-1">
        <span dir="auto" title={id} className="flex-1 truncate">
          {label}
        </span>
        <button
          ref={recorder}
          type="button"
          onClick={({ currentTarget }) => {
            // Safari does not give the keyboard to a button that is clicked.
            currentTarget.focus();
            setRecording(recording ? undefined : { id });
          }}
          onKeyDown={record}
          // Space presses a button as it comes up.
          onKeyUp={(event) => recording && event.preventDefault()}
          className="relative flex h-6 min-w-16 items-center justify-end rounded-md border border-transparent px-0.5 text-sm text-faint hover:border-line-strong"
        >
          <span className="sr-only">{t("navigation.keys.change", { action: label })}</span>
          {recording ? (
            <span className="px-2 text-accent">{t("navigation.keys.press")}</span>
          ) : binding ? (
            <Keys chord={binding} />
          ) : (
            <span className="px-1">{t("navigation.keys.none")}</span>
          )}
        </button>
        <span className="flex w-6">
          {binding && (
            <IconButton
              small
              icon={X}
              label={t("navigation.keys.unbind", { action: label })}
              onClick={() => change({ [id]: shortcut ? "" : undefined })}
            />
          )}
        </span>
        <span className="flex w-6">
          {choices.has(id) && (
            <IconButton
              small
              icon={RotateCcw}
              label={t("navigation.keys.reset", { action: label })}
              onClick={() => change({ [id]: undefined })}
            />
          )}
        </span>
      </div>
      <div role="status" className="flex items-center gap-2 text-sm text-muted not-empty:pb-1.5">
        {note() && <p className="flex-1">{note()}</p>}
        {clash && (
          <Button small onMouseDown={(event) => event.preventDefault()} onClick={() => take(clash.chord, clash.holder)}>
            {t("navigation.keys.take")}
          </Button>
        )}
      </div>
    </div>
  );
}
