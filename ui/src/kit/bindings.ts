// Which keys an action has now: the ones that the user chose, or else its own.

import { create } from "zustand";
import type { Action } from "./Menu";
import { type Chord, chordOf, isNeededByText, isReserved, readChord, sameChord } from "./shortcuts";

export type Bindable = Pick<Action, "id" | "shortcut" | "alsoOn">;

/** By action, the keys that the user chose, or null for none. */
export type Choices = ReadonlyMap<string, Chord | null>;

export interface Binding extends Chord {
  /** Works only while the canvas itself has the keyboard. */
  isCanvasOnly: boolean;
  isNative?: boolean;
}

export interface BadEntry {
  id: string;
  text: string;
  reason: "unknown" | "unreadable" | "reserved" | "twice";
}

export const useChoices = create<{ choices: Choices; bad: BadEntry[] }>(() => ({ choices: new Map(), bad: [] }));

/** The action that the user gave these keys to. */
export const takerOf = (chord: Chord, choices: Choices) =>
  [...choices].find(([, chosen]) => chosen && sameChord(chosen, chord))?.[0];

/** Reads the `shortcuts` setting, which may have been edited by hand. A bad entry changes nothing. */
export function readChoices(setting: Record<string, string>, isAction: (id: string) => boolean) {
  const choices = new Map<string, Chord | null>();
  const bad: BadEntry[] = [];
  for (const [id, text] of Object.entries(setting)) {
    const chord = text.trim() === "" ? null : readChord(text);
    if (!isAction(id)) bad.push({ id, text, reason: "unknown" });
    else if (chord === undefined) bad.push({ id, text, reason: "unreadable" });
    else if (chord && isReserved(chord)) bad.push({ id, text, reason: "reserved" });
    else if (chord && takerOf(chord, choices)) bad.push({ id, text, reason: "twice" });
    else choices.set(id, chord);
  }
  return { choices, bad };
}

/** The first is the one to show. An action loses those of its own keys that the user gave to another. */
export function bindingsOf({ id, shortcut, alsoOn = [] }: Bindable, choices: Choices): Binding[] {
  const chosen = choices.get(id);
  if (chosen !== undefined) return chosen ? [{ ...chosen, isCanvasOnly: isNeededByText(chosen) }] : [];
  return [...(shortcut ? [shortcut] : []), ...alsoOn]
    .map((it) => ({ ...chordOf(it), isCanvasOnly: Boolean(it.bare || it.onCanvas), isNative: it.native }))
    .filter((it) => !takerOf(it, choices));
}
