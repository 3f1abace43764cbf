// Ranks labelled items against what was typed.

import { defaultFilter } from "cmdk";

/** The items that match, best first. An empty query keeps them all, in order. */
export function search<T extends { label: string }>(items: T[], query: string): T[] {
  if (query.trim() === "") return items;
  return items
    .map((item) => ({ item, score: defaultFilter(item.label, query.trim()) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
