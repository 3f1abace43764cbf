// Chats with an ACP agent or Pi, and the scripted ACP agent in `acp-agent.mjs`.
import { join } from "node:path";
import { expect } from "vitest";
import { driving } from "./builtin";
import { add, folders, serve } from "./serve";

/** The command of the scripted agent, with its flags. */
export const acpCommand = (...flags) => [process.execPath, join(import.meta.dirname, "acp-agent.mjs"), ...flags];
export const acp = (id, settings = {}, ...flags) =>
  add(id, "agent", { driver: "acp", command: acpCommand(...flags), ...settings });

/** Steps of its scripts. */
export const ask = (method, params = {}) => ({ ask: method, params });
export const toolCall = (toolCallId, fields) => ({
  update: { sessionUpdate: "tool_call_update", toolCallId, ...fields },
});
export function permission(toolCallId, fields) {
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
  return ask("session/request_permission", { toolCall: { toolCallId, ...fields }, options });
}

/** As `driving`, for an agent that has a program. */
export function chatting(app, node, timeout = undefined) {
  const chat = async () => (await app.ok("chats/list")).find((it) => it.node === node);
  const driver = driving(app, node);
  /** Waits until its process is in that state, and returns the process. */
  async function becomes(state) {
    await expect.poll(async () => (await chat()).process, { timeout }).toMatchObject({ state });
    return (await chat()).process;
  }
  const begin = (...steps) => driver.send(JSON.stringify(steps));
  /** The lines of JSON that the scripted agent said in the turn, once that is over. */
  async function said() {
    const { parts } = await driver.ended();
    const lines = parts("text").flatMap((it) => it.text.split("\n"));
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }
  const run = (...steps) => begin(...steps).then(() => driver.ended());
  const outcomes = (...steps) => begin(...steps).then(said);
  const given = async () => (await outcomes({ tell: true }))[0];
  return { ...driver, chat, becomes, begin, said, run, outcomes, given };
}

/** `patchbay serve` with the scripted agent `a`, which keeps its sessions unless it is given other `flags`. */
export async function acpAgent(box = folders(), { settings = {}, flags = undefined, env = {}, changes = [] } = {}) {
  const [app, state] = [await serve(box, env), join(box.root, "sessions")];
  await app.apply(acp("a", { label: "Builder", ...settings }, ...(flags ?? [`--state=${state}`])), ...changes);
  const agent = chatting(app, "a");
  await agent.becomes("running");
  return { app, state, ...agent };
}
