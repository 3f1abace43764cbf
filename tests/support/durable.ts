// Durable Terminals, whose tmux servers outlive the app and so are ended by the test.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { add, external, folders, serve, wire } from "./serve";

export function sockets({ data }) {
  const folder = join(data, "tmux");
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name, "socket")) : [];
}

export const tmux = (socket, ...args) => spawnSync("tmux", ["-N", "-S", socket, ...args], { encoding: "utf8" }).stdout;

export const endServers = (box) => sockets(box).forEach((socket) => tmux(socket, "kill-server"));

export function durableFolders(files = {}) {
  const box = folders(files);
  onTestFinished(() => endServers(box));
  return box;
}

/** Opens the workspace, adding a durable Terminal `t` and an agent `a` that is wired to it if they are not there. */
export async function durableShell(box = durableFolders(), terminal = {}) {
  const app = await serve(box);
  if (!(await app.status("t"))) {
    await app.apply(add("t", "terminal", { durable: true, ...terminal }), external("a", "Builder"), wire("a", "t"));
    await app.ready("t");
  }
  const agent = await app.agent("a");
  const run = (command, more = {}) => agent.ok("terminal_run", { node: "t", command, ...more });
  const busy = async (wait_ms = 0) => {
    const error = await agent.refused("terminal_run", { node: "t", command: "touch ran", wait_ms });
    expect(error.code).toBe("busy");
    return error.message;
  };
  return { app, agent, run, busy, socket: (await app.status("t")).durable?.socket };
}

/** Runs the Terminal's own attach command on a real PTY of another size. */
export async function attachByHand(app) {
  const { attach } = (await app.status("t")).durable;
  const env = { ...app.env, TERM: "xterm-256color" };
  const client = spawn("script", ["-qec", `stty cols 70 rows 20; exec ${attach}`, "/dev/null"], { env });
  onTestFinished(() => void client.kill("SIGKILL"));
  let seen = "";
  client.stdout.on("data", (chunk) => (seen = (seen + chunk).slice(-100_000)));
  const isAttached = (is) => expect.poll(async () => (await app.status("t")).durable.is_attached_by_hand).toBe(is);
  await isAttached(true);
  const type = (keys) => client.stdin.write(keys);
  return { type, seen: () => seen, detach: () => (type("\x02d"), isAttached(false)) };
}
