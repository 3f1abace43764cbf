// SIGKILL at random moments: under load, while starting and while migrating. `PATCHBAY_ROUNDS=200` is the long version.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { builtin, chatModel, configure, DONE, driving, use } from "../support/builtin";
import { text } from "../support/confined";
import {
  backupsOf,
  databaseOf,
  integrity,
  MIGRATIONS,
  oldDatabase,
  placeForDatabase,
  schemaOf,
  sql,
} from "../support/database";
import { QUIRKY_MCP, table } from "../support/extensions";
import { script } from "../support/monitors";
import { isAlive, program } from "../support/programs";
import { rounds, seeded } from "../support/seeded";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

const PER_WORKSPACE = 8;
const SEEDS = Array.from({ length: Math.ceil(rounds(8) / PER_WORKSPACE) }, (_, seed) => seed);
/** Who starts processes, each known by how long they sleep. */
const SECONDS = { server: 611, tool: 612, agent: 613, plugin: 614, run: 615, human: 616 };
const stubborn = (who) =>
  `sleep 600 & nohup sleep 600 >/dev/null 2>&1 & setsid sh -c "trap '' HUP TERM; sleep ${SECONDS[who]}" >/dev/null 2>&1 &`;

/** Whatever has the box's home in its environment, as `id command`. */
function processesOf(box) {
  const describe = (pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`, "latin1").split("\0").includes(`HOME=${box.home}`);
      return isOurs ? `${pid} ${readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")}` : [];
    } catch {
      return [];
    }
  };
  return readdirSync("/proc").filter(Number).flatMap(describe);
}

/** So that a failure leaves nothing running either. */
function tidy(box) {
  const end = (pid) => isAlive(pid) && process.kill(pid, "SIGKILL");
  onTestFinished(() => processesOf(box).forEach((it) => end(parseInt(it))));
  return box;
}

const leavesNothing = (box) => expect.poll(() => processesOf(box), { interval: 100 }).toEqual([]);

function notYetStarted(box) {
  const running = processesOf(box).join("\n");
  return Object.keys(SECONDS).filter((who) => !new RegExp(`^\\d+ sleep ${SECONDS[who]} `, "m").test(running));
}

async function killWhileStarting(box, moment) {
  const child = spawn(program("patchbay"), ["serve", box.workspace], { env: box.env, stdio: "ignore" });
  const exited = once(child, "exit");
  await Promise.race([moment, exited]);
  child.kill("SIGKILL");
  expect((await exited)[1]).toBe("SIGKILL");
}

const nodeOf = async (app, id) => (await app.ok("canvas/get")).nodes.find((it) => it.id === id);
const page = (count) => `${count}\n`.repeat(5000);

/** Each writes the next number, and reads back the last one, checking that it is there whole. */
const COUNTERS = {
  batches: {
    write: ({ app }, count) =>
      app.apply({ op: "remove_node", id: `c${count - 1}` }, ...[add(`c${count}`, "note"), wire("a", `c${count}`)], {
        op: "update_node",
        id: "n",
        x: count,
      }),
    async read(app) {
      const [{ nodes, connections }, { x }] = [await app.ok("canvas/get"), await nodeOf(app, "n")];
      const ids = [...nodes, ...connections].map((it) => it.id).filter((id) => /^(a-)?c\d+$/.test(id));
      expect(ids).toEqual([`c${x}`, `a-c${x}`]);
      return x;
    },
  },
  notes: {
    write: ({ agent }, count) => agent.ok("note_append", { node: "n", text: `${count}` }),
    async read(app) {
      const numbers = (await nodeOf(app, "n")).text.trim().split(/\s+/).map(Number);
      expect(numbers).toEqual(numbers.map((_, index) => index));
      return numbers.at(-1);
    },
  },
  documents: {
    async write({ app }, count) {
      const { version } = await app.ok("documents/read", { node: "f" });
      await app.ok("documents/write", { node: "f", content: page(count), version });
    },
    read(app) {
      const content = text(app.workspace, "page.txt");
      expect(content === page(parseInt(content)), "the file is whole").toBe(true);
      return parseInt(content);
    },
  },
  drafts: {
    write: ({ app }, count) => app.ok("drafts/set", { node: "d", draft: { content: `${count}`, version: null } }),
    read: async (app) => Number((await app.ok("drafts/get", { node: "d" }))?.content ?? 0),
  },
  settings: {
    write: ({ app }, count) => app.ok("settings/set", { history_lines: 10_000 + count }),
    read: async (app) => (await app.ok("settings/get")).history_lines - 10_000,
  },
  runs: {
    write: ({ agent }, count) => agent.ok("terminal_run", { node: "quick", command: `echo ${count}` }),
    async read(app) {
      const [last] = await app.ok("runs/list", { terminal: "quick", outcome: "succeeded" });
      return last ? Number((await app.ok("runs/get", { id: last.id })).output) : 0;
    },
  },
};

/** A command is judged anew whenever `config.toml` changes, so settings that never rest would let none start. */
const WRITERS = [["batches"], ["notes"], ["documents"], ["drafts"], ["runs", "settings"]];

async function busyWorkspace() {
  const box = tidy(folders({ "page.txt": page(0) }));
  const model = await chatModel();
  configure(box, model, {
    more: table("mcp.q", { command: ["sh", "-c", `${stubborn("server")} exec "$@"`, "-", ...QUIRKY_MCP] }),
  });
  const calls = [use("mcp__q__pid"), use("shell", { command: `${stubborn("tool")} echo started` })];
  model.steps.shift = () => (request) => (request.body.messages.at(-1).role === "tool" ? DONE : calls);
  const app = await serve(box);
  await app.apply(
    ...[external("a"), builtin("b"), add("n", "note", { text: "0", x: 0 }), add("c0", "note")],
    ...["quick", "slow", "own"].map((id) => add(id, "terminal")),
    ...["quick", "slow", "n", "c0"].map((id) => wire("a", id)),
    ...[add("f", "file", { path: "page.txt" }), add("d", "file", { path: "unsaved.txt" })],
    add("tui", "agent", { driver: "command", command: ["sh", "-c", `${stubborn("agent")} trap '' HUP; sleep 600`] }),
    add("m", "monitor", { path: script(join(box.workspace, "hangs.1s.sh"), `${stubborn("plugin")} sleep 600`) }),
  );
  return app;
}

/** Works until so many changes have been acknowledged and a moment more, and kills the app. Returns what else was. */
async function killUnderLoad(app, counts, { changes, moment, isFirst }) {
  const [agent, promised, due] = [await app.agent("a"), { runs: [], messages: [] }, new AbortController()];
  let isKilled = false;
  const count = async (names) => {
    for (let turn = 0; ; turn++) {
      const name = names[turn % names.length];
      await COUNTERS[name].write({ app, agent }, counts[name] + 1);
      counts[name]++;
      if (--changes < 0) due.abort();
    }
  };
  async function chat() {
    for (const builder = driving(app, "b"); ; await builder.ended(200_000)) {
      promised.messages.push((await builder.send("Go on.")).id);
    }
  }
  async function linger() {
    await app.ready("slow");
    const started = await agent.ok("terminal_run", {
      node: "slow",
      command: `${stubborn("run")} sleep 600`,
      wait_ms: 50,
    });
    promised.runs.push(started.run);
  }
  const typed = () => app.type("own", `nohup sleep ${SECONDS.human} & (trap '' HUP; while :; do sleep 1; done) &\r`);
  const work = [...WRITERS.map(count), linger(), typed()];
  const unlessKilled = (it) => it.catch((error) => isKilled || Promise.reject(error));
  // Its wait for the turn's end would only time out, so it is not waited for.
  const chatting = unlessKilled(chat());
  const all = Promise.all(work.map(unlessKilled));
  // On a starved machine, fewer changes will do, once there has been one of each kind.
  const isVaried = () => Object.values(counts).every(Boolean);
  await Promise.race([all, expect.poll(isVaried, { timeout: 100_000 }).toBe(true)]);
  // Or finding no process afterwards would prove nothing.
  if (isFirst)
    await Promise.race([all, expect.poll(() => notYetStarted(app), { timeout: 100_000, interval: 200 }).toEqual([])]);
  await Promise.race([all, chatting, due.signal.aborted || once(due.signal, "abort"), sleep(3000)]);
  await sleep(moment);
  isKilled = true;
  await app.stop("SIGKILL");
  await agent.client.close();
  await all;
  return promised;
}

test.each(SEEDS)("nothing acknowledged is lost and no child is left, seed %i", { timeout: 600_000 }, async (seed) => {
  const { below } = seeded(seed);
  const counts = Object.fromEntries(Object.keys(COUNTERS).map((name) => [name, 0]));
  let [app, startUp] = [await busyWorkspace(), 100];
  for (let round = 0; round < PER_WORKSPACE; round++) {
    const promised = await killUnderLoad(app, counts, { changes: below(150), moment: below(20), isFirst: round === 0 });
    const killedAt = new Date();
    if (round % 2) await killWhileStarting(app, sleep((startUp * below(100)) / 100));
    await leavesNothing(app);
    expect(integrity(databaseOf(app))).toBe("ok");

    const start = Date.now();
    app = await serve(app);
    startUp = Date.now() - start;
    for (const [name, { read }] of Object.entries(COUNTERS)) {
      // One more may have been stored and not yet acknowledged.
      const stored = await read(app);
      expect([counts[name], counts[name] + 1], `${name} in round ${round}`).toContain(stored);
      counts[name] = stored;
    }
    const runs = (await app.ok("runs/list", { limit: 10_000 })).filter((it) => new Date(it.started_at) < killedAt);
    expect(runs.filter((it) => !["exited", "lost"].includes(it.status))).toEqual([]);
    for (const id of promised.runs) expect(runs.find((it) => it.id === id)?.status).toBe("lost");
    const messages = (await app.ok("messages/list", { node: "b" })).map((it) => it.id);
    expect(messages).toEqual(expect.arrayContaining(promised.messages));
  }
  expect(await app.ok("runs/list", { terminal: "slow" })).toContainEqual(expect.objectContaining({ status: "lost" }));
});

test.each(SEEDS)("a migration is done whole or not at all, and never without a backup, seed %i", async (seed) => {
  const [{ below }, box] = [seeded(seed), folders()];
  const path = await placeForDatabase(box);
  const backups = join(dirname(path), "backups");
  for (let round = 0; round < 4; round++) {
    const version = 1 + below(MIGRATIONS.length - 1);
    oldDatabase(path, version, 3000);
    rmSync(backups, { recursive: true, force: true });
    // The backup's folder appears as the backup begins, and the log as the migration does.
    const [watcher, cue] = [watch(dirname(path)), round % 2 ? "workspace.db-wal" : "backups"];
    const begun = new Promise((resolve) =>
      watcher.on("change", (_, name) => name === cue && existsSync(backups) && resolve()),
    );
    await killWhileStarting(
      box,
      begun.then(() => sleep(below(12))),
    );
    watcher.close();
    expect([version, MIGRATIONS.length]).toContain(schemaOf(path));

    const app = await serve(box);
    expect(await nodeOf(app, "old")).toMatchObject({ text: "From before" });
    await app.stop();
    const backup = join(backups, backupsOf(path).at(-1));
    expect([backupsOf(path).length, schemaOf(backup), schemaOf(path)]).toEqual([1, version, MIGRATIONS.length]);
    for (const file of [path, backup]) {
      expect([integrity(file), sql(file, "SELECT count(*) AS runs FROM runs")]).toEqual(["ok", [{ runs: 3000 }]]);
    }
  }
});

test("a crash is no harsher than a quit: a shell saves its history, and the human's own daemon stays", async () => {
  const { app } = await sharedShell(tidy(folders()));
  await app.type("t", "(trap '' HUP; sleep 600) & setsid -f sh -c 'echo daemon=$$; exec sleep 601'\r");
  await app.shows("t", /daemon=\d+/);
  await app.stop("SIGKILL");
  await expect.poll(() => processesOf(app)).toEqual([expect.stringContaining("sleep 601")]);
  expect(text(app.home, ".bash_history")).toContain("setsid");
});
