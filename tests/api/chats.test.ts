// What every chat has: drafts, the human's own commands, slash commands, search and export.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtinAgent, SUMMARY, use } from "../support/builtin";
import { git } from "../support/confined";
import { external, folders, serve } from "../support/serve";

const node = "a";
const NOTE = { name: "a.txt", mime: "text/plain", data: btoa("attached") };

test("a draft survives a crash, and a change of its text leaves its files", async () => {
  const box = folders();
  const { app } = await builtinAgent(box);
  await app.ok("chats/set_draft", { node, text: "Half a", files: [NOTE] });
  await app.ok("chats/set_draft", { node, text: "Half a thought 💭" });
  await app.stop("SIGKILL");
  const again = await serve(box);
  expect(await again.ok("chats/get_draft", { node })).toEqual({ text: "Half a thought 💭", files: [NOTE] });
  await again.apply(external("e"));
  expect((await again.refused("chats/get_draft", { node: "e" })).status).toBeLessThan(500);
});

test("the human's command joins the conversation, begins no turn, and can be aborted", async () => {
  const { app, model, messages, status, turn } = await builtinAgent(folders({ "a.txt": "from the tree\n" }));
  const lastCall = async () => (await messages().catch(() => [])).at(-1)?.parts[0];
  await app.ok("chats/run", { node, command: "cat a.txt; exit 3" });
  await expect.poll(lastCall).toMatchObject({ state: "done", details: { exit_code: 3 } });
  await expect.poll(status).toMatchObject({ state: "idle" });

  await app.ok("chats/run", { node, command: "echo waiting; sleep 600" });
  await expect.poll(lastCall).toMatchObject({ state: "running", output: expect.stringContaining("waiting") });
  expect((await app.refused("chats/run", { node, command: "true" })).code).toBe("busy");
  await app.ok("messages/abort", { node });
  await expect.poll(async () => (await messages()).at(-1).ending).toBe("aborted");
  expect(model.requests).toEqual([]);

  await turn("What did I run?");
  expect(model.requests[0].text).toContain(
    '<command>cat a.txt; exit 3</command>\n<output exit_code="3">\nfrom the tree',
  );
});

test("a slash runs a skill or a summary, and any other is only text", async () => {
  const skill = "---\ndescription: Ships it\n---\nTag, then push.\n";
  const { app, model, turn, session } = await builtinAgent(folders({ ".claude/skills/ship/SKILL.md": skill }));
  const commands = await app.ok("chats/commands", { node });
  expect(commands.map(({ name, is_skill }) => [name, is_skill])).toEqual([
    ["compact", false],
    ["ship", true],
  ]);

  await turn("/usr/bin is slow", { words: "It is.", usage: { prompt_tokens: 900, completion_tokens: 100 } });
  expect(model.requests.at(-1).text).not.toContain("Tag, then push.");
  expect((await session()).context).toEqual({ used: 1000, size: 200_000 });
  await turn("/ship today");
  expect(model.requests.at(-1).text).toMatch(/Tag, then push\./);

  expect((await turn("/compact")).ending).toBe("done");
  expect([model.summaries.length, model.requests.length]).toEqual([1, 2]);
  await turn("Go on");
  expect(model.requests.at(-1).text).toContain(SUMMARY);
  expect(model.requests.at(-1).text).not.toMatch(/\/compact|is slow/);
});

test("a mention gives the text that the agent could read unasked, from its own tree", async () => {
  const big = "x".repeat(32 * 1024 + 1);
  const box = folders({ "a.txt": "main", "pay.csv": "1", "hid/a": "1", big, blob: "\0", "../away": "1" });
  symlinkSync("pay.csv", join(box.workspace, "alias"));
  const { app } = await builtinAgent(box, { settings: { confined: true, paths: [{ path: "hid", access: "hide" }] } });
  await app.ok("policy/set", { agent: node, rules: [{ permission: "read", pattern: "pay.csv", action: "ask" }] });
  const mention = (path) => app.ok("chats/mention", { node, path });
  const paths = ["a.txt", "pay.csv", "alias", "hid/a", "big", "blob", "../away"];
  const goes = (await Promise.all(paths.map(mention))).map((it) => it.goes);
  expect(goes).toEqual(["text", "guarded", "guarded", "guarded", "large", "binary", "outside"]);
  expect((await app.refused("chats/mention", { node, path: "hid" })).code).toBe("not_found");

  for (const words of [["init"], ["add", "."], ["commit", "-m", "First"]]) git(box, box.workspace, ...words);
  const tree = await app.ok("worktrees/create", { node, branch: "side" });
  writeFileSync(join(tree.path, "only-here.txt"), "side");
  expect(await app.ok("files/find", { query: "onlyhere", fuzzy: true })).toEqual([]);
  expect(await app.ok("files/find", { query: "onlyhere", fuzzy: true, node })).toEqual(["only-here.txt"]);
  expect(atob((await mention("only-here.txt")).file.data)).toBe("side");
});

test("a search finds titles and words in any case, and has no wildcards", async () => {
  const { app, turn } = await builtinAgent();
  await turn("First", "ÉTÉ is 100% over");
  await app.ok("sessions/create", { node });
  await turn("Second", "Winter");
  const titles = async (search) => (await app.ok("sessions/list", { search })).map(({ title }) => title);
  expect(await titles("été")).toEqual(["First"]);
  expect(await titles(" SECOND ")).toEqual(["Second"]);
  expect(await titles("%")).toEqual(["First"]);
  expect(await titles("assistant")).toEqual([]);
});

test("an export has whole outputs and no secret, and overwrites nothing", async () => {
  const box = folders();
  mkdirSync(join(box.env.HOME, "Downloads"));
  const env = { SHOP_API_KEY: 'hunter2"hunter2-hunter2' };
  const { app, turn, ended, session } = await builtinAgent(box, { env });
  await turn(`../Count <b> with ${env.SHOP_API_KEY}`, use("shell", { command: "echo '```'; seq 30000" }), "Counted.");
  await app.ok("messages/send", { node, text: "See", files: [{ ...NOTE, data: btoa(env.SHOP_API_KEY) }] });
  await ended();
  const { id } = await session();

  const { path } = await app.ok("sessions/export", { id, format: "markdown" });
  expect(path).toMatch(/\/Downloads\/Count b with [^/]*\.md$/);
  const markdown = readFileSync(path, "utf8");
  expect(markdown).toMatch(/^# \.\.\/Count \\<b\\>/);
  expect(markdown).toContain("````sh\necho '```'; seq 30000\n````");
  expect(markdown).toContain("\n15000\n");
  const json = readFileSync((await app.ok("sessions/export", { id, format: "json" })).path, "utf8");
  const parts = JSON.parse(json).messages.flatMap((it) => it.parts);
  expect(parts).toContainEqual({ type: "text", text: "Counted." });
  expect(atob(parts.find((it) => it.type === "file").data)).toBe("[redacted]");
  expect((path + markdown + json).match(/hunter2.*/g)).toBeNull();

  expect((await app.refused("sessions/export", { id, format: "json", path })).code).toBe("conflict");
  expect(readFileSync(path, "utf8")).toBe(markdown);
});
