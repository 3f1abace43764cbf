// `patchbay plugin init`, `list`, `run`, `enable` and `disable`.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { plugin, pluginJson, statesOf, writeFiles } from "../support/plugin-cli";
import { isAlive, program } from "../support/programs";
import { folders, serve } from "../support/serve";

const MENU = String.raw`cat <<'END'
3 jobs | color=red
---
Builds
--Newest | href=https://example.com/1
--Stop | alternate=true bash=stop param1='a b' terminal=true refresh=true
---
END`;

test("run prints any file's titles and menu, as JSON or to be read", () => {
  const box = folders({ "jobs.sh": MENU });
  const action = expect.any(String);
  const command = { program: "stop", args: ["a b"], terminal: true };
  const alternate = { text: "Stop", command, refresh: true, action };
  expect(pluginJson(box, "run", "jobs.sh")).toEqual({
    titles: [{ text: "3 jobs", color: "red" }],
    menu: [
      { text: "Builds", submenu: [{ text: "Newest", href: "https://example.com/1", action, alternate }] },
      { separator: true },
    ],
  });
  expect(plugin(box, "run", "jobs.sh").stdout).toBe(`3 jobs
---
Builds
  Newest  (opens https://example.com/1)
  With Alt: Stop  (runs stop "a b" in a Terminal, refreshes)
---
`);
});

test("settings files are read as Windows saves them, and a whole number has no point", () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}\r\n`, "utf16le");
  const box = folders({
    "city.sh": 'echo "$city $count"',
    "city.sh.schema.json": utf16('{"settings": [{"key": "city", "default": "Bogotá"}]}'),
    "city.sh.vars.json": utf16('{"count": 3.0}'),
  });
  expect(plugin(box, "run", "city.sh").stdout).toBe("Bogotá 3\n");
});

test("a run that fails exits with 1 and the cause, even after a good one", () => {
  const box = folders({
    "flaky.sh": String.raw`test -e ran && { printf 'no \033[2Jroute' >&2; exit 3; }; touch ran; echo fine`,
    "broken.sh": `echo '{"text": }'`,
    "notes.txt": "hello",
  });
  expect(plugin(box, "run", "flaky.sh").stdout).toBe("fine\n");
  for (const [file, cause] of [
    ["flaky.sh", /flaky\.sh: .*code 3.*\nno .*route/],
    ["broken.sh", /not valid JSON/],
    ["notes.txt", /notes\.txt is not a plugin/],
    ["gone.sh", /There is no plugin gone\.sh/],
  ] as const) {
    const result = plugin(box, "run", file, "--json");
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(cause) });
    expect(result.stderr).not.toContain("\x1b");
  }
});

test("Ctrl+C ends the plugin too", async () => {
  const box = folders({ "slow.sh": "echo $$ > pid.new; mv pid.new pid; exec sleep 600" });
  const child = spawn(program("patchbay"), ["plugin", "run", "slow.sh"], { cwd: box.workspace, env: box.env });
  onTestFinished(() => void child.kill());
  await expect.poll(() => existsSync(join(box.workspace, "pid"))).toBe(true);
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(1);
  await expect.poll(() => isAlive(readFileSync(join(box.workspace, "pid"), "utf8").trim())).toBe(false);
});

test("plugins are listed, switched and run by name, and an open app agrees", async () => {
  const box = folders();
  expect(plugin(box, "list").stdout).toContain("There are no plugins");
  const folder = writeFiles(join(box.data, "plugins"), {
    "ci/count.1h.sh": "#!/bin/sh\n# <xbar.title>Runs</xbar.title>\necho . >> runs.txt; wc -l < runs.txt",
    "twin.1.5m.lua": "print('lua')",
    "twin.1d.sh": "#!/bin/sh\necho shell",
    "key.1h.lua": "print('key')",
    "key.1h.lua.schema.json": JSON.stringify({ settings: [{ key: "k", label: "Key", required: true }] }),
  });
  expect(plugin(box, "list").stdout).toBe(`FILE            STATE           EVERY  LANGUAGE  NAME
ci/count.1h.sh  enabled         1h     Shell     Runs
key.1h.lua      needs settings  1h     Lua       key: It needs settings: Key.
twin.1.5m.lua   enabled         90s    Lua       twin
twin.1d.sh      shadowed        1d     Shell     twin: twin.1.5m.lua runs in its place.
`);
  expect(plugin(box, "run", "twin").stderr).toContain("could be any of twin.1.5m.lua, twin.1d.sh");
  expect(plugin(box, "run", "key").stderr).toContain("needs settings: Key");

  const app = await serve(box);
  expect(pluginJson(box, "list")).toEqual(await app.ok("plugins/list"));
  const title = async () =>
    (await app.ok("plugins/read", { path: join(folder, "ci/count.1h.sh") })).output?.titles[0].text;
  await expect.poll(title).toBe("1");
  expect(plugin(box, "run", "count").stdout).toBe("2\n");
  await expect.poll(title).toBe("2");

  expect(plugin(box, "disable", "ci/count").stdout).toBe("ci/count.1h.sh is disabled.\n");
  expect(statesOf(box, await app.ok("plugins/list"))["ci/count.1h.sh"]).toBe("disabled");
  expect(plugin(box, "enable", "count.1h.sh").status).toBe(0);
  expect(statesOf(box)["ci/count.1h.sh"]).toBe("enabled");

  writeFiles(box.workspace, { "linked.lua": "print('linked')" });
  symlinkSync(join(box.workspace, "linked.lua"), join(folder, "linked.1h.lua"));
  expect(statesOf(box)["linked.1h.lua"]).toBe("untrusted");
  expect(pluginJson(box, "list")).toEqual(await app.ok("plugins/list"));
});

test("init writes plugins that work, and overwrites nothing", async () => {
  const server = createServer((_, response) => response.end("up | bash=reboot")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const box = folders();
  const rust = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  box.env.PATH += `:${dirname(process.execPath)}:${rust}/bin`;
  const title = async (lang, type) => {
    const made = plugin(box, "init", "--lang", lang, "--type", type, "--name", `My ${type}`, "--output", lang);
    expect(made.status, made.stderr).toBe(0);
    const URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    writeFileSync(`${made.stdout.trim()}.vars.json`, JSON.stringify({ URL }));
    const args = ["plugin", "run", made.stdout.trim(), "--json"];
    const { titles, menu } = JSON.parse((await promisify(execFile)(program("patchbay"), args, box)).stdout);
    expect([titles[0].command, menu]).toMatchObject([undefined, [{ text: "Refresh", refresh: true }]]);
    return titles[0].text;
  };
  for (const lang of ["lua", "bash", "python", "node", "rust", "yaml"]) {
    expect(await title(lang, "api"), lang).toMatch(/^My api: up . bash=reboot$/);
  }
  for (const lang of ["lua", "sh", "yml"]) {
    const titles = await Promise.all(["custom", "clock", "monitor", "status"].map((type) => title(lang, type)));
    expect(titles.join("\n")).toMatch(
      /^My custom: \d{4}-.*\nMy clock: \d\d:\d\d.*\nMy monitor: [\d.]+%\nMy status: \d/,
    );
  }

  const path = plugin(box, "init").stdout.trim();
  expect(statesOf(box)).toEqual({ "custom.1m.lua": "enabled" });
  writeFileSync(path, "print('mine')");
  expect(plugin(box, "init")).toMatchObject({ status: 1, stderr: expect.stringContaining("is already there") });
  expect(readFileSync(path, "utf8")).toBe("print('mine')");
  expect(plugin(box, "init", "--name", '../a"b').stderr).toContain("A name starts with a letter or digit");
});
