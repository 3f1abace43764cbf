// `patchbay doctor` and `patchbay logs export`, which need no workspace.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startKeyring } from "../support/keyring";
import { program } from "../support/programs";
import { addConfig } from "../support/providers";
import { folders, serve } from "../support/serve";

const patchbay = async (box, args, env = {}) =>
  (await promisify(execFile)(program("patchbay"), args, { cwd: box.root, env: { ...box.env, ...env } })).stdout;
const byName = (findings) => Object.fromEntries(findings.map((it) => [it.name, it]));

function install(box, scripts) {
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(bin, name), text, { mode: 0o755 });
  return bin;
}

test("it reports what is there and how to get the rest, contacts nobody, and shows no key", async () => {
  const box = folders();
  let calls = 0;
  const server = createServer((socket) => (calls++, socket.destroy())).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  const at = `api = "openai-chat"\nbase_url = "${address}"`;
  addConfig(box, `font_sise = 3\n[catalogue]\nrefresh = true\nurl = "${address}"\n[providers.open]\n${at}`);
  addConfig(box, `[providers.set]\n${at}\napi_key_env = "ONE"\n[providers.unset]\n${at}\napi_key_env = "TWO"`);
  addConfig(box, '[providers.broken]\napi = "nonsense"');
  const pasted = "gsk_madeUp0123456789madeUp";
  addConfig(box, `[providers.pasted]\n${at}\napi_key_env = "${pasted}"`);
  addConfig(box, `[providers.hosted]\n${at.replace("http:", "https:")}`);
  const bin = install(box, {
    zsh: "#!/bin/sh\necho 'zsh 5.0.2 (x86_64)'",
    git: "#!/bin/sh\necho 'git version 2.100.1'",
    claude: "#!/bin/sh\n",
    codex: "#!/no/such/node\n",
    bwrap: "#!/bin/sh\necho 'No permissions' >&2; exit 1",
  });
  const env = { PATH: `${bin}:${box.env.PATH}`, SHELL: "/bin/sh", ONE: "a-made-up-key-123" };

  const [json, text] = await Promise.all([patchbay(box, ["doctor", "--json"], env), patchbay(box, ["doctor"], env)]);
  const report = JSON.parse(json);
  expect(report.shells[0]).toMatchObject({ name: "sh", status: "warning" });
  expect(byName(report.shells)).toMatchObject({
    bash: { status: "ok", detail: expect.stringMatching(/version \d.*Agents can run commands/) },
    zsh: { status: "warning", fix: "Install zsh 5.3 or later." },
  });
  expect(byName(report.agents)).toMatchObject({
    "Claude Code": { status: "ok", detail: join(bin, "claude") },
    Codex: { status: "error", detail: expect.stringContaining("/no/such/node") },
    OpenCode: { status: "missing", fix: expect.stringContaining("npm install") },
  });
  expect(report.confinement).toMatchObject([{ status: "warning", fix: expect.stringContaining("failed its test") }]);
  expect(byName(report.providers)).toMatchObject({
    open: { status: "ok" },
    set: { status: "ok", detail: "Its key is in ONE." },
    unset: { status: "error", fix: expect.stringContaining("TWO") },
    pasted: { status: "error" },
    hosted: { status: "warning" },
    broken: { status: "error" },
  });
  expect(byName(report.system)).toMatchObject({ git: { status: "ok" }, Keyring: { status: "missing" } });
  expect(report.configuration.map((it) => it.status)).toEqual(["warning", "error"]);
  for (const it of Object.values(report).filter(Array.isArray).flat())
    expect(!it.fix, it.name).toBe(it.status === "ok");

  expect(text).toContain(`${box.data}/config.toml:3: \`font_sise\` is not a setting`);
  for (const key of [env.ONE, pasted]) expect(json + text).not.toContain(key);
  expect(calls).toBe(0);
  expect(readdirSync(box.data)).toEqual(["config.toml"]);
});

test("it finds a working sandbox, and survives a bare PATH and a data folder that cannot be made", async () => {
  const box = folders();
  const { confinement, system } = JSON.parse(await patchbay(box, ["doctor", "--json"]));
  expect(confinement).toMatchObject([{ status: "ok" }]);
  // The one that the worktrees' tests pass with.
  expect(byName(system).git.status).toBe("ok");
  const env = { PATH: install(box, {}), PATCHBAY_HOME: join(box.data, "config.toml/inside") };
  expect(byName(JSON.parse(await patchbay(box, ["doctor", "--json"], env)).system)).toMatchObject({
    git: { status: "warning" },
    tmux: { status: "missing" },
    "Data folder": { status: "error", fix: expect.stringContaining("PATCHBAY_HOME") },
  });
});

test("the exported logs have the report, and none of the planted secrets", async () => {
  const box = folders({ ".env": "SHOP_SECRET=from-dot-env-77\n" });
  const env = {
    ...(await startKeyring(box)),
    ODD: "provider-word-77",
    MY_TOKEN: "environment-77",
    T: "of-the-server-77",
  };
  const at = 'api = "openai-chat"\nbase_url = "http://127.0.0.1:9"';
  addConfig(box, `[providers.a]\n${at}\napi_key_env = "ODD"\n[providers.b]\n${at}`);
  addConfig(box, '[mcp.a]\nurl = "http://127.0.0.1:9"\ntoken_env = "T"\nheaders = { X-Pass = "Bearer in-header-77" }');
  addConfig(box, '[mcp.c]\nurl = "http://127.0.0.1:9/s/in-the-address-77/mcp"');
  addConfig(
    box,
    '[mcp.b]\ncommand = ["false", "--api-key", "in-argument-77"]\nenv = { DB_PASSWORD = "in-variable-77" }',
  );
  const app = await serve(box, env);
  await app.ok("providers/set_key", { name: "b", key: "in-keyring-77" });
  const known = [env.ODD, env.MY_TOKEN, env.T, "from-dot-env-77", "in-header-77", "in-argument-77", "in-variable-77"];
  known.push("in-the-address-77");
  const lines = [
    ...[...known, "in-keyring-77", app.token, `ghp_${"a7".repeat(15)}`].map((it) => [
      `saw ${it} here`,
      "saw [redacted] here",
    ]),
    ["https://me:p@ss-77@git.test/shop.git", "https://[redacted]@git.test/shop.git"],
    ["https://lone-token-77@git.test/a", "https://[redacted]@git.test/a"],
    [
      "https://a.test/x?page=2&access_token=t77&sig=s77",
      "https://a.test/x?page=2&access_token=[redacted]&sig=[redacted]",
    ],
    ['{"api_key": "quoted-77", "x": 1}', '{"api_key": "[redacted]", "x": 1}'],
    [`cwd=${box.home}/shop, ${box.home}, ${box.home}r`, `cwd=~/shop, ~, ${box.home}r`],
  ];
  writeFileSync(join(box.data, "logs/patchbay.2020-01-01.log"), lines.map(([line]) => `${line}\n`).join(""));

  const { path } = await app.ok("logs/export");
  expect(await patchbay(box, ["logs", "export", "out.txt"], env)).toBe(`${box.root}/out.txt\n`);
  for (const file of [path, join(box.root, "out.txt")]) {
    const text = readFileSync(file, "utf8");
    expect(text).toMatch(/^Patchbay \d.*\n\nShells\n[^]*Its key is in the keyring[^]*2020-01-01[^]*opened/);
    expect(text).toContain(lines.map(([, clean]) => `${clean}\n`).join(""));
    expect(statSync(file).mode & 0o777).toBe(0o600);
  }
  await expect(patchbay(box, ["logs", "export", "out.txt"], env)).rejects.toThrow("already exists");

  // A file that is not TOML is a likely reason to send the logs.
  addConfig(box, "[oops");
  await patchbay(box, ["logs", "export", "broken.txt"], env);
  const broken = readFileSync(join(box.root, "broken.txt"), "utf8");
  expect(broken).toContain("This is not TOML");
  expect(known.filter((secret) => broken.includes(secret))).toEqual([]);
});
