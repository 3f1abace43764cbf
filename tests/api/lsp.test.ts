// The built-in agent's language servers: Pyright pushes diagnostics, TypeScript has them pulled, and one misbehaves.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtinAgent, use } from "../support/builtin";
import { PYRIGHT, QUIRKY_LSP, TYPESCRIPT, rule, table } from "../support/extensions";
import { careful, folders } from "../support/serve";

const WORDS = table("lsp.words", {
  command: QUIRKY_LSP,
  extensions: ["txt"],
  settings: { words: { forbidden: "bad" } },
});

async function withServer(box: ReturnType<typeof folders>, options: object) {
  const agent = await builtinAgent(box, options);
  const lsp = async (action: string, path: string, more = {}) =>
    (await agent.call("lsp", { action, path, ...more })).output;
  const write = async (path: string, content: string) => (await agent.call("write", { path, content })).output;
  const status = async () => (await agent.app.ok("lsp/list"))[0].status;
  return { ...agent, lsp, write, status };
}

describe("a real server", () => {
  test("Pyright is found on PATH, and follows edits and what commands change", async () => {
    const box = folders({
      "prices.py": "class Cart:\n    def total(self) -> int:\n        return 1\n\ndef price() -> int:\n    return 2\n",
      "máin file.py": 'from prices import price\nlabel = "🦀é"; cost: str = price()\n',
    });
    const bin = join(box.home, "bin");
    mkdirSync(bin);
    writeFileSync(join(bin, "pyright-langserver"), `#!/bin/sh\nexec ${PYRIGHT.join(" ")}`, { mode: 0o755 });
    const { app, model, lsp, write, call, status } = await withServer(box, { env: { PATH: `${bin}:/usr/bin:/bin` } });
    expect(await app.ok("lsp/list")).toMatchObject([{ name: "pyright", status: "idle" }]);

    const main = "máin file.py";
    expect(await lsp("diagnostics", main)).toMatch(/^máin file.py:2:27: error: Type "int" is not assignable/);
    expect(model.requests[0].tools).toContain("lsp");
    expect(await status()).toBe("ready");
    expect(await lsp("definition", main, { line: 2, symbol: "price" })).toBe("prices.py:5:5: def price() -> int:");
    expect(await lsp("references", "prices.py", { line: 5, symbol: "price" })).toContain(`${main}:2:27: label`);
    const outline = "prices.py:1: class Cart\nprices.py:2: method Cart.total\nprices.py:5: function price";
    expect(await lsp("symbols", "prices.py")).toBe(outline);
    expect(await lsp("symbols", main, { symbol: "Cart" })).toBe("prices.py:1: class Cart");

    await call("shell", { command: `sed -i 's/price() -> int/price() -> str/; s/return 2/return ""/' prices.py` });
    expect(await lsp("diagnostics", main)).toBe("No errors or warnings.");
    expect(await write("new.py", "print(nothing)\n")).toMatch(/pyright now reports:\nnew.py:1:7: error: "nothing"/);
    expect(await write("new.py", "print(1)\n")).not.toContain("reports");
  });

  test("TypeScript answers pulls, and tells nothing of files that may not be read", async () => {
    const box = folders({
      "tsconfig.json": '{"compilerOptions": {"strict": true, "types": [], "lib": ["es5"]}}',
      "main.ts": 'import { rate } from "./rate";\r\n/* 🦀 */ export const text: string = rate;\r\n',
      "rate.ts": "export const rate = 7;\n",
      "private/use.ts": 'import { rate } from "../rate";\nexport const hidden = rate;\n',
    });
    const { app, lsp, write } = await withServer(box, { config: table("lsp.tsgo", { command: TYPESCRIPT }) });
    expect(await lsp("diagnostics", "main.ts")).toMatch(/^main.ts:2:22: error: Type 'number' is not assignable/);
    writeFileSync(join(box.workspace, "rate.ts"), 'export const rate = "seven";\n');
    expect(await lsp("diagnostics", "main.ts")).toBe("No errors or warnings.");
    expect(await write("new.ts", "export const n: number = null;\n")).toContain("new.ts:1:14: error");

    await app.ok("policy/set", { rules: [rule("read", "private/*", "deny")] });
    const references = await lsp("references", "main.ts", { line: 2, symbol: "rate" });
    expect(references).toMatch(/rate.ts:1:14[^]*Left out, in files that you may not read: 2/);
    expect(references).not.toContain("private");
    expect(await lsp("symbols", "main.ts", { symbol: "hidden" })).not.toContain("private");
    expect(await lsp("diagnostics", "private/use.ts")).toContain("denies it");
    expect(await lsp("definition", "main.ts", { line: 1, symbol: "cost" })).toContain("`cost` is not on line 1");
    expect(await lsp("diagnostics", "tsconfig.json")).toContain("no language server for tsconfig.json");

    rmSync(join(box.workspace, "rate.ts"));
    expect(await lsp("diagnostics", "main.ts")).toContain("Cannot find module './rate'");
  });
});

describe("a server that misbehaves", () => {
  test("has no old report passed off as new, and is started again after a crash", async () => {
    const { lsp, write, status } = await withServer(folders(), { config: WORDS });
    expect(await write("a.txt", "🦀 bad")).toContain("a.txt:1:3: error: Do not say bad.");
    expect(await write("a.txt", "🦀 bad still")).toContain("a.txt:1:3: error");
    expect(await write("a.txt", "bad but mute")).not.toContain("error");
    await write("a.txt", "crash");
    expect(await write("a.txt", "so bad")).toContain("a.txt:1:4: error");
    expect(await status()).toBe("ready");
    expect(await lsp("symbols", "a.txt")).toContain("does not answer this kind of question");
  });
});

describe("what lets a server start", () => {
  test("an edit never asks or starts one in an untrusted folder, and the tool asks once", async () => {
    const { app, write, send, asked, ended, lsp, status } = await withServer(careful(), { config: WORDS });
    await app.ok("policy/set", { rules: [rule("edit", "*", "allow")] });
    expect(await write("a.txt", "bad")).not.toContain("error");
    expect(await status()).toBe("idle");

    await send("Check.", use("lsp", { action: "diagnostics", path: "a.txt" }));
    const approval = await asked();
    expect(approval).toMatchObject({ tool: "lsp", always: [{ permission: "lsp", pattern: "words" }] });
    await app.ok("approvals/answer", { id: approval.id, answer: "once" });
    expect((await ended()).calls[0].output).toContain("error");
    await app.ok("lsp/stop", { name: "words" });
    expect(await status()).toBe("idle");
    expect(await lsp("diagnostics", "a.txt")).toContain("error");

    await app.ok("trust/revoke");
    expect(await write("b.txt", "bad")).not.toContain("error");
    await app.ok("trust/grant", { digest: (await app.ok("trust/get")).digest });
    expect(await write("c.txt", "bad")).toContain("error");
    await app.ok("policy/set", { rules: [rule("lsp", "*", "deny")] });
    expect(await lsp("diagnostics", "a.txt")).toContain("denies it");
  });

  test("no program comes from the workspace, and a confined agent gets no server", async () => {
    const box = folders({ "a.txt": "bad", "a.py": "", "a.go": "", "bin/.keep": "" });
    writeFileSync(join(box.workspace, "bin/gopls"), "#!/bin/sh\n", { mode: 0o755 });
    const config =
      WORDS + table("lsp.pylsp", { command: "${workspace}/bin/gopls" }) + table("lsp.zls", { enabled: false });
    const env = { PATH: `${box.workspace}/bin:/usr/bin:/bin` };
    const { app, model, lsp } = await withServer(box, { config, env, settings: { confined: true } });
    expect(await lsp("diagnostics", "a.txt")).toContain("no language server");
    expect(model.requests[0].tools).not.toContain("lsp");
    const servers: { name: string }[] = await app.ok("lsp/list");
    expect(servers.slice(0, 3)).toMatchObject([
      { name: "pylsp", status: "failed", problem: expect.stringContaining("inside the workspace") },
      { name: "words", status: "idle", withheld_from: ["a"] },
      { name: "zls", status: "disabled" },
    ]);
    expect(servers.map((it) => it.name)).not.toContain("gopls");
  });
});
