// What an agent can do through MCP, and what stops it.
import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { linkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { program } from "../support/programs";
import { add, external, folders, serve, wire } from "../support/serve";

const SPEC = "---\n# keep me\nowner: ops\nstatus: draft\n---\n# Import\n\n- [ ] Keeps rows `$ ./check.sh`\n";

/** An agent `a` wired to a Terminal, a File, a Specification and a Note. */
async function wiredToAll(transport = "http", files = {}) {
  const app = await serve(folders({ "a.txt": "one\n", "spec.md": SPEC, ...files }));
  await app.apply(
    external("a"),
    add("t", "terminal", { label: "Shell" }),
    add("f", "file", { path: "a.txt" }),
    add("s", "specification", { path: "spec.md" }),
    add("n", "note", { text: "hello" }),
    ...["t", "f", "s", "n"].map((id) => wire("a", id)),
  );
  const path = (name) => join(app.workspace, name);
  return { app, agent: await app.agent("a", transport), path, disk: (name) => readFileSync(path(name), "utf8") };
}

describe.each(["http", "stdio"])("the official client over %s", (transport) => {
  test("is told how to use every tool", async () => {
    const { agent } = await wiredToAll(transport);
    const { tools } = await agent.client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(
      expect.arrayContaining([
        ...["graph", "terminal_read", "terminal_run", "terminal_wait", "terminal_cancel", "file_read", "file_write"],
        ...["note_read", "note_append", "note_replace", "spec_read", "spec_update", "spec_verify"],
      ]),
    );
    expect(tools.filter((tool) => tool.description.length < 60)).toEqual([]);
    expect(JSON.stringify(tools)).not.toMatch(/\$ref|anyOf|"null"/);
    expect(agent.client.getInstructions()).toContain("terminal_run");
  });

  test("runs commands, and reads and writes each kind of document", async () => {
    const { app, agent, disk } = await wiredToAll(transport);
    const run = await agent.ok("terminal_run", { node: "Shell", command: "cat a.txt; false" });
    expect(run).toMatchObject({ output: "one\n", exit_code: 1 });

    expect((await agent.ok("file_read", { node: "f" })).content).toBe("one\n");
    await agent.ok("file_write", { node: "f", content: "two\n" });
    await agent.ok("file_write", { node: "a.txt", content: "three\n" });
    expect(disk("a.txt")).toBe("three\n");

    await Promise.all(["x", "y"].map((text) => agent.ok("note_append", { node: "n", text })));
    expect((await agent.ok("note_read", { node: "n" })).text).toMatch(/^hello\n\n(x\n\ny|y\n\nx)$/);
    await agent.ok("note_replace", { node: "n", text: "new" });
    expect((await app.ok("canvas/get")).nodes.at(-1).text).toBe("new");

    const criteria = [{ text: "Keeps rows", check: "./check.sh", state: "unchecked" }];
    expect(await agent.ok("spec_read", { node: "s" })).toMatchObject({ status: "draft", criteria, outputs: [] });
    await agent.ok("spec_update", { node: "s", status: "in_progress", output: "commit abc" });
    expect(disk("spec.md")).toBe(SPEC.replace("draft", "in_progress"));
    expect(await app.ok("specs/get", { node: "s" })).toMatchObject({ outputs: [{ actor: "a", text: "commit abc" }] });
    expect((await agent.ok("spec_update", { node: "s", body: "# New\n" })).body).toBe("# New\n");
    expect(disk("spec.md")).toBe("---\n# keep me\nowner: ops\nstatus: in_progress\n---\n# New\n");
  });

  test("gets errors that name the cause", async () => {
    const { agent } = await wiredToAll(transport);
    for (const [tool, args, code, cause] of [
      ["file_read", {}, "invalid", "node"],
      ["file_read", { node: "n" }, "invalid", "takes File"],
      ["terminal_read", { node: "t", view: "sideways" }, "invalid", "sideways"],
      ["terminal_run", { node: "t", command: " " }, "invalid", "empty"],
      ["terminal_run", { node: "t", command: "a\0" }, "invalid", "NUL"],
      ["terminal_run", { node: "t", command: "x".repeat(2 ** 20 + 1) }, "too_large", "1 MiB"],
      ["note_append", { node: "n", text: "x".repeat(2 ** 20) }, "too_large", "1 MiB"],
      ["spec_update", { node: "s", status: "done" }, "denied", "unproven"],
      ["spec_update", { node: "s", body: "---\nstatus: done\n---\n" }, "denied", "unproven"],
      ["teleport", {}, "unsupported", "teleport"],
    ]) {
      expect(await agent.refused(tool, args)).toEqual({ code, message: expect.stringContaining(cause) });
    }
  });

  test("can cancel a call that waits for the line", async () => {
    const { app, agent } = await wiredToAll(transport);
    await app.ready("t");
    await app.type("t", "x");
    const abort = new AbortController();
    const call = { name: "terminal_run", arguments: { node: "t", command: "true", wait_ms: 600_000 } };
    const cancelled = agent.client.callTool(call, undefined, { signal: abort.signal });
    await expect.poll(async () => (await app.status("t")).waiting).toEqual(["a"]);
    abort.abort();
    await expect(cancelled).rejects.toThrow("abort");
    await expect.poll(async () => (await app.status("t")).waiting).toEqual([]);
  });
});

test("the bridge says what is wrong with its variables", async () => {
  const app = await serve();
  const bridge = (env) => spawnSync(program("patchbay"), ["mcp"], { env, encoding: "utf8" });
  expect(bridge({})).toMatchObject({ status: 1, stderr: expect.stringContaining("PATCHBAY_MCP_URL is not set") });
  const stale = bridge({ PATCHBAY_MCP_URL: `${app.url}/mcp`, PATCHBAY_MCP_TOKEN: "old" });
  expect(stale).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("token") });
});

describe("reach", () => {
  test("is the connected component at the time of each call", async () => {
    const app = await serve();
    await app.apply(external("a"), external("b"), add("n", "note", { text: "secret" }), wire("b", "n"));
    const agent = await app.agent("a");
    expect(await agent.ok("graph")).toMatchObject({
      nodes: [{ id: "a" }],
      connections: [],
      message: expect.stringContaining("reach nothing"),
    });
    const hidden = await agent.refused("note_read", { node: "n" });
    expect(hidden.code).toBe("not_reachable");
    expect(await agent.refused("note_read", { node: "ghost" })).toEqual(hidden);

    await app.apply(wire("a", "b"));
    expect((await agent.ok("note_read", { node: "n" })).text).toBe("secret");
    await app.apply({ op: "disconnect", id: "b-n" });
    expect((await agent.refused("note_read", { node: "n" })).code).toBe("not_reachable");
    expect((await agent.ok("graph")).nodes.map((node) => node.id)).toEqual(["a", "b"]);
  });
});

describe("a guardrail", () => {
  test("lets its agent read and not write, by any path, and restricts no other agent", async () => {
    const { app, agent: builder, disk } = await wiredToAll();
    const kinds = { t: "terminal", f: "file", s: "specification", n: "note" };
    const guarded = Object.entries(kinds).map(([id, kind]) => wire("r", id, { guardrail: `${kind}_read_only` }));
    await app.apply(external("r"), wire("r", "a"), ...guarded);
    const reviewer = await app.agent("r");
    await builder.ok("terminal_run", { node: "t", command: "echo built" });

    expect((await reviewer.ok("terminal_read", { node: "t", view: "full" })).text).toContain("\nbuilt");
    expect((await reviewer.ok("file_read", { node: "f" })).content).toBe("one\n");
    expect((await reviewer.ok("spec_read", { node: "s" })).status).toBe("draft");
    expect((await reviewer.ok("note_read", { node: "n" })).text).toBe("hello");
    for (const [tool, args] of [
      ["terminal_run", { node: "t", command: "true" }],
      ["file_write", { node: "f", content: "" }],
      ["spec_update", { node: "s", status: "ready" }],
      ["spec_update", { node: "s", output: "x" }],
      ["note_append", { node: "n", text: "x" }],
      ["note_replace", { node: "n", text: "x" }],
    ]) {
      expect(await reviewer.refused(tool, args)).toMatchObject({ code: "guardrail" });
    }
    expect([disk("a.txt"), disk("spec.md")]).toEqual(["one\n", SPEC]);
    expect((await reviewer.ok("graph")).nodes.filter((node) => node.read_only)).toHaveLength(4);
    await builder.ok("note_append", { node: "n", text: "still mine" });
  });

  test("follows the file through second nodes and links, even before it exists", async () => {
    const { app, agent, path } = await wiredToAll();
    symlinkSync("spec.md", path("link.md"));
    symlinkSync("later.txt", path("dangling"));
    const paths = ["spec.md", "link.md", "nowhere/../spec.md", path("spec.md"), "dangling"];
    await app.apply(
      { op: "set_guardrail", id: "a-s", guardrail: "specification_read_only" },
      add("later", "file", { path: "later.txt" }),
      wire("a", "later", { guardrail: "file_read_only" }),
      ...paths.flatMap((it, index) => [add(`alias${index}`, "file", { path: it }), wire("a", `alias${index}`)]),
    );
    for (const index of paths.keys()) {
      expect((await agent.refused("file_write", { node: `alias${index}`, content: "" })).code).toBe("guardrail");
    }
  });
});

describe("a file", () => {
  test("is never overwritten unseen, by an agent or by the window", async () => {
    const { app, agent, path, disk } = await wiredToAll();
    const conflict = async (tool, args) => expect((await agent.refused(tool, args)).code).toBe("conflict");
    await conflict("file_write", { node: "f", content: "blind" });
    await agent.ok("file_read", { node: "f" });
    await agent.ok("spec_read", { node: "s" });
    const { version } = await app.ok("documents/read", { node: "f" });
    writeFileSync(path("a.txt"), "line\n".repeat(3000));
    writeFileSync(path("spec.md"), `${SPEC}More.\n`);
    await conflict("file_write", { node: "f", content: "stale" });
    await conflict("spec_update", { node: "s", body: "stale" });
    expect((await app.refused("documents/write", { node: "f", content: "", version })).code).toBe("conflict");

    await agent.ok("note_read", { node: "n" });
    await app.apply({ op: "update_node", id: "n", text: "line\n".repeat(3000) });
    await conflict("note_replace", { node: "n", text: "stale" });
    await conflict("note_replace", { node: "n", text: (await agent.ok("note_read", { node: "n" })).text });
    writeFileSync(path("spec.md"), "line\n".repeat(3000));
    await conflict("spec_update", { node: "s", body: (await agent.ok("spec_read", { node: "s" })).body });

    const { next_offset } = await agent.ok("file_read", { node: "f" });
    await conflict("file_write", { node: "f", content: "half read" });
    const { next_offset: last } = await agent.ok("file_read", { node: "f", offset: next_offset });
    await agent.ok("file_read", { node: "f", offset: last });
    await agent.ok("file_write", { node: "f", content: "seen" });
    expect(disk("a.txt")).toBe("seen");
  });

  test("that vanished is named, and can be made again", async () => {
    const { app, agent, path, disk } = await wiredToAll();
    await agent.ok("file_read", { node: "f" });
    rmSync(path("a.txt"));
    expect((await agent.refused("file_write", { node: "f", content: "x" })).message).toContain("deleted");
    expect((await agent.refused("file_read", { node: "f" })).message).toContain(`${path("a.txt")} does not exist`);
    expect(await app.refused("documents/read", { node: "f" })).toMatchObject({ status: 404, code: "not_found" });
    await agent.ok("file_write", { node: "f", content: "again" });
    expect(disk("a.txt")).toBe("again");
  });

  test("keeps its byte order mark, permissions and link when saved, and a binary one is refused", async () => {
    const { app, path, disk } = await wiredToAll("http", { "run.sh": "\ufeffa\r\n", bin: Buffer.from([0xff, 0, 1]) });
    chmodSync(path("run.sh"), 0o751);
    symlinkSync("run.sh", path("link"));
    linkSync(path("a.txt"), path("twin.txt"));
    const twin = { node: "f", version: (await app.ok("documents/read", { node: "f" })).version };
    expect((await app.refused("documents/write", { ...twin, content: "\0" })).message).toContain("NUL");
    await app.ok("documents/write", { ...twin, content: "both" });
    expect(disk("twin.txt")).toBe("both");
    await app.apply(add("l", "file", { path: "link" }), add("b", "file", { path: "bin" }));
    const { content, version } = await app.ok("documents/read", { node: "l" });
    await app.ok("documents/write", { node: "l", content: `${content}b\r\n`, version });
    expect([disk("run.sh"), statSync(path("run.sh")).mode & 0o777]).toEqual(["\ufeffa\r\nb\r\n", 0o751]);
    expect(lstatSync(path("link")).isSymbolicLink()).toBe(true);
    expect((await app.refused("documents/read", { node: "b" })).message).toContain("not UTF-8");
  });

  test("is followed through saves by rename, deletion and a folder made later", async () => {
    const { app, path } = await wiredToAll();
    const events = await app.events();
    const announces = async (change) => {
      const from = events.length;
      await change();
      await expect
        .poll(() => events.slice(from))
        .toContainEqual(expect.objectContaining({ type: "document", node: "w" }));
    };
    await announces(() => app.apply(add("w", "file", { path: "new/[id].tsx" })));
    for (const round of ["first", "second"]) {
      await announces(() => [mkdirSync(path("new")), writeFileSync(path("new/[id].tsx"), round)]);
      await announces(() => [writeFileSync(path("tmp"), "saved"), renameSync(path("tmp"), path("new/[id].tsx"))]);
      await announces(() => rmSync(path("new"), { recursive: true }));
    }
  });

  test("with an unknown status is still read, with the problem named", async () => {
    const { agent } = await wiredToAll("http", { "spec.md": "---\nstatus: proposed\n---\nBody\n" });
    const problem = expect.stringContaining('Line 2: "proposed"');
    expect(await agent.ok("spec_read", { node: "s" })).toMatchObject({ status: "draft", problem, body: "Body\n" });
    expect(await agent.ok("spec_update", { node: "s", status: "ready" })).not.toHaveProperty("problem");
  });

  test("is suggested unless git ignores it", async () => {
    const { app } = await wiredToAll("http", { "db/Check.sql": "", "out/check.sql": "", ".gitignore": "out\n" });
    expect(await app.ok("files/find", { query: "sql check" })).toEqual(["db/Check.sql"]);
  });
});
