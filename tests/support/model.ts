// A scripted model on loopback. A prompt that holds a script's cue gets that script's steps, one for each request.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { APIS } from "./model-apis";

/** What the model says once a script has run out, and to any other prompt. */
export const CLOSING_WORDS = "That is all from the script.";

/** No model answers at once. A CLI reports its status as it draws, so would say nothing of a turn that took no time. */
const LATENCY_MS = 200;

/** Calls the offered tool whose name ends in `tool`. */
export const call = (tool, input = {}) => ({ tool, input });
/** Never answers. */
export const STALL = { stalls: true };
export const RATE_LIMIT = { status: 429 };

export async function scriptedModel() {
  const [scripts, requests] = [[], []];
  const server = createServer(async (incoming, response) => {
    const api = APIS.find((it) => it.path.test(new URL(incoming.url, "http://model").pathname));
    if (!api || incoming.method !== "POST") return void response.writeHead(404).end();
    const body = await json(incoming);
    const [tools, history] = [api.tools(body), api.history(body)];
    const scriptFor = ({ prompt }) => scripts.find((script) => prompt?.includes(script.cue));
    const start = history.findLastIndex(scriptFor);
    // A request with no tools is for a title or the like.
    const script = tools.length && start >= 0 ? scripts.findLast((it) => history[start].prompt.includes(it.cue)) : null;
    requests.push(body);
    let step;
    if (script) {
      script.results = history.slice(start).flatMap((it) => it.result ?? []);
      script.requests.push({ text: JSON.stringify(body), tools: tools.map((tool) => tool.name), history });
      step = script.steps[script.results.length];
    }
    if (step?.stalls) return void response.on("close", () => script.abandoned++);
    if (step?.status) {
      const error = { type: "rate_limit_error", code: step.status, message: "Rate limit reached" };
      response.writeHead(step.status, { "content-type": "application/json", "retry-after": "1" });
      return void response.end(JSON.stringify({ type: "error", error }));
    }
    const tool = step && tools.find((it) => it.name.endsWith(step.tool));
    await sleep(LATENCY_MS);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(api.stream({ tool, input: step?.input, words: CLOSING_WORDS }).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** Returns the script, which gathers its `requests`, the `results` of its calls, and how many were `abandoned`. */
    on(cue, ...steps) {
      scripts.push({ cue, steps, requests: [], results: [], abandoned: 0 });
      return scripts.at(-1);
    },
  };
}
