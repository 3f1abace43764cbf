// The four model APIs that the agent CLIs speak, as far as a scripted model needs them.
//
// `tools` gives the offered tools, `history` the user's texts and the tools' results in order, and `stream` the answer:
// a call of one offered tool, or else words.

let calls = 0;

export const text = (content) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
export const data = (value) => `data: ${typeof value === "string" ? value : JSON.stringify(value)}\n\n`;
export const named = (event) => `event: ${event.type}\n${data(event)}`;

export const CHAT_COMPLETIONS = {
  path: /^\/v1\/chat\/completions$/,
  tools: (request) => (request.tools ?? []).map((tool) => tool.function),
  history: (request) =>
    request.messages.flatMap(({ role, content }) => {
      if (role === "tool") return { result: text(content) };
      return role === "user" ? { prompt: text(content) } : [];
    }),
  stream({ tool, input, words }) {
    const chunk = (delta, finish_reason) => ({ id: "1", model: "m", choices: [{ index: 0, delta, finish_reason }] });
    const call = tool && { name: tool.name, arguments: JSON.stringify(input) };
    const delta = tool
      ? { tool_calls: [{ index: 0, id: `call_${++calls}`, type: "function", function: call }] }
      : { content: words };
    return [chunk({ role: "assistant", ...delta }, null), chunk({}, tool ? "tool_calls" : "stop"), "[DONE]"].map(data);
  },
};

export const MESSAGES = {
  path: /^\/v1\/messages$/,
  tools: (request) => request.tools ?? [],
  history: (request) =>
    request.messages
      .filter((message) => message.role === "user")
      .flatMap((message) => message.content)
      .map((part) => (part.type === "tool_result" ? { result: text(part.content) } : { prompt: part.text ?? part })),
  stream({ tool, input, words }) {
    const [usage, id] = [{ input_tokens: 1, output_tokens: 1 }, ++calls];
    const [content_block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: words },
        ];
    return [
      { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ].map(named);
  },
};

export const RESPONSES = {
  path: /^\/v1\/responses$/,
  tools: (request) =>
    (request.tools ?? []).flatMap(
      (tool) => tool.tools?.map((it) => ({ ...it, namespace: tool.name })) ?? { name: tool.type, ...tool },
    ),
  history: (request) =>
    request.input.flatMap((item) => {
      if (item.type === "function_call_output") return { result: text(item.output) };
      return item.role === "user" ? { prompt: text(item.content) } : [];
    }),
  stream({ tool, input, words }) {
    const id = ++calls;
    const call = tool && { name: tool.name, namespace: tool.namespace, arguments: JSON.stringify(input) };
    const item = tool
      ? { type: "function_call", call_id: `call_${id}`, ...call }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: words }] };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}` } },
    ].map(named);
  },
};

export const GEMINI = {
  path: /:streamGenerateContent$/,
  tools: (request) => (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
  history: (request) =>
    request.contents
      .filter((content) => content.role === "user")
      .flatMap((content) => content.parts)
      .map(({ functionResponse, text: prompt = "" }) => {
        const response = functionResponse?.response;
        return response ? { result: response.output ?? response.error } : { prompt };
      }),
  stream({ tool, input, words }) {
    const parts = [tool ? { functionCall: { name: tool.name, args: input } } : { text: words }];
    return [data({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] })];
  },
};

export const APIS = [CHAT_COMPLETIONS, MESSAGES, RESPONSES, GEMINI];
