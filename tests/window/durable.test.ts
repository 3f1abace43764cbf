// A durable Terminal in the real window: switching it on, and closing without a question.

import { afterAll, expect, test } from "vitest";
import { endServers, sockets } from "../support/durable";
import { add, serve } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node } from "./user";

const TERMINAL = node("Terminal");
const STATUS = `${TERMINAL} [data-status]`;

const scene = new Scene();
afterAll(() => endServers(scene.folders));

test("a Terminal is made durable, and says how to attach to it", async () => {
  await scene.arrange(add("t", "terminal", { x: 40, y: 40, width: 760, height: 440 }));
  const user = await scene.openBrowser((await serve(scene.folders)).open);
  await user.sees([STATUS, "Ready"]);
  await user.click(`${TERMINAL} .xterm`);
  await user.command("Durability");
  await user.click("[role=dialog] [role=switch]");
  await user.click(["button", "Save and restart"]);
  await user.sees(`${TERMINAL} [data-trait=Durable]`);
  await user.sees([STATUS, "Ready"]);
  await scene.portray("durable");

  await user.command("Durability");
  await user.sees("[role=dialog] code");
  expect(await user.text("[role=dialog] code")).toBe(`/usr/bin/tmux -N -S ${sockets(scene.folders)[0]} attach`);
  await scene.portray("durable-dialog");
  await scene.quit();
});

test("closing the window asks nothing about its work", async () => {
  const user = await scene.openTerminal();
  await user.click(`${TERMINAL} .xterm`);
  await user.run("sleep 600");
  await user.sees([STATUS, "You are running sleep 600"]);
  await user.closeWindow();
  await eventually(() => scene.isOpen).toBe(false);
});
