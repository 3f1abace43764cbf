// Ranks labelled items against what was typed.

const LETTER = /[\p{L}\p{N}]/u;

/** Without case or accents. */
const fold = (text: string) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

const isLetter = (text: string, at: number) => LETTER.test(text[at] ?? "");
const startsWord = (text: string, at: number) => !isLetter(text, at - 1) || !isLetter(text, at);

/** How well `part` occurs in one piece: 3 as whole words, 2 from the start of a word, 1 inside one, or 0. */
function occurrence(text: string, part: string): number {
  let best = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    best = Math.max(best, !startsWord(text, at) ? 1 : isLetter(text, at + part.length) ? 2 : 3);
  }
  return best;
}

/**
 * Whether the letters abbreviate the text, as "ztf" and "zmfit" do "zoom to fit". Each word that is used gives its
 * first letter, or nearly every long label would match.
 */
function abbreviates(text: string, letters: string): boolean {
  // How many letters the words so far can account for.
  const counts = new Set([0]);
  for (const word of text.split(/[^\p{L}\p{N}]+/u)) {
    for (let count of [...counts].filter((it) => word !== "" && word[0] === letters[it])) {
      for (const letter of word.split("")) if (letter === letters[count]) counts.add(++count);
    }
  }
  return letters !== "" && counts.has(letters.length);
}

/** Zero if it does not match. Within one way of matching, the shorter text wins. */
function score(label: string, query: string, words: string[], letters: string): number {
  const text = fold(label);
  const brevity = 1 / (2 + text.length);
  if (text === query) return 10;
  const whole = occurrence(text, query);
  if (whole > 1) return 4 + whole + (text.startsWith(query) ? 0.5 : 0) + brevity;
  const apart = Math.min(...words.map((word) => occurrence(text, word)));
  if (apart > 1) return 4 + brevity;
  if (apart > 0) return 3 + brevity;
  return abbreviates(text, letters) ? 2 + brevity : 0;
}

/** The items that match by their label, `name` or `alias`, best first. An empty query keeps them all, in order. */
export function search<T extends { label: string; name?: string; alias?: string }>(items: T[], typed: string): T[] {
  const words = fold(typed).trim().split(/\s+/);
  const query = words.join(" ");
  if (query === "") return items;
  const letters = query.replace(/[^\p{L}\p{N}]/gu, "");
  const rate = (text?: string) => (text === undefined ? 0 : score(text, query, words, letters));
  return items
    .map((item) => ({ item, rank: Math.max(rate(item.label), rate(item.name), rate(item.alias)) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .map(({ item }) => item);
}
