// What another client gets from the API, directly and through an SSH tunnel.
import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { builtinAgent } from "../support/builtin";
import { git } from "../support/confined";
import { QUIRKY_LSP, QUIRKY_MCP, table } from "../support/extensions";
import { add, folders, serve } from "../support/serve";
import { sshTunnel } from "../support/tunnel";
import { watch } from "../support/viewer";

test("each route for other clients has the workspace's real data", async () => {
  const box = folders({ "notes.txt": "fine\n" });
  for (const args of ["init --initial-branch=main", "add .", "commit -m Start"])
    git(box, box.workspace, ...args.split(" "));
  const config =
    table("mcp.quirky", { command: QUIRKY_MCP, env: { LOG: `${box.root}/log` } }) +
    table("lsp.words", { command: QUIRKY_LSP, extensions: ["txt"], settings: { words: { forbidden: "bad" } } });
  const { app, model, call, ended } = await builtinAgent(box, { config });
  const get = async (group) => (await fetch(`${app.url}/api/${group}`, { headers: app.headers })).json();
  const events = await app.events();
  await app.apply(add("t", "terminal"));
  await app.ready("t");
  await app.ok("worktrees/create", { node: "t", branch: "fix" });
  await call("lsp", { action: "diagnostics", path: "notes.txt" });

  model.steps.push({ words: "Counting: one", hangs: true });
  expect(await app.ok("messages/send", { node: "a", text: "Count" })).toMatchObject({ to: "a", text: "Count" });
  await expect.poll(() => JSON.stringify(events)).toContain("Counting: one");
  await app.ok("messages/abort", { node: "a" });
  expect(await ended()).toMatchObject({ answer: "Counting: one", ending: "aborted" });
  await expect.poll(() => model.abandoned).toBe(1);

  expect(await get("models")).toMatchObject([{ id: "local/small", context: 200_000 }]);
  expect(await get("sessions")).toMatchObject([{ node: "a", current: true }]);
  await expect.poll(() => get("pty")).toMatchObject([{ node: "t", program: "bash", process: { state: "running" } }]);
  expect(await get("mcp")).toMatchObject([
    { name: "quirky", tools: expect.arrayContaining([expect.objectContaining({ name: "mcp__quirky__pid" })]) },
  ]);
  expect(await get("lsp")).toMatchObject([{ name: "words", status: "ready" }]);
  expect(await get("worktrees")).toContainEqual(expect.objectContaining({ branch: "fix" }));
  expect(events[0].type).toBe("hello");
  expect(events.map(({ seq }) => seq - events[0].seq)).toEqual(events.map((_, index) => index));
});

test("a port forwarded by ssh carries the page, commands, events and a terminal, and no foreign request", async () => {
  const app = await serve();
  const address = await sshTunnel(app.root, app.open);
  const { origin: url, host, port } = new URL(address);
  expect(port).not.toBe(new URL(app.url).port);
  const headers = { ...app.headers, Origin: url };
  const post = (command, body) =>
    fetch(`${url}/api/${command}`, { method: "POST", headers, body: JSON.stringify(body) });

  const page = await fetch(address);
  expect(page.headers.get("content-security-policy")).toContain(`connect-src 'self' ws://${host};`);
  expect(await page.text()).toContain(`"url":"${url}"`);
  const events = await app.events(url);
  expect((await post("canvas/apply", { changes: [add("t", "terminal")] })).status).toBe(200);
  await expect.poll(() => events.map(({ type }) => type)).toContain("canvas");
  await app.ready("t");
  const viewer = await watch({ ...app, url }, "t");
  await post("pty/input", { node: "t", data: "echo $((6 * 7))\r" });
  await expect.poll(viewer.text).toMatch(/^42$/m);

  // The server's own origin is foreign here too: at this end, something else may have that port.
  for (const foreign of [{ Host: `a.test:${port}` }, { Origin: "http://a.test" }, { Origin: app.url }]) {
    for (const path of ["/api/pty", "/global/event", "/join", "/global/join", new URL(address).pathname]) {
      const [response] = await once(request(url + path, { headers: { ...app.headers, ...foreign } }).end(), "response");
      expect(response.resume().statusCode, path).toBe(403);
    }
    const [error] = await once(new WebSocket(`ws://${host}/global/pty`, { headers: foreign }), "error");
    expect(error.message).toContain("403");
  }
});

test("the page at /join has no secret, and gets the token only for a key", async () => {
  const app = await serve();
  const join = (body) => fetch(`${app.url}/global/join`, { method: "POST", body: JSON.stringify(body) });
  const page = await (await fetch(`${app.url}/join`)).text();
  expect(page).toContain('id="boot"');
  expect(page).not.toContain("patchbay_");
  for (const key of ["", "guess"]) expect((await join({ key })).status).toBe(401);
  expect((await (await join({})).json()).message).toContain("key");
  const key = app.open.split("/").pop();
  const joined = await join({ key });
  expect([joined.headers.get("cache-control"), await joined.json()]).toEqual(["no-store", { token: app.token, key }]);
});
