import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { blocksOf } from "./blocks";

const html = (text: string) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)).replaceAll(">\n<", "><");

function streamed(text: string, step: number) {
  let blocks = [""];
  for (let end = step; end < text.length + step; end += step) blocks = blocksOf(text.slice(0, end), blocks);
  return blocks;
}

test.each([
  ["paragraphs and headings", "# One\n\nTwo\nlines\n\nThree\n===\n\n---\n\nFour\n", 5],
  ["a fence with blank lines", "Before\n\n```js\na\n\n\nb\n```\n\nAfter\n", 3],
  ["a loose list", "1. a\n\n2. b\n\n   more\n\n10. c\n\nAfter\n", 2],
  ["a fence in a list", "- ```\n  a\n\n  b\n  ```\n\n```\nc\n\nd\n```\n", 2],
  ["indented code", "Before\n\n    a\n\n    b\n\nAfter\n", 3],
  ["a table", "| a | b |\n| - | - |\n| 1 | 2 |\n\nAfter\n", 2],
  ["a link that is defined later", "See [it].\n\nMore\n\n[it]: https://example.com", 1],
  ["a footnote", "So[^1].\n\nMore\n\n[^1]: Or so they say.", 1],
  ["code that looks like a definition", "Before\n\n```ts\n[key: string]: number\n```\n\nAfter\n", 3],
  ["Windows line ends", "One\r\n\r\nTwo\r\n", 2],
])("%s read the same in pieces as whole", (_, text, count) => {
  for (const step of [1, 3, 7]) {
    const blocks = streamed(text, step);
    expect(blocks.join("")).toBe(text);
    expect(blocks.map(html).join("")).toBe(html(text));
  }
  expect(streamed(text, 1)).toHaveLength(count);
});

test("text that was replaced starts again", () => {
  expect(blocksOf("Other", ["One\n\n", "Two"])).toEqual(["Other"]);
});
