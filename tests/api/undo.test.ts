// Undo and redo of changes to the canvas, and groups.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seeded } from "../support/seeded";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

const GROUP = { op: "put_group", id: "g", label: "Checks", x: 0, y: 0, width: 900, height: 600 };
const move = (id, x) => ({ op: "update_node", id, x });
const sorted = (canvas) =>
  Object.fromEntries(
    Object.entries(canvas).map(([key, all]) => [key, all.toSorted((a, b) => a.id.localeCompare(b.id))]),
  );

test("any run of batches is undone and redone state by state, and what is stored follows", async () => {
  const [app, { below }] = [await serve(), seeded(6)];
  const [states, id] = [[sorted(await app.ok("canvas/get"))], (prefix) => `${prefix}${below(3)}`];
  const changes = [
    () => add(id("n"), "note", { text: id("text") }),
    () => external(id("a")),
    () => wire(id("a"), id("n")),
    () => ({ op: "set_guardrail", id: `${id("a")}-${id("n")}`, guardrail: [null, "note_read_only"][below(2)] }),
    () => ({ op: "disconnect", id: `${id("a")}-${id("n")}` }),
    () => ({ op: "update_node", id: id("n"), x: below(900), text: id("other"), color: ["red", null][below(2)] }),
    () => ({ op: "remove_node", id: id(["n", "a"][below(2)]) }),
    () => ({ ...GROUP, id: id("g"), x: below(900) }),
    () => ({ op: "remove_group", id: id("g") }),
  ];
  while (states.length < 80) {
    const body = JSON.stringify({
      changes: Array.from({ length: 1 + below(2) }, () => changes[below(changes.length)]()),
    });
    const response = await fetch(`${app.url}/api/canvas/apply`, { method: "POST", headers: app.headers, body });
    const state = response.ok && sorted(await response.json());
    if (state && JSON.stringify(state) !== JSON.stringify(states.at(-1))) states.push(state);
  }
  for (const state of states.toReversed().slice(1)) expect(sorted(await app.ok("canvas/undo"))).toEqual(state);
  expect(await app.refused("canvas/undo")).toMatchObject({ code: "conflict" });
  for (const state of states.slice(1)) expect(sorted(await app.ok("canvas/redo"))).toEqual(state);
  await app.ok("canvas/undo");
  await app.stop();
  expect(sorted(await (await serve(app)).ok("canvas/get"))).toEqual(states.at(-2));
});

test("batches of one gesture are one step, and a new change ends what could be redone", async () => {
  const app = await serve();
  await app.apply(add("n", "note"), GROUP);
  for (const x of [8, 16, 24])
    await app.ok("canvas/apply", { changes: [move("n", x), { ...GROUP, x }], gesture: "keys" });
  expect(await app.ok("canvas/undo")).toMatchObject({ nodes: [{ x: 0 }], groups: [{ x: 0 }] });
  expect(await app.ok("canvas/history")).toMatchObject({ undo: { removes: ["n"] }, redo: { changes: ["n"] } });
  await app.apply(move("n", 5));
  expect(await app.ok("canvas/history")).not.toHaveProperty("redo");
});

test("undoing a move keeps what was written in the Note since", async () => {
  const app = await serve();
  await app.apply(add("n", "note", { text: "mine" }), external("a"), wire("a", "n"));
  await app.apply(move("n", 500));
  await (await app.agent("a")).ok("note_append", { node: "n", text: "theirs" });
  expect((await app.ok("canvas/undo")).nodes[0]).toMatchObject({ x: 0, text: "mine\n\ntheirs" });
  await app.ok("canvas/undo");
  expect((await app.ok("canvas/redo")).nodes[0]).toMatchObject({ text: "mine\n\ntheirs" });
});

test("undoing a removal brings back wires, rules, outputs, unsaved text and a Terminal's text", async () => {
  const { app, agent, run } = await sharedShell(folders({ "spec.md": "# Plan\n" }));
  const [rules, draft] = [
    [{ permission: "shell", pattern: "rm *", action: "deny" }],
    { content: "more", version: "1" },
  ];
  await app.apply(add("s", "specification", { path: "spec.md" }), wire("a", "s"));
  await app.ok("policy/set", { agent: "a", rules });
  await app.ok("drafts/set", { node: "s", draft });
  await agent.ok("spec_update", { node: "s", output: "Done" });
  await app.apply({ op: "set_guardrail", id: "a-s", guardrail: "specification_read_only" });
  expect(await app.ok("canvas/history")).toMatchObject({ undo: { loosens: true } });
  await run("echo last-words");
  const before = await app.ok("canvas/get");
  await app.apply(...["t", "a", "s"].map((id) => ({ op: "remove_node", id })));
  expect(existsSync(join(app.workspace, "spec.md"))).toBe(true);
  // Another agent that had the same id meanwhile has no bearing on it.
  await app.apply(external("a"));
  await app.apply({ op: "remove_node", id: "a" });

  for (const step of ["undo", "undo", "undo", "redo", "undo"]) await app.ok(`canvas/${step}`);
  expect(await app.ok("canvas/get")).toEqual(before);
  expect(await app.ok("policy/get", { agent: "a" })).toMatchObject({ rules });
  expect(await app.ok("drafts/get", { node: "s" })).toEqual(draft);
  expect(await app.ok("specs/get", { node: "s" })).toMatchObject({ outputs: [{ text: "Done" }] });
  await app.ready("t");
  expect(await app.read("t")).toMatch(/^last-words$/m);
});
