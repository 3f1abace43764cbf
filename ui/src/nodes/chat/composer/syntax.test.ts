import { expect, test } from "vitest";
import { mentionsIn, shellCommandIn, slashCommandIn, spaced, triggerAt, writeMention } from "./syntax";

test.each([
  ["Compare @a.ts, @src/b.ts and @a.ts.", ["a.ts", "src/b.ts"]],
  ['Read @"my notes/to do.md"!', ["my notes/to do.md"]],
  ["(@a.ts) [@b.ts]\n@.env", ["a.ts", "b.ts", ".env"]],
  ["@node_modules/@types/node", ["node_modules/@types/node"]],
  ["me@example.com, react@19, `@Override` and a lone @ or @.", []],
  ['@"never closed\n"', []],
  ["!curl -d @body.json", []],
])("the mentions in %j are %j", (text, names) => expect(mentionsIn(text)).toEqual(names));

test.each([
  "a.ts",
  "my notes.md",
  'say "hi".txt',
  String.raw`C:\my files\\a`,
  "why?",
  "page (2)",
  "@scope/x",
  "ノート 1",
])("%j is read back as it was written", (name) =>
  expect(mentionsIn(`See ${writeMention(name)}, please.`)).toEqual([name]),
);

/** `|` is the caret. Gives the kind, the query and what a completion would replace. */
function triggerIn(marked: string) {
  const text = marked.replace("|", "");
  const trigger = triggerAt(text, marked.indexOf("|"));
  return trigger && [trigger.kind, trigger.query, text.slice(trigger.start, trigger.end)];
}

test.each([
  ["@|", ["mention", "", "@"]],
  ["one\nsee @ch|eck.sql now", ["mention", "ch", "@check.sql"]],
  ['see @"my no|', ["mention", "my no", '@"my no']],
  ['@"my no|tes.md" now', ["mention", "my no", '@"my notes.md"']],
  ['@"my no| and @"b c"', ["mention", "my no", '@"my no']],
  ["/|", ["command", "", "/"]],
  ["/co|mp now", ["command", "co", "/comp"]],
  ["/review @a|", ["mention", "a", "@a"]],
  ['@"a b"|', undefined],
  ["@a.ts |", undefined],
  ["me@exa|", undefined],
  ["/usr/b|", undefined],
  ["and /co|", undefined],
  ["!ls @|", undefined],
])("at %j the completion is for %j", (marked, trigger) => expect(triggerIn(marked)).toEqual(trigger));

test.each([
  ["!ls -la ", "ls -la"],
  ["!", ""],
  ["![ -f x ] && echo y", "[ -f x ] && echo y"],
  ["![shot](a.png)", undefined],
  [" !important", undefined],
])("the shell command in %j is %j", (text, command) => expect(shellCommandIn(text)).toBe(command));

test.each([
  ["/new", { name: "new", rest: "" }],
  ["/plan  the move\nand more", { name: "plan", rest: "the move\nand more" }],
  ["/etc/hosts is wrong", undefined],
  ["/ or not", undefined],
])("the slash command in %j is %j", (text, command) => expect(slashCommandIn(text)).toEqual(command));

test("inserted words touch no others, and double no space", () => {
  expect(spaced("", 0, 0, "hi")).toEqual({ start: 0, end: 0, text: "hi " });
  expect(spaced("one two", 3, 3, "hi")).toEqual({ start: 3, end: 4, text: " hi " });
  expect(spaced("(@a", 1, 3, "@ab")).toEqual({ start: 1, end: 3, text: "@ab " });
});
