// Runs a plugin's file with `patchbay plugin run`, in throwaway folders.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { program } from "./programs";
import { folders } from "./serve";

/** Text that does harm wherever it is taken for code or for a menu's syntax. */
export const HOSTILE = `a'b" $(touch ran) \`touch ran\`; touch ran * | shell=touch param1=ran\n---\nMore \${HOME}`;

export function pluginFolder(variables = {}) {
  const box = folders();
  Object.assign(box.env, variables);
  const write = (name, content, mode = 0o644) => {
    const path = join(box.workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  };
  const start = (name, env = {}) => {
    let child;
    const done = new Promise((resolve) => {
      const args = ["plugin", "run", join(box.workspace, name), "--json"];
      child = execFile(program("patchbay"), args, { cwd: box.root, env: { ...box.env, ...env } }, (error, out, err) =>
        resolve({ isGood: !error, stdout: out, stderr: err }),
      );
    });
    return { child, done };
  };
  /** Without `source`, the file is run as it is. */
  const finish = (name, source, { env, settings, mode } = {}) => {
    if (source !== undefined) write(name, source, mode);
    if (settings) {
      const fields = Object.entries(settings).map(([key, value]) => ({
        key,
        label: key,
        type: "textarea",
        default: value,
      }));
      write(`${name}.schema.json`, JSON.stringify({ settings: fields }));
    }
    return start(name, env).done;
  };
  const run = async (...args) => {
    const { isGood, stdout, stderr } = await finish(...args);
    expect(isGood, stderr).toBe(true);
    return JSON.parse(stdout);
  };
  return {
    ...box,
    write,
    start,
    run,
    title: async (...args) => (await run(...args)).titles[0].text,
    /** What a run that must fail says. */
    async failure(...args) {
      const { isGood, stdout, stderr } = await finish(...args);
      expect(isGood, stdout).toBe(false);
      return stderr;
    },
  };
}

export const texts = (menu) => menu.map((it) => it.text ?? "---");

/** `/echo` answers with the request, `/status/N` with that status, `/silent` never, and the rest with plain text. */
export async function website() {
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    if (url === "/silent") return;
    response.statusCode = Number(url.match(/^\/status\/(\d+)/)?.[1] ?? 200);
    response.end(url.startsWith("/echo") ? JSON.stringify({ method, url, headers, body }) : "all is well");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, close };
}
