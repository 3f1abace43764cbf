// Embedded Lua, its `crossbar` table, and the samples.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOSTILE, pluginFolder, texts, website } from "../support/plugin-run";
import { REPOSITORY } from "../support/programs";

/** What a Lua function's body returns. */
async function evaluate(body, options = {}, box = pluginFolder(), name = "a.lua") {
  const source = `local c = crossbar
    local result = (function() ${body} end)()
    assert(io.open("result", "w")):write(assert(c.jsonEncode(result))):close()
    print("ok")`;
  await box.run(name, source, options);
  return JSON.parse(readFileSync(join(box.workspace, "result"), "utf8"));
}

const like = (pattern) => expect.stringMatching(pattern);

describe("crossbar", () => {
  test("time and date", async () => {
    const body = `return { c.time(), c.time("HH:mm"), c.time("HH:mm:ss"), c.time("HH:mm:ss.SSS"), c.time("h:mm a"), c.time("?"),
      c.date(), c.date("yyyy-MM-dd"), c.date("dd/MM/yyyy"), c.date("MM/dd/yyyy"), c.date("EEEE, MMMM d, yyyy"), c.date("?") }`;
    const all = await evaluate(body);
    const [year, month, day] = all[6].split("-");
    const long = new Date(all[6]).toLocaleDateString("en-US", { dateStyle: "full", timeZone: "UTC" });
    const times = [
      /^\d\d:\d\d:\d\d$/,
      /^\d\d:\d\d$/,
      /^\d\d:\d\d:\d\d$/,
      /:\d\d\.\d{3}$/,
      /^1?\d:\d\d [AP]M$/,
      /^[\d-]{10}T/,
    ];
    const dates = [all[6], all[6], `${day}/${month}/${year}`, `${month}/${day}/${year}`, long, all[6]];
    expect(all).toEqual([...times.map(like), ...dates]);
    expect(Math.abs(Date.parse(all[6]) - Date.now())).toBeLessThan(2 * 86_400_000);
  });

  test("facts", async () => {
    const box = pluginFolder();
    const body = `return { cpu = c.cpu(), memory = c.memory(), battery = c.battery(), uptime = c.uptime(), disk = c.disk("."),
      noDisk = select(2, c.disk("/nowhere")), rest = { c.platform(), c.homeDir(), c.isMobile(), c.isDesktop() } }`;
    const facts = await evaluate(body, {}, box);
    expect(facts).toMatchObject({
      cpu: expect.toSatisfy((it) => it >= 0 && it <= 100),
      memory: { total: expect.closeTo(totalmem() / 2 ** 30, 0), unit: "GB", raw: like(/^[\d.]+\/[\d.]+ GB$/) },
      battery: { available: expect.any(Boolean), charging: expect.any(Boolean), status: like(/N\/A|%/) },
      uptime: like(/^\d+[dhm]/),
      noDisk: like(/No such file/),
      rest: ["linux", box.home, false, true],
    });
    expect(facts.memory.percent).toBeCloseTo((100 * facts.memory.used) / facts.memory.total, -1);
    expect(facts.disk.used + facts.disk.available).toBeLessThanOrEqual(facts.disk.total);
  });

  test("commands", async () => {
    const body = `return { c.exec("echo ' a '; exit 1"), c.execResult("echo out; echo err >&2; exit 3"), c.execResult("cat").success,
      c.exec({ "printf", "%s", config.v }), c.execResult({ "no-such-program" }).exitCode, c.exec("crossbar base64 encode hi"),
      tostring(select(2, pcall(c.exec, "yes"))) }`;
    expect(await evaluate(body, { settings: { v: HOSTILE } })).toEqual([
      "a",
      { stdout: "out", stderr: "err", exitCode: 3, success: false },
      true,
      HOSTILE,
      127,
      "aGk=",
      like(/over 16 MiB/),
    ]);
  });

  test("digests, random values and encodings", async () => {
    const body = `local seen, largest = {}, 0
      for _ = 1, 3000 do seen[tostring(c.random(3))], largest = true, math.max(largest, c.random()) end
      local loop = {}; loop.loop = loop
      local function failed(value, why) return value == nil and why end
      return { c.hash("abc"), c.uuid(), c.uuid() ~= c.uuid(), seen, largest, c.base64Encode("é\\0"), c.base64Decode("w6k="),
        c.jsonDecode('{"a": [1, 2.5, {"b": true}]}'), c.jsonDecode('{"a": null}').a == nil, c.jsonEncode({ b = {}, a = 1 }),
        failed(c.base64Decode("!")), failed(c.jsonDecode("{")), failed(c.jsonEncode(loop)), failed(c.jsonEncode(print)) }`;
    expect(await evaluate(body)).toEqual([
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
      like(/^[\da-f]{8}-[\da-f]{4}-4[\da-f-]{21}$/),
      true,
      { 0: true, 1: true, 2: true },
      99,
      "w6kA",
      "é",
      { a: [1, 2.5, { b: true }] },
      true,
      '{"a":1,"b":[]}',
      ...[/not base64/, /EOF/, /recursive/, /function/].map(like),
    ]);
  });

  test("settings come before variables", async () => {
    const body = `return { c.env("BOTH"), c.env("OUTER"), c.env("NONE", 5), c.env("NONE") == nil,
      c.configGet("BOTH", "x"), c.configGet("OUTER", "x"), c.config, config }`;
    const options = { settings: { BOTH: "setting" }, env: { BOTH: "variable", OUTER: "outer" } };
    const { settings } = options;
    expect(await evaluate(body, options)).toEqual(["setting", "outer", 5, true, "setting", "x", settings, settings]);
  });

  test("storage lasts between runs, is each plugin's own, and is bounded", async () => {
    const box = pluginFolder();
    await evaluate(`c.storageSet("a", "1"); c.storageSet("b", 2); c.storageSet("c", "3"); return true`, {}, box);
    const body = `c.storageDelete("c")
      local _, why = pcall(c.storageSet, "a", ("x"):rep(2 ^ 20))
      return { c.storageGet("a"), c.storageGet("c") == nil, c.storageAll(), tostring(why) }`;
    expect(await evaluate(body, {}, box)).toEqual(["1", true, { a: "1", b: "2" }, like(/at most 1 MiB/)]);
    expect(await evaluate(`return c.storageGet("a", "none")`, {}, box, "b.lua")).toBe("none");
  });

  test("web", async () => {
    const { url } = await website();
    const body = `local url = config.url
      return { c.web(url .. "/echo", { method = "PUT", headers = { ["X-A"] = "b" }, body = { n = 1 } }),
        c.web(url .. "/echo", { method = "POST", body = "plain", raw = true }), c.web(url), c.web(url .. "/status/404"),
        c.web(url .. "/silent", { timeout = 0.1 }), c.web("file:///nowhere"), c.webResult(url .. "/status/500") }`;
    expect(await evaluate(body, { settings: { url } })).toMatchObject([
      { method: "PUT", headers: { "x-a": "b", "content-type": "application/json" }, body: '{"n":1}' },
      like(/^\{"method":"POST".*"body":"plain"/),
      "all is well",
      { error: true, message: like(/404 Not Found/), status: 404 },
      { error: true, message: like(/did not answer/) },
      { error: true, message: like(/Only http/) },
      { status: 500, body: "all is well", ms: expect.any(Number), headers: { "content-length": "11" } },
    ]);
  });
});

test("print and io.write keep their order, even before os.exit", async () => {
  const source = `io.write("A") print(1) print("---") io.write("B") os.exit(0)`;
  expect(await pluginFolder().run("a.lua", source)).toEqual({ titles: [{ text: "A1" }], menu: [{ text: "B" }] });
});

test.each([
  ["#!/usr/bin/env lua\nprint(", /a\.lua:2: unexpected symbol/],
  ["\nerror('no luck')", /a\.lua:2: no luck[^]*stack traceback/],
  ["crossbar.hash({})", /bad argument #1[^]*a\.lua:1/],
  ["os.exit(3)", /exited with code 3/],
  ["local all = {} while true do all[#all + 1] = ('x'):rep(1e6) end", /more than 64 MiB/],
  ["while true do print(('x'):rep(999)) end", /more than 1 MiB/],
])("%j fails with its cause", async (source, cause) => {
  expect(await pluginFolder().failure("a.lua", source)).toMatch(cause);
});

test("an endless loop times out, though it catches every error", async () => {
  const box = pluginFolder({ PATCHBAY_TEST_PLUGIN_TIMEOUT_MS: "300" });
  const source = "while true do pcall(function() while true do end end) end";
  expect(await box.failure("a.lua", source)).toContain("timed out");
});

describe("samples", () => {
  const SAMPLES = join(REPOSITORY, "src-tauri/crates/plugins/samples");

  /** Runs it with its own schema, and gives its title and its menu's texts too. */
  async function sample(box, name, values = {}, env = {}) {
    const files = readdirSync(SAMPLES).filter((it) => it.startsWith(`${name}.`));
    for (const file of files) box.write(file, readFileSync(join(SAMPLES, file)));
    const file = files.find((it) => it.endsWith(".lua"));
    box.write(`${file}.vars.json`, JSON.stringify(values));
    const { titles, menu } = await box.run(file, undefined, { env });
    return { title: titles[0].text, color: titles[0].color, menu, lines: texts(menu) };
  }

  test.each([
    ["cpu", {}, /^CPU \d+%$/, /^Average in the last minute: \d+%$/],
    ["memory", {}, /^Memory \d+%$/, /^Used: [\d.]+ of [\d.]+ GB$/],
    ["disk", {}, /^Disk \d+%$/, /\/home$/],
    ["disk", { folder: "~/gone" }, /^Disk unknown$/, /home\/gone: No such file/],
    ["load", {}, /^Load [\d.]+$/, /^Over 5 minutes: [\d.]+$/],
    ["battery", {}, /^(No battery|Battery \d+%.*)$/, /none|harging|Low/],
    ["processes", { rows: 1 }, /^\d+ MB \S/, / · \d+ MB · \d+% CPU$/],
    ["processes", { sort_by: "cpu" }, /^\d+% \S/, / · \d+ MB · \d+% CPU$/],
    ["countdown", { deadline: "2999-01-01T09:30" }, /^Release in \d+d \d+h$/, /2999-01-01, 09:30$/],
    ["countdown", { deadline: "2020-01-01T00:00", event: "100%s" }, /^100%s was \d+d \d+h ago$/, /^Wednesday/],
  ])("%s with %j", async (name, values, title, first) => {
    const shown = await sample(pluginFolder(), name, values);
    expect([shown.title, shown.lines[0]]).toEqual([like(title), like(first)]);
  });

  test.each([
    ["git-status", "git is not installed."],
    ["ports", "ss is not installed."],
    ["processes", "ps is not installed."],
    ["containers", "Neither docker nor podman is installed."],
  ])("%s says when its tool is missing", async (name, line) => {
    expect((await sample(pluginFolder({ PATH: "/nowhere" }), name)).lines[0]).toBe(line);
  });

  test("git-status shows a repository, whatever it and its files are called", async () => {
    const box = pluginFolder();
    expect((await sample(box, "git-status")).title).toBe("No repository");
    const name = "it's $(touch ran)";
    const repository = join(box.workspace, name);
    const author = ["-c", "user.name=A", "-c", "user.email=a@shop.test"];
    const git = (...args) =>
      execFileSync("git", ["-C", repository, ...author, ...args], { env: box.env, stdio: "pipe" });
    box.write(`${name}/a`, "1");
    git("init", "-b", "v1.2");
    expect((await sample(box, "git-status", { repository })).title).toBe("1 changed on v1.2");

    git("add", "a");
    git("commit", "-m", "First");
    git("branch", "base");
    git("branch", "--set-upstream-to", "base");
    git("commit", "--allow-empty", "-m", "Second | href=x :smile:");
    git("config", "core.fsmonitor", "touch ../ran");
    git("config", "filter.own.clean", "touch ../ran");
    box.write(`${name}/.git/info/attributes`, "* filter=own");
    box.write(`${name}/a`, "2");
    box.write(`${name}/b|shell=x`, "");
    const { title, lines, menu } = await sample(box, "git-status", { repository });
    expect(title).toBe("2 changed on v1.2 ↑1");
    expect(lines.slice(0, 4)).toEqual(["1 ahead of base, 0 behind", "---", "Modified: a", "New: b|shell=x"]);
    expect(menu[5].submenu).toEqual([{ text: like(/ Second \| href=x :smile:$/) }, { text: like(/ First$/) }]);
    expect(menu[6].command).toEqual({ program: "git", args: ["-C", repository, "diff", "HEAD"], terminal: true });
    expect(existsSync(join(box.workspace, "ran"))).toBe(false);

    execFileSync("git", ["init", "-qb", "own", box.workspace], { env: box.env });
    expect((await sample(box, "git-status")).title).toMatch(/ changed on own$/);
  });

  test("ports lists a server with its program", async () => {
    const { port } = await website();
    const { title, menu } = await sample(pluginFolder(), "ports");
    expect(title).toMatch(/^\d+ ports?$/);
    const item = menu.find((it) => it.href === `http://localhost:${port}`);
    expect(item.text).toBe(`${port} · ${readFileSync("/proc/self/comm", "utf8").trim()}`);
  });

  test("http-health needs an address, and tells up from down", async () => {
    const [box, site] = [pluginFolder(), await website()];
    await expect(sample(box, "http-health")).rejects.toThrow(/needs settings: URL/);
    const check = (values) => sample(box, "http-health", { slow_ms: 60_000, ...values });
    const state = (word, detail) => ({
      title: `127.0.0.1:${site.port} is ${word}`,
      lines: expect.arrayContaining([like(detail)]),
    });
    const withToken = { url: `${site.url}/echo`, bearer_token: "made-up", expected_text: "Bearer made-up" };
    expect(await check(withToken)).toMatchObject(state("up", /^HTTP 200 in \d+ ms$/));
    expect(await check({ url: site.url, slow_ms: 0 })).toMatchObject(state("slow", /^HTTP 200/));
    expect(await check({ url: site.url, expected_text: "a.l" })).toMatchObject(state("down", /without the expected/));
    expect(await check({ url: `${site.url}/status/503` })).toMatchObject(state("down", /^HTTP 503/));
    await site.close();
    expect(await check({ url: site.url })).toMatchObject(state("down", /refused/));
  });

  test("containers offers what suits each one's state", async () => {
    // Tests have no container engine, so this prints what one would.
    const box = pluginFolder();
    const rows = "a1\tweb\trunning\tUp 2 hours (unhealthy)\tnginx\nb2\tdb\texited\tExited (0) 1 day ago\tpostgres:16";
    box.write("bin/podman", `#!/bin/sh\necho '${rows}'`, 0o755);
    const env = { PATH: join(box.workspace, "bin") };
    const { title, color, menu } = await sample(box, "containers", {}, env);
    expect([title, color]).toEqual(["1 of 2 containers up", "#e5484d"]);
    expect(texts(menu[0].submenu)).toEqual(["nginx", "---", "Follow its logs", "Restart", "Stop"]);
    expect(menu[1].submenu.at(-1)).toMatchObject({
      command: { program: "podman", args: ["start", "b2"] },
      refresh: true,
    });

    box.write("bin/docker", "#!/bin/sh\necho 'No daemon is running' >&2; exit 1", 0o755);
    expect((await sample(box, "containers", {}, env)).lines[0]).toBe("No daemon is running");
  });
});
