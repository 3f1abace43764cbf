// A scripted model on loopback. It makes one tool call, then repeats what the tool returned.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** What the model says once it has the tool's result. */
export const CLOSING_WORDS = "That is all from the script.";

const text = (content) => (typeof content === "string" ? content : content.map((part) => part.text).join(""));

const CHAT_COMPLETIONS = {
  tools: (request) => (request.tools ?? []).map((tool) => tool.function.name),
  results: (request) => request.messages.filter((it) => it.role === "tool").map((it) => text(it.content)),
  stream(call) {
    const chunk = (delta, finish_reason) => ({ id: "1", model: "m", choices: [{ index: 0, delta, finish_reason }] });
    const tool = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: "call_1", type: "function", function: tool }] }
      : { content: CLOSING_WORDS };
    const chunks = [chunk({ role: "assistant", ...delta }, null), chunk({}, call ? "tool_calls" : "stop")];
    return [...chunks.map((it) => JSON.stringify(it)), "[DONE]"].map((data) => `data: ${data}\n\n`);
  },
};

const MESSAGES = {
  tools: (request) => (request.tools ?? []).map((tool) => tool.name),
  results: (request) =>
    request.messages.flatMap((it) => it.content).flatMap((it) => (it.type === "tool_result" ? text(it.content) : [])),
  stream(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: "toolu_1", name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: CLOSING_WORDS },
        ];
    return [
      { type: "message_start", message: { id: "1", type: "message", role: "assistant", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  },
};

/**
 * Calls the offered tool whose name ends in `tool`. A request without it, such as one for a title, just gets words.
 * With `stalls`, the answer to the tool's result never comes, and `abandoned` has each such request that was given up.
 */
export async function scriptedModel(tool: string, input: object, stalls = false) {
  const seen = { requests: [], results: [], abandoned: [] };
  const server = createServer(async (incoming, response) => {
    const path = new URL(incoming.url, "http://model").pathname;
    const api = { "/v1/chat/completions": CHAT_COMPLETIONS, "/v1/messages": MESSAGES }[path];
    if (!api) return void response.writeHead(404).end();
    const request = await json(incoming);
    const [name, results] = [api.tools(request).find((it) => it.endsWith(tool)), api.results(request)];
    seen.requests.push(request);
    seen.results.push(...results);
    if (stalls && results.length > 0) return void response.on("close", () => seen.abandoned.push(request));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(api.stream(name && results.length === 0 ? { name, input } : undefined).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, ...seen, close };
}
