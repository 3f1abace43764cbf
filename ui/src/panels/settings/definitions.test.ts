import { expect, test } from "vitest";
import { readForm, showField } from "./definitions";

test("a command is shown with its args, and replaces both when it is typed", () => {
  const written = { command: "my server", args: ["it's", ""], type: "stdio" };
  const command = showField(written, "command");
  expect(readForm(written, {}).definition).toEqual(written);
  expect(readForm(written, { command }).definition).toEqual({ command: ["my server", "it's", ""], type: "stdio" });
});

test("each field is read in its own way, and an empty one is removed", () => {
  const typed = {
    cwd: " ",
    env: "A=b=c\n\n B = \nX-Team: shop",
    timeout_ms: "500",
    read_only: "find, get",
    schema: "{}",
  };
  expect(readForm({ cwd: "." }, typed)).toEqual({
    definition: { env: { A: "b=c", B: "", "X-Team": "shop" }, timeout_ms: 500, read_only: ["find", "get"], schema: {} },
    problems: {},
  });
  expect(readForm({}, { read_only: "*" }).definition).toEqual({ read_only: true });
});

test("a model's answers and prices are shown as they are read, and what is automatic is left out", () => {
  const written = { vision: false, tools: true, price: { input: 0.15, output: 6, cache_read: 1e-7 } };
  const typed = { vision: showField(written, "vision"), price: showField(written, "price"), tools: "" };
  expect(readForm(written, typed)).toEqual({ definition: { vision: false, price: written.price }, problems: {} });
});

test("a text that cannot be read is a problem of its field", () => {
  const typed = { command: "a 'b", env: "alone", timeout_ms: "1 s", settings: "{", price: "input=1,5" };
  expect(Object.keys(readForm({}, typed).problems)).toEqual(Object.keys(typed));
});
