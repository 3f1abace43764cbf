// The graph's rules as the UI predicts them.

import { expect, test } from "vitest";
import type { Kind, Node } from "../ipc/generated";
import { reach, refusal, suggestVariable } from "./graph";

const node = (id: string, kind: Kind) => ({ id, kind }) as Node;
const wire = (a: string, b: string) => ({ id: a + b, a, b });

test("a refused wire has a reason, in either direction", () => {
  const [agent, file, note] = [node("a", "agent"), node("f", "file"), node("n", "note")];
  expect(refusal(file, agent, [wire("a", "n")])).toBeUndefined();
  expect(refusal(agent, agent, [])).toMatch(/itself/);
  expect(refusal(file, note, [])).toBe("File and Note do not connect.");
  expect(refusal(file, agent, [wire("a", "f")])).toMatch(/already/);
});

test("a Schedule takes one wire, though its target may have many", () => {
  const [schedule, terminal] = [node("s", "schedule"), node("t", "terminal")];
  expect(refusal(schedule, terminal, [wire("x", "t")])).toBeUndefined();
  expect(refusal(terminal, schedule, [wire("x", "s")])).toMatch(/one target/);
});

test("reach is the connected component, loops included", () => {
  const wires = [wire("b", "a"), wire("b", "c"), wire("c", "a"), wire("d", "c"), wire("x", "y")];
  expect(reach(["a"], wires)).toEqual(new Set(["a", "b", "c", "d"]));
  expect(reach(["z"], wires)).toEqual(new Set(["z"]));
});

test.each([
  ["db/check.sql", "CHECK_SQL"],
  ["C:\\app\\[id].tsx", "ID_TSX"],
  ["2024 résumé.md", "FILE_2024_RESUME_MD"],
  [".env", "FILE_ENV"],
  ["仕様", "FILE"],
])("%s suggests the variable %s", (path, name) => {
  expect(suggestVariable(path)).toBe(name);
});
