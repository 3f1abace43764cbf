// A running `patchbay serve`, stopped and cleaned up when the test ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { connect } from "./mcp";
import { program, sandbox } from "./programs";

export function folders(files = {}) {
  const box = sandbox(files);
  // With no address, the keyring would be looked for on the developer's own session bus.
  Object.assign(box.env, { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(box.root, "no-bus")}` });
  onTestFinished(() => rmSync(box.root, { recursive: true, force: true, maxRetries: 5 }));
  return box;
}

/** The same, with no rules but the default preset. */
export function careful(files = {}) {
  const box = folders(files);
  rmSync(join(box.data, "config.toml"));
  return box;
}

export async function serve(box = folders(), env = {}) {
  const [command, ...args] = box.launcher ?? [program("patchbay")];
  const child = spawn(command, [...args, "serve", box.workspace, "--json"], { env: { ...box.env, ...env } });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const exited = once(child, "close");
  const stop = async (signal = "SIGTERM") => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(async () => {
    await stop();
    expect(stderr).not.toContain("panicked");
  });
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(() => Promise.reject(new Error(stderr))),
  ]);
  const { url, token, open } = JSON.parse(line);
  const headers = { Authorization: `Bearer ${token}` };

  const post = async (command, body) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await fetch(`${url}/api/${command}`, { method: "POST", headers, body: text });
    return { status: response.status, body: await response.json() };
  };
  const ok = async (command, body = {}) => {
    const response = await post(command, body);
    expect(response.status, `${command}: ${JSON.stringify(response.body)}`).toBe(200);
    return response.body;
  };
  const read = async (node, view = "full") => (await ok("pty/read", { node, view })).text;
  const status = async (node) => (await ok("pty/list")).find((pty) => pty.node === node);
  return {
    ...box,
    ...{ url, token, open, headers, pid: child.pid, stop, ok, read, status },
    stderr: () => stderr,
    /** The status and error of a command that must fail. */
    async refused(command, body = {}) {
      const response = await post(command, body);
      expect(response.status).toBeGreaterThanOrEqual(400);
      return { status: response.status, ...response.body };
    },
    apply: (...changes) => ok("canvas/apply", { changes }),
    type: (node, data) => ok("pty/input", { node, data }),
    shows: (node, pattern) => expect.poll(() => read(node)).toMatch(pattern),
    ready: (node) => expect.poll(() => status(node)).toMatchObject({ integration: "ready" }),
    async agent(node, transport = "http") {
      const agent = await connect(await ok("agents/endpoint", { node }), transport);
      onTestFinished(() => agent.client.close());
      return agent;
    },
    /** Collects events from now on. */
    async events(base = url) {
      const events = [];
      const response = await fetch(`${base}/global/event`, { headers });
      const collect = async () => {
        let rest = "";
        for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
          const lines = (rest + chunk).split("\n");
          rest = lines.pop();
          events.push(...lines.filter((it) => it.startsWith("data:")).map((it) => JSON.parse(it.slice(5))));
        }
      };
      // The stream ends abruptly when the test stops the server.
      collect().catch(() => {});
      return events;
    },
  };
}

export const add = (id, kind, settings = {}) => ({ op: "add_node", id, kind, ...settings });
export const external = (id, label = id) => add(id, "agent", { driver: "external", label });
export const wire = (a, b, settings = {}) => ({ op: "connect", id: `${a}-${b}`, a, b, ...settings });

/** A Terminal `t` at its first prompt, and an agent `a`, labelled Builder, wired to it. */
export async function sharedShell(box = folders(), terminal = {}) {
  const app = await serve(box);
  await app.apply(add("t", "terminal", terminal), external("a", "Builder"), wire("a", "t"));
  await app.ready("t");
  const agent = await app.agent("a");
  const run = (command, more = {}) => agent.ok("terminal_run", { node: "t", command, ...more });
  const refusedRun = (command, more = {}) => agent.refused("terminal_run", { node: "t", command, ...more });
  return { app, agent, run, refusedRun };
}
