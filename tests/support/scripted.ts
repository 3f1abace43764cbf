// Agents that run the stand-in TUI in scripted-agent.mjs.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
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

/** The variables with which the `claude-code` driver finds the stand-in, for what only a vendor's CLI gets. */
export function scriptedClaude(box, id) {
  const bin = join(box.root, "bin");
  const words = scripted(box, id).command.map((word) => `'${word}'`);
  const script = `#!/bin/sh\necho '{"session_id":"one"}' > "$PATCHBAY_NOTE"\nexec ${words.join(" ")}\n`;
  mkdirSync(bin);
  writeFileSync(join(bin, "claude"), script, { mode: 0o755 });
  return { PATH: `${bin}:/usr/bin:/bin` };
}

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
