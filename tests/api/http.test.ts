// Who `patchbay serve` lets in, and how it answers bad requests.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { REPOSITORY } from "../support/programs";
import { add, external, serve } from "../support/serve";

const TABLE = readFileSync(join(REPOSITORY, "src-tauri/crates/model/src/commands.rs"), "utf8");
const COMMANDS = [...TABLE.matchAll(/^ +(\w+)\(\w+\) -> .*;$/gm)].map(([, name]) => name.replace("_", "/"));

/** Sends the path and headers exactly as given, which `fetch` does not. */
async function raw(app, path, headers = {}, method = "GET") {
  const sent = request({ host: "127.0.0.1", port: new URL(app.url).port, path, method, headers }).end();
  const [response] = await once(sent, "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("each start has a fresh token, on loopback", async () => {
  const [one, two] = [await serve(), await serve()];
  expect(one.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(new Set([one.token, two.token, one.open, two.open]).size).toBe(4);
  expect((await raw(one, "/global/health", one.headers)).status).toBe(200);
  expect((await raw(one, "/global/health", two.headers)).status).toBe(401);
  expect(JSON.parse((await raw(one, "/api/runs", one.headers)).body)).toEqual([]);
});

test("an agent's token opens only its endpoint, and only while the agent exists", async () => {
  const app = await serve();
  await app.apply(external("a"));
  const agent = { Authorization: `Bearer ${(await app.ok("agents/endpoint", { node: "a" })).token}` };
  expect(COMMANDS).toContain("approvals/answer");
  for (const headers of [{}, agent, { Authorization: "Bearer " }]) {
    for (const path of ["/global/health", "/global/event", "/api/pty"]) {
      expect((await raw(app, path, headers)).status).toBe(401);
    }
    for (const command of COMMANDS) {
      expect(JSON.parse((await raw(app, `/api/${command}`, headers, "POST")).body).code, command).toBe("unauthorized");
    }
  }
  expect((await raw(app, "/mcp", app.headers, "POST")).status).toBe(401);
  expect((await raw(app, "/mcp", agent, "POST")).status).not.toBe(401);
  await app.apply({ op: "remove_node", id: "a" });
  await app.apply(external("a"));
  expect((await raw(app, "/mcp", agent, "POST")).status).toBe(401);
});

test("a foreign Host or Origin is refused on every route, and a tunnel's port is not", async () => {
  const app = await serve();
  for (const path of ["/global/health", new URL(app.open).pathname, "/mcp", "/assets/x"]) {
    for (const foreign of [
      { Host: "a.test" },
      { Origin: "http://a.test" },
      { Origin: "http://127.0.0.1:1" },
      { Origin: "null" },
    ]) {
      expect((await raw(app, path, { ...app.headers, ...foreign })).status).toBe(403);
    }
  }
  const page = await raw(app, new URL(app.open).pathname, { Host: "localhost:9", Origin: "http://localhost:9" });
  expect(page.body).toContain('"url":"http://localhost:9"');
});

test("a WebSocket needs the same Host and Origin, and the human's token in its first message", async () => {
  const app = await serve();
  await app.apply(add("t", "terminal"));
  const open = (headers) => new WebSocket(`${app.url.replace("http", "ws")}/global/pty`, { headers });
  for (const foreign of [{ Host: "a.test" }, { Origin: "http://a.test" }]) {
    expect((await once(open(foreign), "error"))[0].message).toContain("403");
  }
  const socket = open({ Origin: app.url });
  await once(socket, "open");
  await app.apply(external("a"));
  socket.send(JSON.stringify({ token: (await app.ok("agents/endpoint", { node: "a" })).token, node: "t" }));
  const [[answer]] = await Promise.all([once(socket, "message"), once(socket, "close")]);
  expect(JSON.parse(answer).code).toBe("unauthorized");
});

test("the token is on the page at the open address, and nowhere else", async () => {
  const app = await serve();
  const page = await raw(app, new URL(app.open).pathname);
  expect(page.body).toContain(app.token);
  expect(page.headers).toMatchObject({
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "content-security-policy": expect.stringContaining("default-src 'self'"),
  });
  const script = await raw(app, page.body.match(/src="(\/assets\/[^"]+)"/)[1]);
  expect([script.status, script.headers["content-type"]]).toEqual([200, "text/javascript"]);
  const outside = ["../index.html", "../../../../etc/passwd", "%2e%2e/index.html", "..%2findex.html", "/etc/passwd"];
  for (const path of ["/", "/index.html", "/open/", "/open/guess", ...outside.map((it) => `/assets/${it}`)]) {
    const { status, body } = await raw(app, path);
    expect([path, status, JSON.parse(body).code]).toEqual([path, 404, "not_found"]);
  }
});

test("a bad body gets an error that names the cause", async () => {
  const app = await serve();
  await app.apply(external("a"), add("t", "terminal"));
  const huge = JSON.stringify({ changes: [add("n", "note", { text: "x".repeat(17 * 2 ** 20) })] });
  for (const [command, body, status, cause] of [
    ["canvas/apply", '{"changes": [', 400, "not valid JSON"],
    ["canvas/apply", "[".repeat(100_000), 400, "not valid JSON"],
    ["canvas/apply", "[]", 400, "JSON object"],
    ["canvas/apply", { changes: [{ op: "connect", a: 1, b: "t" }] }, 400, "changes[0]"],
    ["canvas/apply", huge, 413, "16 MiB"],
    ["canvas/explode", {}, 404, "canvas/explode"],
    ["pty/resize", { node: "t", cols: 0, rows: 65535 }, 400, "columns"],
    ["pty/input", { node: "a", data: "x" }, 400, "no terminal"],
    ["policy/set", { rules: [{ permission: "shell", pattern: "*", action: "maybe" }] }, 400, "maybe"],
    ["policy/set", { rules: [], agent: "t" }, 400, "takes Agent"],
  ]) {
    expect(await app.refused(command, body)).toMatchObject({ status, message: expect.stringContaining(cause) });
  }
  const { url, token } = await app.ok("agents/endpoint", { node: "a" });
  for (const [body, code] of [
    ["{", "invalid"],
    [huge, "too_large"],
  ]) {
    const response = await fetch(url, { method: "POST", headers: { Authorization: `Bearer ${token}` }, body });
    expect((await response.json()).code).toBe(code);
  }
});
