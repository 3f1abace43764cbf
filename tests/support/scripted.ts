// Agents that run the stand-in TUI in scripted-agent.mjs.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { add } from "./serve";

const SCRIPT = join(import.meta.dirname, "scripted-agent.mjs");

export const scripted = (box, id, settings = {}) =>
  add(id, "agent", {
    driver: "command",
    label: id,
    command: [process.execPath, SCRIPT, join(box.root, `${id}.prompts`)],
    ...settings,
  });

/** Every prompt that the agent has been given. */
export function prompts(box, id) {
  const file = join(box.root, `${id}.prompts`);
  return existsSync(file)
    ? readFileSync(file, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((it) => JSON.parse(it))
    : [];
}

export const agentStatus = async (app, node) => (await app.ok("agents/list")).find((it) => it.node === node);
export const becomes = (app, node, status) => expect.poll(() => agentStatus(app, node)).toMatchObject(status);
