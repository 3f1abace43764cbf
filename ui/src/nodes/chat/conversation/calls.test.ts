import { expect, test } from "vitest";
import type { CallDetails, ErrorCode, ToolCall } from "../../../ipc/generated";
import { inputOf, outcomeOf, summaryOf } from "./calls";
import { remedyFor } from "./remedies";

const call = (name: string, input: unknown, details: CallDetails = {}, output = ""): ToolCall => ({
  id: "1",
  name,
  arguments: input,
  state: "done",
  output,
  truncated: false,
  pruned: false,
  images: [],
  details,
});

test.each([
  [call("read", { filePath: "/shop/src/a.rs" }), "Read", "src/a.rs"],
  [call("shell", { command: "/shop/build\n  test" }), "Run", "/shop/build ↵ test"],
  [call("grep", { path: "src", pattern: "fn main" }), "Search", "fn main in src"],
  [call("patch", { patch: "*** Update File: a.py\n*** Add File: b.py\n" }), "Patch", "a.py, b.py"],
  [call("note_append", { node: "n", text: "Hello" }), "Add to the Note", "label of n"],
  [call("shell", {}, { title: "ls -la" }), "Run", "ls -la"],
  [call("other", { id: "41" }, { title: "Open ticket 41" }), "Open ticket 41", ""],
  [call("tracker_find", { limit: 3, words: "crash" }), "tracker_find", "crash"],
  [call("constructor", null), "constructor", ""],
  [call("edit", '{"path": "cut of'), "Edit", ""],
])("call %# has a line that says what it does", (it, verb, subject) => {
  expect(summaryOf(it, (id) => `label of ${id}`, "/shop")).toEqual({ verb, subject });
});

test("a command's output is shown without what was only meant for the model", () => {
  const shell = call("shell", {}, { run: "r", exit_code: 2 }, "\x1b[31mno\x1b[0m\n[Exit code 2.]");
  expect(outcomeOf(shell)).toEqual({ output: "no", exitCode: 2, run: "r" });
  const canvas = call("terminal_run", {}, {}, JSON.stringify({ run: "r", exit_code: 1, output: "a\nb\n" }));
  expect(outcomeOf(canvas)).toEqual({ output: "a\nb", exitCode: 1, run: "r" });
});

test("what a command prints is never taken for its exit code", () => {
  const printed = JSON.stringify({ run: "r", exit_code: 0, output: "fine" });
  expect(outcomeOf(call("shell", {}, { exit_code: 1 }, printed))).toEqual({ output: printed, exitCode: 1 });
});

test("arguments that are no object are shown as the model wrote them", () => {
  expect(inputOf(call("edit", '{"path": "cut of'))).toBe('{"path": "cut of');
});

test.each<[ErrorCode, string, boolean, string | undefined]>([
  ["unauthorized", "Incorrect key", true, "providers"],
  ["unauthorized", "Log in first", false, undefined],
  ["invalid", "No model is set up. Add a provider to config.toml", true, "providers"],
  ["invalid", "No model is chosen. Give the agent one", true, "model"],
  ["busy", "The provider `local` answered 503", true, undefined],
  ["denied", "The workspace has reached its cap of $5.", true, "cap"],
  ["too_large", "The conversation does not fit", true, "newSession"],
])("%s: %s has its remedy", (code, message, isBuiltin, remedy) => {
  expect(remedyFor({ code, message }, isBuiltin)).toBe(remedy);
});
