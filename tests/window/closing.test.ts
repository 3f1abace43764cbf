// Closing the desktop window, as a window manager asks for it.

import { expect, test } from "vitest";
import { add } from "../support/serve";
import { CHECK_SQL, Scene } from "./scene";
import { button, DIALOG, eventually, node } from "./user";

const FILE = node("check.sql");

const scene = new Scene();

async function hasClosed() {
  await eventually(() => scene.isOpen).toBe(false);
  await scene.quit();
}

test("text that is still being typed is saved, and with idle shells nothing is asked", async () => {
  await scene.arrange(add("t", "terminal", { x: 40, y: 40 }), add("f", "file", { path: "check.sql", x: 800, y: 40 }));
  const user = await scene.openTerminal();
  await user.click(FILE);
  await user.press("ctrl+End");
  await user.typeIn(FILE, "-- last words");
  await user.sees([FILE, "-- last words"]);
  expect(scene.read("check.sql")).toBe(CHECK_SQL);
  await user.closeWindow();
  await hasClosed();
  expect(scene.read("check.sql")).toBe(`${CHECK_SQL}-- last words`);
});

test("a running command is named first, and text that cannot be saved is kept for the next start", async () => {
  const user = await scene.openTerminal();
  await user.run("sleep 7; echo outlived; sleep 600");
  await user.sees(button("Stop"));
  await user.click(FILE);
  await user.typeIn(FILE, "mine");
  await user.sees([FILE, "mine"]);
  scene.write("check.sql", "theirs");
  await user.sees([FILE, "Conflict"]);

  await user.closeWindow();
  await user.sees([DIALOG, "is still running in Terminal"]);
  expect(await user.text(DIALOG)).not.toContain("check.sql");
  await scene.portray("close");
  await user.click(button("Cancel", DIALOG));
  // By then a window whose page had not answered would have been closed.
  await eventually(() => user.screen("Terminal")).toMatch(/^outlived/);

  await user.closeWindow();
  await user.click(button("Close", DIALOG));
  await hasClosed();
  expect(scene.read("check.sql")).toBe("theirs");
});

test("a page that hangs does not keep the window open", async () => {
  const user = await scene.openTerminal();
  await user.sees([FILE, "mine"]);
  await user.run("sleep 600");
  await user.sees(button("Stop"));
  const hang = "for (const end = Date.now() + 15000; Date.now() < end; );";
  await user.driver.executeScript(`addEventListener("keydown", () => { ${hang} }, true)`);
  await user.press("a");
  const asked = Date.now();
  await user.closeWindow();
  await eventually(() => scene.isOpen).toBe(false);
  expect(Date.now() - asked).toBeLessThan(14_000);
});
