// The built-in agent's own tools, one call at a time, and the files that they act on.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect } from "vitest";
import { builtinAgent, use } from "./builtin";
import { folders } from "./serve";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export const rule = (permission, pattern, action) => ({ permission, pattern, action });

export async function withTools(box = folders(), options = {}) {
  const agent = await builtinAgent(box, options);
  const at = (name) => resolve(box.workspace, name);
  const ending = (state) => async (name, input) => {
    const call = await agent.call(name, input);
    expect(call.state, call.output).toBe(state);
    return call.output;
  };
  return {
    ...agent,
    at,
    /** What the model is told by a call that must succeed. */
    ok: ending("done"),
    failed: ending("failed"),
    disk: (name, encoding = "utf8") => readFileSync(at(name), encoding),
    put(name, content) {
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(at(name), content);
    },
    rules: (...rules) => agent.app.ok("policy/set", { rules }),
    /** Begins a call that must ask, and returns the question. */
    async asking(name, input) {
      await agent.send(`Use ${name}.`, use(name, input));
      return agent.asked();
    },
    answer: ({ id }, answer = "once") => agent.app.ok("approvals/answer", { id, answer }),
    result: async () => (await agent.ended()).calls[0],
  };
}
