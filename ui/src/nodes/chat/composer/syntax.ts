// What `@`, `/` and `!` mean in a message.

/** The word that is being typed at the caret, and may be completed. */
export interface Trigger {
  kind: "mention" | "command";
  query: string;
  /** What a completion replaces. */
  start: number;
  end: number;
}

const IN_QUOTES = String.raw`(?:[^"\\\n]|\\.)*`;
/** An `@` inside a word belongs to an address or a version. */
const AT = String.raw`(?<=^|[\s([])@`;
const MENTION = new RegExp(String.raw`${AT}(?:"(${IN_QUOTES})"|([^\s"]+))`, "g");
const UNFINISHED = new RegExp(String.raw`${AT}(?:"(${IN_QUOTES})|([^\s"]*))$`);
const REST_OF_QUOTES = new RegExp(`^${IN_QUOTES}(?<!@)"`);
const PUNCTUATION = ".,;:!?)]";

const unescaped = (quoted: string) => quoted.replace(/\\(["\\])/g, "$1");

function withoutPunctuation(word: string) {
  let end = word.length;
  while (end > 0 && PUNCTUATION.includes(word[end - 1]!)) end--;
  return word.slice(0, end);
}

/** Absent unless the text is for the shell. `![` begins an image in Markdown. */
export const shellCommandIn = (text: string) => (/^!(?!\[\S)/.test(text) ? text.slice(1).trim() : undefined);

/** The first word, if it has the shape of a command. A path has more slashes. */
export function slashCommandIn(text: string): { name: string; rest: string } | undefined {
  const [whole, name] = /^\/([^\s/]+)(?:\s|$)/.exec(text) ?? [];
  return whole && name ? { name, rest: text.slice(whole.length).trim() } : undefined;
}

/** Each name once, in order. */
export function mentionsIn(text: string): string[] {
  if (shellCommandIn(text) !== undefined) return [];
  const names = [...text.matchAll(MENTION)].map(([, quoted, bare]) =>
    bare ? withoutPunctuation(bare) : unescaped(quoted ?? ""),
  );
  return [...new Set(names)].filter((name) => name !== "");
}

export function writeMention(name: string): string {
  const isPlain = !/[\s"]/.test(name) && withoutPunctuation(name) === name;
  return isPlain ? `@${name}` : `@"${name.replace(/["\\]/g, "\\$&")}"`;
}

export function triggerAt(text: string, caret: number): Trigger | undefined {
  if (shellCommandIn(text) !== undefined) return undefined;
  const [before, after] = [text.slice(0, caret), text.slice(caret)];
  const wordEnd = caret + /^\S*/.exec(after)![0].length;
  if (/^\/[^\s/]*$/.test(before)) return { kind: "command", query: before.slice(1), start: 0, end: wordEnd };

  const line = before.slice(before.lastIndexOf("\n") + 1);
  const [whole, quoted, bare] = UNFINISHED.exec(line) ?? [];
  if (whole === undefined) return undefined;
  const start = caret - whole.length;
  if (bare !== undefined) return { kind: "mention", query: bare, start, end: wordEnd };
  const end = caret + (REST_OF_QUOTES.exec(after)?.[0].length ?? 0);
  return { kind: "mention", query: unescaped(quoted ?? ""), start, end };
}

/** How to put words in place of a range so that they touch no others, with a space to go on from. */
export function spaced(text: string, start: number, end: number, words: string) {
  const lead = /[^\s([]/.test(text[start - 1] ?? "") ? " " : "";
  return { start, end: text[end] === " " ? end + 1 : end, text: `${lead}${words} ` };
}
