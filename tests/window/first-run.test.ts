// From a new canvas, with no agent CLI and no provider, to the built-in agent's first answer.

import { expect, test } from "vitest";
import { EVERYTHING, table } from "../support/extensions";
import { startKeyring } from "../support/keyring";
import { addConfig, configOf, filesHolding, KEY, provider } from "../support/providers";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node } from "./user";

const scene = new Scene();
const AGENT = node("Built-in agent");
const ALERT = `${DIALOG} [role=alert]`;

test("a key is tested and stored, a model is tested and chosen, and the agent answers", async () => {
  const server = await provider("openai-chat", { key: KEY, models: [{ id: "retired" }, { id: "small" }] });
  const user = await scene.openTerminal(await startKeyring(scene.folders));
  await user.sees(["aside", "No coding agent found"]);
  await scene.portray("first-run-offer");
  await user.click(button("Use the built-in agent"));
  await user.sees([DIALOG, "Set up a model"]);
  await scene.portray("first-run-sources");
  await user.click(button("Anthropic", DIALOG));
  await user.sees(`${DIALOG} [name=key]:focus`);
  await scene.portray("first-run-vendor");

  await user.click(button("Another address", DIALOG));
  await user.typeIn(`${DIALOG} [name=address]`, `${server.base}\t\t\tnot-the-right-key\n`);
  await user.sees([ALERT, "the test failed"]);
  expect(await user.text(ALERT)).toContain("401");
  expect(await user.text(`${DIALOG} [name=key]`)).toBe("");
  await scene.portray("first-run-refused");
  await audit(user, "setting up a model", DIALOG);
  await user.typeIn(`${DIALOG} [name=key]`, `${KEY}\n`);

  server.steps.push({ status: 404, body: { error: { message: "This model has been retired." } } });
  await user.sees(["[role=option][aria-selected=true]", "retired"]);
  await user.press("Return");
  await user.sees([ALERT, "This model has been retired."]);
  await scene.portray("first-run-model");
  expect(configOf(scene.folders)).not.toContain("retired");
  await user.pick("small");

  await user.sees([`${AGENT} [data-model]`, "small"]);
  expect(await user.count(".react-flow__edge")).toBe(1);
  server.steps.push("It finds orders whose customer is gone.");
  await user.typeIn(`${AGENT} [data-composer]`, "What is check.sql for?\n");
  await user.sees([AGENT, "It finds orders whose customer is gone."]);
  await scene.portray("first-run-answer");
  expect(server.requests.at(-1).body.model).toBe("small");
  expect(configOf(scene.folders)).toContain('model = "custom/small"');
  expect(filesHolding(scene.folders, KEY)).toEqual([]);

  await user.command("Model providers");
  await user.sees(["[data-provider=custom]", "key in the keyring"]);
  await user.click("[aria-label='Edit custom']");
  await user.sees(`${DIALOG} [name=key][placeholder^='One is stored']`);
  expect(await user.driver.getPageSource()).not.toContain(KEY);
  await user.click(button("Delete the stored key"));
  await user.seesNo(button("Delete the stored key"));
  await user.click(button("Save and test"));
  await eventually(() => user.text(ALERT)).toContain("401");

  // A new agent is confined, which costs it the servers.
  await user.sees(`${AGENT} [data-trait=Confined]`);
  addConfig(scene.folders, table("mcp.everything", { command: EVERYTHING }));
  await user.press("Escape");
  await user.seesNo(DIALOG);
  await user.click(`${AGENT} [aria-label='MCP servers and skills']`);
  await user.sees([`${DIALOG} [role=note]`, "Built-in agent is confined"]);
  await user.sees(`${DIALOG} [role=switch][aria-checked=false]:disabled`);
  await scene.portray("mcp-withheld");
  await user.click(button("Confinement", DIALOG));
  await user.sees([DIALOG, "A sandbox limits this agent"]);
});
