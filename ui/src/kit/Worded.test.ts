import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { splitAtCode, Worded } from "./Worded";

test.each([
  ["The provider `local` needs `base_url`.", ["The provider ", "local", " needs ", "base_url", "."]],
  ["`pi` exited", ["", "pi", " exited"]],
])("%j has code", (text, parts) => expect(splitAtCode(text)).toEqual(parts));

test.each(["No rule to make `all', needed by `test'.", "looking for matching ``'", "```\nx\n```", "One ` alone"])(
  "%j stays as it is",
  (text) => expect(splitAtCode(text)).toEqual([text]),
);

test("markup stays text", () => {
  const html = renderToStaticMarkup(createElement(Worded, { text: "<b>No</b> `<img src=x>`" }));
  expect(html).toMatch(/^<bdi>&lt;b&gt;No&lt;\/b&gt; <code [^>]*>&lt;img src=x&gt;<\/code><\/bdi>$/);
});
