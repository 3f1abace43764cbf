// A command that the built-in agent runs without a Terminal, in the inbox and the record of the real window.

import { expect, test } from "vitest";
import { builtin, chatModel, configure, use } from "../support/builtin";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { button, DIALOG, eventually } from "./user";

const PANEL = "aside[aria-label=Activity]";
const RUN = `${PANEL} section[aria-label=Run]`;

const scene = new Scene();

test("the human approves a command that has no Terminal, watches its output and cancels it", async () => {
  const model = await chatModel();
  scene.write("../data/config.toml", "");
  configure(scene.folders, model);
  model.steps.push(use("shell", { command: "touch built; echo building; sleep 300" }));
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 560 }),
    builtin("a", { label: "Builder", x: 40, y: 60 }),
  );
  const user = await scene.openTerminal();
  await user.driver.executeScript('__TAURI_INTERNALS__.invoke("messages_send", { node: "a", text: "Build it." })');
  await user.click(["[data-inbox]", "1 need"]);
  await user.sees([`${DIALOG} article h2`, "Builder wants to run this, without a Terminal"]);
  await scene.portray("direct-approval");
  await user.click(button("Allow once", DIALOG));
  await eventually(() => user.count("article")).toBe(0);
  await user.press("Escape");
  await eventually(() => user.count(DIALOG)).toBe(0);

  await user.click(button("Activity", "header"));
  await user.click([`${PANEL} [role=option]`, "Builder, without a Terminal"]);
  await user.sees([`${RUN} [data-output]`, "building"]);
  await scene.portray("direct-run");
  await user.click(button("Cancel", RUN));
  await eventually(() => model.requests.length).toBe(2);
  expect(model.requests[1].results).toEqual(["building\n[The human stopped it.]"]);
});
