// Runs `patchbay plugin`, and puts plugins where it finds them.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { program } from "./programs";

export function plugin(box, ...args) {
  return spawnSync(program("patchbay"), ["plugin", ...args], { cwd: box.workspace, env: box.env, encoding: "utf8" });
}

/** What a command that must succeed prints with `--json`. */
export function pluginJson(box, ...args) {
  const { status, stdout, stderr } = plugin(box, ...args, "--json");
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Those that start with a shebang are executable. */
export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  return folder;
}

/** Each state by the plugin's path from the user's folder. */
export function statesOf(box, plugins = pluginJson(box, "list")) {
  return Object.fromEntries(plugins.map((it) => [it.path.replace(`${box.data}/plugins/`, ""), it.state]));
}
