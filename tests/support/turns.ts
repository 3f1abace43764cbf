// An agent that reports its status, and takes each prompt as shell commands to run by itself.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { git, GIT_IDENTITY } from "./confined";
import { add, folders, serve } from "./serve";

/** It writes before it reports, as a fast CLI could, and its turn lasts until a second line arrives. */
const SCRIPT = String.raw`
  say() { printf '\033]7501;state=%s\033\\' "$1"; }
  say idle
  while read -r prompt; do eval "$prompt"; say working; read -r more; eval "$more"; say idle; done`;

const scripted = (id, label = id) => add(id, "agent", { driver: "command", label, command: ["bash", "-c", SCRIPT] });

export function repository(files = {}) {
  const box = folders({ ...GIT_IDENTITY, ...files });
  git(box, box.workspace, "init", "-b", "trunk");
  git(box, box.workspace, "add", ".");
  git(box, box.workspace, "commit", "--allow-empty", "-m", "First");
  return box;
}

/** Runs commands in the workspace as someone whom Patchbay cannot see. */
export const shell = (box, script) =>
  execFileSync("bash", ["-ec", script], { cwd: box.workspace, env: box.env, encoding: "latin1" });

/** Every name, kind, mode, link and byte outside `.git`. */
export const treeOf = (box) =>
  shell(box, String.raw`find . -name .git -prune -o -printf '%p %y %m %l\n' -type f -exec sha256sum {} \; | sort`);

export function turnsOf(app, node = "a") {
  const list = async () => (await app.ok("turns/list", { node })).turns;
  const isWorking = async () => "working_since" in (await app.ok("turns/list", { node, passive: true }));
  const preview = ({ id }) => app.ok("turns/preview", { id });
  const body = async ({ id }, more) => ({ id, version: (await preview({ id })).version, ...more });
  return {
    ...{ list, isWorking, preview },
    read: (path) => readFileSync(join(app.workspace, path), "utf8"),
    sh: (script) => shell(app, script),
    details: ({ id }) => app.ok("turns/get", { id }),
    plan: async (turn) =>
      Object.fromEntries((await preview(turn)).files.map((it) => [it.path, it.conflict ?? it.action])),
    undo: async (turn, more = {}) => app.ok("turns/undo", await body(turn, more)),
    redo: async (turn, more = {}) => app.ok("turns/redo", await body(turn, more)),
    refusedUndo: async (turn, more = {}) => app.refused("turns/undo", await body(turn, more)),
    /** One whole turn of a scripted agent. Returns the newest turn. */
    async work(commands, meanwhile = async () => {}) {
      await app.type(node, `${commands}\r`);
      await expect.poll(isWorking).toBe(true);
      await meanwhile();
      await app.type(node, "\r");
      await expect.poll(isWorking).toBe(false);
      return (await list())[0];
    },
  };
}

export async function withScriptedAgent(box) {
  const app = await serve(box);
  await app.apply(scripted("a", "Builder"));
  await expect.poll(() => app.ok("agents/list")).toMatchObject([{ state: "idle" }]);
  return { app, ...turnsOf(app) };
}
