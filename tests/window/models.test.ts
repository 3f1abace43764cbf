// Models, providers, caps and extensions, and adding an agent that has a chat, in the real window.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { acpCommand } from "../support/acp";
import { builtin } from "../support/builtin";
import { EVERYTHING, table } from "../support/extensions";
import { ALLOW_ALL } from "../support/programs";
import { configOf, KEY, provider, site, WITH_KEY } from "../support/providers";
import { add } from "../support/serve";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
let user: User;

const BUILDER = node("Builder");
const [MODEL, ALERT] = [`${BUILDER} [data-model]`, `${DIALOG} [role=alert]`];
const field = (name) => `${DIALOG} [name=${name}]`;
const extension = (name) => `[data-extension="${name}"]`;
const config = () => configOf(scene.folders);

/** Makes a new scripted server the provider `local`, and its model `small` the default. */
async function startLocal(more = "", models = [{ id: "small", context_length: 200_000 }]) {
  const server = await provider("openai-chat", { models });
  const local = table("providers.local", { api: "openai-chat", base_url: server.base });
  scene.write("../data/config.toml", `model = "local/small"\n${ALLOW_ALL}${local}${more}`);
  return server;
}

async function close() {
  await user.press("Escape");
  await user.seesNo(DIALOG);
}

async function send(text) {
  await user.click(`${BUILDER} [data-composer] textarea`);
  await user.typeIn(`${BUILDER} [data-composer]`, `${text}\n`);
}

let turns = 0;

/** Has the agent take a turn, and gives its request. */
async function turn(server) {
  const words = `This is answer ${++turns}.`;
  server.steps.push(words);
  await send("Go on");
  await user.sees([BUILDER, words]);
  await eventually(() => user.text(`${BUILDER} [data-status]`)).toContain("Idle");
  return server.requests.findLast((it) => it.body).body;
}

async function retype(name, text) {
  await user.click(field(name));
  await user.sees(`${field(name)}:focus`);
  await user.press("ctrl+a", "BackSpace");
  await user.type(text);
}

test("an agent with no provider leads to one, which is found on request", async () => {
  const server = await provider("openai-chat", { models: [{ id: "small" }] });
  await scene.arrange(
    builtin("a", { label: "Builder", model: undefined, x: 20, y: 20, width: 640, height: 620 }),
    add("t", "terminal", { x: 700, y: 20, width: 400, height: 200 }),
  );
  user = await scene.openTerminal(WITH_KEY);
  await user.click([MODEL, "Set up a model"]);
  // With this field empty, the usual ports would be tried.
  await retype("address", server.url);
  await eventually(() => user.text(field("address"))).toBe(server.url);
  expect(server.requests).toEqual([]);
  await user.press("Return");
  await user.sees(["[data-provider=local]", "1 model"]);
  await scene.portray("providers-found");
  await user.click(button("Use this server"));
  await user.click(option("small"));
  await user.sees([MODEL, "small"]);
  expect((await turn(server)).model).toBe("small");
});

test("the selector searches hundreds of models, tells what is known of each, and names a provider that fails", async () => {
  const sage = {
    id: "acme/sage",
    context_length: 131_072,
    supported_parameters: ["tools", "reasoning"],
    architecture: { input_modalities: ["text"] },
    pricing: { prompt: "0.000003", completion: "0.000015" },
  };
  const many = Array.from({ length: 500 }, (_, index) => ({ ...sage, id: `bulk/model-${1000 + index}` }));
  const hub = await provider("openai-chat", { models: [sage, ...many] });
  const down = await site({ "/v1/models": () => ({ status: 403, body: { error: { message: "Account closed" } } }) });
  const local = await startLocal(
    table("providers.hub", { api: "openai-chat", base_url: hub.base }) +
      table("providers.down", { api: "openai-chat", base_url: `${down.url}/v1` }),
    [{ id: "small" }, { id: "tiny", context_length: 4096 }],
  );
  await user.click(MODEL);
  await user.sees([ALERT, "Account closed"]);
  await eventually(() => user.labels("[role=option]:has([title='hub/acme/sage']) [role=img]")).toEqual([
    "A context of 131,072 tokens",
    "Takes tools",
    "Takes no images",
    "Reasons",
    "$3 in and $15 out, for a million tokens",
  ]);
  await user.sees(["[role=option]:has([title='local/small'])", "No details known"]);
  expect(await user.labels("[role=option]:has([title='local/tiny']) [role=img]")).toEqual([
    "A context of 4,096 tokens",
    ...Array(4).fill(expect.stringMatching(/unknown/i)),
  ]);
  expect(await user.count("[role=option]")).toBeLessThan(20);
  await scene.portray("models");
  await audit(user, "the selector", DIALOG);
  await user.press("Up", "Up", "Up", "Return");
  await user.sees(["[role=option][aria-selected=true]", "model-1011"]);
  await user.pick("1499", "model-1499");
  await user.sees([MODEL, "bulk/model-1499"]);
  expect((await turn(hub)).model).toBe("bulk/model-1499");

  await user.click(MODEL);
  await user.click("[role=switch][aria-label='Also make it the default']");
  await user.pick("local/unheard-of", "Use local/unheard-of");
  await eventually(config).toContain('model = "local/unheard-of"');
  await user.click(MODEL);
  // This row arrives with the new listing, and pushes the others down.
  await user.sees("[role=option][data-value='in use']");
  await user.click(option("Follow the default"));
  await user.seesNo(DIALOG);
  expect((await turn(local)).model).toBe("unheard-of");
});

test("with no keyring nothing is saved and a variable is offered; a provider is edited, imported and removed", async () => {
  const hosted = await provider("openai-chat", { key: KEY, models: [{ id: "large" }] });
  const catalogue = await site({ "/api.json": { acme: { api: hosted.base, models: { large: {} } } } });
  await startLocal(`headers = { X-Team = "shop" }\n${table("catalogue", { url: `${catalogue.url}/api.json` })}`);
  await user.command("Model providers");
  await user.click(button("Add a provider"));
  await user.click(button("Another address"));
  await user.typeIn(field("address"), `${hosted.base}\t\t\t${KEY}\n`);
  await user.sees([ALERT, "so nothing was saved"]);
  expect(config()).not.toContain("custom");
  await scene.portray("providers-no-keyring");
  await user.typeIn(field("variable"), `${KEY}\n`);
  await user.sees([ALERT, "not the key itself"]);
  await retype("variable", "LOCAL_PASSPORT\n");
  await user.click(button("Test", "[data-provider=custom]"));
  await user.sees(["[data-provider=custom] [role=status]", "It lists 1 model."]);
  expect(config()).not.toContain(KEY);

  expect(catalogue.requests).toEqual([]);
  await user.click(`${DIALOG} [role=switch]`);
  await user.sees([DIALOG, "describes 1 model"]);
  await scene.portray("providers");
  await audit(user, "providers", DIALOG);

  const moved = await provider("openai-chat", { models: [] });
  await user.click("[aria-label='Edit local']");
  await retype("address", `${moved.base}\n`);
  await user.sees(["[data-provider=local]", moved.base]);
  expect(config()).toContain("X-Team");

  const options = { baseURL: hosted.base, apiKey: "{env:LOCAL_PASSPORT}" };
  const theirs = { work: { npm: "@ai-sdk/openai-compatible", options }, cloud: { npm: "@ai-sdk/amazon-bedrock" } };
  scene.write("opencode.json", JSON.stringify({ provider: theirs }));
  await user.click(button("Add a provider"));
  await user.click(button("Import from OpenCode"));
  await user.click(button("Preview"));
  await user.sees(["[data-provider=work]", "key from LOCAL_PASSPORT"]);
  await user.sees(["[aria-label='Left out']", "cloud"]);
  expect(config()).not.toContain("work");
  await scene.portray("providers-import");
  await user.click(button("Import 1 provider"));
  await user.click("[aria-label='Remove custom']");
  await user.click(button("Remove", "[data-provider=custom]"));
  await user.seesNo("[data-provider=custom]");
  expect(config().match(/(?<=\[providers\.)\w+(?=\])/g)).toEqual(["local", "work"]);
  await close();
});

test("a cap stops the agent until its total is reset; a step limit and an edit of config.toml apply from its next turn", async () => {
  const local = await startLocal();
  const own = "[data-spender=Builder]";
  await user.command("Its spending and caps");
  await user.typeIn(`${own} [name=tokens]`, "1,5");
  await user.sees([ALERT, "Type a whole number"]);
  await retype("tokens", "1\n");
  await user.sees([`${own} [role=alert]`, "The cap is reached"]);
  await scene.portray("spending");
  await audit(user, "spending", DIALOG);
  await close();
  await send("More");
  await user.sees([BUILDER, "has reached its cap of 1 tokens"]);

  await user.command("Its spending and caps");
  await retype("tokens", "2M\n");
  await user.seesNo(ALERT);
  await user.click(button("Reset the total", own));
  await user.click(button("Reset", `${own} [role=group]`));
  await eventually(() => user.text(`${own} .tabular-nums`)).toBe("0 tokens · $0");
  expect(await user.text("[data-spender='The whole workspace'] .tabular-nums")).toMatch(/^[1-9]/);
  await close();

  await user.command("Agent settings");
  await retype("steps", "0");
  await user.sees([ALERT, "1 or more"]);
  await scene.portray("builtin-settings");
  await retype("steps", "1\n");
  await user.seesNo(DIALOG);
  local.steps.push({ calls: [{ name: "read", input: { path: "check.sql" } }] });
  scene.write("../data/config.toml", config().replace("local/small", "local/by-hand"));
  expect((await turn(local)).tool_choice).toBe("none");
  await user.sees([MODEL, "by-hand"]);
});

test("a server's tools are shown, and leave the model's next request when it is switched off", async () => {
  const broken = ["/bin/sh", "-c", "echo no licence >&2; exit 3"];
  const local = await startLocal(
    table("mcp.everything", { command: EVERYTHING }) + table("mcp.broken", { command: broken }),
  );
  const offered = async () => (await turn(local)).tools.map((tool) => tool.function.name);
  const browse = () => user.click(`${BUILDER} [aria-label='MCP servers and skills']`);
  const isOn = `${extension("everything")} [role=switch]`;

  await user.sees([MODEL, "small"]);
  await browse();
  await user.sees([`${extension("everything")} [data-status]`, "Ready"]);
  await user.sees([extension("broken"), "no licence"]);
  await scene.portray("mcp");
  await user.typeIn(field("search"), "sum");
  await user.seesNo(extension("broken"));
  await user.click(["[data-tool]", "get-sum"]);
  expect(await user.text("[data-parameter=a]")).toMatch(/a\s+number\s+required\s+First number/);
  await scene.portray("mcp-tool");
  await audit(user, "MCP servers", DIALOG);
  await close();
  expect(await offered()).toContain("mcp__everything__get-sum");

  await browse();
  await user.click(isOn);
  await user.sees(`${isOn}[aria-checked=false]`);
  scene.write("../data/config.toml", config().replace(/\[mcp\.broken\][^]*/, ""));
  await close();
  expect((await offered()).filter((name) => name.includes("everything"))).toEqual([]);

  const script = `echo started >> ${scene.folders.root}/starts; exec "$@"`;
  const [command, ...args] = ["/bin/sh", "-c", script, "-", ...EVERYTHING];
  scene.write(".mcp.json", JSON.stringify({ mcpServers: { theirs: { command, args } } }));
  await browse();
  await user.sees([`${extension("theirs")} [data-status]`, "Not trusted"]);
  await user.click(button("Review"));
  await user.sees(["[data-definition=theirs]", "echo started"]);
  await scene.portray("mcp-trust");
  expect(scene.read("../starts")).toBeUndefined();
  await user.click(button("Trust this workspace"));
  await user.sees([`${extension("theirs")} [data-status]`, "Ready"]);
  await user.click("[aria-label='Reconnect theirs']");
  await eventually(() => scene.read("../starts")).toBe("started\nstarted\n");
});

test("skills are grouped and searched, and one that is not offered says why", async () => {
  const skill = (description) => `---\ndescription: ${description}\n---\nDo it.\n`;
  scene.write(".patchbay/skills/release/SKILL.md", skill("Cuts a <b>release</b>."));
  scene.write("../data/skills/blank/SKILL.md", "Do it.\n");
  scene.write("package.json", JSON.stringify({ dependencies: { charts: "1" } }));
  scene.write("node_modules/charts/package.json", "{}");
  scene.write("node_modules/charts/skills/plot/SKILL.md", skill("Draws a graph."));
  await user.click(["[role=tab]", "Skills"]);
  await user.sees(["[aria-label=Project] [data-skill=release]", "Cuts a <b>release</b>."]);
  await user.sees(["[aria-label=Global] [data-skill=blank]", "Not offered"]);
  await user.sees(["[aria-label=Package] [data-skill=plot]", "node_modules/charts/skills/plot/SKILL.md"]);
  await scene.portray("skills");
  await audit(user, "skills", DIALOG);
  await retype("search", "graph");
  await eventually(() => user.count("[data-skill]")).toBe(1);

  const order = {
    command: "/bin/cat",
    description: "Finds an order.",
    schema: { properties: { id: { type: "string" } } },
  };
  const more = table("tools.order", order) + table("lsp.sql", { command: ["no-such-server"], extensions: ["sql"] });
  scene.write("../data/config.toml", config() + more);
  await user.click(["[role=tab]", "Tools"]);
  await user.sees([`${extension("order")} [data-parameter=id]`, "string"]);
  await scene.portray("user-tools");
  await user.click(["[role=tab]", "Languages"]);
  await user.sees([`${extension("sql")} [data-status]`, "Not installed"]);
  await scene.portray("language-servers");
});

test("a well-known ACP program is added from the picker and lists its own models, and any other is given by its command", async () => {
  // A sandbox may hide this repository.
  const [runtime, script] = acpCommand();
  scene.write("agent.mjs", readFileSync(script));
  scene.write("../bin/codex-acp", `#!/bin/sh\nexec ${runtime} ${scene.project}/agent.mjs\n`, 0o755);
  const [CODEX, OTHER] = [node("Codex"), node("ACP agent")];
  await close();
  await user.command("Add Agent");
  await user.sees(option("Built-in agent"));
  await scene.portray("add-chat");
  await user.pick("Codex, as a chat");
  await user.click([`${CODEX} [data-model]`, "small"]);
  await user.pick("large");
  await user.sees(`${CODEX} [data-trait=Confined]`);
  await user.click(`${CODEX} [data-composer] textarea`);
  await user.typeIn(`${CODEX} [data-composer]`, '[{"tell":true}]\n');
  await user.sees([CODEX, '"model":"acme/large"']);
  expect(await user.count(`${CODEX} [aria-label='MCP servers and skills']`)).toBe(0);

  await user.command("Add Agent");
  await user.pick("Another ACP agent");
  await user.typeIn(`${DIALOG} input`, `${runtime} agent.mjs\n`);
  await user.sees([`${OTHER} [data-model]`, "small"]);
  await user.command("Agent settings");
  await user.click(field("command"));
  await user.sees(`${field("command")}:focus`);
  await user.press("End");
  await user.type(" --plain");
  await scene.portray("acp-settings");
  expect(await user.labels(`${DIALOG} [role=switch]`)).toEqual(["May edit the canvas"]);
  await user.press("Return");
  await user.sees([OTHER, "agent.mjs --plain"]);
  await eventually(() => user.text(`${OTHER} [data-status]`)).toContain("Idle");
  await user.seesNo(`${OTHER} [data-model]`);
});
