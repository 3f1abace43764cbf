// Real agent CLIs on a canvas, all talking to one scripted model.
import { expect, onTestFailed } from "vitest";
import { pathWithClis } from "./clis";
import { scriptedModel } from "./model";
import { folders, serve } from "./serve";

/** A CLI can take this long to start on a busy machine. */
export const SLOW = { timeout: 90_000, interval: 100 };

export async function team(clis, files = {}) {
  const [model, box] = [await scriptedModel(), folders(files)];
  const env = Object.assign({ PATH: pathWithClis() }, ...clis.map((cli) => cli.prepare(box, model.url)));
  const screens = new Map();
  onTestFailed(() => screens.forEach((screen, node) => console.error(`The screen of ${node}:\n${screen}`)));
  const it = {
    model,
    app: await serve(box, env),
    async reopen() {
      await it.app.stop();
      it.app = await serve(box, env);
    },
    async status(node) {
      screens.set(node, await it.app.read(node, "screen"));
      return (await it.app.ok("agents/list")).find((agent) => agent.node === node);
    },
    becomes: (node, status) => expect.poll(() => it.status(node), SLOW).toMatchObject(status),
    /** Sends a script's cue as the human, and waits until the agent has begun on it. */
    async begin(node, script) {
      const { id } = await it.app.ok("messages/send", { node, text: script.cue });
      await it.delivered(node, id);
      await expect.poll(() => script.requests.length, SLOW).toBeGreaterThan(0);
      return script;
    },
    async delivered(node, id) {
      const find = () => it.status(node).then(async () => (await it.app.ok("messages/list")).find((m) => m.id === id));
      await expect.poll(async () => (await find()).status, SLOW).not.toMatch(/queued|delivering/);
      expect(await find()).toMatchObject({ status: "delivered" });
    },
    /** The same, to the end of the turn. */
    async turn(node, cue, ...steps) {
      const script = await it.begin(node, model.on(cue, ...steps));
      await it.becomes(node, { state: "idle", notices: [{ kind: "finished" }] });
      return script;
    },
  };
  const needing = (await it.app.ok("agents/clis")).filter((cli) => cli.set_up.length);
  for (const { driver } of clis.filter((cli) => needing.some((other) => other.driver === cli.driver))) {
    await it.app.ok("agents/set_up", { driver });
  }
  return it;
}
