// The built-in agent's MCP client, against the reference server and one that misbehaves.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { builtinAgent, use } from "../support/builtin";
import { git } from "../support/confined";
import { EVERYTHING, QUIRKY_MCP, rule, table } from "../support/extensions";
import { freePort } from "../support/ports";
import { isAlive } from "../support/programs";
import { careful, folders } from "../support/serve";

/** Starts a server of the test's own, and waits for its first words. */
async function listening([program, ...args]: string[], env: Record<string, string>, stream: "stdout" | "stderr") {
  const child = spawn(program, args, { env });
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), exited);
  onTestFinished(async () => void (await stop()));
  const [words] = await once(child[stream], "data");
  child.stdout.resume();
  return { words: String(words).trim(), stop };
}

const everythingOn = (port: number) => listening([...EVERYTHING, "streamableHttp"], { PORT: `${port}` }, "stderr");

async function quirky(box = folders(), fields = {}, settings = {}) {
  const LOG = join(box.root, "log");
  const config = table("mcp.q", { command: QUIRKY_MCP, env: { LOG }, ...fields });
  const heard = () => (existsSync(LOG) ? readFileSync(LOG, "utf8").trim().split("\n") : []);
  const agent = await builtinAgent(box, { config, settings });
  const pid = async () => parseInt((await agent.call("mcp__q__pid")).output);
  return { ...agent, heard, pid };
}

describe("the reference server", () => {
  test.each(["stdio", "HTTP"])("gives text, images, structure, resources and progress over %s", async (transport) => {
    const port = await freePort();
    if (transport === "HTTP") await everythingOn(port);
    const way = transport === "HTTP" ? { url: `http://127.0.0.1:${port}/mcp` } : { command: EVERYTHING };
    const config = table("mcp.all", way);
    const { app, model, turn, send, ended, messages } = await builtinAgent(folders(), { config });

    const [server] = await app.ok("mcp/list");
    expect(server).toMatchObject({ name: "all", status: "ready" });
    const sum = server.tools.find((it: { name: string }) => it.name === "mcp__all__get-sum");
    expect(sum).toMatchObject({ read_only: false, schema: { type: "object", required: ["a", "b"] } });

    const { calls } = await turn("Try them.", [
      use("mcp__all__echo", { message: "héllo 🦀" }),
      use("mcp__all__get-sum", { a: "two" }),
      use("mcp__all__get-tiny-image"),
      use("mcp__all__get-structured-content", { location: "Chicago" }),
      use("mcp__all__get-resource-reference", { resourceType: "Text", resourceId: 3 }),
      use("mcp__all__get-resource-links", { count: 1 }),
      use("mcp_resources__all"),
      use("mcp_resources__all", { uri: "demo://resource/dynamic/blob/2" }),
      use("mcp_resources__all", { uri: "demo://nothing" }),
    ]);
    const [echo, wrong, image, structured, embedded, link, listing, blob, missing] = calls;
    expect(model.requests[0].tools).toContain("mcp__all__echo");
    expect(echo).toMatchObject({ state: "done", output: "Echo: héllo 🦀" });
    expect(wrong).toMatchObject({ state: "failed", output: expect.stringMatching(/validation/i) });
    expect(image.images).toMatchObject([{ mime: "image/png" }]);
    expect(JSON.parse(structured.output)).toHaveProperty("temperature");
    expect(embedded.output).toMatch(/\[Resource demo:\S+\/3\]\nResource 3/);
    expect(link.output).toMatch(/\[Resource demo:/);
    expect(listing.output).toMatch(/architecture\.md[^]*\{resourceId\}/);
    expect(blob.output).toContain("Resource 2");
    expect(missing).toMatchObject({ state: "failed", output: expect.stringMatching(/not found/) });

    await send("Take long.", use("mcp__all__trigger-long-running-operation", { duration: 100, steps: 1000 }));
    await expect.poll(async () => JSON.stringify(await messages())).toMatch(/\d+ of 1000/);
    await app.ok("messages/abort", { node: "a" });
    expect((await ended()).ending).toBe("aborted");
  });

  test("is reconnected after a restart that lost the session", async () => {
    const port = await freePort();
    const first = await everythingOn(port);
    const config = table("mcp.all", { url: `http://127.0.0.1:${port}/mcp` });
    const { call } = await builtinAgent(folders(), { config });
    const echo = async () => (await call("mcp__all__echo", { message: "hi" })).output;
    expect(await echo()).toBe("Echo: hi");

    await first.stop();
    await everythingOn(port);
    expect(await echo()).toMatch(/being reconnected.*was not repeated/);
    expect(await echo()).toBe("Echo: hi");
  });

  test("gets its own variables and no provider's key", async () => {
    const config =
      table("providers.paid", { api: "openai-chat", base_url: "http://127.0.0.1:9/v1", api_key_env: "PAID" }) +
      table("mcp.all", { command: EVERYTHING, env: { SHOP: "${COLOUR}-${SIZE:-large}" } }) +
      table("mcp.nosy", { command: EVERYTHING, env: { COPY: "${PAID}" } });
    const { app, call } = await builtinAgent(folders(), { config, env: { PAID: "made-up", COLOUR: "red" } });
    const variables = JSON.parse((await call("mcp__all__get-env")).output);
    expect(variables.SHOP).toBe("red-large");
    expect(variables).not.toHaveProperty("PAID");
    expect((await app.ok("mcp/list"))[1].problem).toMatch(/PAID is not set, or holds a provider's key/);
  });

  test("gets no key of a provider that has had a mistake from the start", async () => {
    const config =
      table("providers.paid", { api: "antropic", api_key_env: "PAID" }) +
      '# api_key_env = "COLOUR"' +
      table("mcp.nosy", { command: ["sh", "-c", 'echo "[$PAID][$COLOUR]" >&2'] });
    const { app } = await builtinAgent(folders(), { config, env: { PAID: "made-up", COLOUR: "red" } });
    expect((await app.ok("mcp/list"))[0].stderr).toMatch(/^\[\]\[red\]/);
  });
});

describe("a server that misbehaves", () => {
  test("has every page of its tools offered under valid names, and a new tool as soon as it is announced", async () => {
    const { model, call, turn } = await quirky();
    expect(await call("mcp__q__fail")).toMatchObject({ state: "failed", output: "No such order." });
    const names: string[] = model.requests[0].tools.filter((name: string) => name.startsWith("mcp_"));
    expect(names).toHaveLength(8);
    names.forEach((name) => expect(name).toMatch(/^[a-zA-Z][\w-]{0,63}$/));
    expect((await call(names.find((it) => it.includes("files")))).output).toBe("called files.read v2");

    const { calls } = await turn("Grow.", use("mcp__q__grow"), use("mcp__q__grown"));
    expect(calls[1].output).toBe("called grown");
  });

  test("is listed with the cause when it cannot be used, and spoils no other", async () => {
    const config =
      table("mcp.absent", { command: "no-such-server" }) +
      table("mcp.dying", { command: ["sh", "-c", "echo no database >&2; exit 3"] }) +
      table("mcp.endless", { command: [...QUIRKY_MCP, "endless"] }) +
      table("mcp.line", { command: "npx -y shop" }) +
      table("mcp.misspelt", { comand: "x" }) +
      table("mcp.off", { command: "x", enabled: false }) +
      table("mcp.sound", { command: QUIRKY_MCP }) +
      table("mcp.unreachable", { url: `http://127.0.0.1:${await freePort()}/mcp?key=hush` });
    const { app, call } = await builtinAgent(folders(), { config });
    const events = await app.events();
    expect(await app.ok("mcp/list")).toMatchObject([
      { problem: expect.stringContaining("`no-such-server` was not found") },
      { problem: "It exited with code 3.", stderr: expect.stringContaining("no database") },
      { problem: expect.stringContaining("not ended after 100 pages") },
      { problem: expect.stringContaining("Put its arguments in `args`") },
      { status: "failed", problem: expect.stringContaining("unknown field `comand`") },
      { status: "disabled" },
      { status: "ready" },
      { problem: expect.stringMatching(/^The connection failed: Connection refused[^?]*$/) },
    ]);
    expect((await call("mcp__sound__pid")).state).toBe("done");
    const event = { type: "extension", kind: "mcp", name: "dying", status: "failed" };
    await expect.poll(() => events).toContainEqual(expect.objectContaining(event));
    expect((await app.refused("mcp/reconnect", { name: "nobody" })).code).toBe("not_found");
  });

  test("is started again after a crash or on request, and the call that it died in is not repeated", async () => {
    const { app, call, heard, pid } = await quirky();
    const first = await pid();
    expect((await call("mcp__q__crash")).output).toMatch(/exited with code 7.*may have had its effect/);
    const second = await pid();
    expect(second).not.toBe(first);
    expect(heard().filter((it) => it === "tools/call crash")).toHaveLength(1);
    expect((await app.ok("mcp/list"))[0]).toMatchObject({ status: "ready", stderr: "the disk is on fire" });

    expect(await app.ok("mcp/reconnect", { name: "q" })).toMatchObject([{ status: "ready" }]);
    await expect.poll(() => isAlive(second)).toBe(false);
  });

  test("is told when a call times out", async () => {
    const { call, heard } = await quirky(folders(), { timeout_ms: 300 });
    expect((await call("mcp__q__hang")).output).toContain("did not answer within 300ms");
    await expect.poll(heard).toContain("notifications/cancelled");
  });

  test("gets its token over HTTP, and a new session when it has forgotten the old", async () => {
    const box = folders();
    const LOG = join(box.root, "log");
    const { words: port } = await listening([...QUIRKY_MCP, "http"], { LOG, TOKEN: "made-up" }, "stdout");
    const url = `http://127.0.0.1:${port}/`;
    const config = table("mcp.q", { url, token_env: "SHOP_TOKEN" }) + table("mcp.stranger", { url });
    const { app, turn } = await builtinAgent(box, { config, env: { SHOP_TOKEN: "made-up" } });
    const { calls } = await turn("Go.", use("mcp__q__forget"), use("mcp__q__pid"));
    expect(calls).toMatchObject([{ state: "done" }, { state: "done" }]);
    const heard = readFileSync(LOG, "utf8");
    expect([heard.match(/^initialize$/gm)?.length, heard.match(/call pid/g)?.length]).toEqual([2, 1]);
    expect((await app.ok("mcp/list"))[1].problem).toContain("refused the credentials");
  });

  test("leaves no process at quit, even behind a wrapper that ignores the hang-up", async () => {
    const box = folders();
    const sleeper = join(box.root, "sleeper");
    const wrapper = `trap "" HUP TERM; sleep 600 & echo $! $$ > "${sleeper}"; "$@"; wait`;
    const { app, pid } = await quirky(box, { command: ["sh", "-c", wrapper, "sh", ...QUIRKY_MCP] });
    const all = [await pid(), ...readFileSync(sleeper, "utf8").trim().split(" ")];
    expect(all.filter(isAlive)).toHaveLength(3);
    expect(await app.stop()).toBe(0);
    expect(all.filter(isAlive)).toEqual([]);
  });
});

test("a server that works in the tree runs once more for an agent in a worktree", async () => {
  const box = folders({ "a.txt": "" });
  git(box, box.workspace, "init");
  git(box, box.workspace, "commit", "--allow-empty", "-m", "Begin");
  const { app, call } = await quirky(box, { cwd: "." });
  expect((await call("mcp__q__pid")).output).toContain(box.workspace);
  const path = join(box.root, "elsewhere");
  await app.ok("worktrees/create", { node: "a", branch: "fix", path });
  expect((await call("mcp__q__pid")).output).toContain(path);
  expect((await app.ok("mcp/list")).map((it: { tree?: string }) => it.tree)).toEqual([undefined, path]);
});

describe("who may call", () => {
  test("a call asks whatever the server says of itself, and rules can name a tool, a server or arguments", async () => {
    const { app, send, asked, ended, call, heard } = await quirky(careful());
    await send("Go.", use("mcp__q__pid", { why: "now" }));
    const approval = await asked();
    expect(approval).toMatchObject({ tool: "mcp__q__pid", command: '{"why":"now"}' });
    expect(heard()).not.toContain("tools/call pid");
    await app.ok("approvals/answer", { id: approval.id, answer: "always" });
    await ended();
    // In the workspace, `npx` would run what the repository has put there.
    expect((await call("mcp__q__pid")).output).not.toContain(app.workspace);

    await app.ok("policy/set", { rules: [], preset: "read_only" });
    await send("Again.", use("mcp__q__pid"));
    expect((await asked()).always).toEqual([]);
    await app.ok("approvals/answer", { id: (await asked()).id, answer: "reject" });
    await ended();

    await app.ok("policy/set", { rules: [rule("mcp__q__*", "*", "allow"), rule("mcp__q__pid", "*prod*", "deny")] });
    expect((await call("mcp__q__grow")).state).toBe("done");
    expect((await call("mcp__q__pid", { on: "prod" })).output).toContain("denies it");
  });

  test("a plan may use only the tools that the user has called read-only", async () => {
    const { app, model, call, heard } = await quirky(folders(), { read_only: ["pid"] });
    await app.ok("sessions/create", { node: "a", plan: true });
    expect((await call("mcp__q__pid")).state).toBe("done");
    expect(model.requests[0].tools.filter((name: string) => name.startsWith("mcp_"))).toEqual(["mcp__q__pid"]);
    expect((await call("mcp__q__grow")).output).toContain("you can only read");
    expect(heard()).not.toContain("tools/call grow");
  });

  test("a confined agent gets no server, and the list says so", async () => {
    const { app, model, call, heard } = await quirky(folders(), {}, { confined: true });
    expect((await call("mcp__q__pid")).output).toContain("no sandbox");
    expect(model.requests[0].tools.join()).not.toContain("mcp_");
    expect(heard()).toEqual([]);
    expect((await app.ok("mcp/list"))[0].withheld_from).toEqual(["a"]);
  });
});
