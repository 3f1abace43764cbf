// The desktop app lets a browser into its workspace, and its own page connects to nothing.

import { spawnSync } from "node:child_process";
import { hostname } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { audit } from "./audit";
import { expectNoWayOut } from "./outside";
import { Scene } from "./scene";
import { Thumb } from "./thumb";
import { button, DIALOG, eventually, option } from "./user";

const scene = new Scene();
const ADDRESS = /^http:\/\/127\.0\.0\.1:\d+\/join#patchbay_\w{64}$/;

const redeem = (address) => {
  const { origin, hash } = new URL(address);
  return fetch(`${origin}/global/join`, { method: "POST", body: JSON.stringify({ key: hash.slice(1) }) });
};

test("an address is off the screen until asked for, and lets one browser into the live workspace", async () => {
  scene.write("../bin/xdg-open", `#!/bin/sh\nprintf %s "$1" > ${scene.project}/opened\n`, 0o755);
  await scene.arrange({ op: "add_node", id: "t", kind: "terminal" });
  const user = await scene.openTerminal({ USER: "ada lovelace", PATCHBAY_LOG: "debug" });
  await user.click("header h1");
  await user.click(option("Open in a browser"));
  await user.sees([DIALOG, "can run any command as you"]);

  await user.click(button("Copy an address"));
  await eventually(() => scene.display.clipboard()).toMatch(ADDRESS);
  const copied = await scene.display.clipboard();
  await user.click(button("Open in the browser"));
  await eventually(() => scene.read("opened")).toMatch(ADDRESS);
  expect(await user.driver.getPageSource()).not.toContain("patchbay_");
  const { port } = new URL(copied);
  expect(await user.text("[data-tunnel]")).toBe(`ssh -N -L ${port}:127.0.0.1:${port} 'ada lovelace@${hostname()}'`);
  await scene.portray("remote-hidden");

  await user.click(button("Show with a QR code"));
  await eventually(() => user.text("[data-address]")).toMatch(ADDRESS);
  const shown = await user.text("[data-address]");
  await user.screenshot(`${scene.folders.root}/code.png`);
  expect(await scene.display.run("zbarimg", "-q", "--nodbus", "--raw", `${scene.folders.root}/code.png`)).toBe(shown);
  await scene.portray("remote-shown");
  await audit(user, "the address", DIALOG);
  await user.press("Escape");
  expect([(await redeem(copied)).status, (await redeem(copied)).status]).toEqual([200, 401]);

  const thumb = await Thumb.start();
  onTestFinished(() => thumb.stop());
  await thumb.driver.get(copied);
  await thumb.sees(["#root", "This address was used already"]);
  await thumb.driver.get(shown);
  await thumb.tap("[data-row=t]");
  const rows = await user.count(".xterm-rows > div");
  await thumb.tap("[data-screen]");
  await thumb.typeIn(".xterm", "echo from the phone\n");
  await eventually(() => user.screen("Terminal")).toContain("\nfrom the phone\n");
  expect(await user.count(".xterm-rows > div")).toBe(rows);
  expect(await thumb.driver.getCurrentUrl()).toBe(shown.split("#")[0]);
  await thumb.driver.navigate().refresh();
  await eventually(() => thumb.screen("Terminal")).toContain("\nfrom the phone\n");

  expect(spawnSync("grep", ["-rqE", "patchbay_[0-9a-f]{64}", scene.folders.data]).status).toBe(1);
});

test("at its least width the window keeps its canvas, and all of its top bar", async () => {
  const { user } = scene;
  await user.resize(640, 420);
  await user.sees(".react-flow");
  const last = await user.box("#root header > button:last-child");
  await scene.portray("narrow-window");
  expect(last.x + last.width).toBeLessThanOrEqual(640);
});

test("the window's page can reach no other server", () => expectNoWayOut(scene.user));
