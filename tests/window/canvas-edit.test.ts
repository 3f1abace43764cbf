// An agent edits the canvas, in the real window.

import { expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { connectAs } from "./agent";
import { Scene } from "./scene";
import { button, node } from "./user";

const scene = new Scene();

test("the human lets an agent edit the canvas, and reads what it asks for", async () => {
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 60, width: 400, height: 300 }),
    { ...external("a", "Builder"), x: 480, y: 60, width: 320 },
    wire("a", "t"),
  );
  const user = await scene.openTerminal();
  const agent = await connectAs(scene, "a");
  await user.click(`${node("Builder")} [data-status]`);
  await user.command("Let it edit the canvas");
  await user.sees(["li", "Builder may add, wire and arrange nodes"]);

  const editing = agent.ok("canvas_edit", {
    changes: [
      add("s", "schedule", { label: "Nightly", payload: "make test", cron: "0 3 * * *" }),
      add("b", "agent", { label: "Helper", driver: "command", command: ["cat"] }),
      ...[wire("s", "t"), wire("a", "b")],
    ],
  });
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.press("ctrl+shift+b");
  await user.sees(["article", "Builder wants to change the canvas"]);
  await user.sees(["[data-command]", 'Add Agent "Helper"']);
  await scene.portray("canvas-edit-asks");
  await user.click(button("Allow once"));
  expect((await editing).added).toHaveLength(2);
  await user.press("Escape");
  await user.sees([`${node("Nightly")} [data-runs-as]`, "Added by Builder"]);
  await scene.portray("canvas-edit-done");
  await agent.client.close();
});
