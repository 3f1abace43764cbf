// One coding task of 50 steps, and a model that dictates it without delay.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { APIS } from "../../support/model-apis";

export const PROMPT = "Raise each module's limit, and test it.";
export const ANSWER = "All ten limits are raised and tested.";

const MODULES = 40;
const CHANGED = 10;

const helper = (module, n) => `helper_${module}_${n}() {\n  # Scales its argument.\n  echo $(($1 * ${n}))\n}\n`;
const source = (module, limit) =>
  [`LIMIT_${module}=${limit}\n`, ...Array.from({ length: 30 }, (_, n) => helper(module, n))].join("\n");
const check = (module) =>
  `. ./src/module_${module}.sh\n[ "$LIMIT_${module}" = 20 ] && echo "module ${module} passes"\n`;
const each = (count, entry) => Array.from({ length: count }, (_, module) => entry(module));

/** The repository before the task, and after it. */
export const BEFORE = Object.fromEntries(each(MODULES, (it) => [`src/module_${it}.sh`, source(it, 10)]));
export const AFTER = {
  ...BEFORE,
  ...Object.fromEntries(each(CHANGED, (it) => [`src/module_${it}.sh`, source(it, 20)])),
  ...Object.fromEntries(each(CHANGED, (it) => [`tests/module_${it}.sh`, check(it)])),
};

/** Each is a tool, its arguments, and something that its result has only if it worked. */
export const STEPS = each(CHANGED, (module) => {
  const [path, test] = [`src/module_${module}.sh`, `tests/module_${module}.sh`];
  return [
    ["grep", [`LIMIT_${module}=`], path],
    ["read", [path], `helper_${module}_29`],
    ["edit", [path, `LIMIT_${module}=10`, `LIMIT_${module}=20`], ""],
    ["write", [test, check(module)], ""],
    ["shell", [`sh ${test} && git status --short`], `module ${module} passes`],
  ];
}).flat();

/** `tools` turns a step into an agent's own call. `results` holds what the last run's calls gave. */
export async function dictatingModel(tools) {
  const api = APIS.find((it) => it.path.test("/v1/chat/completions"));
  const model = { url: "", results: [] };
  const server = createServer(async (incoming, response) => {
    if (!api.path.test(incoming.url)) return void response.writeHead(404).end();
    const body = await json(incoming);
    const isTask = api.tools(body).length > 0;
    if (isTask) model.results = api.history(body).flatMap((it) => it.result ?? []);
    const [kind, words] = (isTask && STEPS[model.results.length]) || [];
    const [name, input] = kind ? tools[kind](...words) : [];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(api.stream({ tool: name && { name }, input, words: ANSWER }).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
