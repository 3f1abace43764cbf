import { expect, test } from "vitest";
import type { Block } from "./block";
import { allConfined, commandLine, isOutside, reviewOf, withinWorkspace } from "./review";

const at = (id: string) => ({ id, label: id, x: 0, y: 0, width: 1, height: 1 });

const BLOCK: Block = {
  nodes: [
    { ...at("shell"), kind: "terminal", confined: true, network: false },
    { ...at("hosted"), kind: "agent", driver: "codex" },
    { ...at("client"), kind: "agent", driver: "external" },
    { ...at("key"), kind: "file", path: "~/key" },
    { ...at("readme"), kind: "file", path: "README.md" },
  ],
  groups: [],
  wires: [{ a: "key", b: "shell", env: "KEY" }],
};

test("a path is outside unless it plainly stays in the workspace", () => {
  const outside = ["/etc/hosts", "~/key", "../x", "a/../../x", "/w/shop2/x", "/w/shop/../x", "C:\\x", "a\\..\\..\\x"];
  const inside = ["a/b.md", "./a", "..a", "/w/shop", "/w/shop/a", "/w/shop/~a"];
  expect([...outside, ...inside].filter((path) => isOutside(path, "/w/shop"))).toEqual(outside);
});

test("a dropped file in the workspace gets a relative path", () => {
  const paths = ["/w/shop/a/b", "/w/shop/~", "/w/shop2/a"].map((path) => withinWorkspace(path, "/w/shop"));
  expect(paths).toEqual(["a/b", "./~", "/w/shop2/a"]);
});

test("a review lists what starts with its variables, and outside files with their wires", () => {
  expect(reviewOf(BLOCK, "/w/shop")).toMatchObject({
    starts: [{ node: { id: "shell" }, variables: [{ name: "KEY", path: "~/key" }] }, { node: { id: "hosted" } }],
    outside: [{ node: { id: "key" }, wiredTo: [{ id: "shell" }] }],
  });
});

test("a review lists all that each wired agent would reach, an external one too", () => {
  const { access } = reviewOf({ ...BLOCK, wires: [...BLOCK.wires, { a: "client", b: "shell" }] }, "/w/shop");
  expect(access).toMatchObject([{ node: { id: "client" }, reached: [{ id: "shell" }, { id: "key" }] }]);
});

test("a review lists each Schedule with its target", () => {
  const nodes: Block["nodes"] = [...BLOCK.nodes, { ...at("clock"), kind: "schedule", payload: "make", paused: true }];
  expect(reviewOf({ ...BLOCK, nodes, wires: [{ a: "shell", b: "clock" }] }, "/w/shop")).toMatchObject({
    paused: [{ node: { id: "clock" }, target: { id: "shell" } }],
    monitors: [],
  });
});

test("only what Patchbay starts is confined", () => {
  const confined = allConfined(BLOCK).nodes.filter((node) => "confined" in node && node.confined);
  expect(confined.map(({ id }) => id)).toEqual(["shell", "hosted"]);
});

test("a command shows where each argument ends", () => {
  expect(commandLine(["sh", "-c", "echo it's", ""])).toBe(`sh -c 'echo it'\\''s' ''`);
});
