// A working day in brief: the core must hold no more at the end than it did once it had warmed up.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cpuTime, ownMemory } from "../bench/support/usage";
import { acp, chatting } from "../support/acp";
import { builtin, chatModel, configure, DONE, driving, use } from "../support/builtin";
import { git } from "../support/confined";
import { QUIRKY_MCP, table } from "../support/extensions";
import { script } from "../support/monitors";
import { REPOSITORY } from "../support/programs";
import { prompts, scripted } from "../support/scripted";
import { add, folders, serve, wire } from "../support/serve";
import { watch } from "../support/viewer";

const MINUTES = Number(process.env.PATCHBAY_SOAK_MINUTES ?? 30);
const TERMINALS = Array.from({ length: 20 }, (_, index) => `t${index}`);
const BUILT_IN = ["b0", "b1", "b2"];
/** The first four are the agents', and the last is replaced again and again. */
const HUMANS = TERMINALS.slice(4, -1);
/** How much each figure may rise. */
const ALLOWED = { memory: 4, threads: 3, descriptors: 8, children: 1 };
/** Small enough for conversations to be compacted. */
const CONTEXT = 24_000;

function sample(pid) {
  const isChild = (other) => {
    try {
      return readFileSync(`/proc/${other}/stat`, "utf8").split(") ").at(-1).split(" ")[1] === String(pid);
    } catch {
      return false;
    }
  };
  return {
    memory: Math.round(ownMemory(pid) * 10) / 10,
    threads: readdirSync(`/proc/${pid}/task`).length,
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    children: readdirSync("/proc").filter((it) => /^\d+$/.test(it) && isChild(it)).length,
  };
}

const median = (samples, name) => samples.map((it) => it[name]).sort((a, b) => a - b)[samples.length >> 1];

async function setUp() {
  const box = folders({ "notes.txt": "0\n" });
  git(box, box.workspace, "init", "--quiet");
  const model = await chatModel({ context: CONTEXT });
  configure(box, model, { context: CONTEXT, more: table("mcp.q", { command: QUIRKY_MCP }) });
  let count = 0;
  model.steps.shift = () => (request) => {
    model.requests.length = model.summaries.length = 0;
    const last = request.body.messages.at(-1);
    if (last.role === "tool") return DONE;
    const command = `seq 200; echo ${++count} > made-${count % 10}.txt`;
    return [use("shell", { command }), use("read", { path: "notes.txt" }), use("mcp__q__pid")];
  };
  const app = await serve(box);
  await app.apply(
    ...TERMINALS.map((id) => add(id, "terminal")),
    ...BUILT_IN.flatMap((id, index) => [builtin(id), wire(id, TERMINALS[index])]),
    ...[scripted(box, "tui"), wire("tui", "t3"), acp("acp"), add("n", "note"), wire("tui", "n")],
    add("f", "file", { path: "notes.txt" }),
    add("m", "monitor", { path: script(join(box.workspace, "clock.5s.sh"), "date") }),
  );
  // The history and the last MiB of output are bounded, so they start full.
  for (const node of TERMINALS) {
    await app.ready(node);
    await app.type(node, "seq 170000\r");
    await app.shows(node, /\n170000\n\$$/);
  }
  return app;
}

/** By name: the seconds between rounds, and one round. */
async function chores(app) {
  const [tui, chat] = [await app.agent("tui"), chatting(app, "acp")];
  const converse = (node) => async (round) => {
    if (round % 40 === 39) await app.ok("sessions/create", { node });
    const { ending, calls } = await driving(app, node).turn(`Round ${round}.`);
    expect([ending, ...calls.map((it) => it.state)]).toEqual(["done", "done", "done", "done"]);
  };
  const type = (round) => app.type(HUMANS[round % HUMANS.length], `seq ${round} ${round + 100}\r`);
  async function useTools(round) {
    await app.ok("messages/send", { node: "tui", text: `Round ${round}.` });
    await expect.poll(() => prompts(app, "tui").length, { interval: 250 }).toBe(round + 1);
    expect(await tui.ok("terminal_run", { node: "t3", command: "ls -l /usr/bin | head -99" })).toHaveProperty(
      "exit_code",
      0,
    );
    await tui.ok("note_replace", { node: "n", text: `Round ${round}.` });
  }
  async function edit(round) {
    const { version } = await app.ok("documents/read", { node: "f" });
    await app.ok("documents/write", { node: "f", content: `${round + 1}\n`, version });
    await app.apply({ op: "update_node", id: "n", x: round });
    await app.ok("runs/list");
  }
  async function look(round) {
    const viewer = await watch(app, TERMINALS[round % (TERMINALS.length - 1)]);
    viewer.close();
    viewer.terminal.dispose();
  }
  async function replace(round) {
    const node = TERMINALS.at(-1);
    if (round % 2) await app.ok("pty/restart", { node });
    else await app.apply({ op: "remove_node", id: node }).then(() => app.apply(add(node, "terminal")));
    await app.ready(node);
  }
  return {
    ...Object.fromEntries(BUILT_IN.map((node) => [node, [12, converse(node)]])),
    acp: [12, async () => expect((await chat.run({ output: 2000 })).ending).toBe("done")],
    tui: [8, useTools],
    ...{ typed: [1, type], edits: [4, edit], viewers: [10, look], shells: [15, replace] },
  };
}

test(`${MINUTES} minutes with 20 Terminals and 5 agents`, { timeout: (MINUTES + 5) * 60_000 }, async () => {
  const app = await setUp();
  const events = await app.events();
  const [work, samples, rounds] = [await chores(app), [], {}];
  const [start, spent] = [Date.now(), cpuTime(app.pid)];
  const end = start + MINUTES * 60_000;
  const folder = join(REPOSITORY, "tests/artifacts");
  mkdirSync(folder, { recursive: true });
  function measure(round) {
    events.length = 0;
    samples.push({ second: Math.round((Date.now() - start) / 1000), ...sample(app.pid) });
    writeFileSync(join(folder, "soak.json"), JSON.stringify(samples));
    if (round % 30 === 0) console.log(JSON.stringify(samples.at(-1)));
  }
  const repeat = async ([name, [seconds, chore]]) => {
    for (rounds[name] = 0; Date.now() < end; rounds[name]++) {
      await Promise.all([chore(rounds[name]), sleep(seconds * 1000)]);
    }
  };
  await Promise.all(Object.entries({ ...work, samples: [2, measure] }).map(repeat));

  // The first third is for warming up. The sixth that follows it is compared with the last.
  const sixth = Math.floor(samples.length / 6);
  const [warm, last] = [samples.slice(2 * sixth, 3 * sixth), samples.slice(-sixth)];
  console.log(`${((cpuTime(app.pid) - spent) / (Date.now() - start)).toFixed(2)} of a core for`, rounds);
  for (const [name, allowed] of Object.entries(ALLOWED)) {
    console.log(`${name}: ${median(warm, name)} when warm, ${median(last, name)} at the end`);
    expect.soft(median(last, name) - median(warm, name), name).toBeLessThanOrEqual(allowed);
  }
});
