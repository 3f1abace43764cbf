// Installing plugins from samples, files, git and other hosts' folders, and removing them.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startKeyring } from "../support/keyring";
import { plugin, pluginJson, statesOf, writeFiles } from "../support/plugin-cli";
import { program } from "../support/programs";
import { add, folders, serve } from "../support/serve";

const script = (body) => `#!/bin/sh\n${body}\n`;
const schema = (...settings) => JSON.stringify({ settings });
const TOKEN = { key: "token", label: "Token", type: "password" };

/** Each file's mode and text, by its path from `folder`. */
function contents(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => lstatSync(join(folder, name)).isFile());
  const describe = (path) => `${lstatSync(path).mode} ${readFileSync(path, "utf8")}`;
  return Object.fromEntries(files.sort().map((name) => [name, describe(join(folder, name))]));
}

function commit(box, folder) {
  const git = (...args) => execFileSync("git", args, { cwd: folder, env: box.env, stdio: "pipe" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Add plugins");
  return `file://${folder}`;
}

test("a file's source is shown with nothing hidden, and it stays disabled unless the human says yes", () => {
  const box = folders();
  writeFiles(box.workspace, {
    "my queue.1m.sh": script("echo $size # \x1b[2K\r\u202e"),
    "my queue.1m.sh.schema.json": schema({ key: "size", default: 3 }),
  });
  const { stdout } = plugin(box, "install", "my queue.1m.sh");
  expect(stdout).toContain("   2 | echo $size # <U+001B>[2K<U+000D><U+202E>\n");
  expect(stdout).toContain('   1 | {"settings"');
  expect(stdout).toContain("To enable it: patchbay plugin enable 'my queue.1m.sh'");
  expect(statesOf(box)).toEqual({ "my queue.1m.sh": "disabled" });

  expect(plugin(box, "install", "my queue.1m.sh", "--yes").stdout).toContain("my queue.1m.sh is enabled.");
  expect(pluginJson(box, "run", "my queue").titles).toEqual([{ text: "3" }]);

  const before = contents(join(box.data, "plugins"));
  writeFiles(box.workspace, { "my queue.1m.sh": script("echo other") });
  const again = plugin(box, "install", "my queue.1m.sh", "--yes");
  expect(again).toMatchObject({ status: 1, stderr: expect.stringMatching(/A different .* is already there/) });
  expect(contents(join(box.data, "plugins"))).toEqual(before);
});

test("an install names the files that a plugin uses and that were left out", () => {
  const box = folders();
  writeFiles(box.workspace, {
    "tools/ci.1h.sh": script('# See README.md\n. "$(dirname "$0")/lib/common.sh"\ncat ../hosts.txt ci.1h.sh'),
    "tools/jobs.1h.py": "import json\nfrom lib.queue import depth",
    "tools/alone.1h.lua": "print('lib')",
    "tools/lib/common.sh": "",
    "tools/lib/queue.py": "",
    "tools/README.md": "",
    "hosts.txt": "",
  });
  const warnings = (source) => plugin(box, "install", source).stdout.match(/^.* may not work.*(?= To run it)/gm);
  const saying = "may not work, since it names files that were left out";
  const both = [`ci.1h.sh ${saying}: ../hosts.txt, lib/common.sh.`, `jobs.1h.py ${saying}: lib/queue.py.`];
  expect(warnings("tools")).toEqual(both);
  expect(warnings("tools/ci.1h.sh")).toEqual([both[0]]);
});

test("in a terminal it asks about each plugin", async () => {
  const app = await serve(folders({ "two/a.1h.lua": "print('a')", "two/b.1h.lua": "print('b')" }));
  await app.apply(add("t", "terminal"));
  await app.ready("t");
  await app.type("t", `PATCHBAY_HOME=${app.data} ${program("patchbay")} plugin install two\r`);
  await app.shows("t", /1 \| print\('a'\)[^]*\[y\/N\]/);
  await app.type("t", "y\r");
  await app.shows("t", /1 \| print\('b'\)[^]*\[y\/N\]/);
  await app.type("t", "\r");
  await app.shows("t", /is installed, and disabled/);
  expect(statesOf(app)).toEqual({ "two/a.1h.lua": "enabled", "two/b.1h.lua": "disabled" });
});

test("a git repository gives only its plugins, disabled, with no hook run and no link followed out", async () => {
  const box = folders({ "~/private.sh": "echo private" });
  const repository = writeFiles(join(box.root, "team-tools"), {
    "plugins/ci.1h.sh": script("echo ci"),
    "plugins/ci.1h.sh.vars.json": "{}",
    "plugins/leak.1h.lua": "print(1)",
    "install.sh": script("echo setup"),
    ".github/workflows/test.yml": "name: test",
    "README.md": "# Tools",
  });
  symlinkSync(join(box.home, "private.sh"), join(repository, "link.1h.sh"));
  symlinkSync(join(box.home, "private.sh"), join(repository, "plugins/leak.1h.lua.vars.json"));
  symlinkSync(box.home, join(repository, "home"));
  const source = commit(box, repository);
  writeFiles(box.home, {
    ".gitconfig": `[core]\nhooksPath = ${box.home}/hooks`,
    "hooks/post-checkout": script(`touch ${box.root}/hooked`),
  });

  const app = await serve(box);
  expect(await app.ok("plugins/install", { from: "source", source })).toEqual({
    paths: [join(box.data, "plugins/team-tools/ci.1h.sh")],
    notes: [
      "Left out, since a link leads out of the folder: link.1h.sh, plugins/leak.1h.lua, plugins/leak.1h.lua.vars.json.",
      "Left out, having no interval, tags or schema: install.sh.",
    ],
  });
  const files = Object.keys(contents(join(box.data, "plugins")));
  expect(files).toEqual(["team-tools/ci.1h.sh.off", "team-tools/ci.1h.sh.vars.json"]);
  expect(statesOf(box, await app.ok("plugins/list"))).toEqual({ "team-tools/ci.1h.sh": "disabled" });

  writeFiles(box.workspace, { "empty/README.md": "", "huge/a.1h.sh": "" });
  truncateSync(join(box.workspace, "huge/a.1h.sh"), 200 << 20);
  for (const [refused, message] of [
    [`--upload-pack=touch ${box.root}/hooked;@host:path`, "is not a file, a folder or a git URL"],
    [`ext::touch ${box.root}/hooked`, "is not a file, a folder or a git URL"],
    [`file://${box.root}/nothing`, "git could not clone it"],
    [" ", "Name a file"],
    ["empty", "There is no plugin in empty"],
    ["huge", "more than 128 MiB"],
    [join(box.data, "plugins"), "is in the plugin folder already"],
  ]) {
    expect((await app.refused("plugins/install", { from: "source", source: refused })).message).toContain(message);
  }
  expect(existsSync(join(box.root, "hooked"))).toBe(false);
});

test("git asks for no password, and Ctrl+C ends a clone that hangs", async () => {
  const server = createServer((request, response) => {
    if (request.url.startsWith("/private")) response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const box = folders();
  writeFiles(box.home, { ask: script(`touch ${box.root}/asked`) });
  const env = { ...box.env, GIT_ASKPASS: join(box.home, "ask"), SSH_ASKPASS: join(box.home, "ask") };
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const install = (name) => promisify(execFile)(program("patchbay"), ["plugin", "install", `${url}/${name}`], { env });

  await expect(install("private")).rejects.toThrow(/git could not clone it: .*prompts disabled/);
  expect(existsSync(join(box.root, "asked"))).toBe(false);

  const slow = install("slow");
  const [request] = await once(server, "request");
  const closed = new Promise((resolve) => request.socket.on("close", resolve));
  slow.child.kill("SIGINT");
  await expect(slow).rejects.toThrow("Interrupted");
  await closed;
});

test("a sample is enabled at once, and removing it takes its files and settings", async () => {
  const app = await serve(folders({ "mine.1h.lua": "print(1)" }));
  const file = "disk.1m.lua";
  const sample = async () => (await app.ok("plugins/library")).samples.find((it) => it.file === file);
  expect(await sample()).toMatchObject({ about: { title: "Disk" }, source: expect.stringContaining("crossbar.") });
  const [path] = (await app.ok("plugins/install", { from: "sample", file })).paths;
  expect((await sample()).installed).toBe(path);
  expect(await app.ok("plugins/list")).toMatchObject([{ path, state: "enabled", has_settings: true }]);

  await app.ok("plugins/set_settings", { path, values: { warn_at: "50" } });
  await app.ok("plugins/set", { path, enabled: false });
  await app.ok("plugins/remove", { path });
  expect(contents(join(app.data, "plugins"))).toEqual({});
  expect((await sample()).installed).toBeUndefined();
  await app.ok("plugins/install", { from: "sample", file });
  expect((await app.ok("plugins/get_settings", { path })).values).toEqual({});

  writeFileSync(path, "print('edited')");
  expect((await app.refused("plugins/install", { from: "sample", file })).code).toBe("conflict");
  expect((await app.refused("plugins/install", { from: "sample", file: "../x" })).code).toBe("not_found");
  expect((await app.refused("plugins/remove", { path: "mine.1h.lua" })).code).toBe("denied");
  expect(existsSync(join(app.workspace, "mine.1h.lua"))).toBe(true);
});

test("other hosts' folders are offered, and imported with their settings, states and dialects", async () => {
  const box = folders();
  const xbar = "Library/Application Support/xbar/plugins";
  writeFiles(box.home, {
    ".crossbar/plugins/work/api.1h.sh": script('echo "$CROSSBAR_PLUGIN_CITY ${#CROSSBAR_PLUGIN_TOKEN}"'),
    ".crossbar/plugins/work/api.1h.sh.schema.json": schema({ key: "city" }, TOKEN, { ...TOKEN, key: "b", label: "B" }),
    ".crossbar/plugins/old.1h.off.lua": "print(1)",
    ".crossbar/configs/api.1h.sh.json": JSON.stringify({ city: "Lima", token: "made-up-secret", gone: 1 }),
    [`${xbar}/count.sh`]: script('# <xbar.var>number(VAR_N=1): N</xbar.var>\necho "$VAR_N $(cat unit.txt)"'),
    [`${xbar}/count.sh.vars.json`]: '{"VAR_N": 7}',
    [`${xbar}/unit.txt`]: "jobs",
    ".config/argos/top.sh": script("echo '<b>Top</b> | bash=top'"),
    ".config/argos/actions/restart.sh": script("echo restarted"),
  });
  const originals = contents(box.home);
  const app = await serve(box, await startKeyring(box));
  const { imports } = await app.ok("plugins/library");
  expect(imports).toEqual([
    { host: "crossbar", folder: join(box.home, ".crossbar/plugins"), plugins: ["old.1h.lua", "work/api.1h.sh"] },
    { host: "xbar", folder: join(box.home, xbar), plugins: ["count.sh"] },
    { host: "argos", folder: join(box.home, ".config/argos"), plugins: ["top.sh"] },
  ]);

  const notes = [];
  for (const { host, folder } of imports) {
    notes.push(...(await app.ok("plugins/install", { from: "host", host, folder })).notes);
  }
  expect(notes).toEqual([
    "api.1h.sh: Crossbar keeps “B” to itself. Enter it again.",
    expect.stringContaining("The value of gone was not imported"),
    expect.stringMatching(/\.off was added .*: actions\/restart\.sh\.$/),
  ]);
  expect(statesOf(box, await app.ok("plugins/list"))).toEqual({
    "argos/actions/restart.sh": "disabled",
    "argos/top.sh": "enabled",
    "crossbar/old.1h.lua": "disabled",
    "crossbar/work/api.1h.sh": "enabled",
    "xbar/count.sh": "enabled",
  });
  const title = async (path) =>
    (await app.ok("plugins/refresh", { path: join(box.data, "plugins", path) })).output.titles[0];
  expect(await title("crossbar/work/api.1h.sh")).toEqual({ text: "Lima 14" });
  expect(await title("xbar/count.sh")).toEqual({ text: "7 jobs" });
  expect(await title("argos/top.sh")).toMatchObject({ text: "Top", command: { terminal: true } });
  expect((await app.ok("plugins/library")).imports).toEqual([]);
  const { host, folder } = imports[2];
  expect((await app.ok("plugins/install", { from: "host", host, folder })).paths).toEqual([]);
  await app.stop();
  expect(JSON.stringify(contents(box.data))).not.toContain("made-up-secret");
  expect(contents(box.home)).toMatchObject(originals);
});

test("with no keyring, a password that comes with a plugin is not copied, and a note says so", () => {
  const box = folders({
    "api.1h.lua": "print(1)",
    "api.1h.lua.schema.json": schema(TOKEN),
    "api.1h.lua.vars.json": '{"token": "made-up-secret"}',
  });
  const { stdout } = plugin(box, "install", "api.1h.lua");
  expect(stdout).toMatch(/The value of token was not imported\. .*keyring/);
  expect(stdout + JSON.stringify(contents(box.data))).not.toContain("made-up-secret");
});
