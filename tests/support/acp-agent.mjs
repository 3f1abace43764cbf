// A scripted ACP agent. A prompt that is a JSON array is its script, and any other is answered "You said: PROMPT".
//
// A step is words, or one of:
//   { update }           sends that session update
//   { ask, params }      makes that request of the client, and says its outcome as a line of JSON; TERMINAL stands for
//                        the id of the last terminal
//   { hang: true }       waits for a cancel, or with "deaf" for ever
//   { later: [steps] }   runs those once the turn is over
//   { print }, { stderr }, { exit }, { fail: error }, { end: response }
//   { output: length }   reports a call `1` that has printed so much
//   { daemon: true }     leaves a process behind, and says its id
//   { tell: true }       says what it has been given: its pid, prompt, history, servers, mode and model
//
// Its sessions are files in the folder `--state=DIR`, without which it cannot list, load or fork. `--plain` offers no
// images, modes, models or HTTP. `--signed-out=FILE` refuses a session while that file exists.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

const { state, plain, ...flags } = parseArgs({ strict: false }).values;
const [sessions, waiting] = [new Map(), new Map()];
let [count, cancel, terminalId] = [0, () => {}, null];

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const chunk = (kind, text) => ({ sessionUpdate: `${kind}_message_chunk`, content: { type: "text", text } });
const stored = (id) => JSON.parse(readFileSync(join(state, id), "utf8"));
const refusal = (code, message) => Object.assign(new Error(message), { code });

function save({ sessionId, cwd, history }) {
  if (!state) return;
  mkdirSync(state, { recursive: true });
  writeFileSync(join(state, sessionId), JSON.stringify({ sessionId, cwd, history, title: history[0]?.content.text }));
}

function tell(session, update) {
  session.history.push(update);
  save(session);
  send({ method: "session/update", params: { sessionId: session.sessionId, update } });
}

function offers({ mode, model }) {
  if (plain) return {};
  const availableModes = ["Build", "Plan"].map((name) => ({ id: name.toLowerCase(), name, description: `${name}s` }));
  const options = ["acme/small", "acme/large"].map((value) => ({ value, name: value }));
  const option = { id: "m", name: "Model", category: "model", type: "select", currentValue: model, options };
  return { modes: { currentModeId: mode, availableModes }, configOptions: [option] };
}

function open({ cwd, mcpServers, sessionId = randomUUID() }, history) {
  if (existsSync(flags["signed-out"] ?? "")) throw refusal(-32000, "Authentication required");
  const session = { sessionId, cwd, mcpServers, history, mode: "build", model: "acme/small" };
  sessions.set(sessionId, session);
  const availableCommands = [{ name: "review", description: "Reviews the changes" }];
  const update = { sessionUpdate: "available_commands_update", availableCommands };
  send({ method: "session/update", params: { sessionId, update } });
  return { sessionId, ...offers(session) };
}

async function perform(session, steps, prompt) {
  const say = (value) => tell(session, chunk("agent", `${JSON.stringify(value)}\n`));
  let isCancelled = false;
  const cancelled = new Promise((resolve) => (cancel = resolve)).then(() => (isCancelled = true));
  for (const step of steps) {
    if (typeof step === "string") tell(session, chunk("agent", step));
    if (step.update) tell(session, step.update.content?.[0]?.terminalId ? withTerminal(step.update) : step.update);
    if (step.ask) {
      send({ id: ++count, method: step.ask, params: withTerminal({ sessionId: session.sessionId, ...step.params }) });
      const { result, error } = await new Promise((resolve) => waiting.set(count, resolve));
      terminalId = result?.terminalId ?? terminalId;
      say(result ?? { error });
    }
    if (step.hang) await (step.hang === "deaf" ? new Promise(() => {}) : cancelled);
    if (step.later) setTimeout(() => perform(session, step.later), 100);
    if (step.print) process.stdout.write(step.print);
    if (step.stderr) writeSync(2, step.stderr);
    if (step.output) {
      const rawOutput = "x".repeat(step.output);
      tell(session, { sessionUpdate: "tool_call", toolCallId: "1", title: "Print", status: "completed", rawOutput });
    }
    if (step.daemon) say(spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid);
    if (step.tell) say({ ...session, history: session.history.length, pid: process.pid, prompt });
    if (step.exit !== undefined) process.exit(step.exit);
    if (step.fail) throw refusal(step.fail.code, step.fail.message);
    if (step.end) return step.end;
    if (isCancelled) return { stopReason: "cancelled" };
  }
  return { stopReason: "end_turn" };
}

function withTerminal(value) {
  return JSON.parse(JSON.stringify(value).replaceAll('"TERMINAL"', JSON.stringify(terminalId)));
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    authMethods: [{ id: "browser", name: "Sign in with a browser" }],
    agentCapabilities: {
      loadSession: Boolean(state),
      sessionCapabilities: state ? { list: {}, fork: {} } : {},
      promptCapabilities: { image: !plain },
      mcpCapabilities: { http: !plain },
    },
  }),
  "session/new": (params) => open(params, []),
  "session/load"(params) {
    const { sessionId, history } = stored(params.sessionId);
    history.forEach((update) => send({ method: "session/update", params: { sessionId, update } }));
    return open(params, history);
  },
  "session/fork"(params) {
    const copy = { ...stored(params.sessionId), sessionId: randomUUID() };
    save(copy);
    return { sessionId: copy.sessionId };
  },
  "session/list": () => ({ sessions: existsSync(state) ? readdirSync(state).map(stored) : [] }),
  "session/set_mode": ({ sessionId, modeId }) => void (sessions.get(sessionId).mode = modeId),
  "session/set_config_option"({ sessionId, value }) {
    if (!value.startsWith("acme/")) throw refusal(-32602, "No such model");
    return { configOptions: offers(Object.assign(sessions.get(sessionId), { model: value })).configOptions };
  },
  "session/cancel": () => cancel(),
  "session/prompt"({ sessionId, prompt }) {
    const [session, { text }] = [sessions.get(sessionId), prompt[0]];
    session.history.push(chunk("user", text));
    const script = text.split("\n").find((line) => /^\[["{].*\]$/.test(line));
    return perform(session, script ? JSON.parse(script) : [`You said: ${text}`], prompt);
  },
};

createInterface(process.stdin)
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params, ...answer } = JSON.parse(line);
    if (!method) return waiting.get(id)(answer);
    try {
      const result = (await methods[method](params)) ?? {};
      if (id !== undefined) send({ id, result });
    } catch ({ code, message }) {
      send({ id, error: { code: Number.isInteger(code) ? code : -32603, message } });
    }
  });
