// The keyboard in a real agent's TUI, which runs inside a Terminal.

import { expect, test } from "vitest";
import { opencodeEnv } from "../support/clis";
import { scriptedModel } from "../support/model";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { eventually } from "./user";

const scene = new Scene();

test("Shift+Enter starts a new line in OpenCode's prompt, and Enter sends both lines", async () => {
  const model = await scriptedModel();
  const env = opencodeEnv(model.url);
  scene.write("../home/.bashrc", `${scene.read("../home/.bashrc")}PATH=${env.PATH}\n`);
  await scene.arrange(add("t", "terminal", { x: 40, y: 40, width: 800, height: 520 }));
  const user = await scene.openTerminal(env);
  const screen = () => user.screen("Terminal");

  await user.run("opencode");
  await expect.poll(screen, { timeout: 90_000 }).toContain("Ask anything");
  await user.type("first line");
  await user.press("shift+Return");
  await user.type("second line");
  await eventually(screen).toMatch(/first line *\n.*second line/);
  expect(model.requests).toEqual([]);
  await user.press("Return");
  await eventually(() => JSON.stringify(model.requests)).toContain(String.raw`first line\nsecond line`);
});
