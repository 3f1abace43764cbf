// A durable Terminal in the real window: switching it on, closing without a question, and finding its work again.

import { afterAll, expect, test } from "vitest";
import { endServers, sockets } from "../support/durable";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node } from "./user";

const scene = new Scene();
afterAll(() => endServers(scene.folders));

test("a Terminal is made durable, and its command goes on while the window is closed", async () => {
  await scene.arrange(add("t", "terminal", { x: 40, y: 40, width: 760, height: 440 }));
  let user = await scene.openTerminal();
  await user.click(`${node("Terminal")} .xterm`);
  await user.command("Durability…");
  await user.click("[role=dialog] [role=switch]");
  await user.click(["button", "Save and restart"]);
  await user.sees(`${node("Terminal")} [data-trait=Durable]`);
  await user.sees([`${node("Terminal")} [data-status]`, "Ready"]);

  await user.command("Durability…");
  expect(await user.text("[role=dialog] code")).toBe(`/usr/bin/tmux -N -S ${sockets(scene.folders)[0]} attach`);
  await scene.portray("durable-dialog");
  await user.click(["button", "Done"]);
  await user.seesNo("[role=dialog]");

  await user.click(`${node("Terminal")} .xterm`);
  await user.run("until [ -e go ]; do sleep 0.05; done; echo meanwhile; sleep 600");
  await eventually(() => user.text(`${node("Terminal")} [data-status]`)).toMatch(/^You are running/);
  await user.closeWindow();
  await eventually(() => scene.isOpen).toBe(false);
  await scene.quit();
  scene.write("go", "");

  user = await scene.openProject({});
  await eventually(() => user.screen("Terminal")).toMatch(/meanwhile$/);
  await user.sees([`${node("Terminal")} [data-status]`, "You are running sleep 600"]);
  await scene.portray("durable");
});
