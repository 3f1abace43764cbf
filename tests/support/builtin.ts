// The built-in agent on a scripted, OpenAI-compatible model that refuses what a real provider would.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { add, folders, serve } from "./serve";

/** What the model says once its steps have run out. */
export const DONE = "Done.";
export const SUMMARY = "A summary of the work so far.";

/** A step that calls a tool. `input` may be a string, which is sent as it is. Put several in an array for one answer. */
export const use = (name, input = {}) => ({ name, input });
/** A step that fails. */
export const refuse = (status, message, headers = {}) => ({ status, message, headers });
export const OVERFLOW = refuse(
  400,
  "This model's maximum context length is exceeded. Reduce the length of the messages.",
);

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((it) => it.text ?? "").join("");
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const chunk = (delta, finish_reason = null) => data({ id: "1", choices: [{ index: 0, delta, finish_reason }] });
/** By a tokenizer that takes three and a half bytes for a token. */
const sizeOf = ({ messages, tools }) => Math.ceil(Buffer.byteLength(JSON.stringify([messages, tools])) / 3.5);

function mistakeIn({ messages }) {
  const calls = messages.flatMap((it) => it.tool_calls ?? []).map((it) => it.id);
  const results = messages.filter((it) => it.role === "tool").map((it) => it.tool_call_id);
  if (calls.join() !== results.join()) return "Each call must be followed by its result.";
  if (new Set(calls).size < calls.length) return "The ids of calls must be unique.";
  if (messages.some((it) => it.role === "assistant" && !textOf(it) && !it.tool_calls)) return "An answer is empty.";
  return messages.at(-1).role === "assistant" ? "The last message must not be the assistant's." : undefined;
}

/**
 * Answers each request with the next of `steps`: words, `use(...)`, an array of those, `refuse(...)`,
 * `{ words, reasoning, calls, usage, finish, hangs }`, or a function of the request that gives one of those.
 */
export async function chatModel({ context = 200_000 } = {}) {
  let ids = 0;
  const model = { steps: [], requests: [], summaries: [], summaryStep: () => SUMMARY, abandoned: 0, url: "" };
  const server = createServer(async (incoming, response) => {
    if (incoming.url !== "/v1/chat/completions") return void response.writeHead(404).end();
    const body = await json(incoming);
    const request = {
      body,
      system: textOf(body.messages[0]),
      text: body.messages.map(textOf).join("\n"),
      tools: (body.tools ?? []).map((it) => it.function.name),
      results: body.messages.filter((it) => it.role === "tool").map(textOf),
      size: sizeOf(body),
    };
    const isSummary = request.system.startsWith("You summarise");
    (isSummary ? model.summaries : model.requests).push(request);
    let step = request.size > context ? OVERFLOW : mistakeIn(body) && refuse(400, mistakeIn(body));
    step ||= isSummary ? model.summaryStep : (model.steps.shift() ?? DONE);
    if (typeof step === "function") step = await step(request);
    if (step.status) {
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      const code = step === OVERFLOW ? "context_length_exceeded" : null;
      return void response.end(JSON.stringify({ error: { message: step.message, code } }));
    }
    if (typeof step === "string") step = { words: step };
    else if (step.name !== undefined || Array.isArray(step)) step = { calls: [step].flat() };

    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(chunk({ role: "assistant" }));
    if (step.reasoning) response.write(chunk({ reasoning_content: step.reasoning }));
    for await (const content of typeof step.words === "string" ? [step.words] : (step.words ?? [])) {
      response.write(chunk({ content }));
    }
    if (step.hangs) return void response.on("close", () => model.abandoned++);
    (step.calls ?? []).forEach(({ name, input, id = `call_${++ids}` }, index) => {
      const call = { name, arguments: typeof input === "string" ? input : JSON.stringify(input) };
      response.write(chunk({ tool_calls: [{ index, id, type: "function", function: call }] }));
    });
    response.write(chunk({}, step.finish ?? (step.calls ? "tool_calls" : "stop")));
    response.write(
      data({ id: "1", choices: [], usage: step.usage ?? { prompt_tokens: request.size, completion_tokens: 10 } }),
    );
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  model.url = `http://127.0.0.1:${server.address().port}/v1`;
  return model;
}

/** Adds the model to the box's configuration as `local/small`. `more` is TOML that follows its `context`. */
export function configure(box, model, { context = 200_000, more = "" } = {}) {
  const provider = `[providers.local]\napi = "openai-chat"\nbase_url = "${model.url}"\n`;
  appendFileSync(
    join(box.data, "config.toml"),
    `\n${provider}[providers.local.models.small]\ncontext = ${context}\n${more}\n`,
  );
}

export const builtin = (id, settings = {}) =>
  add(id, "agent", { driver: "builtin", model: "local/small", ...settings });

/** Drives a built-in agent of a running app. `model` may be left out if the test scripts another. */
export function driving(app, node, model = { steps: [] }) {
  const status = async () => (await app.ok("agents/list")).find((it) => it.node === node);
  const session = async () => (await app.ok("sessions/list", { node })).find((it) => it.current);
  const messages = async (id) => app.ok("sessions/messages", { id: id ?? (await session()).id });
  /** Waits for the turn's end, and tells of the messages since the prompt that began it. */
  async function ended(timeout) {
    await expect.poll(async () => (await status()).state, { interval: 10, timeout }).toBe("idle");
    const all = await messages();
    const turn = all.slice(all.findLastIndex((it) => it.role === "user" && !it.sender.steered) + 1);
    const parts = (type, among = turn) => among.flatMap((it) => it.parts).filter((it) => it.type === type);
    const answer = parts("text", turn.slice(-1)).map((it) => it.text);
    const { ending, error } = turn.at(-1);
    return { messages: turn, parts, calls: parts("tool_call"), answer: answer.join(""), ending, error };
  }
  const send = (text, ...steps) => {
    model.steps.push(...steps);
    return app.ok("messages/send", { node, text });
  };
  const turn = (text, ...steps) => send(text, ...steps).then(() => ended());
  /** Has the model make one call, and returns it with its `state`, `output` and `details`. */
  const call = async (name, input = {}) => (await turn(`Use ${name}.`, use(name, input))).calls[0];
  /** Waits for the agent's one approval. */
  async function asked() {
    await expect.poll(() => app.ok("approvals/list")).toHaveLength(1);
    return (await app.ok("approvals/list"))[0];
  }
  return { status, session, messages, send, ended, turn, call, asked };
}

/** `patchbay serve` with a built-in agent `a`, labelled Builder. `config` is TOML that follows the model's `context`. */
export async function builtinAgent(box = folders(), { context, config, settings, env } = {}) {
  const model = await chatModel({ context });
  configure(box, model, { context, more: config });
  const app = await serve(box, env);
  await app.apply(builtin("a", { label: "Builder", ...settings }));
  return { app, model, ...driving(app, "a", model) };
}
