// What is offered for each gap in a guardrail.

import { expect, test } from "vitest";
import type { Connection, Gap, Node } from "../../ipc/generated";
import { byId } from "../../ipc/mirror";
import { remedyFor } from "./remedies";

const box = { label: "", x: 0, y: 0, width: 1, height: 1 };
const nodes: Node[] = [
  { ...box, id: "file", kind: "file", path: "a.txt" },
  { ...box, id: "guarded", kind: "agent", driver: "codex" },
  { ...box, id: "other", kind: "agent", driver: "codex" },
];

function remedies(gaps: Gap[], ...others: Connection[]) {
  const wire: Connection = { id: "w", a: "file", b: "guarded", guardrail: "file_read_only", gaps };
  const graph = { nodes: new Map(byId(nodes)), connections: new Map(byId([wire, ...others])) };
  return gaps.map((gap) => remedyFor(gap, wire, graph));
}

test("messages are held on the wire that two agents have, or else on a new one", () => {
  const gaps: Gap[] = [{ reason: "agent_may_write", node: "other" }];
  const guardrail = "messages_held";
  expect(remedies(gaps)[0]?.change).toEqual({ op: "connect", a: "guarded", b: "other", guardrail });
  expect(remedies(gaps, { id: "talk", a: "other", b: "guarded" })[0]?.change).toEqual({
    op: "set_guardrail",
    id: "talk",
    guardrail,
  });
});

test("the missing file is the end that is not the agent", () => {
  expect(remedies([{ reason: "file_missing" }])).toEqual([{ name: "create", create: "file" }]);
});

test("a node that names a link is given the real path", () => {
  const change = { op: "update_node", id: "file", path: "b.txt" };
  expect(remedies([{ reason: "symbolic_link", real: "b.txt" }])).toEqual([{ name: "point", change }]);
});
