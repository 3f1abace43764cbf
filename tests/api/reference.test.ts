// The generated pages of the manual are fresh, and the page on configuration lacks no setting.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { commandLinePage, commandsPage } from "../support/reference";
import { serve } from "../support/serve";

const doc = (name) => join(REPOSITORY, "docs", name);

test("docs/commands.md is what `make docs` writes", () =>
  expect(commandsPage()).toMatchFileSnapshot(doc("commands.md")));

test("docs/cli.md is what `make docs` writes", async () => {
  await expect(await commandLinePage()).toMatchFileSnapshot(doc("cli.md"));
});

test("docs/configuration.md has every setting with its default", async () => {
  const page = readFileSync(doc("configuration.md"), "utf8");
  const { shortcuts: _, ...defaults } = await (await serve()).ok("settings/get");
  for (const [key, value] of Object.entries(defaults))
    expect(page).toContain(`| \`${key}\` | \`${JSON.stringify(value)}\` |`);
});
