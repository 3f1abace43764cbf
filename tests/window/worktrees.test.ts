// A worktree in the real window: made from an Agent's menu, merged back past a conflict, and removed.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, GIT_IDENTITY } from "../support/confined";
import { add, wire } from "../support/serve";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type User } from "./user";

const scene = new Scene();
const tree = join(scene.folders.root, "shop.worktrees", "builder");
const BADGE = `${node("Builder")} [data-worktree]`;
const SUBMIT = `${DIALOG} [type=submit]`;
let user: User;

function commit(folder: string, file: string, content: string, message: string) {
  writeFileSync(join(folder, file), content);
  git(scene.folders, folder, "add", "--all");
  git(scene.folders, folder, "commit", "-m", message);
}

/** An audit changes the theme, so it is left out while pictures are taken. */
async function inspect(name: string) {
  await scene.portray(`worktree-${name}`);
  if (!process.env.PATCHBAY_SCREENSHOTS) await audit(user, name, DIALOG);
}

test("an Agent gets a worktree, with a Terminal that runs the set-up, and a warning on its old wire", async () => {
  scene.write("../home/.gitconfig", GIT_IDENTITY["~/.gitconfig"]);
  scene.write(".env", "MODE=dev\n");
  commit(scene.project, ".gitignore", ".env\n", "Start");
  const agent = { driver: "command", command: ["bash"], label: "Builder", x: 20, y: 20, width: 440, height: 240 };
  await scene.arrange(
    add("a", "agent", agent),
    add("t", "terminal", { label: "Terminal", x: 20, y: 380, width: 440, height: 220 }),
    wire("a", "t"),
  );
  user = await scene.openTerminal();

  await user.click(`${node("Builder")} [aria-haspopup=menu]`);
  await user.click(option("Work in a new worktree"));
  await user.sees(`${DIALOG} [name=branch]:focus`);
  expect(await user.text(`${DIALOG} [name=copy]`)).toBe(".env");
  await user.click(`${DIALOG} [name=setup]`);
  await user.typeIn(`${DIALOG} [name=setup]`, "cat .env; echo port $PORT");
  await eventually(() => user.text(`${DIALOG} [name=setup]`)).toContain("$PORT");
  await inspect("form");
  await user.click(SUBMIT);

  await user.sees([BADGE, "builder"]);
  await eventually(() => user.screen("Terminal 2")).toMatch(/MODE=dev\s+port 2\d{4}/);
  await scene.portray("worktree-canvas");
  await user.click("[data-wire=a-t] [data-across-trees]");
  await user.sees([DIALOG, "Builder works in “builder”, and Terminal in the workspace."]);
  await inspect("wire");
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("a merge shows its conflict, and goes ahead once that is resolved in the worktree", async () => {
  commit(tree, "limits.toml", "retries = 5\n", "Retry five times");
  commit(scene.project, "limits.toml", "retries = 2\n", "Retry twice");
  await user.click(BADGE);
  await user.click(option("Merge the worktree back"));
  await user.sees([`${DIALOG} [data-conflict]`, "retries = 5"]);
  await user.sees(`${SUBMIT}:disabled`);
  await inspect("conflict");

  git(scene.folders, tree, "merge", "-X", "ours", "-m", "Keep five retries", "main");
  await user.click(button("Check again", DIALOG));
  await user.sees([`${DIALOG} [data-file=modified]`, "limits.toml"]);
  await inspect("merge");
  await user.click(`${SUBMIT}:enabled`);
  await user.seesNo(DIALOG);
  expect(scene.read("limits.toml")).toBe("retries = 5\n");
});

test("a dirty worktree is removed only after its work has been shown and given up", async () => {
  writeFileSync(join(tree, "notes.md"), "Not committed\n");
  await user.press("ctrl+shift+w");
  await user.sees(["[data-tree=builder]", "1 uncommitted file"]);
  await inspect("list");
  await user.click(button("Remove", "[data-tree=builder]"));
  await user.sees([`${DIALOG} [data-file=untracked]`, "notes.md"]);
  await user.sees(`${SUBMIT}:disabled`);
  await inspect("remove");
  await user.click(`${DIALOG} [aria-label="Discard this work for good"]`);
  await user.click(`${SUBMIT}:enabled`);

  await user.seesNo(DIALOG);
  await user.seesNo("[data-worktree], [data-across-trees]");
  expect([existsSync(tree), git(scene.folders, scene.project, "branch")]).toEqual([false, "* main\n"]);
});
