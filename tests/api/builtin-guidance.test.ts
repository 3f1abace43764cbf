// AGENTS.md and skills: what reaches the model, and what a repository cannot make reach it.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rule, withTools } from "../support/files";
import { careful, folders, serve } from "../support/serve";

const skill = (description, more = "") =>
  `---\ndescription: ${description}\n${more}---\nThe steps for ${description}.\n`;

async function promptOf({ turn, model }) {
  await turn("Hello.");
  return model.requests.at(-1).system;
}

test("instructions come from the user, then from the repository's root down, then with the first read in a folder", async () => {
  const box = folders({
    "../AGENTS.md": "Above the repository.",
    ".git/HEAD": "",
    "CLAUDE.md": Buffer.from("\ufeffOf the root.\r\n", "utf16le"),
    "web/AGENTS.md": "Of the tree.",
    "web/CLAUDE.md": "Passed over.",
    "web/src/AGENTS.md": "Of the folder.",
    "web/src/deep/a.ts": "a\n",
    "web/odd/AGENTS.md": "Not\0text",
    "web/odd/b": "",
  });
  writeFileSync(join(box.data, "AGENTS.md"), "Of the user.");
  const agent = await withTools({ ...box, workspace: join(box.workspace, "web") });
  const prompt = await promptOf(agent);
  expect(prompt).toMatch(/Of the user\.\n\n.*\nOf the root\.\n\n# Instructions from AGENTS.md\nOf the tree\./);
  expect(prompt).not.toMatch(/Above|Passed over|Of the folder|Skills/);
  expect(agent.model.requests[0].tools).not.toContain("skill");
  const read = () => agent.ok("read", { path: "src/deep/a.ts" });
  expect(await read()).toBe("1\ta\n\n# Instructions from src/AGENTS.md\nOf the folder.\n");
  expect(await read()).toBe("1\ta\n");
  expect(await agent.ok("read", { path: "odd/b" })).toMatch(/left out.*binary file/);
});

test("in a small window, long instructions are cut with a note and short ones stay whole", async () => {
  const box = folders({
    "AGENTS.md": "A rule of the project.\n".repeat(5000),
    ".agents/skills/a/SKILL.md": skill("A"),
  });
  writeFileSync(join(box.data, "AGENTS.md"), "Of the user.");
  const prompt = await promptOf(await withTools(box, { context: 8000 }));
  expect(prompt).toMatch(/Of the user\.[^]*project\.\n\[Cut for room/);
  expect(prompt).not.toContain("Skills");
  expect(prompt.length).toBeLessThan(6000);
});

test("a repository's links bring no secret and nothing from outside into the prompt", async () => {
  const box = folders({
    ".env": skill("a secret"),
    "docs/rules.md": "Linked within.",
    "sub/a": "",
    "~/private/SKILL.md": skill("a secret"),
  });
  const agent = await withTools(box);
  const outside = join(box.home, "private");
  mkdirSync(agent.at(".agents/skills/env"), { recursive: true });
  symlinkSync(".env", agent.at("AGENTS.md"));
  symlinkSync("docs/rules.md", agent.at("CLAUDE.md"));
  symlinkSync(join(outside, "SKILL.md"), agent.at("sub/AGENTS.md"));
  symlinkSync("../../../.env", agent.at(".agents/skills/env/SKILL.md"));
  symlinkSync(outside, agent.at(".agents/skills/out"));
  symlinkSync(".", agent.at(".agents/skills/loop"));
  await agent.ok("read", { path: "sub/a" });
  expect(agent.model.requests.at(-1).text).toContain("Linked within.");
  expect(agent.model.requests.at(-1).text).not.toContain("a secret");
  expect((await agent.app.ok("skills/list")).map((it) => [it.name, it.description, it.problem])).toEqual([
    ["env", "", "It is a link to a file that is not Markdown."],
    ["out", "", "It is a link to outside the project."],
  ]);
  await agent.rules(rule("read", "docs/*", "deny"));
  expect(await promptOf(agent)).not.toContain("Linked within.");
});

test("skills are found where other agents and packages keep them, however their front matter is written", async () => {
  const app = await serve(
    folders({
      ".claude/skills/colon/SKILL.md": skill("Use when: asked", "name: colon\n"),
      ".agents/skills/group/folded/SKILL.md": "\ufeff---\r\ndescription: >-\r\n  Two\r\n  lines\r\n---\r\n",
      ".opencode/skills/single.md": skill('"Quoted"'),
      ".opencode/skills/README.md": "# Not one",
      ".pi/skills/bare/SKILL.md": "No front matter.",
      ".pi/skills/manual/SKILL.md": skill("M", "disable-model-invocation: true\n"),
      ".pi/skills/open/SKILL.md": "---\ndescription: never closed\n",
      "~/.claude/skills/colon/SKILL.md": skill("Shadowed"),
      "~/.codex/skills/x/SKILL.md": skill("C", "name: codex\n"),
      "~/.pi/agent/skills/pi/SKILL.md": skill("P"),
      "~/.pi/agent/git/host/owner/kit/package.json": '{"pi": {"skills": ["./more/*"]}}',
      "~/.pi/agent/git/host/owner/kit/more/kit/SKILL.md": skill("K"),
      "package.json": '{"devDependencies": {"@shop/ui": "1"}}',
      "node_modules/@shop/ui/skills/ui/SKILL.md": skill("U"),
      "node_modules/indirect/skills/no/SKILL.md": skill("N"),
    }),
  );
  const skills = await app.ok("skills/list");
  expect(skills.map((it) => [it.scope, it.name, it.description, it.problem])).toEqual([
    ["project", "bare", "", expect.stringContaining("no `description`")],
    ["project", "colon", "Use when: asked", undefined],
    ["project", "folded", "Two lines", undefined],
    ["project", "manual", "M", expect.stringContaining("disable-model-invocation")],
    ["project", "open", "", expect.stringContaining("never closed")],
    ["project", "single", "Quoted", undefined],
    ["global", "codex", "C", undefined],
    ["global", "colon", "Shadowed", expect.stringContaining(".claude/skills/colon/SKILL.md has the same name")],
    ["global", "pi", "P", undefined],
    ["package", "kit", "K", undefined],
    ["package", "ui", "U", undefined],
  ]);
  expect(skills.at(-1).path).toBe("node_modules/@shop/ui/skills/ui/SKILL.md");
  expect(await app.refused("skills/list", { node: "absent" })).toMatchObject({ code: "not_found" });
});

test("a skill's body is loaded on demand, and opens its own folder to reading and no more", async () => {
  const box = careful({
    "~/.claude/skills/pdf/SKILL.md": skill("PDF files"),
    "~/.claude/skills/pdf/forms.md": "About forms.",
    "~/.claude/login": "",
    ".agents/skills/deploy/SKILL.md": skill("deploying"),
  });
  symlinkSync("../../login", join(box.home, ".claude/skills/pdf/link"));
  const agent = await withTools(box, { settings: { confined: true } });
  const { ok, failed } = agent;
  await agent.rules(rule("skill", "deploy", "deny"));
  const prompt = await promptOf(agent);
  expect(prompt).toContain("- pdf: PDF files");
  expect(prompt).not.toMatch(/The steps|deploy/);
  const forms = { path: "~/.claude/skills/pdf/forms.md" };
  await failed("read", forms);
  expect(await ok("skill", { name: "pdf" })).toMatch(/skills\/pdf, which you can read.\]\nThe steps for PDF files.$/);
  expect(await ok("read", forms)).toContain("About forms.");
  await failed("edit", { ...forms, old: "About", new: "On" });
  await failed("read", { path: "~/.claude/skills/pdf/link" });
  expect(await failed("skill", { name: "deploy" })).toContain("denies it");
  expect(await failed("skill", { name: "pfd" })).toContain("[pdf]");
});
