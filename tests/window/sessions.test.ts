// A chat's conversations in the real window.

import { readdirSync } from "node:fs";
import { test } from "vitest";
import { builtin, chatModel, configure, driving, use } from "../support/builtin";
import { serve } from "../support/serve";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option } from "./user";

const scene = new Scene();
const BUILDER = node("Builder");
const BAR = `${BUILDER} [data-sessions]`;
const row = (text) => [`${DIALOG} [data-session]`, text];

test("conversations are listed as trees, and searched, opened, renamed, cloned, exported and deleted", async () => {
  const model = await chatModel();
  configure(scene.folders, model);
  await scene.arrange(builtin("a", { label: "Builder", x: 20, y: 20, width: 560, height: 520 }));
  const app = await serve(scene.folders);
  const { turn, session } = driving(app, "a", model);
  await turn("Speed up the orders query", "An index would do it.");
  await turn("Add the index", use("subagent", { task: "Find the schema" }), "In app.db.", "Added.");
  await app.ok("sessions/fork", { id: (await session()).id, message: 1 });
  await turn("Try a cache instead", "A cache would go stale.");
  await app.ok("sessions/create", { node: "a" });
  await turn("Write the release notes", "Kettles boil sooner.");
  await app.stop();

  const user = await scene.openDesktop(scene.project);
  async function act(name) {
    await user.click(`${BAR} [aria-label^="Actions for"]`);
    await user.click(option(name));
  }
  await user.click(button("Write the release notes", BAR));
  await user.sees(row("Branch after message 2: Try a cache instead"));
  await scene.portray("sessions-list");
  await audit(user, "the conversations", DIALOG);
  await user.click(row("Subagent"));
  await user.sees([BUILDER, "In app.db."]);
  await scene.portray("sessions-subagent");
  await user.click(`${BAR} [aria-label=Back]`);
  await user.click(button("Go on here", BAR));
  await user.seesNo(button("Go on here", BAR));

  await user.click(`${BAR} [aria-label="Branch 1 of 2"]`);
  await user.typeIn(`${DIALOG} input`, "STALE");
  await eventually(() => user.count(`${DIALOG} [data-session]`)).toBe(1);
  await user.press("Down", "Return");
  await user.sees([BUILDER, "A cache would go stale."]);

  await act("Rename");
  await user.typeIn(`${DIALOG} input`, "The <b>cache</b>");
  await user.press("Return");
  await user.sees([BAR, "The <b>cache</b>"]);
  await act("Clone");
  await user.sees(`${BAR} [aria-label="Branch 3 of 3"]`);
  await act("Export as Markdown");
  await eventually(() => readdirSync(scene.folders.env.HOME).join()).toMatch(/The bcacheb conversation .*\.md/);
  await act("Delete");
  await user.click(button("Delete", DIALOG));
  await user.click(button("New conversation", BAR));
  await eventually(() => user.count(`${DIALOG} [data-session]`)).toBe(4);
});
