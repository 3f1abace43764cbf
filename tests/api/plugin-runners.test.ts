// How plugins are started, what they are given, and how they are ended.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { HOSTILE, pluginFolder, texts, website } from "../support/plugin-run";
import { isAlive } from "../support/programs";
import { serve } from "../support/serve";

const WITH_NODE = { PATH: `/usr/bin:/bin:${dirname(process.execPath)}` };
const BOM = "\uFEFF";

/** The ids that a plugin has written to `pids` in its folder. */
function pids(folder) {
  const file = join(folder, "pids");
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}

/** One in its group, and an orphan in a session of its own. Both hold its output. */
const LEAVE_TWO = `sleep 300 & echo $! >> pids
  (setsid sh -c 'echo $$ >> pids; exec sleep 300' &)
  until [ $(wc -l < pids) = 2 ]; do sleep 0.01; done`;

/** A server that runs these from the user's folder. */
async function served(files, env = {}) {
  const box = pluginFolder();
  const folder = join(box.data, "plugins");
  mkdirSync(folder);
  for (const [name, source] of Object.entries(files)) writeFileSync(join(folder, name), source, { mode: 0o755 });
  const app = await serve(box, env);
  const refresh = (name) => app.ok("plugins/refresh", { path: join(folder, name) });
  const clicker = async (name) => {
    const { menu } = (await refresh(name)).output;
    return (text) => ({ path: join(folder, name), action: menu.find((it) => it.text === text).action });
  };
  return { app, folder, refresh, clicker, read: (name) => readFileSync(join(folder, name), "utf8") };
}

describe("languages", () => {
  test.each([
    ["a.sh", "echo ${BASH_VERSION:+bash}", "bash"],
    ["a.zsh", "echo ${ZSH_VERSION:+zsh}", "zsh"],
    ["a.fish", "echo (string upper fish)", "FISH"],
    ["a.py", "print('é' * 2)", "éé"],
    ["a.js", "console.log(typeof require)", "function"],
    ["a.mjs", "console.log(typeof import.meta)", "object"],
    ["a.pl", "print 'a' x 3", "aaa"],
    ["python.sh", "#!/usr/bin/env python3\nprint(1 + 1)", "2"],
    ["no-extension", "#!/usr/bin/awk -f\nBEGIN { print 2 * 3 }", "6"],
    ["lua.sh", "#!/usr/bin/env lua\nprint(crossbar.platform())", "linux"],
    ["moved.py", "#!/opt/nowhere/bin/python\nimport sys; print(sys.version_info[0])", "3"],
    ["moved.js", "#!/opt/nowhere/bin/node\nconsole.log(1 + 2)", "3"],
    ["crlf.py", `${BOM}#!/usr/bin/env python3\r\nprint(4)\r\n`, "4"],
    ["crlf.js", `${BOM}#!/usr/bin/env node\r\nconsole.log(5)\r\n`, "5"],
    ["crlf.sh", `${BOM}#!/bin/bash -e\r\nif true; then\r\n  basename "$0"\r\nfi\r\n`, "crlf.sh"],
    ["crlf.lua", `${BOM}#!/usr/bin/env lua\r\nprint(6)\r\n`, "6"],
    ["split.sh", '#!/usr/bin/env -S -P/x:${PATH} PATH=/x:${PATH} A=b bash -u\necho "$A $(crossbar os)"', /^b linux/],
  ])("%s runs with no execute bit", async (name, source, title) => {
    expect(await pluginFolder(WITH_NODE).title(name, source)).toMatch(title.source ? title : RegExp(`^${title}$`));
  });

  test("xbar's Lua gets the installed interpreter if there is one, and Crossbar's never does", async () => {
    const box = pluginFolder();
    const env = { PATH: dirname(box.write("bin/lua", "#!/bin/sh\necho installed", 0o755)) };
    const source = "#!/usr/bin/env lua\n-- <xbar.title>A</xbar.title>\nprint(arg[0])";
    expect(await box.title("a.lua", source, { env })).toBe("installed");
    expect(await box.title("a.lua", source, { env: { PATH: "/nowhere" } })).toBe(join(box.workspace, "a.lua"));
    expect(await box.title("a.lua", `${source} crossbar.uuid()`, { env })).toBe(join(box.workspace, "a.lua"));
  });

  test("a binary runs as it is", async () => {
    const box = pluginFolder();
    expect(await box.title("where.1m.bin", readFileSync("/bin/pwd"), { mode: 0o755 })).toBe(box.workspace);
  });

  test("Rust is compiled once for each content, and old builds are removed", async () => {
    const toolchain = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
    const env = { PATH: `${toolchain}/bin:/usr/bin:/bin` };
    const box = pluginFolder();
    const source = (sum) => `#![allow(unused)]\nfn main() { println!("{}", ${sum}); }`;
    const builds = join(box.data, "plugin-builds");
    expect(await box.title("a.rs", source("1 + 1"), { env })).toBe("2");
    expect(await box.title("a.rs", source("1 + 1")), "with no compiler on PATH").toBe("2");

    writeFileSync(join(builds, "forgotten"), "");
    utimesSync(join(builds, "forgotten"), 0, 0);
    expect(await box.title("a.rs", source("1 + 2"), { env })).toBe("3");
    expect(await box.failure("a.rs", source("nothing"), { env })).toMatch(/does not compile[^]*cannot find value/);
    expect(readdirSync(builds)).toHaveLength(1);
  });

  test("a missing interpreter or compiler is named", async () => {
    const box = pluginFolder({ PATH: "/nowhere" });
    expect(await box.failure("a.py", "print(1)")).toContain("`python3`, which was not found");
    expect(await box.failure("a.sh", "#!/usr/bin/env gone\n")).toContain("`gone`, which was not found");
    expect(await box.failure("a.go", "package main")).toContain("the compiler `go`");
  });
});

test("a plugin gets its folder, no input, the hosts' variables, its settings and crossbar", async () => {
  const box = pluginFolder();
  const source = `import json, os, subprocess, sys
digest = subprocess.check_output(["crossbar", "--hash", "abc"], text=True)
json.dump(dict(os.environ, cwd=os.getcwd(), input=sys.stdin.read(), digest=digest), open("seen", "w"))
print("ok")`;
  const settings = { city: HOSTILE, "api-key": "k", HOME: "/elsewhere", LD_PRELOAD: "/x.so", BASH_ENV: "/x" };
  await box.run("sub/a.5m.py", source, { settings });
  const seen = JSON.parse(readFileSync(join(box.workspace, "sub/seen"), "utf8"));
  expect(seen).toMatchObject({
    cwd: join(box.workspace, "sub"),
    input: "",
    digest: expect.stringMatching(/^ba7816bf8f01/),
    HOME: box.home,
    city: HOSTILE,
    CROSSBAR_PLUGIN_CITY: HOSTILE,
    CROSSBAR_PLUGIN_API_KEY: "k",
    CROSSBAR_PLUGIN_HOME: "/elsewhere",
    CROSSBAR_OS: "linux",
    CROSSBAR_VERSION: "1.7.2",
    CROSSBAR_PLUGIN_ID: "a.5m.py",
    CROSSBAR_PLUGIN_PATH: join(box.workspace, "sub/a.5m.py"),
    CROSSBAR_PLUGINS_DIR: join(box.data, "plugins"),
    CROSSBAR_CONFIG_DIR: box.data,
    BitBar: "true",
    XBARDarkMode: expect.stringMatching(/^(true|false)$/),
    BitBarDarkMode: seen.XBARDarkMode,
    ARGOS_VERSION: "2",
    ARGOS_MENU_OPEN: "false",
  });
  expect([seen.LD_PRELOAD, seen.BASH_ENV]).toEqual([undefined, undefined]);
  expect(readdirSync(seen.PATH.split(":")[0])).toEqual(["crossbar"]);
  expect(await box.title("b.sh", "basename $CROSSBAR_PLUGIN_PATH", { settings: { PATH: "/x/y" } })).toBe("y");
});

describe("ending", () => {
  test.each([
    ["timeout", "sleep 300", /timed out after 2 s/],
    ["crash", "exit 3", /exited with code 3/],
    ["crash", "kill -SEGV $$", /SIGSEGV/],
    ["too_large", "yes", /more than 1 MiB/],
  ])("a %s by `%s` gives its cause and leaves nothing", async (cause, last, message) => {
    const source = `[ -e armed ] || exec echo fine\n${LEAVE_TWO}\nseq 100000 >&2; echo last words >&2\n${last}`;
    const env = cause === "timeout" ? { PATCHBAY_TEST_PLUGIN_TIMEOUT_MS: "2000" } : {};
    const { folder, refresh } = await served({ "a.1h.sh": source }, env);
    await refresh("a.1h.sh");
    writeFileSync(join(folder, "armed"), "");
    const { failure } = await refresh("a.1h.sh");
    expect(failure).toMatchObject({ cause, message: expect.stringMatching(message) });
    expect(failure.stderr).toMatch(/100000\nlast words/);
    expect(failure.stderr.length).toBeLessThanOrEqual(4096);
    expect(pids(folder).map(isAlive)).toEqual([false, false]);
  });

  test("exactly 1 MiB is not too much", async () => {
    const box = pluginFolder();
    expect(await box.title("a.py", "print('ok'.ljust(2 ** 20 - 1))")).toBe("ok");
    expect(await box.failure("a.py", "print('ok'.ljust(2 ** 20))")).toContain("1 MiB");
  });

  test("a good run does not wait for what it left, and ends it", async () => {
    const { folder, refresh } = await served({
      "held.1h.sh": `[ -e armed ] || exec echo fine\n${LEAVE_TWO}\necho held`,
      "quiet.1h.sh": "sleep 300 > /dev/null 2>&1 &\necho $!",
    });
    await refresh("held.1h.sh");
    writeFileSync(join(folder, "armed"), "");
    expect(texts((await refresh("held.1h.sh")).output.titles)).toEqual(["held"]);
    const [quiet] = texts((await refresh("quiet.1h.sh")).output.titles);
    expect([...pids(folder), quiet].map(isAlive)).toEqual([false, false, false]);
  });

  test("nothing outlives a Patchbay that is killed", async () => {
    const box = pluginFolder();
    box.write("a.sh", `${LEAVE_TWO}\necho $$ >> pids; wait`);
    const { child } = box.start("a.sh");
    await expect.poll(() => pids(box.workspace).map(isAlive)).toEqual([true, true, true]);
    child.kill("SIGKILL");
    await expect.poll(() => pids(box.workspace).map(isAlive)).toEqual([false, false, false]);
  });

  test("a run that is no longer wanted is ended", async () => {
    const { app, folder } = await served({ "a.1h.sh": `${LEAVE_TWO}\necho $$ >> pids; wait` });
    await expect.poll(() => pids(folder).map(isAlive)).toEqual([true, true, true]);
    await app.ok("plugins/set", { path: join(folder, "a.1h.sh"), enabled: false });
    await expect.poll(() => pids(folder).map(isAlive), { timeout: 15_000 }).toEqual([false, false, false]);
  });
});

test("a click's parameters stay arguments, and what it opens stays open", async () => {
  const item = (text, shell, ...args) => ({
    text,
    shell,
    ...Object.fromEntries(args.map((it, at) => [`param${at + 1}`, it])),
  });
  const menu = [
    item("Itself", "./a.1h.py", HOSTILE, " "),
    item("Line", "cd . && printf '[%s]' > line", HOSTILE, ""),
    item("Ended line", "echo done > ended;", "touch", "ran"),
    item("Open", "sleep 300 & echo $! > pids"),
    item("Fails", "sh", "-c", "echo no luck >&2; exit 4"),
    item("Missing", "no-such-program"),
  ];
  const source = `#!/opt/nowhere/python\r
import json, sys
if sys.argv[1:]: json.dump(sys.argv[1:], open("itself", "w"))
print(${JSON.stringify(JSON.stringify({ text: "A", menu }))})`;
  const { app, folder, clicker, read } = await served({ "a.1h.py": source });
  const click = await clicker("a.1h.py");
  for (const text of ["Itself", "Line", "Ended line", "Open"]) await app.ok("plugins/click", click(text));
  onTestFinished(() =>
    pids(folder)
      .filter(isAlive)
      .forEach((pid) => process.kill(Number(pid))),
  );
  expect(JSON.parse(read("itself"))).toEqual([HOSTILE, " "]);
  expect([read("line"), read("ended")]).toEqual([`[${HOSTILE}][]`, "done\n"]);
  expect(existsSync(join(folder, "ran"))).toBe(false);
  expect(JSON.stringify(await app.refused("plugins/click", click("Fails")))).toMatch(/code 4.*no luck/);
  expect(JSON.stringify(await app.refused("plugins/click", click("Missing")))).toContain(
    "`no-such-program` was not found",
  );
  await app.stop();
  expect(pids(folder).map(isAlive)).toEqual([true]);
});

describe("YAML", () => {
  test("static data fills the title and the menu", async () => {
    const source = `name: Shop
requires: [sh, CITY]
source:
  data: { orders: [{ id: 7, total: 2.5, note: null }], paid: true }
output:
  text: "$\${response.orders[0].total} in \${CITY}\${response.orders[0].note}\${response.none[3].x}\${UNSET}"
  icon: "📬"
  color: orange
  tooltip: "paid: \${response.paid}"
menu:
  - title: Order \${response.orders[0].id}
    action: url:https://shop.test/\${response.orders[0].id}?city=\${CITY}
  - separator
  - title: 42
  - { title: Again, action: refresh }`;
    const { titles, menu } = await pluginFolder().run("a.yaml", source, { settings: { CITY: "A&B" } });
    expect(titles).toMatchObject([{ text: "$2.5 in A&B", icon: "📬", color: "orange", tooltip: "paid: true" }]);
    expect(menu).toMatchObject([
      { text: "Order 7", href: "https://shop.test/7?city=A%26B" },
      { separator: true },
      { text: "42" },
      { text: "Again", refresh: true },
    ]);
  });

  test("an http source sends its method and headers, and its body is at either place", async () => {
    const [box, site] = [pluginFolder({ TOKEN: "t0" }), await website()];
    const source = (path) => `source:
  type: http
  url: ${site.url}${path}
  method: post
  headers: { X-Token: "Bearer \${TOKEN}", X-Count: 3 }
output:
  text: \${response.method} \${response.data.headers.x-token} \${response.headers.x-count}`;
    expect(await box.title("a.yml", source("/echo"))).toBe("POST Bearer t0 3");
    expect(await box.failure("a.yml", source("/status/503"))).toContain("HTTP 503 Service Unavailable");
  });

  test("an exec source gets settings as words", async () => {
    const box = pluginFolder();
    const source = `source:\n  type: exec\n  command: printf %s \${V} > got; echo ' hi '\noutput:\n  text: <\${response.output}>`;
    expect(await box.title("a.yaml", source, { settings: { V: HOSTILE } })).toBe("<hi>");
    expect(readFileSync(join(box.workspace, "got"), "utf8")).toBe(HOSTILE);
    expect(existsSync(join(box.workspace, "ran"))).toBe(false);
  });

  test.each([
    ["cpu", "${response.value} ${response.percent}", /^([\d.]+) \1$/],
    ["memory", "${response.percent} ${response.free} ${response.unit}", /^\d+ [\d.]+ GB$/],
    ["battery", "${response.available} ${response.status}", /^(false N\/A|true \d+%.*)$/],
    ["time", "${response.value}", /^\d\d:\d\d:\d\d$/],
    ["date", "${response.value}", /^\d{4}-\d\d-\d\d$/],
    ["uptime", "${response.value}", /^\d+[dhm]/],
    ["network", "${response.status} ${response.localIp}", /^o(n|ff)line [\da-f.:]+$/],
  ])("the system source %s", async (command, text, title) => {
    const source = `source: { type: system, command: ${command} }\noutput: { text: "${text}" }`;
    expect(await pluginFolder().title("a.yaml", source)).toMatch(title);
  });

  test("a response stays data in titles and in commands, and the interval is read", async () => {
    const value = "${response.value}";
    const action = `exec:printf '[%s]' ${value} "a ${value}" 'b ${value}' "$(printf %s ${value})" $((${value} + \${response.n})) > got`;
    const plugin = {
      interval: "1.5h",
      source: { data: { value: HOSTILE, n: 2 } },
      output: { text: value },
      menu: [{ title: value }, { title: "Run", action }],
    };
    const { app, folder, refresh, clicker, read } = await served({ "a.yaml": JSON.stringify(plugin) });
    const { output } = await refresh("a.yaml");
    expect([output.titles, output.menu[0], output.menu.length]).toEqual([[{ text: HOSTILE }], { text: HOSTILE }, 2]);
    await app.ok("plugins/click", (await clicker("a.yaml"))("Run"));
    expect(read("got")).toBe(`[${HOSTILE}][a ${HOSTILE}][b ${HOSTILE}][${HOSTILE}][2]`);
    expect(existsSync(join(folder, "ran"))).toBe(false);
    expect(await app.ok("plugins/list")).toMatchObject([{ language: "YAML", interval_ms: 5_400_000 }]);
  });

  test.each([
    ["name: A\nmenu: [", /cannot be read.*line 2/],
    ["source: { type: ftp }", /ftp/],
    ["source: { type: http }", /needs a `url`/],
    ["source: { type: system, command: gpu }", /no system source `gpu`/],
    ["source: { type: exec, command: 'echo why >&2; exit 2' }", /exited with code 2[^]*why/],
    ["requires: no-such-program", /requires `no-such-program`/],
    ["menu: [{ title: A, action: '${response}' }]", /is not `url:…`/],
  ])("%j is refused with its cause", async (source, cause) => {
    expect(await pluginFolder().failure("a.yaml", source)).toMatch(cause);
  });
});
