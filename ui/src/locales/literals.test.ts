import { parseSync, Visitor } from "vite";
import { expect, test } from "vitest";

const SOURCES = import.meta.glob<string>(["../**/*.{ts,tsx}", "!../locales/**", "!../**/*.test.ts"], {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The attributes and properties that people read. */
const SHOWN = /^(aria-label|alt|title|label|placeholder|hint|description|text|message)$/;
const SAYERS = /^(toast|notifyDesktop)$/;
/** A capitalised word, other than a key's name in a shortcut. */
const PROSE = /\b[A-Z][a-z]+\b(?!\+)/;

/** Words that would be shown without passing through `t()`. */
function literalsIn(path: string, source: string): string[] {
  const found: string[] = [];
  function check(node) {
    if (node?.type === "JSXExpressionContainer") check(node.expression);
    if (node?.type === "ConditionalExpression") [node.consequent, node.alternate].forEach(check);
    if (node?.type === "LogicalExpression") check(node.right);
    if (node?.type === "Literal" || node?.type === "TemplateLiteral") {
      const text = node.quasis?.map((it) => it.value.raw).join("…") ?? node.value;
      if (PROSE.test(text)) found.push(text);
    }
  }
  new Visitor({
    JSXText: ({ value }) => /\p{L}{2}/u.test(value) && found.push(value.trim()),
    JSXElement: ({ children }) => children.forEach(check),
    JSXAttribute: ({ name, value }) => SHOWN.test(name.name) && check(value),
    Property: ({ key, value }) => SHOWN.test(key.name ?? key.value) && check(value),
    CallExpression: (call) => SAYERS.test(call.callee.name) && call.arguments.forEach(check),
  }).visit(parseSync(path, source).program);
  return found;
}

test("words are found in elements, attributes, properties and notices", () => {
  const source = `toast(\`Saved \${name}\`); ({ label: "Open", id: "Open" });
    <p title={isOn ? "On" : t("off")} className="Wide">some text {count > 0 && "More"}</p>`;
  expect(literalsIn("a.tsx", source).toSorted()).toEqual(["More", "On", "Open", "Saved …", "some text"]);
});

test("the UI's source has no English of its own", { timeout: 60_000 }, () => {
  expect(Object.keys(SOURCES)).toContain("../main.tsx");
  const found = Object.entries(SOURCES).flatMap(([path, source]) =>
    literalsIn(path, source).map((text) => `${path}: ${text}`),
  );
  expect(found).toEqual([]);
});
