import { expect, test } from "vitest";
import { familyOf, flatten, toTrees } from "./tree";

const at = (minute) => new Date(minute * 60_000).toISOString();
const made = (id, minute, more = {}) => ({ id, node: "a", created_at: at(minute), updated_at: at(minute), ...more });
const from = (session) => ({ forked_from: { session, shared: 2 } });
const outline = (trees) => flatten(trees).map(({ session, depth }) => "-".repeat(depth) + session.id);

const ALL = [
  made("second", 6, from("root")),
  made("other", 5),
  made("deep", 4, from("first")),
  made("task", 3, { parent: "root" }),
  made("first", 2, from("root")),
  made("root", 1),
];

test("branches and subagents go under their origin, and the tree used last comes first", () => {
  expect(outline(toTrees(ALL))).toEqual(["root", "-first", "--deep", "-task", "-second", "other"]);
});

test("a branch whose origin was deleted is a root", () => {
  expect(outline(toTrees(ALL.filter(({ id }) => id !== "first")))).toContain("deep");
});

test("a family holds neither subagents nor another agent's forks", () => {
  const all = [...ALL, made("elsewhere", 7, { node: "b", ...from("root") })];
  expect(outline([familyOf(ALL[2], all)])).toEqual(["root", "-first", "--deep", "-second"]);
});
