// Opening a canvas of which the window shows only a part.

import { expect, test } from "vitest";
import { add, serve } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node } from "./user";

const scene = new Scene();
const PLACES = { far: 9000, near: 3000, shown: 100 };

test("the Terminal in sight starts first, and the others by themselves from the nearest on", async () => {
  for (const name of Object.keys(PLACES)) scene.write(`${name}/.keep`, "");
  await scene.arrange(
    ...Object.entries(PLACES).map(([id, x]) => add(id, "terminal", { label: id, cwd: id, x, y: 100 })),
  );
  // The search for agent CLIs starts a shell too, in the home folder.
  scene.write("../home/.bashrc", `PS1='$ '; [ "$PWD" = ~ ] || echo "\${PWD##*/}" | tee -a ~/started\n`);
  const user = await scene.openDesktop(scene.project);
  await user.sees([`${node("shown")} [data-status]`, "Ready"]);
  await eventually(() => scene.read("../home/started")).toBe("shown\nnear\nfar\n");
});

test("closing the window at once loses no history of a Terminal that had yet to start", async () => {
  await scene.quit();
  const before = await serve(scene.folders);
  await before.type("far", "echo ke''pt\r");
  await before.shows("far", "kept");
  await before.stop();

  // With so many before it, each slow to reach its prompt, its turn is half a minute off.
  await scene.arrange(...Array.from({ length: 100 }, (_, index) => add(`t${index}`, "terminal", { x: 4000, y: 100 })));
  scene.write("../home/.bashrc", `echo "\${PWD##*/}" >> ~/started; read -t 600\n`);
  scene.write("../home/started", "");
  await scene.openDesktop(scene.project);
  await scene.quit();
  expect(scene.read("../home/started")).not.toContain("far");
  expect(await (await serve(scene.folders)).read("far")).toContain("\nkept\n");
});
