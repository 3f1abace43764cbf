// The same UI in a browser, served by `patchbay serve`.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { afterAll, expect, test } from "vitest";
import { program, Scene } from "./scene";
import { button, eventually, node, type User } from "./user";

const scene = new Scene();
let server: ChildProcess;
let address: { url: string; token: string; open: string };
let user: User;

afterAll(() => void server?.kill());

test("an empty canvas offers a Terminal, which takes keys", async () => {
  server = spawn(program("patchbay"), ["serve", scene.project, "--json"], {
    env: scene.env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  address = JSON.parse((await once(createInterface(server.stdout!), "line"))[0]);
  user = await scene.openBrowser(address.open);

  await user.click(button("Add a Terminal"));
  await eventually(() => user.screen("Terminal")).toBe("shop $");
  await user.typeIn(node("Terminal"), "seq 200000 | tail -n 150000\n");
  await eventually(() => user.screen("Terminal")).toMatch(/199999\n200000\nshop \$$/);
});

test("the token is neither in the page nor in its storage", async () => {
  const kept =
    "return JSON.stringify([document.documentElement.outerHTML, location.href, localStorage, sessionStorage, document.cookie])";
  expect(await user.driver.executeScript(kept)).not.toContain(address.token);
});

test("a node added through the API appears, and a Schedule says that it does not run", async () => {
  const changes = [{ op: "add_node", kind: "schedule", payload: "make test", cron: "0 9 * * *" }];
  const reply = await fetch(`${address.url}/api/canvas/apply`, {
    method: "POST",
    headers: { Authorization: `Bearer ${address.token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ changes }),
  });
  expect(reply.status).toBe(200);
  await user.sees(node("Schedule"));
  await user.command("Zoom to fit");
  await user.sees([node("Schedule"), "Schedules do not run in this version"]);
});

test("a reload shows the same screen", async () => {
  const before = await user.screen("Terminal");
  await user.driver.navigate().refresh();
  await eventually(() => user.screen("Terminal")).toBe(before);
});

test("the page says when the server has gone", async () => {
  server.kill();
  await once(server, "exit");
  await user.sees(["[role=alert]", "Disconnected"]);
});
