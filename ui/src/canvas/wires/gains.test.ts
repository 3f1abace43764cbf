// What a new wire would give to which agents.

import { expect, test } from "vitest";
import type { Connection, Node } from "../../ipc/generated";
import { gains } from "./gains";

const named = (id: string) => ({ id, label: id, x: 0, y: 0, width: 1, height: 1 });
const NODES: Node[] = [
  { ...named("builder"), kind: "agent", driver: "external" },
  { ...named("reviewer"), kind: "agent", driver: "external", role: "reviewer" },
  { ...named("shell"), kind: "terminal" },
  { ...named("file"), kind: "file", path: "a.sql" },
  { ...named("twin"), kind: "file", path: "a.sql" },
  { ...named("note"), kind: "note", text: "" },
];
const wire = (a: string, b: string, more: Partial<Connection> = {}): Connection => ({ id: a + b, a, b, ...more });

const gained = (a: string, b: string, ...wires: Connection[]) =>
  gains(a, b, new Map(NODES.map((node) => [node.id, node])), wires).flatMap(({ agent, grants }) =>
    grants.map(({ access, nodes }) => `${agent.id} ${access} ${nodes.map(({ id }) => id)}`),
  );

test("an agent gains everything that the other end is wired to", () => {
  expect(gained("builder", "shell", wire("shell", "file"))).toEqual(["builder run shell", "builder write file"]);
});

test("an agent at neither end gains too", () => {
  expect(gained("file", "shell", wire("builder", "shell"))).toEqual(["builder write file"]);
});

test("both sides gain, and a Reviewer only reads all but Notes", () => {
  const wires = [
    wire("builder", "shell"),
    wire("builder", "note"),
    wire("reviewer", "file", { guardrail: "file_read_only" }),
  ];
  expect(gained("builder", "reviewer", ...wires)).toEqual([
    // Another agent's guardrail does not bind this one.
    "builder write file",
    "builder message reviewer",
    "reviewer write note",
    "reviewer message builder",
    "reviewer read shell",
  ]);
});

test("a guardrail follows a file's path to a second node", () => {
  expect(gained("builder", "twin", wire("builder", "file", { guardrail: "file_read_only" }))).toEqual([
    "builder read twin",
  ]);
});

test("a wire within one reach, or among no agents, gives nothing", () => {
  expect(gained("builder", "file", wire("builder", "shell"), wire("shell", "file"))).toEqual([]);
  expect(gained("shell", "file")).toEqual([]);
});
