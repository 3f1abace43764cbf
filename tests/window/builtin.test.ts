// The built-in agent's node in the real window.

import { expect, test } from "vitest";
import { builtin, chatModel, configure, refuse, use } from "../support/builtin";
import { Scene } from "./scene";
import { button, eventually, node } from "./user";

const scene = new Scene();
const BUILDER = node("Builder");
const COMPOSER = "#messages textarea";

test("its node takes a message, shows the turn, asks its question and says why a turn failed", async () => {
  const model = await chatModel();
  configure(scene.folders, model);
  await scene.arrange(builtin("a", { label: "Builder", x: 20, y: 20, width: 520, height: 360 }));
  const user = await scene.openDesktop(scene.project);
  const statusIs = (text) => eventually(() => user.text(`${BUILDER} [data-status]`)).toContain(text);
  async function send(text, ...steps) {
    model.steps.push(...steps);
    await user.click(button("Write it a message", BUILDER));
    await user.typeIn(COMPOSER, text);
    await eventually(() => user.text(COMPOSER)).toContain(text);
    await user.press("ctrl+Return");
  }
  await statusIs("Idle");
  await scene.portray("builtin-empty");

  const question = use("question", {
    text: "Delete the <b>orphaned</b> orders?",
    options: ["Delete them", "Keep them"],
  });
  await send("Tidy the orders", use("read", { path: "check.sql" }), question, "I left them as they are.");
  await statusIs("Needs you: it asks a question");
  await user.sees([BUILDER, "Delete the <b>orphaned</b> orders?"]);
  await scene.portray("builtin-asks");
  await user.click(button("Keep them"));
  await user.sees([BUILDER, "I left them as they are."]);
  expect(model.requests.at(-1).results.at(-1)).toBe("The human answered: Keep them");

  await send("Once more", refuse(401, "Incorrect API key"));
  await user.sees([BUILDER, "Incorrect API key"]);
  await statusIs("the turn failed");
  await scene.portray("builtin-failed");
});
