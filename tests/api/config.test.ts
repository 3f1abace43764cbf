// config.toml: its mistakes, its edits, and changes made from elsewhere.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configOf } from "../support/providers";
import { folders, serve, sharedShell } from "../support/serve";

const fileOf = (box) => join(box.data, "config.toml");
function configured(text) {
  const box = folders();
  writeFileSync(fileOf(box), text);
  return box;
}
const SECRET = "sk-made-up-secret-1234567890";

test("each kind of mistake names its line, and never quotes a key", async () => {
  const app = await serve();
  const rule = '[[rules]]\npermission = "shell"\npattern = "ls"\n';
  const provider = '[providers.a]\napi = "ollama"\n';
  const mistakes = [
    ["theme = dark", 1, /^This is not TOML: .* No agent can act/],
    ["font_size = 12\nfont_size = 13", 2, /not TOML: duplicate key/],
    ['font_size = "14"', 1, "`font_size` must be a whole number, without quotes. The default, 13, applies."],
    ["font_size\u00a0= 14", 1, "a no-break or wide space"],
    ["theme = “dark”", 1, "curly quotes"],
    [String.raw`font_family = "C:\Users\me"`, 1, "in single quotes"],
    ['```toml\ntheme = "dark"\n```', 1, "Leave out the ``` lines"],
    ["font_size = 13.5", 1, "whole number"],
    ["font_size = 200", 1, "must be from 6 to 72, not 200"],
    ["font_size = 100000", 1, "too large"],
    ["run_seconds = -1", 1, "cannot be negative"],
    ["history_lines = 99999999", 1, /^`history_lines`: .*limit/],
    ['theme = "drak"', 1, "Did you mean `dark`?"],
    ["tray = false", 1, "must be text in quotes"],
    ['dark_theme = "light"', 1, "`dark` or `black`"],
    ['language = "klingon"', 1, "must be one of system, en, pt-BR, es, ja, zh-CN, ar, bn, hi"],
    ['shortcuts = "none"', 1, "must be a table"],
    ['[shortcuts]\nfit = "F9"\ninbox = 3', 3, "The shortcut of `inbox`"],
    [`${rule}action = "deny"\n${rule}action = "alow"`, 8, "Did you mean `allow`? No agent can act"],
    [rule, 1, "missing field `action`"],
    ['[rules]\npermission = "shell"', 1, "[[rules]]"],
    [
      `${provider}base_ur = "http://127.0.0.1:9"`,
      3,
      "[providers.a]: unknown field `base_ur`. Did you mean `base_url`?",
    ],
    [`${provider}theme = "dark"`, 3, "`theme` belongs at the top of the file"],
    [`${provider}api_key = "${SECRET}"`, 3, "a key is never read from this file"],
    [`${provider}[providers.a.models.m]\ncontext = 0`, 4, "`context` must be"],
    [`[providers]\nopenai = "${SECRET}"`, 2, "invalid type: string, expected"],
    ["[providers.a]\nidle_seconds = 3", 1, "missing field `api`"],
    [`[search]\nservice = "${SECRET}"`, 2, "unknown variant `[redacted]`"],
    ["model = 3", 1, /^`model`: invalid type/],
    ['[catalogue]\nrefresh = "yes"', 2, "expected a boolean"],
    ['[search]\nservice = "searxng"', 1, "needs a `base_url`"],
    ['[voice]\nbase_url = "nowhere"', 2, "[voice]: `base_url` must be an address"],
    [
      '[mcp.a]\nurl = "http://127.0.0.1:9"\ntimeout = 5',
      3,
      "[mcp.a]: unknown field `timeout`. Did you mean `timeout_ms`?",
    ],
    [`[mcp.a]\nurl = "http://127.0.0.1:9"\nheaders = "${SECRET}"`, 3, "`headers` is not valid"],
    ['[tools.a]\ncommand = "true"', 1, "missing field `description`"],
    ['[lsp.a]\ncommand = "true"', 2, "needs `command` and `extensions`"],
    ["fontSize = 14", 1, "Did you mean `font_size`?", "warning"],
    ['[provider.a]\napi = "ollama"', 1, "Did you mean `providers`?", "warning"],
    ['[[rule]]\naction = "deny"', 1, "Did you mean `rules`?", "warning"],
    [`${rule.replace("shell", "Shell")}action = "deny"`, 2, "Did you mean `shell`?", "warning"],
    [`${rule.replace("shell", "bash")}action = "deny"`, 2, "Did you mean `shell`?", "warning"],
    [`${rule.replace("ls", "git\u00a0push*")}action = "deny"`, 3, "the pattern has a no-break", "warning"],
    ["banana = 1", 1, /^`banana` is not a setting, and is ignored\.$/, "warning"],
    ['model = "nobody/small"', 1, "There is no provider `nobody`", "warning"],
    ['[shortcuts]\ntheme = "dark"', 2, "belongs above the first heading", "warning"],
  ];
  for (const [text, line, message, severity = "error"] of mistakes) {
    const problems = await app.ok("config/check", { text: `# Büro\r\n\r\n${text}\n` });
    expect.soft(problems, text).toMatchObject([{ file: fileOf(app), line: line + 2, severity }]);
    expect.soft(problems[0]?.message, text).toMatch(message);
    expect(JSON.stringify(problems)).not.toContain(SECRET);
  }
  const ownTool = `${rule.replace("shell", "bash")}action = "ask"\n[tools.bash]\ncommand = "true"\ndescription = "Mine"`;
  expect(await app.ok("config/check", { text: ownTool })).toEqual([]);
  const stranger = Array.from({ length: 20_000 }, (_, index) => `key${index} = 1\n`).join("");
  expect(await app.ok("config/check", { text: stranger })).toHaveLength(100);
  expect((await app.refused("settings/set", { language: "de" })).message).toContain("`language` must be one of");
});

test("a bad value or line spoils nothing else, and serve tells of it", async () => {
  const providers =
    '[providers.bad]\napi = "nonsense"\n[providers.good]\napi = "ollama"\nbase_url = "http://127.0.0.1:9"\n';
  const box = configured(`theme = "light"\nfont_size = 500\nrun_seconds = 7\n${providers}`);
  const app = await serve(box);
  expect(await app.ok("settings/set", { tray: "off" })).toMatchObject({
    theme: "light",
    font_size: 13,
    run_seconds: 7,
  });
  expect(await app.ok("providers/list")).toMatchObject([{ name: "good" }]);
  expect((await app.refused("providers/test", { name: "bad" })).message).toMatch(/config\.toml: line 6: /);
  await expect.poll(app.stderr).toContain(`${fileOf(box)}:2: error: \`font_size\` must be from 6 to 72`);

  writeFileSync(fileOf(box), 'theme = black\nfont_size = 20\n[shortcuts\nrun_seconds = 5\n[mcp.a]\nargs = ["a",\n');
  await expect.poll(app.stderr).toContain(`${fileOf(box)}:3: error: This is not TOML`);
  expect(await app.ok("settings/get")).toMatchObject({ theme: "system", font_size: 20, run_seconds: 3600 });
});

test("the file means the same as Windows saves it, also after a change", async () => {
  const text = 'font_family = "Código"\r\nfont_size = 14';
  for (const bytes of [`\ufeff${text}`, Buffer.from(`\ufeff${text}`, "utf16le"), Buffer.from(text, "latin1")]) {
    const app = await serve(configured(bytes));
    expect(await app.ok("settings/set", { tray: "off" })).toMatchObject({ font_family: "Código", font_size: 14 });
    expect((await app.ok("config/get")).problems).toEqual([]);
  }
});

test("rules fail closed for their own mistakes and for bad syntax, and not for another setting's", async () => {
  const box = folders();
  const rules = configOf(box);
  const { run, refusedRun } = await sharedShell(box);
  writeFileSync(fileOf(box), `font_size = "big"\n${rules}`);
  expect(await run("true")).toMatchObject({ exit_code: 0 });
  for (const text of [`font_size = big\n${rules}`, rules.replace("allow", "alow")]) {
    writeFileSync(fileOf(box), text);
    expect((await refusedRun("true")).message).toContain("No agent can act");
  }
});

test("a change by hand or in another process reaches every one, also through a link", async () => {
  const box = folders();
  const real = join(box.home, "dotfiles/patchbay.toml");
  mkdirSync(join(box.home, "dotfiles"));
  writeFileSync(real, "");
  rmSync(fileOf(box));
  symlinkSync(real, fileOf(box));
  const [one, other] = await Promise.all([serve(box), serve({ ...box, workspace: join(box.home, "dotfiles") })]);
  const events = await other.events();
  const last = (type) => events.findLast((event) => event.type === type);

  await one.ok("settings/set", { language: "ja", dark_theme: "black" });
  await expect.poll(() => last("settings")?.settings).toMatchObject({ language: "ja", dark_theme: "black" });
  expect(readFileSync(real, "utf8")).toContain('language = "ja"');
  expect(last("providers")).toBeUndefined();
  writeFileSync(real, 'font_size = 17\nthem = "dark"\n[providers.a]\napi = "anthropic"\n');
  await expect.poll(() => last("config")?.problems).toMatchObject([{ line: 2, severity: "warning" }]);
  expect(last("settings").settings).toMatchObject({ font_size: 17, language: "system" });
  expect(last("providers")).toBeDefined();
});

const COMMENTED = `# Mine
theme = "dark" # at night
banana = 1

[shortcuts]
# As in my editor
fit = "F9"

# Reading is fine
[[rules]]
permission = "read"
pattern = "*"
action = "allow"

# Never push
[[rules]]
permission = "shell"
pattern = "git push*" # nor force
action = "deny"

# Tickets
[mcp.tickets]
url = "http://127.0.0.1:9" # staging
`;

test("comments and unknown keys survive every kind of change", async () => {
  const app = await serve(configured(COMMENTED));
  const set = (keys, value) => app.ok("config/set", { keys, value });
  await app.ok("settings/set", { theme: "light", font_size: 15, shortcuts: { fit: "F9", inbox: "F8" } });
  const [reading, pushing] = (await app.ok("config/get")).values.rules;
  const rules = [pushing, { ...reading, action: "ask" }, { permission: "fetch", pattern: "*", action: "deny" }];
  await set(["rules"], rules);
  await set(["mcp", "tickets"], { url: "http://127.0.0.1:10", headers: { "X-Team": "shop" } });
  await set(["tools", "a.b"], null);
  await set(["search"], { service: "brave" });
  const { text, values, problems } = await set(["lsp", "c++"], { command: ["clangd", 'a "b"'], extensions: ["cc"] });

  expect(text.match(/#.*/g).toSorted()).toEqual(COMMENTED.match(/#.*/g).toSorted());
  expect(text).toMatch(
    /# Never push\n\[\[rules]]\npermission = "shell"[^]*# Reading is fine\n\[\[rules]]\npermission = "read"/,
  );
  expect(values).toEqual({
    ...{ theme: "light", banana: 1, font_size: 15, shortcuts: { fit: "F9", inbox: "F8" }, rules },
    mcp: { tickets: { url: "http://127.0.0.1:10", headers: { "X-Team": "shop" } } },
    search: { service: "brave" },
    lsp: { "c++": { command: ["clangd", 'a "b"'], extensions: ["cc"] } },
  });
  expect(problems).toMatchObject([{ severity: "warning" }]);

  expect((await app.refused("config/set", { keys: ["mcp", "b"], value: {} })).message).toContain("`command` or `url`");
  for (const keys of [[], ["theme", "inner"]]) await app.refused("config/set", { keys, value: 1 });
  await app.refused("config/set", { keys: ["theme"] });
  expect(configOf(app)).toBe(text);
  expect((await set(["theme"], null)).text).toMatch(/^# Mine\n/);
  expect((await set(["rules"], [])).values.rules).toBeUndefined();
});

test("the text is checked before it is saved, and never saved over another change", async () => {
  const app = await serve(configured('font_size = 500\ntray = "of"\n'));
  const { version } = await app.ok("config/get");
  for (const text of ["theme =", 'font_size = 500\ntheme = "pink"']) {
    expect((await app.refused("config/write", { version, text })).message).toMatch(/^Nothing was saved\. .*toml:\d: /);
  }
  const saved = await app.ok("config/write", { version, text: 'font_size = 500\ntray = "off"\n' });
  expect(saved.problems, "one mistake can be mended at a time").toMatchObject([{ line: 1 }]);

  writeFileSync(fileOf(app), "# By hand\n");
  const stale = { version: saved.version };
  expect(await app.refused("config/write", { ...stale, text: "" })).toMatchObject({ code: "conflict" });
  expect(await app.refused("config/set", { ...stale, keys: ["rules"], value: [] })).toMatchObject({ code: "conflict" });
  expect(configOf(app)).toBe("# By hand\n");
});
