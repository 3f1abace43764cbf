// The human's keys against agents' runs, started within milliseconds of each other.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as after } from "node:timers/promises";
import { expect, test } from "vitest";
import { rounds, seeded } from "../support/seeded";
import { add, external, folders, serve, wire } from "../support/serve";
import { home, SHELLS } from "../support/shells";

const RACES = rounds(20);
/** After each race a Terminal sits out the pause that the human is owed, so several take turns. */
const LANES = 5;

test.each(SHELLS)(
  `$name loses, reorders and mixes nothing in ${RACES} races`,
  { timeout: 120_000 + RACES * 1000 },
  async (shell) => {
    const app = await serve(folders(home(shell)));
    const lanes = Array.from({ length: LANES }, (_, lane) => `t${lane}`);
    await app.apply(
      external("a"),
      ...lanes.flatMap((id) => [add(id, "terminal", { shell: shell.path }), wire("a", id)]),
    );
    const agent = await app.agent("a");
    const lines = (file) => (existsSync(file) ? readFileSync(file, "utf8").trimEnd().split("\n") : []);
    const firsts = { human: 0, agent: 0 };

    const lane = async (node, index) => {
      const [random, log] = [seeded(index), join(app.workspace, node)];
      const run = (command) => agent.ok("terminal_run", { node, command, wait_ms: 50_000 });
      for (let race = 0; race < RACES / LANES; race++) {
        await run("echo ready");
        const [human, robot] = [`human-${race}-abcdefghijklmnopqrstuvwxyz`, `agent-${race}`];
        // The delays are the input under test: they decide who reaches the shell first.
        const type = async () => {
          await after(random.below(12) + (shell.name === "pwsh" ? 20 : 0));
          for (let keys = `echo ${human} >> ${node}\r`; keys;) {
            const burst = 1 + random.below(12);
            await app.type(node, keys.slice(0, burst));
            keys = keys.slice(burst);
          }
        };
        const ask = () => after(random.below(4)).then(() => run(`echo ${robot} >> ${node}`));
        const [result] = await Promise.all([ask(), type()]);
        expect(result).toMatchObject({ status: "exited", exit_code: 0 });
        await expect
          .poll(() =>
            lines(log)
              .slice(2 * race)
              .sort(),
          )
          .toEqual([robot, human]);
        firsts[lines(log)[2 * race] === human ? "human" : "agent"]++;
      }
      expect(await app.read(node)).not.toMatch(/24;8|patchbay_/);
    };
    await Promise.all(lanes.map(lane));
    console.log(`${shell.name}: the human was first ${firsts.human} times, the agent ${firsts.agent}`);
  },
);
