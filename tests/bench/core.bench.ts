// The core with no window, against tmux.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as dwell } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { colouredLog, uncoloured } from "../support/log";
import { seeded } from "../support/seeded";
import { add, folders, serve, sharedShell } from "../support/serve";
import { interleave, record, ROUNDS, timed } from "./support/measure";
import { barePty, tmux } from "./support/peers";
import { stopwatch } from "./support/stopwatch";
import { cpuTime, memory } from "./support/usage";

test("cat of a 20 MB log", async () => {
  const log = colouredLog({ bytes: 20e6 });
  const box = folders({ log });
  const [{ app }, server, bare, cat] = [await sharedShell(box), await tmux(box), barePty(box, "bash"), stopwatch(box)];
  const through = (type) => async () => (await cat(type, "log")).parsed;
  const { ours, theirs, drain } = await interleave({
    ours: through((keys) => app.type("t", keys)),
    theirs: through((keys) => server.command("send-keys", "-l", keys)),
    drain: through(bare),
  });

  const lastLine = uncoloured(log.trimEnd().split("\n").at(-1));
  expect(await app.read("t", "screen")).toContain(lastLine);
  expect(await server.command("capture-pane", "-p")).toContain(lastLine);
  const work = "`cat` of 20 MB, until the last line is parsed";
  record(work, { unit: "ms", ours, against: ["tmux", theirs], atMost: 0.8 });
  record(work, { unit: "ms", ours, against: ["bare PTY", drain] });
});

/** A viewer that draws nothing, as tmux's client is. Gives a function that waits for text in a frame. */
async function bareViewer({ url, token }, node) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/global/pty`);
  onTestFinished(() => socket.terminate());
  let look;
  socket.on("message", (frame) => {
    socket.send(JSON.stringify({ ack: frame.length }));
    look?.(frame);
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ token, node, previews: true }));
  return (text) => new Promise((seen) => (look = (frame) => frame.includes(text) && seen()));
}

/** Types over an open connection. `fetch` takes longer to send a request than the core does to serve it. */
async function keyboard({ url, token }, node) {
  const { host, hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port, noDelay: true }).resume();
  onTestFinished(() => void socket.destroy());
  await once(socket, "connect");
  return (data) => {
    const body = JSON.stringify({ node, data });
    const headers = [`Host: ${host}`, `Authorization: Bearer ${token}`, `Content-Length: ${body.length}`];
    socket.write(["POST /api/pty/input HTTP/1.1", ...headers, "", body].join("\r\n"));
  };
}

test("Ctrl-C during yes", async () => {
  const box = folders({ "~/.bashrc": "PS1='again>'\n" });
  const [{ app }, attached] = [await sharedShell(box), await (await tmux(box)).attach()];
  const [sees, press, { below }] = [await bareViewer(app, "t"), await keyboard(app, "t"), seeded(1)];
  // Of uneven length, so that the key meets every phase of either's redrawing.
  const flood = (type) => type("yes\r").then(() => dwell(200 + below(100)));
  const arms = {
    async ours() {
      await flood((keys) => app.type("t", keys));
      return timed(() => Promise.all([sees("again>"), press("\x03")]));
    },
    theirs: () => flood(attached).then(() => attached("\x03", "again>")),
  };
  const { ours, theirs } = await interleave(arms, 5 * ROUNDS);

  expect(await app.read("t", "screen")).toMatch(/^y\n[^]*again>$/);
  record("Ctrl-C during `yes`, until the prompt", { unit: "ms", ours, against: ["tmux", theirs], atMost: 1.5 });
});

/** Timed by bash, which starts a program much faster than Node.js does. */
const tmuxRun = (between) =>
  `start=$EPOCHREALTIME; tmux -S "$1" send-keys 'true; tmux wait-for -S ran' Enter ${between} wait-for ran ` +
  `${between} capture-pane -p; echo "$start $EPOCHREALTIME"`;

test("an agent's run of true", async () => {
  const box = folders();
  const [{ agent }, { socket }] = [await sharedShell(box), await tmux(box)];
  // What either does after its answer is not to be charged to the other.
  const rested = (arm) => () => dwell(20).then(arm);
  const throughTmux = (between) =>
    rested(async () => {
      const { stdout } = await promisify(execFile)("bash", ["-ec", tmuxRun(between), "-", socket], { env: box.env });
      const [start, end] = stdout.trimEnd().split("\n").at(-1).split(" ");
      return (end - start) * 1000;
    });
  const arms = {
    ours: rested(async () => {
      let result;
      const call = { name: "terminal_run", arguments: { node: "t", command: "true" } };
      const time = await timed(async () => (result = await agent.client.callTool(call)));
      expect(result.structuredContent).toMatchObject({ status: "exited", exit_code: 0 });
      return time;
    }),
    theirs: throughTmux('; tmux -S "$1"'),
    chained: throughTmux("\\;"),
  };
  const { ours, theirs, chained } = await interleave(arms, 30 * ROUNDS);
  record("`terminal_run` of `true`", { unit: "ms", ours, against: ["tmux", theirs], atMost: 1 });
  record("`terminal_run` of `true`", { unit: "ms", ours, against: ["tmux, chained in one call", chained] });
});

/** A server with `count` Terminals that have each printed `log`, and have then been left to save it. */
async function filledCore(count, files) {
  const app = await serve(folders(files));
  const nodes = Array.from({ length: count }, (_, index) => `t${index}`);
  await app.apply(...nodes.map((node) => add(node, "terminal")));
  for (const node of nodes) await app.type(node, "cat log\r");
  for (const node of nodes) await expect.poll(() => app.read(node, "screen")).toMatch(/00009999.*\n\$$/);
  await dwell(2000);
  const used = memory(app.pid);
  expect((await app.read(nodes.at(-1))).match(/^\d{8} /gm)).toHaveLength(10_000);
  await app.stop();
  return used;
}

async function filledTmux(count, files) {
  const { pid, command } = await tmux(folders(files));
  const windows = Array.from({ length: count }, (_, index) => `:${index}`);
  for (const _ of windows.slice(1)) await command("new-window", "-d");
  for (const window of windows) await command("send-keys", "-t", window, "cat log", "Enter");
  for (const window of windows) await expect.poll(() => command("capture-pane", "-pt", window)).toContain("00009999");
  const used = memory(pid);
  for (const window of windows.slice(1)) await command("kill-window", "-t", window);
  return used;
}

test("memory of quiet Terminals", async () => {
  const files = { log: colouredLog({ lines: 10_000 }) };
  const arms = { ours: () => filledCore(50, files), theirs: () => filledTmux(50, files) };
  const { ours, theirs } = await interleave(arms, Math.min(3, ROUNDS));
  const tenfold = [await filledCore(500, files)];
  record("Core memory, 50 Terminals of 10,000 lines", { unit: "MB", ours, against: ["tmux", theirs], atMost: 1 });
  record("Core memory, 500 Terminals", { unit: "MB", ours: tenfold, against: ["50", ours], atMost: 10 });
});

test("CPU beside quiet programs", async () => {
  const app = await serve();
  const nodes = Array.from({ length: 50 }, (_, index) => `t${index}`);
  await app.apply(...nodes.map((node) => add(node, "terminal")));
  for (const node of nodes) await app.type(node, "sleep 3600\r");
  for (const node of nodes) await expect.poll(() => app.status(node)).toMatchObject({ foreground: "sleep 3600" });
  const share = async () => {
    const before = cpuTime(app.pid);
    await dwell(10_000);
    return (cpuTime(app.pid) - before) / 100;
  };
  const { ours } = await interleave({ ours: share }, Math.min(3, ROUNDS));
  record("Core's CPU, 50 Terminals that each run a silent program", { unit: "%", ours, atMost: 1 });
});
