// Finding plugins, refreshing them, and their settings.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { startKeyring } from "../support/keyring";
import { lines, plugins, put, script, users } from "../support/monitors";
import { isAlive } from "../support/programs";
import { add, external, folders, serve, wire } from "../support/serve";

/** Logs each run, and keeps it going for as long as the file `hold` exists. */
const held = (box) =>
  `echo "begin $$" >> ${box.root}/log; while [ -e ${box.root}/hold ]; do sleep 0.02; done
   echo end >> ${box.root}/log; grep -c end ${box.root}/log`;
const log = (box) => lines(join(box.root, "log")).map((line) => line.split(" ")[0]);

describe("the user's folder", () => {
  test("has plugins by extension or shebang, with each host's markers and the best of each name", async () => {
    const box = folders();
    const marked = ["a.off.1m.sh", "b.1m.sh.off", ".c.1m.sh"];
    const others = ["cpu.10s.sh", "team/bare", ".git/hooks/x.sh", "node_modules/x.sh", "old.sh~", ...marked];
    for (const name of others) script(users(box, name), `echo ${name} | tee -a ${box.root}/log`);
    script(users(box, "d.1m.sh"), `echo d >> ${box.root}/log`, 0o644);
    put(users(box, "cpu.10s.lua"), 'print("from Lua")', 0o644);
    put(users(box, "cpu.10s.lua.schema.json"), '{"name": "Processor", "settings": []}');
    put(users(box, "README.md"), "# Plugins", 0o644);
    execFileSync("mkfifo", [users(box, "pipe.1m.sh")]);
    symlinkSync("..", users(box, "team/loop"));
    const app = await serve(box);

    const listed = (await app.ok("plugins/list")).map((it) => [it.path, it.name, it.state, it.interval_ms]);
    expect(listed).toEqual([
      ...["a", "b", "c"].map((name) => [users(box, `${name}.1m.sh`), name, "disabled", 60_000]),
      [users(box, "cpu.10s.lua"), "Processor", "enabled", 10_000],
      [users(box, "cpu.10s.sh"), "cpu", "shadowed", 10_000],
      [users(box, "d.1m.sh"), "d", "disabled", 60_000],
      [users(box, "team/bare"), "bare", "enabled", 300_000],
    ]);
    await plugins(app).shows(users(box, "cpu.10s.lua"), "from Lua");
    await plugins(app).shows(users(box, "team/bare"), "team/bare");
    expect(log(box)).toEqual(["team/bare"]);
    expect((await app.refused("plugins/refresh", { path: users(box, "a.1m.sh") })).message).toMatch("is disabled");
    expect((await app.refused("plugins/source", { path: users(box, "pipe.1m.sh") })).message).toMatch("regular file");
    expect(await app.refused("plugins/read", { path: "missing.sh" })).toMatchObject({ code: "not_found" });
  });

  test("is enabled and disabled by the marker of each plugin's own host", async () => {
    const box = folders();
    const app = await serve(box);
    for (const [name, source, disabled] of [
      ["x.1m.sh", "#!/bin/sh\necho on", "x.1m.sh.off"],
      ["y.1m.lua", 'print("on")', "y.1m.off.lua"],
      ["z.2l.1m.sh", "#!/bin/sh\necho on", ".z.2l.1m.sh"],
    ]) {
      const path = put(users(box, name), source);
      expect(await app.ok("plugins/set", { path, enabled: false })).toMatchObject({ path, state: "disabled" });
      expect([existsSync(path), existsSync(users(box, disabled))]).toEqual([false, true]);
      expect(await app.ok("plugins/set", { path, enabled: true })).toMatchObject({ state: "enabled", in_tray: true });
      expect(await plugins(app).refresh(path)).toBe("on");
    }
    const plain = script(users(box, "plain.1m.sh"), "echo plain", 0o640);
    expect(await plugins(app).trust(plain)).toMatchObject({ state: "enabled" });
    expect(statSync(plain).mode & 0o777).toBe(0o750);
    script(`${plain}.off`, "echo another");
    expect(await app.refused("plugins/set", { path: plain, enabled: false })).toMatchObject({ code: "conflict" });
  });

  test("costs nothing until it exists, and is then followed", async () => {
    const box = folders();
    const app = await serve(box);
    expect(await app.ok("plugins/list")).toEqual([]);
    expect(readdirSync(box.data).filter((name) => name.startsWith("plugin"))).toEqual([]);
    const events = await app.events();
    const path = users(box, "new/x.1h.sh");
    // Only the log is looked at, since a command would have Patchbay look too.
    for (const [count, word] of ["one", "two"].entries()) {
      script(path, `echo ${word} | tee -a ${box.root}/log`);
      await expect.poll(() => log(box)[count]).toBe(word);
    }
    await expect.poll(() => events).toContainEqual(expect.objectContaining({ type: "plugin", path }));
    const changes = () => events.filter((it) => it.type === "plugins").length;
    const before = changes();
    rmSync(join(box.data, "plugins"), { recursive: true });
    await expect.poll(changes).toBeGreaterThan(before);
    script(path, `echo three | tee -a ${box.root}/log`);
    await expect.poll(() => log(box)).toEqual(["one", "two", "three"]);
  });
});

describe("refreshing", () => {
  test("a timer keeps a history, and a failure leaves the last good result", async () => {
    const box = folders({ "~/.bash_profile": "PATH=$HOME/bin:/usr/bin:/bin" });
    script(join(box.home, "bin/count"), `echo x >> ${box.root}/log; wc -l < ${box.root}/log`);
    const body = `[ -e ${box.root}/fail ] && { echo broke >&2; exit 3; }; echo "jobs $(count)$MY_KEY$PATCHBAY_MCP_TOKEN"`;
    const path = script(users(box, "jobs.100ms.sh"), body);
    put(join(box.data, "config.toml"), '[providers.p]\napi = "ollama"\napi_key_env = "MY_KEY"\n', 0o644);
    const app = await serve(box, { MY_KEY: "a-made-up-key", PATCHBAY_MCP_TOKEN: "another" });
    const { read } = plugins(app);
    await expect.poll(async () => (await read(path)).history.slice(0, 3)).toEqual([1, 2, 3]);
    put(join(box.root, "fail"), "");
    await expect.poll(async () => (await read(path)).failure?.stderr).toMatch("broke");
    expect((await read(path)).output.titles[0].text).toBe(`jobs ${log(box).length}`);
    rmSync(join(box.root, "fail"));
    await expect.poll(async () => (await read(path)).failure).toBeUndefined();
  });

  test("the runs that were missed during a sleep are not made up for", async () => {
    const box = folders();
    script(users(box, "tick.100ms.sh"), `date +%s%3N >> ${box.root}/log`);
    const app = await serve(box);
    await expect.poll(() => log(box).length).toBeGreaterThan(0);
    process.kill(app.pid, "SIGSTOP");
    await setTimeout(600);
    const before = log(box).length;
    process.kill(app.pid, "SIGCONT");
    await expect.poll(() => log(box).length).toBeGreaterThan(before + 3);
    const times = log(box).map(Number);
    expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(99);
  });

  test("refreshes during a run share one fresh run after it, and closing ends a run", async () => {
    const box = folders();
    const hold = put(join(box.root, "hold"), "");
    const path = script(users(box, "slow.1h.sh"), held(box));
    const app = await serve(box);
    const { read, refresh } = plugins(app);
    await expect.poll(() => log(box)).toEqual(["begin"]);
    const titles = Promise.all([refresh(path), refresh(path)]);
    // Each of these takes its turn behind the refreshes.
    for (let count = 0; count < 5; count++) await app.ok("plugins/source", { path });
    expect(await read(path)).toMatchObject({ running: true });
    rmSync(hold);
    expect(await titles).toEqual(["2", "2"]);
    expect(log(box)).toEqual(["begin", "end", "begin", "end"]);

    put(hold, "");
    refresh(path).catch(() => {});
    await expect.poll(() => log(box)).toHaveLength(5);
    await app.stop();
    await expect.poll(() => isAlive(lines(join(box.root, "log"))[4].split(" ")[1])).toBe(false);
  });

  test("opening the menu runs only a plugin with a plus", async () => {
    const box = folders();
    const [plus, plain] = ["a.1h+.sh", "b.1h.sh"].map((name) => script(users(box, name), "echo $ARGOS_MENU_OPEN"));
    const app = await serve(box);
    const open = async (path) => {
      await plugins(app).shows(path, "false");
      return (await app.ok("plugins/refresh", { path, opened: true })).output.titles[0].text;
    };
    expect([await open(plus), await open(plain)]).toEqual(["true", "false"]);
  });

  test("ten run at once", async () => {
    const box = folders();
    const hold = put(join(box.root, "hold"), "");
    const paths = Array.from({ length: 13 }, (_, index) => script(users(box, `p${index}.1h.sh`), held(box)));
    const { read } = plugins(await serve(box));
    await expect.poll(() => log(box)).toHaveLength(10);
    expect((await Promise.all(paths.map(read))).filter((it) => it.running)).toHaveLength(10);
    rmSync(hold);
    await expect.poll(() => log(box)).toHaveLength(26);
  });

  test("two processes never overlap, do not repeat each other's runs, and see each other's results", async () => {
    const box = folders();
    const hold = put(join(box.root, "hold"), "");
    const path = script(users(box, "shared.1h.sh"), held(box));
    const [one, two] = await Promise.all([serve(box), serve({ ...box, workspace: box.home })]);
    await Promise.all([one.ok("plugins/list"), two.ok("plugins/list")]);
    rmSync(hold);
    await Promise.all([one, two].map((app) => plugins(app).shows(path, "1")));
    const events = await two.events();
    expect(await plugins(one).refresh(path)).toBe("2");
    await expect.poll(() => events).toContainEqual(expect.objectContaining({ type: "plugin", path }));
    await plugins(two).shows(path, "2");
    await Promise.all([one, two].map((app) => plugins(app).refresh(path)));
    expect(log(box)).toEqual(Array.from({ length: 4 }, () => ["begin", "end"]).flat());
  });
});

describe("settings", () => {
  const PASSWORD = `pä ss|"w0rd'`;
  const TOKEN = { key: "TOKEN", label: "Token", type: "password", required: true };
  const schema = (path, ...settings) => put(`${path}.schema.json`, JSON.stringify({ settings }), 0o644);
  const holders = (box, text) =>
    readdirSync(box.data, { recursive: true })
      .filter((name) => statSync(join(box.data, name)).isFile() && readFileSync(join(box.data, name)).includes(text))
      .map((name) => basename(name));

  test("lie over .vars.json and defaults, are checked, and outlast a change of interval", async () => {
    const box = folders();
    const tags = ["string(VAR_A=a)", "string(VAR_B=b)", "number(VAR_C=1)"].map(
      (it) => `# <xbar.var>${it}: x</xbar.var>`,
    );
    const path = script(users(box, "v.1h.sh"), `${tags.join("\n")}\necho $VAR_A $VAR_B $VAR_C`);
    put(`${path}.vars.json`, '{"VAR_B": "file", "VAR_C": 2}', 0o644);
    const app = await serve(box);
    const { shows, find } = plugins(app);
    await shows(path, "a file 2");
    const form = await app.ok("plugins/set_settings", { path, values: { VAR_C: "3" } });
    expect(form).toMatchObject({ values: { VAR_B: "file", VAR_C: "3" }, secrets: [] });
    await shows(path, "a file 3");
    for (const values of [{ VAR_A: "kept?", VAR_C: "many" }, { PATH: "/" }, { VAR_A: "\0" }]) {
      expect(await app.refused("plugins/set_settings", { path, values })).toMatchObject({ code: "invalid" });
    }
    await app.ok("plugins/set", { path, in_tray: false });

    const renamed = users(box, "v.2h.sh");
    renameSync(path, renamed);
    expect(await find(renamed)).toMatchObject({ in_tray: false, has_settings: true });
    await shows(renamed, "a b 3");
    await app.ok("plugins/set_settings", { path: renamed, values: { VAR_C: null } });
    await shows(renamed, "a b 1");

    const [file] = readdirSync(join(box.data, "plugin-settings")).map((it) => join(box.data, "plugin-settings", it));
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({
      ...{ format: 1, plugin: "v.sh", in_tray: false },
      ...{ values: {}, passwords: {} },
    });
    put(file, "{ damaged", 0o600);
    expect(await find(renamed)).toMatchObject({ state: "broken", problem: expect.stringContaining(file) });
    await app.refused("plugins/set", { path: renamed, in_tray: true });
    expect(readFileSync(file, "utf8")).toBe("{ damaged");
  });

  test("with no keyring, a password is refused and kept nowhere", async () => {
    const box = folders();
    const path = users(box, "ci.1h.sh");
    schema(path, TOKEN, { key: "HOST", label: "Host", type: "text" });
    script(path, "echo ran");
    const app = await serve(box);
    expect(await plugins(app).find(path)).toMatchObject({ state: "needs_settings" });
    expect((await app.ok("plugins/get_settings", { path })).keyring_problem).toMatch(/keyring/);
    const values = { HOST: "example", TOKEN: "w0rd-of-mine" };
    expect((await app.refused("plugins/set_settings", { path, values })).message).toMatch(/keyring/);
    expect((await app.refused("plugins/refresh", { path })).message).toMatch("needs settings: Token");
    expect((await app.ok("plugins/get_settings", { path })).values).toEqual({});
    await app.stop();

    script(path, 'echo "$TOKEN ${#TOKEN}"');
    const given = await serve(box, { CROSSBAR_PLUGIN_TOKEN: values.TOKEN });
    expect(await plugins(given).refresh(path)).toBe("[redacted] 12");
    expect(holders(box, "w0rd")).toEqual([]);
  });

  test("an xbar variable that is named as a secret is a password, which its .vars.json may still give", async () => {
    const box = folders();
    const secrets = ["VAR_TOKEN", "DB_PASSWORD", "clientSecret", "VAR_API_KEY_2"];
    const tags = [...secrets, "TOKEN_FILE", "MAX_TOKENS"].map((name) => `# <xbar.var>string(${name}=""): A</xbar.var>`);
    const path = script(users(box, "ci.1h.sh"), `${tags.join("\n")}\necho "$VAR_TOKEN \${#VAR_TOKEN}"`);
    put(`${path}.vars.json`, JSON.stringify({ VAR_TOKEN: "made-up" }), 0o644);
    const app = await serve(box);
    const { fields, values } = await app.ok("plugins/get_settings", { path });
    expect(fields.filter((it) => it.type === "password").map((it) => it.key)).toEqual(secrets);
    expect(values).toEqual({});
    expect(await plugins(app).refresh(path)).toBe("[redacted] 7");
  });

  test("a password reaches the plugin and its clicks from the keyring, and nothing else", async () => {
    const box = folders();
    const keyring = await startKeyring(box);
    const path = users(box, "ci.1h.sh");
    schema(path, TOKEN);
    const body = `
      [ -n "$1" ] && { printf '%s\\n' "$1" "$TOKEN" >> ${box.root}/clicked; exit; }
      [ -e ${box.root}/fail ] && { echo "refused $TOKEN" >&2; exit 1; }
      printf '%s\\n' "$TOKEN" > ${box.root}/got
      echo "token $TOKEN"; echo ---
      echo "Hidden | shell=$0 param1=$TOKEN terminal=false"
      echo "Shown | shell=$0 param1=$TOKEN terminal=true"
      echo "Link | href=https://example.invalid/$TOKEN"`;
    script(path, body);
    const first = await serve(box, keyring);
    const form = await first.ok("plugins/set_settings", { path, values: { TOKEN: PASSWORD } });
    expect(form).toEqual({ fields: expect.anything(), values: {}, secrets: ["TOKEN"] });
    await first.stop();

    const app = await serve(box, keyring);
    const { refresh, click, read, state } = plugins(app);
    await app.apply(add("m", "monitor", { path }), external("a"), wire("a", "m"));
    expect(await refresh(path)).toBe("token [redacted]");
    expect(lines(join(box.root, "got"))).toEqual([PASSWORD]);
    await click(path, "Hidden");
    const { terminal } = await click(path, "Shown");
    await expect.poll(() => lines(join(box.root, "clicked"))).toEqual(Array(4).fill(PASSWORD));
    await app.shows(terminal, "[redacted]");
    expect((await app.ok("runs/list"))[0].command).toMatch(/ci\.1h\.sh '?\[redacted\]'?$/);
    put(join(box.root, "fail"), "");
    await refresh(path);
    expect((await read(path)).failure.stderr).toMatch("refused [redacted]");
    const told = await (await app.agent("a")).ok("monitor_read", { node: "m" });
    expect(told.menu[2].href).toBe("https://example.invalid/[redacted]");
    expect(JSON.stringify([told, await read(path), await app.read(terminal)])).not.toContain("w0rd");
    expect(holders(box, "w0rd")).toEqual([]);

    const yaml = users(box, "link.1h.yaml");
    schema(yaml, TOKEN);
    put(yaml, 'menu: [{ title: Open, action: "url:https://example.invalid/?key=${TOKEN}" }]');
    await app.ok("plugins/set_settings", { path: yaml, values: { TOKEN: PASSWORD } });
    await refresh(yaml);
    expect(new URL((await click(yaml, "Open")).href).searchParams.get("key")).toBe(PASSWORD);
    expect(JSON.stringify(await read(yaml))).not.toContain("w0rd");
    expect(holders(box, "w0rd")).toEqual([]);

    expect((await app.ok("plugins/set_settings", { path, values: { TOKEN: null } })).secrets).toEqual([]);
    expect(await state(path)).toBe("needs_settings");
  });
});

test("content that does not compile is compiled again only for a refresh by hand", async () => {
  const box = folders();
  const toolchain = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  script(join(box.root, "bin/rustc"), `echo compile >> ${box.root}/log; exec ${toolchain}/bin/rustc "$@"`);
  put(join(box.home, ".profile"), `PATH=${box.root}/bin:$PATH`);
  const path = put(users(box, "sum.100ms.rs"), "fn main() { nothing }");
  const app = await serve(box, { PATH: `${box.root}/bin:${box.env.PATH}` });
  const failure = async () => (await plugins(app).read(path)).failure;
  const times = new Set();
  await expect.poll(async () => times.add((await failure())?.at).size).toBeGreaterThan(3);
  expect((await failure()).stderr).toContain("`nothing`");
  expect(log(box)).toHaveLength(1);
  await app.ok("plugins/refresh", { path });
  expect(log(box)).toHaveLength(2);
  put(path, "fn main() { other }");
  await expect.poll(async () => (await failure()).stderr).toContain("`other`");
});
