// An agent's edits to the canvas: what is allowed, what asks, and what it inherits.
import { existsSync, linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clock } from "../support/clock";
import { expectGaps, ownTool, shellAgent, text } from "../support/confined";
import { add, careful, external, folders, serve, wire } from "../support/serve";

const EDITOR = { ...external("a", "Builder"), can_edit_canvas: true };
const update = (id, fields) => ({ op: "update_node", id, ...fields });
const rule = (permission, pattern, action) => ({ permission, pattern, action });
const saying = (code, words) => ({ code, message: expect.stringContaining(words) });

/** The agent `a`, which may edit the canvas, among the nodes of `changes`. */
async function editor(changes = [], box = careful(), self = EDITOR) {
  const app = await serve(box);
  await app.apply(self, ...changes);
  const agent = await app.agent("a");
  const canvas = () => app.ok("canvas/get");
  const edit = (...batch) => agent.ok("canvas_edit", { changes: batch });
  async function question() {
    await expect.poll(() => app.ok("approvals/list")).toHaveLength(1);
    return (await app.ok("approvals/list"))[0];
  }
  /** Calls `meanwhile` with the question, then answers it. Returns the call's result or its error. */
  async function asks(batch, answer, meanwhile = async () => {}) {
    const call = agent.client.callTool({ name: "canvas_edit", arguments: { changes: batch } });
    const asked = await question();
    await meanwhile(asked);
    await app.ok("approvals/answer", { id: asked.id, answer });
    return { asked, result: (await call).structuredContent };
  }
  return {
    ...{ app, agent, canvas, edit, question, asks },
    node: async (id) => (await canvas()).nodes.find((it) => it.id === id),
    /** The error of a batch, which must leave the canvas as it was. */
    async refused(...batch) {
      const before = await canvas();
      const error = await agent.refused("canvas_edit", { changes: batch });
      expect(await canvas()).toEqual(before);
      return error;
    },
    /** The reasons for which a batch asks. It is then rejected. */
    async reasons(...batch) {
      const { asked, result } = await asks(batch, "reject");
      expect(result.code).toBe("denied");
      return asked.parts.map((part) => part.reason).join(" ");
    },
  };
}

test("the tool is offered only with can_edit_canvas, which is checked at each call", async () => {
  const { app, agent, edit, refused } = await editor();
  const offered = async () => (await agent.client.listTools()).tools.find((tool) => tool.name === "canvas_edit");
  const { inputSchema } = await offered();
  expect(JSON.stringify(inputSchema)).not.toMatch(/\$ref|\$defs|anyOf|oneOf|"null"|true|additionalProperties/);
  const fields = Object.values(inputSchema.properties.changes.items.properties);
  expect(fields.filter((field) => !field.type || !field.description)).toEqual([]);
  await edit(add("n", "note", { path: null, x: null }));

  await app.apply(update("a", { can_edit_canvas: false }));
  expect(await offered()).toBeUndefined();
  expect(await refused(add("m", "note"))).toEqual(saying("denied", "has not let you edit"));
});

test("a batch adds, wires and arranges, and the human undoes it in one step", async () => {
  const { app, agent, canvas, edit } = await editor(
    [add("old", "note"), wire("a", "old"), add("far", "note")],
    careful({ "src/a.txt": "one\n" }),
  );
  const before = await canvas();
  const result = await edit(
    ...[add("n", "note", { label: "Plan", text: "hello" }), wire("a", "Plan")],
    ...[add("f", "file", { path: "src/a.txt" }), wire("a", "f")],
    ...[add("p", "specification", { path: "new/spec.md" }), wire("a", "p")],
    ...[add("t", "terminal", { cwd: "src" }), wire("a", "t")],
    ...[add("s", "schedule", { payload: "true", cron: "0 9 * * *" }), wire("s", "t")],
    add("loose", "note"),
    update("old", { label: "Older", x: -900, y: 40, width: 200 }),
  );
  expect(result.nodes.map((it) => it.id)).toEqual(["a", "old", "n", "f", "p", "t", "s"]);
  expect(result.nodes[1]).toMatchObject({ label: "Older", x: -900, y: 40, width: 200 });
  expect(result.connections).toHaveLength(6);
  expect(result.added.filter((it) => !it.in_reach)).toMatchObject([{ id: "loose" }]);
  expect((await agent.ok("note_read", { node: "Plan" })).text).toBe("hello");
  expect((await agent.ok("terminal_run", { node: "t", command: "cat a.txt" })).output).toBe("one\n");

  const after = await canvas();
  expect(await app.ok("canvas/undo")).toEqual(before);
  expect(await app.ok("canvas/redo")).toEqual(after);
});

test("nodes without a place go beside the agent, clear of every node and frame", async () => {
  const frame = { x: -600, y: 0, width: 500, height: 300 };
  const { canvas, edit } = await editor([
    add("beside", "note", { x: 500, y: 0 }),
    add("distant", "note", { x: 90_000, y: 90_000 }),
    { op: "put_group", id: "g", label: "Theirs", ...frame },
  ]);
  const notes = Array.from({ length: 12 }, (_, index) => add(`n${index}`, "note", { height: 100 + 30 * index }));
  await edit(...notes, add("fixed", "note", { x: 500, y: 260 }));
  const { nodes } = await canvas();
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  expect(nodes.filter((a) => [...nodes, frame].some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(nodes.filter((it) => Math.hypot(it.x, it.y) > 1600).map((it) => it.id)).toEqual(["distant"]);
});

test("everything off the list is denied by name, and nothing of its batch is applied", async () => {
  const { edit, refused } = await editor([
    ...[add("n", "note"), wire("a", "n", { guardrail: "note_read_only" }), add("t", "terminal"), wire("a", "t")],
    ...[add("s", "schedule", { payload: "true", cron: "0 9 * * *" }), wire("s", "t")],
  ]);
  const agent = (settings) => add("x", "agent", { driver: "external", ...settings });
  const paths = [{ path: "/", access: "write" }];
  for (const [name, change] of [
    ["remove_node", { op: "remove_node", id: "n" }],
    ["disconnect", { op: "disconnect", id: "a-n" }],
    ["set_guardrail", { op: "set_guardrail", id: "a-n", guardrail: null }],
    ["set_env", { op: "set_env", id: "a-n", env: "X" }],
    ["put_group", { op: "put_group", id: "g", label: "G", x: 0, y: 0, width: 9, height: 9 }],
    ["remove_group", { op: "remove_group", id: "g" }],
    ["guardrail", wire("a", "fine", { guardrail: "note_read_only" })],
    ["text", update("n", { text: "mine" })],
    ["role", update("a", { role: null })],
    ["confined", update("t", { confined: false })],
    ["paused", update("s", { paused: false })],
    ["payload", update("s", { payload: "false" })],
    ["shell", add("x", "terminal", { shell: "python3" })],
    ["cwd", add("x", "terminal", { cwd: ".." })],
    ["confined", add("x", "terminal", { confined: true })],
    ["network", add("x", "terminal", { network: true })],
    ["paths", add("x", "terminal", { paths })],
    ["paused", add("x", "schedule", { payload: "true", paused: false })],
    ["runs_as", add("x", "schedule", { payload: "true", runs_as: "s" })],
    ["can_edit_canvas", agent({ can_edit_canvas: true })],
    ["role", agent({ role: "reviewer" })],
    ["paths", agent({ paths })],
  ]) {
    const error = await refused(add("fine", "note"), change);
    expect(error).toEqual(saying("denied", `\`${name}\``));
    expect(error.message).toContain("Change 2 of 2");
  }
  expect(await refused(add("x", "note"), wire("x", "t"))).toEqual(saying("invalid", "not a pair"));
  expect(await refused(add("x", "note", { txt: "" }))).toEqual(saying("invalid", "`txt`"));
  expect(await refused(add("x", "schedule", { payload: "true", cron: "soon" }))).toEqual(saying("invalid", "5 fields"));
  const many = (length, kind) => Array.from({ length }, () => ({ op: "add_node", kind }));
  expect(await refused(...many(1001, "note"))).toEqual(saying("too_large", "1000"));
  expect(await refused(...many(33, "terminal"))).toEqual(saying("too_large", "32"));
  expect((await edit(...many(1000, "note"))).added).toHaveLength(1000);
});

test("nothing tells a node out of reach from one that does not exist, but that its id is not available", async () => {
  const { edit, refused } = await editor([add("secret", "note"), external("b", "Rival"), wire("b", "secret")]);
  for (const probe of [(id) => wire("a", id), (id) => update(id, { x: 1 }), (id) => update(id, { text: "" })]) {
    for (const name of ["secret", "Rival"]) expect(await refused(probe(name))).toEqual(await refused(probe("none")));
  }
  expect((await refused(wire("a", "secret"))).code).toBe("not_reachable");
  const unavailable = (id) => ({ code: "invalid", message: `The id "${id}" is not available. Choose another.` });
  expect(await refused(add("b", "note"), wire("a", "b"))).toEqual(unavailable("b"));
  expect(await refused(add("n", "note"), { ...wire("a", "n"), id: "b-secret" })).toEqual(unavailable("b-secret"));
  expect(await refused(add("Builder", "note"))).toEqual(saying("invalid", "another node's label"));
  // "Note 2" would tell of the first.
  expect((await edit(add("n", "note"))).added).toMatchObject([{ label: "Note" }]);
});

describe("a new File or Specification", () => {
  test("is inside the workspace, wherever links lead", async () => {
    const { app, node, edit, refused, reasons } = await editor([], careful({ "in.txt": "", "../out.txt": "" }));
    const at = (name) => join(app.workspace, name);
    Object.entries({ up: "..", out: "../out.txt", dangling: "../none.txt", alias: "in.txt" }).forEach(([name, to]) =>
      symlinkSync(to, at(name)),
    );
    for (const path of ["../out.txt", at("../shop2/x"), "~/x", "up/out.txt", "out", "dangling", "new/../../out.txt"]) {
      for (const kind of ["file", "specification"]) {
        expect(await refused(add("f", kind, { path })), path).toEqual(saying("denied", "outside the workspace"));
      }
    }
    await edit(add("f", "file", { path: "up/shop/alias" }));
    expect((await node("f")).path).toBe("in.txt");
    linkSync(at("../out.txt"), at("hard"));
    expect(await reasons(add("h", "file", { path: "hard" }))).toContain("another name");
  });

  test("stays read-only under a guardrail, by whatever name", async () => {
    const guarded = [add("f", "file", { path: "a.md" }), wire("a", "f", { guardrail: "file_read_only" })];
    const { app, agent, edit } = await editor(guarded, careful({ "a.md": "kept\n" }));
    await edit(
      ...[add("twin", "file", { path: "./a.md" }), add("spec", "specification", { path: "a.md" })],
      ...[add("later", "file", { path: "b.md" }), wire("a", "twin"), wire("a", "spec"), wire("a", "later")],
    );
    linkSync(join(app.workspace, "a.md"), join(app.workspace, "b.md"));
    for (const node of ["twin", "later"]) {
      expect((await agent.refused("file_write", { node, content: "" })).code).toBe("guardrail");
    }
    expect((await agent.refused("spec_update", { node: "spec", body: "" })).code).toBe("guardrail");
  });

  test("takes no agent past its rules for paths", async () => {
    const { app, refused, reasons } = await editor([external("b", "Intern"), wire("a", "b")]);
    await app.ok("policy/set", { agent: "a", rules: [rule("read", "keys/*", "deny"), rule("edit", "*.lock", "deny")] });
    await app.ok("policy/set", { agent: "b", rules: [rule("read", "pay.csv", "deny")] });
    const file = (path) => add("f", "file", { path });
    expect(await refused(file("keys/k"))).toEqual(saying("denied", "deny reading"));
    expect(await refused(file("Cargo.lock"))).toEqual(saying("denied", "deny editing"));
    expect(await reasons(file(".env"))).toContain("must ask before reading");
    expect(await reasons(file(".git/hooks/pre-commit"))).toContain("must ask before editing");
    expect(await reasons(file("pay.csv"))).toContain('The rules of Agent "Intern" deny reading');
  });
});

test("a label takes no agent past a rule that names one", async () => {
  const { app, edit, refused, reasons } = await editor([
    ...[add("f", "file", { path: "a.md", label: "Frozen" }), wire("a", "f")],
    ...[add("n", "note", { label: "Private" }), wire("a", "n"), external("b", "Intern"), wire("a", "b")],
  ]);
  const rules = [
    rule("file_write", "Frozen", "deny"),
    rule("terminal_run", "*", "deny"),
    rule("terminal_run", "Lab", "allow"),
  ];
  await app.ok("policy/set", { agent: "a", rules });
  await app.ok("policy/set", { agent: "b", rules: [rule("note_read", "Private", "deny")] });
  for (const change of [
    update("f", { label: "Thawed" }),
    add("x", "file", { path: "a.md" }),
    add("x", "specification", { path: "a.md" }),
    add("x", "terminal", { label: "Lab" }),
  ]) {
    expect(await refused(change)).toEqual(saying("denied", "Your rules deny"));
  }
  expect(await reasons(update("n", { label: "Public" }))).toContain("Intern");
  for (const label of ["Human", "intern"]) expect(await reasons(update("a", { label }))).toContain("someone else");
  await edit(update("f", { x: 5 }), update("b", { label: "Junior" }));
});

describe("asking the human", () => {
  test("an Agent, a Monitor and a variable each ask, in words, and the batch waits whole", async () => {
    const { app, agent, node, asks, reasons } = await editor([], folders({ "q.sql": "select 1;\n" }));
    expect(await reasons(external("b"))).toContain('guardrails that Agent "Builder" has now. No sandbox');
    expect(await reasons(add("m", "monitor", { path: "cpu.5s.sh" }))).toContain("outside rules and sandboxes");
    const batch = [
      ...[add("f", "file", { path: "q.sql" }), add("t", "terminal"), wire("a", "t"), wire("f", "t", { env: "QUERY" })],
      add("b", "agent", { driver: "command", command: ["cat", "-u"], label: "Helper" }),
    ];
    const { asked } = await asks(batch, "always", async () => expect(await node("f")).toBeUndefined());
    expect(asked).toMatchObject({ agent: "a", tool: "canvas_edit", always: [] });
    expect(asked.command.split("\n")).toEqual([
      ...['Add Agent "Helper"', '  command: ["cat","-u"]', "  confined: false", "  driver: command"],
      ...['Wire File "q.sql" to Terminal "Terminal"', "  variable: QUERY=q.sql", 'Add File "q.sql"', "  path: q.sql"],
      ...['Add Terminal "Terminal"', "  confined: false", 'Wire Agent "Builder" to Terminal "Terminal"'],
    ]);
    expect((await agent.ok("terminal_run", { node: "t", command: 'cat "$QUERY"' })).output).toBe("select 1;\n");
    expect((await app.ok("canvas/undo")).nodes).toHaveLength(1);
  });

  test("the batch is judged again when the answer comes", async () => {
    const { app, node, asks } = await editor([add("n", "note"), wire("a", "n")]);
    const after = async (meanwhile) =>
      (await asks([external("b"), wire("b", "n")], "once", meanwhile)).result.code ?? "applied";
    expect(await after(() => app.apply({ op: "disconnect", id: "a-n" }))).toBe("not_reachable");
    await app.ok("canvas/undo");
    expect(await after(() => app.apply(update("a", { can_edit_canvas: false })))).toBe("denied");
    await app.ok("canvas/undo");
    expect(await after(() => app.apply(update("a", { role: "reviewer" })))).toBe("conflict");
    expect(await after(() => app.ok("policy/set", { rules: [rule("canvas_edit", "*", "deny")] }))).toBe("denied");
    expect(await node("b")).toBeUndefined();
  });
});

describe("what an agent adds inherits", () => {
  test("an Agent gets its maker's rules and each of its guardrails", async () => {
    const guards = { t: "terminal_read_only", f: "file_read_only", p: "specification_read_only" };
    Object.assign(guards, { n: "note_read_only", c: "messages_held" });
    const { app, canvas, asks, refused } = await editor([
      ...[add("t", "terminal"), add("f", "file", { path: "a" }), add("p", "specification", { path: "p.md" })],
      ...[
        add("n", "note"),
        external("c"),
        ...Object.entries(guards).map(([id, it]) => wire("a", id, { guardrail: it })),
      ],
    ]);
    const rules = [rule("shell", "git push *", "deny"), rule("note_read", "*", "deny")];
    await app.ok("policy/set", { agent: "a", rules });
    const pusher = add("x", "agent", { driver: "command", command: ["git", "push"] });
    expect(await refused(pusher)).toEqual(saying("denied", "git push"));

    const { asked } = await asks([external("b"), wire("b", "f")], "once");
    expect(asked.command).toContain("guardrail: messages_held");
    const wires = (await canvas()).connections.filter((it) => it.a === "b");
    expect(Object.fromEntries(wires.map((it) => [it.b, it.guardrail]))).toEqual(guards);
    await app.ok("canvas/undo");
    await app.ok("canvas/redo");
    expect((await app.ok("policy/get", { agent: "b" })).rules).toEqual(rules);
    const heir = await app.agent("b");
    expect((await heir.refused("file_write", { node: "f", content: "" })).code).toBe("guardrail");
    expect((await heir.refused("note_read", { node: "n" })).code).toBe("denied");
  });

  test("a Reviewer's Agent is a Reviewer, and its Terminal is read-only for both", async () => {
    const { app, agent, asks } = await editor([], careful(), { ...EDITOR, role: "reviewer" });
    await asks([external("b"), add("t", "terminal"), wire("a", "b"), wire("b", "t")], "once");
    for (const it of [agent, await app.agent("b")]) {
      expect((await it.refused("terminal_run", { node: "t", command: "ls" })).code).toBe("guardrail");
    }
  });

  test("a Terminal is read-only for each agent that could only watch one", async () => {
    const watching = (id) => wire(id, "t", { guardrail: "terminal_read_only" });
    const { app, agent, edit, refused } = await editor([
      ...[add("t", "terminal"), external("b"), external("c"), watching("a"), watching("b"), wire("c", "t")],
    ]);
    await edit(add("u", "terminal"), wire("c", "u"));
    const ls = { node: "u", command: "ls" };
    for (const it of [agent, await app.agent("b")])
      expect((await it.refused("terminal_run", ls)).code).toBe("guardrail");
    await (await app.agent("c")).ok("terminal_run", ls);
    const variable = [add("f", "file", { path: "a" }), wire("f", "t", { env: "A" })];
    expect((await refused(...variable)).code).toBe("guardrail");
  });

  test("a confined agent's Terminal and Agent are confined, and no File leads out of its sandbox", async () => {
    const paths = [
      { path: "vault", access: "hide" },
      { path: "vendor", access: "read" },
      { path: "../shared", access: "write" },
    ];
    const { app, agent, node, edit, asks, refused, reasons } = await editor(
      [add("f", "file", { path: "a.md" }), wire("a", "f", { guardrail: "file_read_only" })],
      folders({ "a.md": "kept\n", "vault/key": "k", "vendor/v": "", ".mcp.json": "{}", "../shared/s": "" }),
      shellAgent("a", { can_edit_canvas: true, paths }),
    );
    await edit(add("t", "terminal", { confined: false }), wire("a", "t"));
    expect(await node("t")).toMatchObject({ confined: true, paths: paths.slice(0, 2) });
    const command = "echo 'echo x > a.md; cat vault/key; touch vendor/w' | sh";
    expect((await agent.ok("terminal_run", { node: "t", command })).output.trim().split("\n")).toHaveLength(3);
    await expectGaps(app, "a-f");

    await asks([shellAgent("b", { confined: false })], "once");
    expect(await ownTool(app, "b", "echo x > a.md")).not.toBe(0);
    expect(text(app.workspace, "a.md")).toBe("kept\n");
    await expectGaps(app, "a-f");
    expect(await refused(external("c"))).toEqual(saying("denied", "cannot be confined"));

    const file = (path) => add("x", "file", { path });
    expect(await refused(file("vault/key"))).toEqual(saying("denied", "hides it"));
    await edit(add("link", "file", { path: "link" }), wire("a", "link"));
    symlinkSync(".mcp.json", join(app.workspace, "link"));
    for (const path of ["vendor/v", ".mcp.json"])
      expect(await reasons(file(path))).toContain("read-only in the sandbox");
  });

  test("a Terminal is as confined as the strictest in reach", async () => {
    const { node, edit } = await editor([add("t", "terminal", { confined: true, network: false }), wire("a", "t")]);
    await edit(add("u", "terminal"), wire("a", "u"));
    expect(await node("u")).toMatchObject({ confined: true, network: false });
  });
});

test("an agent's Schedule runs as that agent, as things stand when it fires", async () => {
  const box = careful();
  const set = clock(box, "2027-03-01T08:59:00Z");
  const { app, node, edit, question } = await editor([add("t", "terminal"), wire("a", "t")], box);
  await edit(add("s", "schedule", { payload: "touch tick", cron: "* * * * *" }), wire("s", "t"));
  expect(await node("s")).toMatchObject({ paused: true, runs_as: "a" });
  await app.ready("t");
  await app.ok("schedules/resume", { node: "s" });
  const history = () => app.ok("schedules/history", { node: "s" });
  const becomes = (state, reason) =>
    expect
      .poll(async () => (await history())[0])
      .toMatchObject({ state, ...(reason && { reason: expect.stringContaining(reason) }) });
  const fire = () => app.ok("schedules/run", { node: "s" });

  set("2027-03-01T09:00:00Z");
  expect(await question()).toMatchObject({ agent: "a", command: "touch tick" });
  await becomes("waiting");
  await app.ok("schedules/pause", { node: "s" });
  await becomes("interrupted");
  await expect.poll(() => app.ok("approvals/list")).toEqual([]);

  await fire();
  await app.ok("approvals/answer", { id: (await question()).id, answer: "reject" });
  await becomes("blocked", "rejected");
  expect(existsSync(join(app.workspace, "tick"))).toBe(false);
  await fire();
  await app.ok("approvals/answer", { id: (await question()).id, answer: "once" });
  await becomes("completed");
  expect((await app.ok("runs/list"))[0]).toMatchObject({ actor: "a", approver: "human", cause: { node: "s" } });

  await app.ok("policy/set", { agent: "a", rules: [rule("shell", "touch *", "deny")] });
  for (const [changes, reason] of [
    [[], "denies"],
    [[{ op: "set_guardrail", id: "a-t", guardrail: "terminal_read_only" }], "read-only"],
    [[{ op: "disconnect", id: "a-t" }], "reach"],
    [[{ op: "remove_node", id: "a" }], "removed"],
    [[add("a", "note")], "removed"],
  ]) {
    await app.apply(...changes);
    await fire();
    await becomes("blocked", reason);
  }
});
