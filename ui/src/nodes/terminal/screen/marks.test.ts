// The core's marks, parsed by a real, headless xterm.js.

import { Terminal } from "@xterm/headless";
import { expect, test } from "vitest";
import { Marks } from "./marks";

const mark = (...fields: unknown[]) => `\x1b]7771;${fields.join(";")}\x1b\\`;

async function setUp(...stream: string[]) {
  const terminal = new Terminal({ allowProposedApi: true, cols: 10, rows: 5, scrollback: 10 });
  const marks = new Marks(terminal, () => {});
  const write = (text: string) => new Promise<void>((parsed) => terminal.write(text.replaceAll("\n", "\r\n"), parsed));
  await write(stream.join(""));
  const listed = () => marks.list().map((it) => [it.start.line, it.author, it.code, marks.output(it)]);
  return { write, listed };
}

test("a wrapped command is marked on its first row, and its output is joined and ends before the prompt", async () => {
  const { listed } = await setUp(
    "$ a long command\n> more\n",
    mark("command", 1, 2, 2, "", "A;B"),
    "12345678 9 wraps\nend",
    mark("end", 1, 0, 3, 2),
    "$ ",
  );
  expect(listed()).toEqual([[0, "A;B", 2, "12345678 9 wraps\nend"]]);
});

test("a command without an end has the output up to the next, and an end without its command is ignored", async () => {
  const { listed } = await setUp(
    "$ a\none\n$ b\ntwo\n",
    mark("end", 1, 4, 0, 0),
    mark("command", 2, 4, 1, 0, ""),
    mark("command", 3, 2, 1, "", ""),
  );
  expect(listed()).toEqual([
    [0, "", 0, "one"],
    [2, "", undefined, "two"],
  ]);
});

test("a command that printed nothing does not get the next prompt as its output", async () => {
  const { listed } = await setUp("$ true\n", mark("command", 1, 1, 1, "", ""), mark("end", 1, 0, 0, 0), "$ typing");
  expect(listed()).toEqual([[0, "", 0, ""]]);
});

test.each([
  ["50%", "50%"],
  ["50\x1b[1;7m%\x1b[m", "50"],
])("of the output %j, %j is the program's own", async (printed, own) => {
  const { listed } = await setUp("$ a\n", mark("command", 1, 1, 1, "", ""), `${printed}\n`, mark("end", 1, 0, 0, 0));
  expect(listed()).toEqual([[0, "", 0, own]]);
});

test.each([
  ["the history overflows", "\n".repeat(20)],
  ["the screen is cleared", "\x1b[H\x1b[2J"],
  ["the terminal is reset", "\x1bc"],
])("a mark goes with its line when %s", async (_, text) => {
  const { write, listed } = await setUp("$ a\n", mark("command", 1, 1, 1, "", ""));
  expect(listed()).toHaveLength(1);
  await write(text);
  expect(listed()).toEqual([]);
});
