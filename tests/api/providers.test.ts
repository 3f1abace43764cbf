// Setting up providers, their keys and their models.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtin, driving, use } from "../support/builtin";
import { startKeyring } from "../support/keyring";
import { ALLOW_ALL, REPOSITORY } from "../support/programs";
import { addConfig, addProvider, configOf, filesHolding, httpServer, KEY, provider, site } from "../support/providers";
import { folders, serve } from "../support/serve";

const setConfig = (box, text) => writeFileSync(join(box.data, "config.toml"), text);
const compatible = ({ url }) => ({ api: "openai-chat", base: `${url}/v1` });
const UNDESCRIBED = { model: "" };
const listOf = (owned_by, ...ids) => ({ data: ids.map((id) => ({ id, owned_by })) });

const LLAMA_CPP = {
  "/v1/models": listOf("llamacpp", "smol.gguf"),
  "/props": { default_generation_settings: { n_ctx: 12288 }, modalities: { vision: false } },
};
const LM_STUDIO = {
  "/v1/models": listOf("organization_owner", "qwen/qwen3-vl", "nomic"),
  "/api/v0/models": {
    data: [
      { id: "qwen/qwen3-vl", type: "vlm", state: "loaded", max_context_length: 262144, loaded_context_length: 16384 },
      { id: "nomic", type: "embeddings", state: "not-loaded" },
    ],
  },
};
const SHOWN = {
  "qwen3:8b": { capabilities: ["completion", "tools", "thinking"] },
  "tuned:latest": { capabilities: ["completion", "vision"], parameters: "top_k   20\nnum_ctx   65536" },
  "nomic:latest": { capabilities: ["embedding"] },
};
const OLLAMA = {
  "/api/tags": { models: Object.keys(SHOWN).map((name) => ({ name })) },
  "/api/show": ({ body }) => ({
    body: { ...SHOWN[body.model], model_info: { "general.architecture": "qwen3", "qwen3.context_length": 262144 } },
  }),
};

describe("config.toml", () => {
  test("a mistake names its line without quoting it, and counts as mended when the file is", async () => {
    const [box, server] = [folders(), await provider("openai-chat")];
    const app = await serve(box);
    await app.apply(builtin("a", { model: undefined }));
    const { turn } = driving(app, "a", server);
    expect((await turn("Hello.")).error.message).toContain("No model is set up");

    const head = `font_size = 15\nmodel = "local/org/small:7b"\n[providers.local]\napi = "openai-chat"\n`;
    const url = `base_url = "${server.base}"\n`;
    const mistakes = [
      ["", /line 3: `openai-chat` needs a `base_url`/],
      ['base_url = "localhost:8080"', /line 5: `base_url` must be an address/],
      [`base_url = "http://me:${KEY}@127.0.0.1:9"`, /line 5: `base_url` must not hold a password/],
      [`${url}api_key = "${KEY}"`, /line 6: a key is never read from this file/],
      [`${url}api_key_env = "${KEY}"`, /line 6: `api_key_env` takes the name of a variable/],
      [`${url}api_key_env = ${KEY}`, /line 6: /],
      [`${url}headers = "Authorization: Bearer ${KEY}"`, /line 6: invalid type: string, expected a map/],
      [`${url}[providers.local.models.small]\ncontxt = 8000`, /line 7: unknown field `contxt`/],
      [`${url}[providers.local.models.small]\n\ncontext = 0`, /line 8: `context` must be/],
      [`${url}api_key_env = "UNSET_KEY"`, /takes its key from UNSET_KEY, which is not set/],
    ];
    for (const [rest, message] of mistakes) {
      setConfig(box, head + rest);
      const { error } = await turn("Hello.");
      expect(error.message).toMatch(message);
      expect(error.message).not.toContain(KEY);
    }
    setConfig(box, head + url);
    expect(await turn("Hello."), "a server that lists no models still answers").toMatchObject({ ending: "done" });
    expect(server.requests.at(-1).body.model).toBe("org/small:7b");
    expect(await app.ok("settings/set", { theme: "dark" })).toMatchObject({ theme: "dark", font_size: 15 });
    await app.apply({ op: "update_node", id: "a", model: "locl/small" });
    expect((await turn("Hello.")).error.message).toMatch(/no provider `locl`.* one of `local`/);
  });

  test("a key on a broken line reaches no log and no error", async () => {
    const box = folders();
    setConfig(box, `[providers.local]\napi_key = ${KEY}\n`);
    const app = await serve(box);
    const { message } = await app.refused("settings/set", { theme: "dark" });
    expect(message).toMatch(/config\.toml: line 2: /);
    expect(message).not.toContain(KEY);
    setConfig(box, `[mcp.shop]\nurl = "http://127.0.0.1:9"\nheaders = "X-Key: \\"${KEY}"\n`);
    expect((await app.ok("mcp/list"))[0].problem).toBe("`headers` is not valid: invalid type: string, expected a map.");
    await app.stop();
    expect(filesHolding(box, KEY)).toEqual(["config.toml"]);
  });

  test("it is read as Windows saves it, and no comment is lost", async () => {
    const box = folders();
    const text = '\ufefftheme = "dark"\r\n\r\n# Büro\r\n\r\n[providers.mine]\r\napi = "ollama"\r\n';
    setConfig(box, Buffer.from(text, "utf16le"));
    const app = await serve(box);
    expect(await app.ok("providers/list")).toMatchObject([{ name: "mine" }]);
    await app.ok("providers/remove", { name: "mine" });
    expect(configOf(box)).toBe('theme = "dark"\n\n# Büro\n');
  });

  test("an endpoint's whole address serves as `base_url`", async () => {
    const [box, paths] = [
      folders(),
      { anthropic: "/v1/messages", ollama: "/api/chat", "openai-responses": "/v1/responses" },
    ];
    for (const [api, path] of Object.entries(paths))
      addProvider(box, api, { api, base: (await provider(api)).url + path });
    const app = await serve(box);
    for (const name of Object.keys(paths)) {
      expect(await app.ok("providers/test", { name, model: "small" }), name).toMatchObject({ works: true });
    }
  });

  test("providers are added, changed and removed, and every comment stays", async () => {
    const box = folders();
    const mine =
      '[providers.mine] # at home\napi = "ollama"\n# the big box\nbase_url = "http://127.0.0.1:9" # for now\n';
    const before = `# My settings\n${ALLOW_ALL}\n${mine}\n[providers.mine.models.big]\ncontext = 32_768 # fits\n`;
    setConfig(box, before);
    const app = await serve(box);
    const price = { input: 3, output: 15 };
    const settings = { api: "anthropic", api_key_env: "WORK_KEY", models: { "claude-4.5": { context: 9000, price } } };
    const added = await app.ok("providers/set", { name: "work", settings });
    expect(added).toMatchObject({ ...settings, key: "environment", problem: expect.stringContaining("WORK_KEY") });
    expect(configOf(box)).toContain('[providers.work.models."claude-4.5"]\ncontext = 9000\nprice = { input = 3.0,');

    const moved = { api: "ollama", base_url: "http://127.0.0.1:7", models: { big: { context: 32768 } } };
    await app.ok("providers/set", { name: "mine", settings: moved });
    await app.ok("models/set_default", { model: "work/claude-4.5" });
    expect(await app.ok("providers/list")).toEqual([{ name: "mine", ...moved, key: "none" }, added]);
    await app.ok("providers/remove", { name: "work" });
    expect(configOf(box)).toBe(before.replace(":9", ":7"));

    await app.refused("providers/set", { name: "a/b", settings });
    await app.refused("providers/set", { name: "x", settings: { ...settings, headers: { "X-Api-Key": KEY } } });
    await app.refused("models/set_default", { model: "work/claude-4.5" });
    expect(await app.refused("providers/remove", { name: "work" })).toMatchObject({ code: "not_found" });
    expect(configOf(box)).toBe(before.replace(":9", ":7"));
  });
});

describe("models", () => {
  test("each provider's own list is merged with the settings, and one that is down or silent holds up nothing", async () => {
    const box = folders();
    const routed = {
      id: "acme/big",
      context_length: 131072,
      pricing: { prompt: "0.000002", completion: "0.000008" },
      supported_parameters: ["tools"],
    };
    const claude = {
      id: "claude",
      max_input_tokens: 200000,
      max_tokens: 64000,
      capabilities: { image_input: { supported: true } },
    };
    const google = [
      {
        name: "models/flash",
        inputTokenLimit: 1048576,
        thinking: true,
        supportedGenerationMethods: ["generateContent"],
      },
      { name: "models/embedding", supportedGenerationMethods: ["embedContent"] },
    ];
    const [down, silent] = [await site({}), await httpServer(() => {})];
    down.close();
    const hosted = await site({ "/v1/models": { data: [claude] }, "/v1beta/models": { models: google } });
    addProvider(box, "anthropic", { api: "anthropic", base: hosted.url }, { id: "claude", model: "context = 100000" });
    addProvider(box, "down", compatible(down));
    addProvider(box, "gemini", { api: "gemini", base: hosted.url }, UNDESCRIBED);
    addProvider(box, "llama", compatible(await site(LLAMA_CPP)), UNDESCRIBED);
    addProvider(box, "ollama", { api: "ollama", base: (await site(OLLAMA)).url }, UNDESCRIBED);
    addProvider(box, "router", compatible(await site({ "/v1/models": { data: [routed] } })), UNDESCRIBED);
    addProvider(box, "silent", compatible(silent), UNDESCRIBED);
    addProvider(box, "studio", compatible(await site(LM_STUDIO)), UNDESCRIBED);
    const app = await serve(box);
    await app.ok("models/set_default", { model: "llama/smol.gguf" });
    expect(await app.ok("models/list")).toMatchObject([
      { id: "anthropic/claude", context: 100000, output: 64000, vision: true, is_default: false },
      { id: "down/small", context: 60000, problem: expect.stringContaining("is not running") },
      { id: "gemini/flash", context: 1048576, reasoning: true },
      { id: "llama/smol.gguf", context: 12288, vision: false, is_default: true },
      { id: "ollama/qwen3:8b", context: 32768, tools: true, reasoning: true, vision: false },
      { id: "ollama/tuned:latest", context: 65536, tools: false, vision: true },
      { id: "router/acme/big", context: 131072, tools: true, price: { input: 2, output: 8 } },
      { id: "studio/qwen/qwen3-vl", context: 16384, vision: true },
    ]);
    const troubled = (await app.ok("providers/list")).filter((it) => it.problem);
    expect(troubled.map((it) => it.name)).toEqual(["down", "silent"]);
  });

  test("a turn takes its window from llama.cpp or Ollama when none is configured", async () => {
    const box = folders();
    const refuse = () => ({ status: 400, body: { error: "Enough." } });
    const llama = await site({ ...LLAMA_CPP, "/v1/chat/completions": refuse });
    const ollama = await site({ ...OLLAMA, "/api/chat": refuse });
    addProvider(box, "llama", compatible(llama), UNDESCRIBED);
    addProvider(box, "ollama", { ...compatible(ollama), api: "ollama" }, UNDESCRIBED);
    const app = await serve(box);
    await app.apply(builtin("a", { model: "llama/any-name" }), builtin("b", { model: "ollama/tuned:latest" }));
    await Promise.all(["a", "b"].map((node) => driving(app, node).turn("Hello.")));
    expect(llama.requests.at(-1).body.max_tokens).toBe(12288 / 4);
    expect(ollama.requests.at(-1).body.options.num_ctx).toBe(65536);
    expect(ollama.requests.at(-1).body, "it takes no tools").not.toHaveProperty("tools");
  });

  test("the catalogue is fetched only when switched on, its copy serves when it is off, and losing both fails nothing", async () => {
    const facts = { limit: { context: 400000, input: 272000, output: 9000 }, cost: { input: 1, output: 10 } };
    const small = { ...facts, tool_call: true, reasoning: false, modalities: { input: ["text", "image"] } };
    const [box, server] = [folders(), await provider("openai-chat")];
    const pages = { "/api.json": { acme: { models: { small } }, odd: { models: null } } };
    const catalogue = await site(pages);
    addConfig(box, `[catalogue]\nurl = "${catalogue.url}/api.json"`);
    addProvider(box, "acme", server, { model: "output = 500" });
    addProvider(box, "local", server, { settings: 'catalogue = "acme"', model: "output = 500" });
    const app = await serve(box);
    expect((await app.ok("models/list"))[1]).not.toHaveProperty("price");
    expect(catalogue.requests).toEqual([]);

    expect(await app.ok("models/catalogue", { refresh: true })).toEqual({ refresh: true, models: 1 });
    const [namesake, described] = await app.ok("models/list");
    expect(namesake, "a name alone does not make a local server that vendor").not.toHaveProperty("price");
    expect(described).toMatchObject({ context: 272000, output: 500, vision: true, price: facts.cost });
    await app.ok("models/catalogue", { refresh: false });
    await app.apply(builtin("a"));
    expect((await driving(app, "a").turn("Hello.")).messages[0].usage.cost).toBeCloseTo(0.0015, 9);
    expect(catalogue.requests).toHaveLength(1);

    catalogue.close();
    writeFileSync(join(box.data, "catalogue.json"), "{ damaged");
    expect((await app.ok("models/catalogue", { refresh: true })).problem).toContain("could not be fetched");
    expect(await app.ok("models/list")).toHaveLength(2);
  });

  test("local servers are told apart when asked, and what is found can be added as it is", async () => {
    const localAi = {
      "/v1/models": listOf(undefined, "phi"),
      "/system": { backends: [] },
      "/api/tags": { models: [] },
    };
    const pages = [OLLAMA, LM_STUDIO, LLAMA_CPP, LLAMA_CPP, localAi, { "/v1/models": "<html>A shop</html>" }, {}];
    const servers = await Promise.all(pages.map(site));
    servers.at(-1).close();
    const [app, addresses] = [await serve(), servers.map((it) => it.url)];
    const found = await app.ok("providers/detect", { addresses });
    expect(found.map(({ name, settings, models }) => [name, settings.api, ...models])).toEqual([
      ["ollama", "ollama", "qwen3:8b", "tuned:latest"],
      ["lm-studio", "openai-chat", "qwen/qwen3-vl"],
      ["llama-cpp", "openai-chat", "smol.gguf"],
      ["llama-cpp-2", "openai-chat", "smol.gguf"],
      ["local-ai", "openai-chat", "phi"],
    ]);
    expect(await app.ok("providers/list")).toEqual([]);
    await app.ok("providers/set", { name: "ollama", settings: found[0].settings });
    expect(await app.ok("providers/test", { name: "ollama" })).toEqual({ works: true, message: "It lists 2 models." });
    expect((await app.ok("providers/detect", { addresses }))[0].configured_as).toBe("ollama");
    await app.refused("providers/detect", { addresses: ["not an address"] });
  });
});

describe("keys", () => {
  test("a key in the keyring outlasts a restart, is hidden from the model, and stays with its host", async () => {
    const [box, server] = [folders({ "notes.txt": `is ${KEY}\n` }), await provider("anthropic", { key: KEY })];
    addProvider(box, "local", server);
    const [env, trial] = [await startKeyring(box), { name: "local", model: "small" }];
    const first = await serve(box, env);
    expect((await first.ok("providers/test", trial)).message).toContain("No key was sent");
    await first.refused("providers/set_key", { name: "local", key: "two\nlines" });
    expect(await first.ok("providers/set_key", { name: "local", key: ` ${KEY}\n` })).toMatchObject({ key: "keyring" });
    await first.stop();

    const app = await serve(box, { ...env, PATCHBAY_LOG: "trace" });
    expect(await app.ok("providers/test", trial)).toMatchObject({ works: true });
    await app.apply(builtin("a"));
    await driving(app, "a", server).turn("Read.", { calls: [use("read", { path: "notes.txt" })] });
    expect(JSON.stringify(server.requests.at(-1).body)).toContain("is [redacted]");
    expect(filesHolding(box, KEY)).toEqual([]);

    const at = (base_url) => app.ok("providers/set", { name: "local", settings: { api: "anthropic", base_url } });
    expect(await at("https://elsewhere.invalid")).toMatchObject({ key: "none" });
    expect(await at(server.base)).toMatchObject({ key: "keyring" });
    expect(await app.ok("providers/set_key", { name: "local", key: null })).toMatchObject({ key: "none" });
    await app.ok("providers/set_key", { name: "local", key: KEY });
    await app.ok("providers/remove", { name: "local" });
    expect(await at(server.base)).toMatchObject({ key: "none" });
  });

  test("a placeholder for a key is not cut out of messages", async () => {
    const [box, server] = [folders(), await provider("openai-chat", { key: KEY })];
    addProvider(box, "ollama", server, { settings: 'api_key_env = "DUMMY"' });
    const app = await serve(box, { DUMMY: "ollama" });
    const { message } = await app.ok("providers/test", { name: "ollama", model: "small" });
    expect(message).toContain("The provider `ollama` answered 401");
  });

  test("with no keyring, a key is refused and stored nowhere", async () => {
    const box = folders();
    addProvider(box, "local", await provider("openai-chat"));
    const app = await serve(box);
    const refused = await app.refused("providers/set_key", { name: "local", key: KEY });
    expect(refused).toMatchObject({ code: "unsupported", message: expect.stringMatching(/no keyring.*api_key_env/) });
    expect(filesHolding(box, KEY)).toEqual([]);
  });
});

describe("importing from OpenCode", () => {
  const V1 = readFileSync(join(REPOSITORY, "tests/fixtures/opencode/v1.json"), "utf8");
  const LITERAL = "cherry-lemur-anchor";

  test("a preview changes nothing, and a key in the file goes to the keyring or is left out", async () => {
    const box = folders({ "opencode.json": '{ "theme": "dark" }', "~/.config/opencode/opencode.json": V1 });
    const bare = await serve(box);
    const preview = await bare.ok("providers/import");
    const coder = { context: 65536, output: 8192, tools: true, price: { input: 0.5, output: 2 } };
    expect(preview).toMatchObject({
      model: "studio/qwen/qwen3-coder:30b",
      providers: [
        {
          name: "studio",
          api_key_env: "STUDIO_KEY",
          headers: { "X-Team": "shop" },
          models: { "qwen/qwen3-coder:30b": coder },
        },
        { name: "anthropic", api: "anthropic", base_url: "https://api.anthropic.com/v1", key: "none" },
      ],
      left_out: [/X-Api-Key/, /^aws/, /^anthropic: its key.*no keyring/].map((it) => expect.stringMatching(it)),
    });
    expect(configOf(box)).toBe(ALLOW_ALL);
    await bare.stop();

    const app = await serve(box, await startKeyring(box));
    const applied = await app.ok("providers/import", { apply: true });
    expect(await app.ok("providers/list")).toEqual(applied.providers.toReversed());
    expect(applied.providers[1].key).toBe("keyring");
    expect(configOf(box)).toContain('model = "studio/qwen/qwen3-coder:30b"');
    for (const secret of [LITERAL, "walnut-badger-kettle"]) {
      expect(JSON.stringify([preview, applied])).not.toContain(secret);
      expect(filesHolding(box, secret)).toEqual([]);
    }
    const again = await app.ok("providers/import", { apply: true });
    expect(again.providers).toEqual([]);
    expect(again.left_out.join()).toContain("studio: there is a provider of that name already");
  });

  test("Ollama gets its own format, and whatever is dropped is named", async () => {
    const npm = "@ai-sdk/openai-compatible";
    const models = { qwen3: { options: { reasoningEffort: "huge", temperature: 0.2 } } };
    const ollama = { npm, options: { baseURL: "http://127.0.0.1:11434/v1" }, models };
    const spare = { npm, options: { baseURL: "http://127.0.0.1:9/v1" } };
    const file = { model: "spare/big", enabled_providers: ["ollama"], provider: { ollama, spare } };
    const app = await serve(folders({ "opencode.json": JSON.stringify(file), "deep.json": "[".repeat(100_000) }));
    const { providers, left_out } = await app.ok("providers/import");
    expect(providers).toMatchObject([{ name: "ollama", api: "ollama" }]);
    expect(left_out).toEqual([
      "ollama: the option `reasoningEffort` of `qwen3` is not carried over.",
      "ollama: the option `temperature` of `qwen3` is not carried over.",
      "spare: it is disabled.",
      "spare/big: it is not made the default model, since its provider is not imported.",
    ]);
    await app.refused("providers/import", { path: "deep.json" });
  });

  test("the newer form is read with its comments and trailing commas, and a broken file names its line", async () => {
    const v2 = `\u{feff}{\r
      // The gateway at work\r
      "model": "work/fast#high",\r
      "providers": {
        "work": {
          "package": "@opencode/ai/providers/openai/responses", /* not chat */
          "env": ["WORK_TOKEN"],
          "settings": { "baseURL": "{env:GATEWAY}/v1", },
          "models": { "fast": { "modelID": "gpt-5-mini", "capabilities": { "tools": true, "input": ["text"] },
            "limit": { "context": 128000.0, "output": "8k" }, "cost": { "input": "n/a" } } },
        },
        "leaky": { "settings": { "baseURL": "http://127.0.0.1:9/{env:WORK_TOKEN}" } },
      },
    }`;
    const box = folders({ ".opencode/opencode.jsonc": v2, "broken.json": '{\n"provider": {\n"a" 1 } }' });
    const app = await serve(box, { GATEWAY: "http://127.0.0.1:9", WORK_TOKEN: KEY });
    const models = { "gpt-5-mini": { context: 128000, tools: true, vision: false } };
    expect(await app.ok("providers/import")).toMatchObject({
      model: "work/gpt-5-mini",
      providers: [{ api: "openai-responses", base_url: "http://127.0.0.1:9/v1", api_key_env: "WORK_TOKEN", models }],
      left_out: [
        "work: `limit.output` of `fast` is not a number.",
        "work: `cost` of `fast` needs numbers for `input` and `output`.",
        "leaky: its address has a variable or a file in the middle.",
      ],
    });
    expect((await app.refused("providers/import", { path: "broken.json" })).message).toMatch(/broken\.json.*line 3/);
    expect((await app.refused("providers/import", { path: "missing.json" })).message).toContain("cannot be read");
  });
});
