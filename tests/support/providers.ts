// Scripted model providers on loopback, and a built-in agent that uses one.
import { once } from "node:events";
import { appendFileSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { builtin, DONE, driving, SUMMARY } from "./builtin";
import { folders, serve } from "./serve";
import { FORMATS } from "./wire-formats";

/** Neither it nor its variable's name looks like a secret. */
export const KEY = "plum-otter-lantern";
export const WITH_KEY = { LOCAL_PASSPORT: KEY };

/** `handle` gets each request as `{ method, path, query, headers, body, at }`. They gather in `requests`. */
export async function httpServer(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const [{ pathname: path, search: query }, body] = [new URL(incoming.url, "http://model"), await text(incoming)];
    const { method, headers } = incoming;
    requests.push({ method, path, query, headers, body: body && JSON.parse(body), at: performance.now() });
    await handle(requests.at(-1), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

function answer(response, { status = 200, body, headers }) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Answers each path in `pages` with its JSON, or with what its function of the request gives. */
export const site = (pages) =>
  httpServer(async (request, response) => {
    const page = pages[request.path];
    if (page === undefined) return answer(response, { status: 404, body: "Not Found" });
    answer(response, typeof page === "function" ? await page(request) : { body: page });
  });

/**
 * Answers each request with the next of `steps`: words, an answer of the format's, `{ frames }`, or a refusal with a
 * `status`. An answer's `before` takes the place of its last frames: "ends", "resets", "hangs", "fails", or a promise.
 * With `models`, it lists those as OpenAI does.
 */
export async function provider(api, { key, models } = {}) {
  const [format, owed] = [FORMATS[api], new Map()];
  const script = { format, steps: [], mistakes: [], abandoned: 0 };
  const server = await httpServer(async ({ path, headers, body }, response) => {
    const isListing = models && path === `${format.base}/models`;
    if (!isListing && !format.path.test(path)) return answer(response, { status: 404, body: "Not Found" });
    if (format.key(headers) !== key) return answer(response, format.unauthorized(format.key(headers)));
    if (isListing) return answer(response, { body: { data: models } });
    const mistake = format.mistake(body, owed);
    if (mistake) script.mistakes.push(mistake);
    if (mistake) return answer(response, format.refusal(mistake));
    const step = JSON.stringify(body).includes("You summarise") ? SUMMARY : (script.steps.shift() ?? DONE);
    if (step.status) return answer(response, step);

    const said = typeof step === "string" ? { words: [step] } : step;
    const frames = step.frames ?? format.frames({ words: [], calls: [], ...said }, owed, body);
    response.writeHead(200, { "content-type": format.type ?? "text/event-stream" });
    const bytes = Buffer.from(frames.slice(0, -format.tail).join(""));
    // Pieces end in the middle of frames, and of characters.
    for (let at = 0; at < bytes.length; at += 61) {
      await new Promise((written) => response.write(bytes.subarray(at, at + 61), written));
    }
    if (step.before === "hangs") return void response.on("close", () => script.abandoned++);
    if (step.before === "resets") return void response.destroy();
    if (step.before === "ends") return void response.end();
    if (step.before === "fails") return void response.end(format.streamError);
    await step.before;
    response.end(frames.slice(-format.tail).join(""));
  });
  /** What the last request told of the calls in it. */
  const results = () => format.history(server.requests.at(-1).body).flatMap((it) => it.result ?? []);
  return Object.assign(script, server, { api, base: server.url + format.base, results });
}

export const addConfig = (box, toml) => appendFileSync(join(box.data, "config.toml"), `\n${toml}\n`);
export const configOf = (box) => readFileSync(join(box.data, "config.toml"), "utf8");

/** `settings` and `model` are TOML for the provider, and for its model `id`. */
export function addProvider(box, name, { api, base }, { settings = "", id = "small", model = "context = 60000" } = {}) {
  addConfig(box, `[providers.${name}]\napi = "${api}"\nbase_url = "${base}"\n${settings}`);
  if (model) addConfig(box, `[providers.${name}.models."${id}"]\n${model}`);
}

/** An agent `a` on the provider `local`, which takes `KEY`. */
export async function agentOn(api, { box = folders(), agent = {}, env = WITH_KEY, settings = "", ...config } = {}) {
  const server = await provider(api, { key: KEY });
  addProvider(box, "local", server, { ...config, settings: `api_key_env = "LOCAL_PASSPORT"\n${settings}` });
  const app = await serve(box, { PATCHBAY_LOG: "trace", ...env });
  await app.apply(builtin("a", { model: `local/${config.id ?? "small"}`, ...agent }));
  return { app, box, server, ...driving(app, "a", server) };
}

/** The files in Patchbay's own folder that have a text in them, but for its copies of the workspace's. */
export const filesHolding = (box, secret) =>
  readdirSync(box.data, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile() && !it.parentPath.includes("/snapshots"))
    .filter((it) => readFileSync(join(it.parentPath, it.name)).includes(secret))
    .map((it) => it.name);
