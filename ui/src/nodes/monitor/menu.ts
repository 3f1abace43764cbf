// Turns a plugin's menu into rows that keep their identity from one result to the next.

import type { PluginEntry, PluginItem } from "../../ipc/generated";
import { type Chord, isMac, isReserved, readChord } from "../../kit/shortcuts";
import type { TreeRow } from "../../kit/Tree";
import { heightOf } from "./looks";

export interface Branch {
  id: string;
  item: PluginItem;
  hasRule: boolean;
  branches: Branch[];
}

/** Ways to know an item again, the surest first. One that does something is known only by what it does. */
const LIKENESSES: ((item: PluginItem, index: number) => string)[] = [
  ({ text, action }) => `${action} ${text}`,
  ({ text, action }) => action ?? text.replace(/[\d.,]+/g, "0"),
  ({ action }, index) => action ?? `${index}`,
];

let lastId = 0;

/** Plugins give their items no ids, so each takes that of its likeness in the menu `before`. */
export function identify(entries: PluginEntry[], before: Branch[] = []): Branch[] {
  const items = entries.flatMap((entry, index) => {
    if ("separator" in entry) return [];
    return { item: entry, follows: index > 0 && "separator" in entries[index - 1]! };
  });
  const earlier = new Map<number, Branch>();
  const taken = new Set<Branch>();
  for (const likeness of LIKENESSES) {
    const free = new Map<string, Branch[]>();
    for (let index = before.length - 1; index >= 0; index--) {
      const branch = before[index]!;
      const key = likeness(branch.item, index);
      if (!taken.has(branch)) (free.get(key) ?? free.set(key, []).get(key)!).push(branch);
    }
    items.forEach(({ item }, index) => {
      const branch = earlier.has(index) ? undefined : free.get(likeness(item, index))?.pop();
      if (!branch) return;
      earlier.set(index, branch);
      taken.add(branch);
    });
  }
  return items.map(({ item, follows }, index) => ({
    id: earlier.get(index)?.id ?? `${++lastId}`,
    item,
    hasRule: follows && index > 0,
    branches: item.submenu ? identify(item.submenu, earlier.get(index)?.branches) : [],
  }));
}

export interface MenuRow extends TreeRow {
  item: PluginItem;
}

interface View {
  open: ReadonlySet<string>;
  isAltHeld: boolean;
  /** The least height of a row. */
  rowHeight: number;
}

export function rowsOf(branches: Branch[], view: View, level = 1): MenuRow[] {
  return branches.flatMap(({ id, item: usual, hasRule, branches: own }, index) => {
    const alternate = view.isAltHeld ? usual.alternate : undefined;
    const item = alternate ?? usual;
    const inside = alternate ? alternatesOf(id, alternate) : own;
    const isExpanded = inside.length > 0 && !item.disabled ? view.open.has(id) : undefined;
    const height = Math.max(view.rowHeight, heightOf(item));
    const name = item.text.replace(/^[^\p{L}\p{N}]+/u, "");
    const row = { id, item, name, level, position: index + 1, size: branches.length, isExpanded, hasRule, height };
    return isExpanded ? [row, ...rowsOf(inside, view, level + 1)] : row;
  });
}

/** An alternate's own submenu is seen only for a moment, so its items go by their place. */
function alternatesOf(parent: string, { submenu = [] }: PluginItem): Branch[] {
  const placed = (branches: Branch[], prefix: string): Branch[] =>
    branches.map((it, index) => ({
      ...it,
      id: `${prefix}.${index}`,
      branches: placed(it.branches, `${prefix}.${index}`),
    }));
  return placed(identify(submenu), parent);
}

/** Every item that could be reached, in closed submenus too. */
export const itemsIn = (entries: PluginEntry[]): PluginItem[] =>
  entries.flatMap((entry) => {
    if ("separator" in entry) return [];
    const alternates = entry.alternate ? itemsIn([entry.alternate]) : [];
    return [entry, ...alternates, ...(entry.disabled ? [] : itemsIn(entry.submenu ?? []))];
  });

const SPELLINGS: Record<string, string> = { optionoralt: "alt", return: "enter", plus: "=", esc: "escape" };

/** Absent for keys that are not understood, or that move about in the menu. */
export function chordFor({ key }: PluginItem, mac = isMac): Chord | undefined {
  const spell = (word: string) => (word === "cmdorctrl" ? (mac ? "cmd" : "ctrl") : (SPELLINGS[word] ?? word));
  const chord = key === undefined ? undefined : readChord(key.toLowerCase().replace(/[a-z]+/g, spell));
  return chord && !isReserved(chord) ? chord : undefined;
}
