// What a window in the background tells the desktop.

import { afterAll, expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { startBus } from "./bus";
import { Scene } from "./scene";
import { eventually, type User } from "./user";

const scene = new Scene();
let bus: Awaited<ReturnType<typeof startBus>>;
let user: User;
let agent: Agent;

afterAll(() => Promise.all([agent?.client.close(), bus?.stop()]));

const run = (command: string) => agent.ok("terminal_run", { node: "t", command, wait_ms: 0 });
const APPROVAL = { title: "Approval needed", body: "Builder needs your approval for Terminal." };

test("questions notify once, only in the background, and without the command", async () => {
  scene.write("../data/config.toml", 'rules = [{ permission = "shell", pattern = "./login", action = "allow" }]\n');
  scene.write("login", "#!/bin/bash\nread -rsp 'Password: '\n", 0o755);
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 60 }),
    { ...external("a", "Builder"), x: 800, y: 60 },
    add("f", "file", { path: "check.sql", label: "<b>check</b>", x: 800, y: 460 }),
    wire("a", "t"),
    wire("a", "f", { guardrail: "file_read_only" }),
  );
  bus = await startBus(scene.folders.root);
  user = await scene.openTerminal({ DBUS_SESSION_BUS_ADDRESS: bus.address });
  agent = await connectAs(scene, "a");

  await run("touch in-the-foreground");
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.setFocus(false);
  await run("touch secret-one");
  await run("touch secret-two");
  await user.sees(["[data-inbox]", "3 need you"]);
  await eventually(bus.notifications).toEqual([APPROVAL]);

  await user.setFocus(true);
  await user.press("ctrl+shift+h");
  await user.sees(["[data-inbox]", "Inbox"]);
});

test("a password prompt notifies", async () => {
  await user.setFocus(false);
  await run("./login");
  await eventually(bus.notifications).toEqual([
    APPROVAL,
    { title: "Password needed", body: "Builder’s command in Terminal asks for a password." },
  ]);
});

test("a change to a guarded file notifies, and a label stays text", async () => {
  scene.write("check.sql", "DROP TABLE orders;\n");
  await eventually(() => bus.notifications().slice(2)).toEqual([
    { title: "A guarded file changed", body: "&lt;b&gt;check&lt;/b&gt; changed while Builder was running" },
  ]);
  expect(await user.isWindowUrgent()).toBe(true);
});
