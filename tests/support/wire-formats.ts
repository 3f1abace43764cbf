// The five wire formats of the built-in agent, each as strict as its provider about what it is sent.
//
// An answer is `{ thought, words, calls, isCutShort }`, with `words` in pieces and each call as `{ name, input }`.
// `frames` streams one, and notes in `owed` what must come back with each call. The last `tail` frames tell that it is
// complete. `mistake` is what the provider would refuse a request for. `history` gives the prompts and results in it.
import { isDeepStrictEqual as equal } from "node:util";
import { CHAT_COMPLETIONS, data, GEMINI, MESSAGES, named, RESPONSES } from "./model-apis";

/** Of the input, 600 tokens come from the cache. */
export const USAGE = { input: 1000, output: 50, cache_read: 600 };

let serial = 0;
const json = (input) => (typeof input === "string" ? input : JSON.stringify(input));
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const bearer = (headers) => headers.authorization?.replace(/^Bearer /, "");
const unknownField = (body, known) => Object.keys(body).find((name) => !known.split(" ").includes(name));
/** The first of `[condition, message]` whose condition holds. */
const first = (...checks) => checks.find(([holds]) => holds)?.[1];

function schemaMistake(schema) {
  const lacksItems = (it) =>
    it && typeof it === "object" && ((it.type === "array" && !it.items) || Object.values(it).some(lacksItems));
  return first(
    [schema.type !== "object" || !schema.properties, "A schema must be an object with properties."],
    [schema.anyOf || schema.oneOf || schema.allOf, "A schema may not have a choice at its top level."],
    [lacksItems(schema), "Array schema missing items."],
  );
}

const openAiError = (status, message, code, type = "invalid_request_error") => ({
  status,
  body: { error: { message, type, param: null, code } },
});
const OPENAI = {
  base: "/v1",
  key: bearer,
  refusal: (message) => openAiError(400, message, null),
  unauthorized: (key) => openAiError(401, `Incorrect API key provided: ${key}.`, "invalid_api_key"),
  limited: {
    ...openAiError(429, "Rate limit reached on tokens per min.", "rate_limit_exceeded", "tokens"),
    headers: { "retry-after-ms": "900", "retry-after": "1" },
  },
  forbidsCalls: (body) => body.tool_choice === "none",
};
export const NO_CREDIT = openAiError(429, "You exceeded your current quota.", "insufficient_quota");

const chat = {
  ...CHAT_COMPLETIONS,
  ...OPENAI,
  tail: 3,
  overflow: openAiError(
    400,
    "This model's maximum context length is 60000 tokens. However, your messages resulted in 61234 tokens.",
    "context_length_exceeded",
  ),
  streamError: data({ error: { message: "The server had an error.", type: "server_error", code: null } }),
  mistake(body, owed) {
    const fields = "model messages stream stream_options tools tool_choice max_tokens max_completion_tokens";
    const unknown = unknownField(body, `${fields} reasoning_effort temperature`);
    if (unknown) return `Unrecognized request argument supplied: ${unknown}`;
    let open = [];
    for (const [place, message] of body.messages.entries()) {
      if (message.role === "tool" ? open.shift() !== message.tool_call_id : open.length) return "A call has no result.";
      if (message.role === "tool" && typeof message.content !== "string") return "A tool's message takes only text.";
      if (message.role === "tool") continue;
      // As the chat templates of Gemma and Mistral do.
      if (message.role === body.messages[place - 1]?.role) return "Conversation roles must alternate.";
      open = (message.tool_calls ?? []).map((call) => call.id);
      if (open.some((id) => id.length > 40)) return "The id of a call is too long.";
      // As DeepSeek does.
      if (message.reasoning_content !== owed.get(open[0]) && open.length)
        return "reasoning_content must be passed back.";
    }
    if (open.length) return "A call has no result.";
    if (body.tool_choice && !body.tools?.length) return "tool_choice is only allowed when tools are specified.";
    return chat
      .tools(body)
      .map((tool) => schemaMistake(tool.parameters))
      .find(Boolean);
  },
  frames({ thought, words, calls, isCutShort }, owed, body) {
    const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }], usage: null });
    const made = calls.flatMap(({ name, input, id = `call_${++serial}` }, index) => {
      owed.set(id, thought);
      const pieces = halves(json(input)).map((piece) => ({ index, function: { arguments: piece } }));
      return [{ index, id, type: "function", function: { name, arguments: "" } }, ...pieces];
    });
    const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 600 } };
    return [
      chunk({ role: "assistant", content: null }),
      ...(thought ? halves(thought) : []).map((reasoning_content) => chunk({ reasoning_content })),
      ...words.map((content) => chunk({ content })),
      ...made.map((call) => chunk({ tool_calls: [call] })),
      chunk({}, isCutShort ? "length" : calls.length ? "tool_calls" : "stop"),
      { choices: [], usage: body.stream_options?.include_usage ? usage : null },
      "[DONE]",
    ].map(data);
  },
};

const failed = (code, message) =>
  named({ type: "response.failed", response: { id: "r", model: "m", status: "failed", error: { code, message } } });

const responses = {
  ...RESPONSES,
  ...OPENAI,
  tail: 1,
  // It comes after the status 200.
  overflow: { frames: [failed("context_length_exceeded", "Your input exceeds the context window of this model.")] },
  streamError: named({ type: "error", code: "server_error", message: "The server had an error.", param: null }),
  mistake(body, owed) {
    const fields = "model input instructions stream store tools tool_choice max_output_tokens reasoning include";
    const unknown = unknownField(body, `${fields} prompt_cache_key`);
    const ids = (type) => body.input.filter((item) => item.type === type).map((item) => item.call_id);
    const isMissing = (item) => item && !body.input.some((it) => equal(it, item));
    const isAlone = (item, place) => item.type === "reasoning" && !body.input[place + 1]?.id;
    const hasOwnId = (item) => /^fc_/.test(item.id ?? "") && !owed.get(item.call_id);
    return first(
      [unknown, `Unknown parameter: '${unknown}'.`],
      [body.store !== false, "This server keeps nothing."],
      [!equal(ids("function_call"), ids("function_call_output")), "No tool output found for function call."],
      [ids("function_call").some((id) => !/^[\w-]{1,64}$/.test(id)), "Invalid call_id."],
      [ids("function_call").some((id) => isMissing(owed.get(id))), "A call came without its reasoning item."],
      [body.input.some(isAlone), "A reasoning item came without its required following item."],
      [body.input.some(hasOwnId), "Item not found. Items are not persisted when store is false."],
      [body.input.some((it) => it.id?.startsWith("msg_") && !it.phase), "A message came back without its phase."],
      ...(body.tools ?? []).map((tool) => [tool.strict !== false, "A strict schema must require every property."]),
      ...(body.tools ?? []).map((tool) => [schemaMistake(tool.parameters), schemaMistake(tool.parameters)]),
    );
  },
  frames({ thought, words, calls, isCutShort }, owed, body) {
    const [events, output] = [[], []];
    const add = (item, begun, type, pieces) => {
      const output_index = output.push(item) - 1;
      events.push({ type: "response.output_item.added", output_index, item: { ...item, ...begun } });
      events.push(...pieces.map((delta) => ({ type, output_index, item_id: item.id, delta })));
      events.push({ type: "response.output_item.done", output_index, item });
    };
    const reasoning = thought && {
      id: `rs_${++serial}`,
      type: "reasoning",
      summary: [{ type: "summary_text", text: thought }],
    };
    if (reasoning) {
      if (body.include?.includes("reasoning.encrypted_content")) reasoning.encrypted_content = `gAAAA${serial}`;
      add(
        reasoning,
        { summary: [], encrypted_content: "partial" },
        "response.reasoning_summary_text.delta",
        halves(thought),
      );
    }
    if (words.length) {
      const content = [{ type: "output_text", text: words.join(""), annotations: [] }];
      const phase = calls.length ? "commentary" : "final_answer";
      const message = {
        id: `msg_${++serial}`,
        type: "message",
        role: "assistant",
        status: "completed",
        phase,
        content,
      };
      add(message, { content: [] }, "response.output_text.delta", words);
    }
    for (const { name, input } of calls) {
      const call = {
        id: `fc_${++serial}`,
        type: "function_call",
        call_id: `call_${serial}`,
        name,
        arguments: json(input),
      };
      owed.set(call.call_id, reasoning);
      add(call, { arguments: "" }, "response.function_call_arguments.delta", halves(call.arguments));
    }
    const usage = {
      input_tokens: 1000,
      input_tokens_details: { cached_tokens: 600 },
      output_tokens: 50,
      total_tokens: 1050,
    };
    const [response, status] = [{ id: "resp_1", model: body.model }, isCutShort ? "incomplete" : "completed"];
    const incomplete_details = isCutShort ? { reason: "max_output_tokens" } : null;
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...events,
      { type: `response.${status}`, response: { ...response, status, incomplete_details, output, usage } },
    ].map((event, sequence_number) => named({ ...event, sequence_number }));
  },
};

const anthropicError = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });
const blocksOf = (message) => [message?.content ?? []].flat().map((it) => (it.type ? it : { type: "text", text: it }));

const anthropic = {
  ...MESSAGES,
  base: "",
  tail: 1,
  key: (headers) => headers["anthropic-version"] && headers["x-api-key"],
  refusal: (message) => anthropicError(400, "invalid_request_error", message),
  unauthorized: () => anthropicError(401, "authentication_error", "invalid x-api-key"),
  limited: { ...anthropicError(429, "rate_limit_error", "Rate limit exceeded."), headers: { "retry-after": "1" } },
  overflow: anthropicError(400, "invalid_request_error", "prompt is too long: 61234 tokens > 60000 maximum"),
  streamError: named(anthropicError(529, "overloaded_error", "Overloaded").body),
  forbidsCalls: (body) => body.tool_choice?.type === "none",
  mistake(body, owed) {
    const unknown = unknownField(
      body,
      "model messages system stream max_tokens tools tool_choice thinking output_config",
    );
    for (const [place, message] of body.messages.entries()) {
      const blocks = blocksOf(message);
      const ids = blocks.filter((it) => it.type === "tool_use").map((it) => it.id);
      const results = blocksOf(body.messages[place + 1]).slice(0, ids.length);
      const thinking = owed.get(ids[0]) ?? [];
      const mistake = first(
        [!blocks.length || blocks.some((it) => it.text?.trim() === ""), "Text content blocks must be non-empty."],
        [ids.some((id) => !/^[\w-]+$/.test(id)), "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"],
        [
          !equal(
            ids,
            results.map((it) => it.tool_use_id),
          ),
          "tool_use ids were found without tool_result blocks.",
        ],
        [blocks.some((it) => it.type === "tool_use" && typeof it.input !== "object"), "Input should be a dictionary."],
        [!equal(blocks.slice(0, thinking.length), thinking), "Thinking blocks cannot be modified or left out."],
        [
          blocks.some((it) => it.type === "thinking" && !owed.has(it.signature)),
          "Invalid signature in thinking block.",
        ],
      );
      if (mistake) return `messages.${place}: ${mistake}`;
    }
    const budget = body.thinking?.budget_tokens;
    return first(
      [unknown, `${unknown}: Extra inputs are not permitted`],
      [
        !body.max_tokens || budget < 1024 || budget >= body.max_tokens,
        "max_tokens must be greater than budget_tokens.",
      ],
      [body.messages[0].role !== "user" || body.messages.at(-1).role !== "user", "Begin and end with the user."],
      [JSON.stringify(body).split('"cache_control"').length > 5, "A maximum of 4 blocks with cache_control."],
      ...(body.tools ?? []).map((tool) => [schemaMistake(tool.input_schema), schemaMistake(tool.input_schema)]),
    );
  },
  frames({ thought, words, calls, isCutShort }, owed) {
    const signature = `EqQB${++serial}`;
    const redacted = { type: "redacted_thinking", data: `EmwK${serial}` };
    const thinking = thought ? [{ type: "thinking", thinking: thought, signature }, redacted] : [];
    owed.set(signature, thinking);
    const thoughts = halves(thought ?? "").map((it) => ({ type: "thinking_delta", thinking: it }));
    const blocks = [
      thought && [
        { type: "thinking", thinking: "", signature: "" },
        ...thoughts,
        { type: "signature_delta", signature },
      ],
      thought && [redacted],
      words.length && [{ type: "text", text: "" }, ...words.map((text) => ({ type: "text_delta", text }))],
      ...calls.map(({ name, input }) => {
        const id = `toolu_${++serial}`;
        owed.set(id, thinking);
        const pieces = ["", ...halves(json(input))].map((partial_json) => ({ type: "input_json_delta", partial_json }));
        return [{ type: "tool_use", id, name, input: {} }, ...pieces];
      }),
    ];
    const usage = { input_tokens: 400, cache_read_input_tokens: 600, cache_creation_input_tokens: 0, output_tokens: 1 };
    const stop_reason = isCutShort ? "max_tokens" : calls.length ? "tool_use" : "end_turn";
    return [
      { type: "message_start", message: { id: "msg_1", type: "message", role: "assistant", content: [], usage } },
      { type: "ping" },
      ...blocks
        .filter(Boolean)
        .flatMap(([content_block, ...deltas], index) => [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
      { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 50 } },
      { type: "message_stop" },
    ].map(named);
  },
};

const googleError = (code, status, message, ...details) => ({
  status: code,
  body: { error: { code, message, status, details } },
});
const partsOf = (content, kind) => (content?.parts ?? []).filter((part) => part[kind]);
const namesIn = (content, kind) => partsOf(content, kind).map((part) => [part[kind].name, part[kind].id]);

const gemini = {
  ...GEMINI,
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  base: "",
  tail: 1,
  takesOnlyObjects: true,
  key: (headers) => headers["x-goog-api-key"],
  refusal: (message) => googleError(400, "INVALID_ARGUMENT", message),
  unauthorized: () =>
    googleError(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.", {
      reason: "API_KEY_INVALID",
    }),
  limited: googleError(
    429,
    "RESOURCE_EXHAUSTED",
    "You exceeded your current quota, please check your plan and billing details.",
    { violations: [{ quotaId: "GenerateRequestsPerMinutePerProjectPerModel" }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.9s" },
  ),
  overflow: googleError(
    400,
    "INVALID_ARGUMENT",
    "The input token count (61234) exceeds the maximum number of tokens allowed (60000).",
  ),
  streamError: data(googleError(503, "UNAVAILABLE", "The model is overloaded.").body),
  forbidsCalls: (body) => body.toolConfig?.functionCallingConfig.mode === "NONE",
  history: (body) =>
    body.contents
      .flatMap((content) => (content.role === "user" ? content.parts : []))
      .map(({ functionResponse: it, text = "" }) => (it ? { result: it.response.content } : { prompt: text })),
  mistake(body, owed) {
    for (const [place, content] of body.contents.entries()) {
      const [call, ...others] = partsOf(content, "functionCall");
      const isSigned =
        call?.thoughtSignature === "skip_thought_signature_validator" || owed.has(call?.thoughtSignature);
      const answered = namesIn(body.contents[place + 1], "functionResponse");
      const mistake = first(
        [!content.parts.length || content.parts.some((it) => it.text === ""), "A part must have its data."],
        [call && body.contents[place - 1]?.role !== "user", "A function call must follow a user turn."],
        [call && !isSigned, "Function call is missing a thought_signature."],
        [others.some((it) => it.thoughtSignature), "Corrupted thought signature."],
        [!equal(namesIn(content, "functionCall"), answered), "Each function call must have its response."],
      );
      if (mistake) return mistake;
    }
    const unknown = unknownField(body, "contents systemInstruction tools toolConfig generationConfig");
    const schemas = gemini.tools(body).map((tool) => tool.parametersJsonSchema);
    return first(
      [unknown, `Invalid JSON payload received. Unknown name "${unknown}".`],
      [/"(\$schema|\$ref|const|oneOf|exclusiveMinimum)":/.test(json(schemas)), "A schema has an unknown keyword."],
      ...schemas.map((it) => [
        it.required?.some((name) => !it.properties[name]),
        "A required property is not defined.",
      ]),
      ...schemas.map((it) => [schemaMistake(it), schemaMistake(it)]),
    );
  },
  frames({ thought, words, calls, isCutShort }, owed, body) {
    const thoughtSignature = `CiQB${++serial}`;
    owed.set(thoughtSignature, thought);
    const made = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    // It comes on the first call, or else on an empty text at the end.
    const last = made.length ? [{ ...made[0], thoughtSignature }, ...made.slice(1)] : [{ text: "", thoughtSignature }];
    const shown = thought && body.generationConfig.thinkingConfig?.includeThoughts ? halves(thought) : [];
    const counts = {
      cachedContentTokenCount: 600,
      candidatesTokenCount: 30,
      thoughtsTokenCount: 20,
      totalTokenCount: 1050,
    };
    const chunk = (parts, finishReason) => ({
      candidates: [{ content: { role: "model", parts }, finishReason, index: 0 }],
      usageMetadata: { promptTokenCount: 1000, ...(finishReason && counts) },
    });
    return [
      ...shown.map((text) => chunk([{ text, thought: true }])),
      ...words.map((text) => chunk([{ text }])),
      chunk(last, isCutShort ? "MAX_TOKENS" : "STOP"),
    ].map((it) => data(it).replaceAll("\n", "\r\n"));
  },
};

const line = (value) => `${JSON.stringify(value)}\n`;

const ollama = {
  path: /^\/api\/chat$/,
  base: "",
  tail: 1,
  type: "application/x-ndjson",
  takesOnlyObjects: true,
  key: bearer,
  tools: chat.tools,
  history: chat.history,
  refusal: (error) => ({ status: 400, body: { error } }),
  unauthorized: () => ({ status: 401, body: { error: "unauthorized" } }),
  limited: { status: 429, body: { error: "too many concurrent requests" }, headers: { "retry-after": "1" } },
  overflow: { status: 400, body: { error: "the input length exceeds the context length" } },
  streamError: line({ error: "an error was encountered while running the model" }),
  forbidsCalls: (body) => !body.tools,
  mistake(body, owed) {
    const calls = body.messages.flatMap((message) => (message.tool_calls ?? []).map((call) => ({ ...call, message })));
    const results = body.messages.filter((message) => message.role === "tool");
    return first(
      // The real one would say nothing, and drop the start of the conversation.
      [!body.options?.num_ctx || body.truncate !== false, "The conversation would be truncated."],
      [body.messages.some((it) => typeof it.content !== "string"), "cannot unmarshal into content of type string"],
      [calls.some((it) => typeof it.function.arguments !== "object"), "cannot unmarshal string into arguments"],
      [
        !equal(
          calls.map((it) => it.function.name),
          results.map((it) => it.tool_name),
        ),
        "A call has no result.",
      ],
      [calls.some((it) => (it.message.thinking || undefined) !== owed.get(it.id)), "The thinking was not sent back."],
    );
  },
  frames({ thought, words, calls, isCutShort }, owed, { model }) {
    const chunk = (message, more) =>
      line({ model, message: { role: "assistant", content: "", ...message }, done: false, ...more });
    const made = calls.map(({ name, input }, index) => ({
      id: `call_${++serial}`,
      function: { index, name, arguments: input },
    }));
    made.forEach((call) => owed.set(call.id, thought));
    const counts = { prompt_eval_count: 1000, prompt_eval_cached_count: 600, eval_count: 50 };
    return [
      ...(thought ? halves(thought) : []).map((thinking) => chunk({ thinking })),
      ...words.map((content) => chunk({ content })),
      ...made.map((call) => chunk({ tool_calls: [call] })),
      chunk({}, { done: true, done_reason: isCutShort ? "length" : "stop", ...counts }),
    ];
  },
};

export const FORMATS = { "openai-chat": chat, "openai-responses": responses, anthropic, gemini, ollama };
