import { describe, expect, test, vi } from "vitest";
import type { Connection, Criterion, CriterionState, Node } from "../../ipc/generated";
import { templateFor } from "../document/template";
import { inTurns } from "./inTurns";
import { fileNameFor, pathFor } from "./naming";
import { progressText, segmentsOf, statusText } from "./progress";
import { rankTerminals } from "./terminals";

describe("progress", () => {
  test("names only the troubles that there are", () => {
    expect(progressText([])).toBe("No criteria");
    expect(progressText(["passed", "unchecked"])).toBe("1 of 2 passed");
    expect(progressText(["stale", "failed", "stale"])).toBe("0 of 3 passed · 1 failed · 2 stale");
  });

  test("done is unproven while a criterion has not passed, or a change waits", () => {
    expect(statusText({ status: "done", states: ["passed"], changes: 0 })).toBe("Done");
    expect(statusText({ status: "done", states: ["passed", "stale"], changes: 0 })).toBe("Done, but unproven");
    expect(statusText({ status: "done", states: [], changes: 1 })).toBe("Done, but unproven");
    expect(statusText({ status: "ready", states: ["failed"], changes: 0 })).toBe("Ready");
  });

  test("a long list's bar has one part for each state", () => {
    const states: CriterionState[] = ["failed", ...Array<CriterionState>(199).fill("passed")];
    expect(segmentsOf(states.slice(0, 2)).map(({ state }) => state)).toEqual(["failed", "passed"]);
    expect(segmentsOf(states)).toEqual([
      { state: "passed", size: 199 },
      { state: "failed", size: 1 },
    ]);
  });
});

describe("the Terminal to verify in", () => {
  const box = { label: "", y: 0, width: 1, height: 1 };
  const spec: Node = { ...box, id: "spec", x: 0, kind: "specification", path: "plan.md" };
  const terminals = ["near", "far", "reached", "wired", "old", "recent"].map(
    (id, x) => ({ ...box, id, x, kind: "terminal" }) as Node,
  );
  const wire = (a: string, b: string) => ({ id: a + b, a, b }) as Connection;
  const ranIn = (terminal: string, at: string) => ({ evidence: { terminal, at } }) as Criterion;

  test("is the last one used, then a wired one, then one in the component, then the nearest", () => {
    const criteria = [
      ranIn("old", "2027-01-01T00:00:00Z"),
      ranIn("removed", "2027-01-03T00:00:00Z"),
      ranIn("recent", "2027-01-02T00:00:00Z"),
    ];
    const wires = [wire("wired", "spec"), wire("spec", "agent"), wire("agent", "reached")];
    const ranked = rankTerminals(spec, { criteria }, [spec, ...terminals], wires);
    expect(ranked.terminals.map(({ id }) => id)).toEqual(["recent", "old", "wired", "reached", "near", "far"]);
    expect(ranked.isGuess).toBe(false);
  });

  test("is a guess only among several that have nothing to do with it", () => {
    const isGuess = (count: number) => rankTerminals(spec, { criteria: [] }, terminals.slice(0, count), []).isGuess;
    expect([0, 1, 2].map(isGuess)).toEqual([false, false, true]);
  });
});

describe("a new Specification", () => {
  test.each([
    ["Import: keep every row!", "import-keep-every-row.md"],
    ["../Größe ändern", "größe-ändern.md"],
    ["???", "specification.md"],
    ["abc ".repeat(100), `${"abc-".repeat(14)}abc.md`],
  ])("titled %j gets a plain file name", (title, name) => expect(fileNameFor(title)).toBe(name));

  test("goes in the first root, unless a folder was typed", () => {
    const typed = ["Log in", "Plan.MD", "./plan.md", "docs/a b.txt"];
    const paths = ["plans/log-in.md", "plans/Plan.MD", "./plan.md", "docs/a b.txt"];
    expect(typed.map((it) => pathFor(["plans/", "specs"], it))).toEqual(paths);
    expect(pathFor(["."], "plan")).toBe("plan.md");
  });

  test("has an id of its own, and a check that cannot pass", () => {
    const [first, second] = [1, 2].map(() => templateFor("specification", "specs/log-in.md"));
    expect(first).toMatch(/^---\nid: [\w-]{36}\nstatus: draft\n---\n\n# Log in\n[^]*- \[ \] .*`\$ false`\n/);
    expect(second).not.toBe(first);
  });
});

test("calls during a load cause one more load, after it", async () => {
  const ends: (() => void)[] = [];
  const load = inTurns(() => new Promise((resolve) => ends.push(resolve)));
  for (let call = 0; call < 5; call++) load();
  expect(ends).toHaveLength(1);
  ends[0]!();
  await vi.waitFor(() => expect(ends).toHaveLength(2));
  ends[1]!();
  await new Promise((resolve) => setTimeout(resolve));
  expect(ends).toHaveLength(2);
});
