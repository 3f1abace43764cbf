// An external agent: the official MCP client, set up from the snippet that its node offers.

import { expect } from "vitest";
import { connect } from "../support/mcp";
import type { Scene } from "./scene";
import { button, eventually, node } from "./user";

export type Agent = Awaited<ReturnType<typeof connectAgent>>;

/** Connects without a gesture, for a test that is about something else. */
export async function connectAs({ user }: Scene, id: string) {
  const script = `__TAURI_INTERNALS__.invoke("agents_endpoint", { node: arguments[0] }).then(arguments[1])`;
  return connect(await user.driver.executeAsyncScript(script, id));
}

/** Copies the node's snippet and pastes it into a file through the Terminal, as a person would. */
export async function connectAgent(scene: Scene, label: string) {
  const { user } = scene;
  const file = `../${crypto.randomUUID().slice(0, 8)}.json`;
  await user.click(button("Copy", node(label)));
  await user.sees(["li", "Copied"]);
  await user.click(node("Terminal"));
  await user.typeIn(node("Terminal"), `cat > ${file}; clear\n`);
  await eventually(() => scene.read(file)).toBe("");
  await user.press("ctrl+shift+v");
  await eventually(() => scene.read(file)).toContain("Bearer");
  await user.press("Return", "ctrl+d");
  await eventually(() => user.screen("Terminal")).toBe("shop $");

  const { url, headers } = JSON.parse(scene.read(file)!).mcpServers.patchbay;
  const token = headers.Authorization.replace("Bearer ", "");
  expect(await user.driver.getPageSource()).not.toContain(token);
  return connect({ url, token });
}
