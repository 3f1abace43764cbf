// A Specification `s` in `spec.md`, with an agent and a Terminal to prove it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "./confined";
import { add, sharedShell, wire } from "./serve";

export const criteria = (...items) =>
  items.map(([words, check]) => `- [ ] ${words}${check ? ` \`$ ${check}\`` : ""}\n`).join("");

export const statesOf = (spec) => spec.criteria.map((criterion) => criterion.state);

export async function withSpec(box, terminal = {}) {
  const shared = await sharedShell(box, terminal);
  const { app, agent } = shared;
  await app.apply(add("s", "specification", { path: "spec.md" }), wire("a", "s"));
  const get = () => app.ok("specs/get", { node: "s" });
  return {
    ...shared,
    get,
    states: async () => statesOf(await get()),
    verify: (more = {}) => agent.ok("spec_verify", { node: "s", terminal: "t", ...more }),
    done: () => agent.ok("spec_update", { node: "s", status: "done" }),
    notDone: () => agent.refused("spec_update", { node: "s", status: "done" }),
    at: (name) => join(app.workspace, name),
    disk: (name = "spec.md") => text(app.workspace, name),
    write(name, content) {
      mkdirSync(dirname(join(app.workspace, name)), { recursive: true });
      writeFileSync(join(app.workspace, name), content);
    },
  };
}
