// Plugins as real scripts, and what a running Patchbay says of them.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";

/** Writes it as an editor saves, so that it is never seen half done. */
export function put(path, text, mode = 0o755) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.tmp`, text, { mode });
  renameSync(`${path}.tmp`, path);
  return path;
}

export const script = (path, body, mode = 0o755) => put(path, `#!/bin/sh\n${body}\n`, mode);
export const users = (box, name) => join(box.data, "plugins", name);
export const lines = (path) => (existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : []);

export function plugins(app) {
  const read = (path) => app.ok("plugins/read", { path });
  const titleOf = (reading) => reading.output?.titles[0]?.text;
  const find = async (path) => (await app.ok("plugins/list")).find((it) => it.path === path);
  const action = async (path, text) => (await read(path)).output.menu.find((it) => it.text === text).action;
  return {
    read,
    find,
    action,
    state: async (path) => (await find(path))?.state,
    shows: (path, title) => expect.poll(async () => titleOf(await read(path))).toBe(title),
    refresh: async (path) => titleOf(await app.ok("plugins/refresh", { path })),
    trust: async (path) => app.ok("plugins/trust", { path, digest: (await app.ok("plugins/source", { path })).digest }),
    click: async (path, text, node) => app.ok("plugins/click", { path, action: await action(path, text), node }),
  };
}
