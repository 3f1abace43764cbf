// The inbox and the rules editor, in the real window.

import { expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { connectAs } from "./agent";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node } from "./user";

const scene = new Scene();
let user, agent;
const run = (command, more = { wait_ms: 0 }) => agent.ok("terminal_run", { node: "t", command, ...more });
const wait = ({ run: id }) => agent.ok("terminal_wait", { run: id });

test("a command that asks calls the human, who sees all of it and answers by keyboard", async () => {
  scene.write("../data/config.toml", "");
  scene.write("Makefile", "test:\n\t@echo passed\n");
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 60 }),
    { ...external("a", "Builder"), x: 800, y: 60 },
    wire("a", "t"),
  );
  user = await scene.openTerminal();
  agent = await connectAs(scene, "a");
  await user.setFocus(false);
  const [tests, hidden] = [await run("make test"), await run("touch '<b>a\u202e\rb'")];
  await user.sees([`${node("Builder")} [data-status]`, "Needs your approval"]);
  await user.sees(["[data-inbox]", "2 need you"]);
  await eventually(() => user.isWindowUrgent()).toBe(true);
  await scene.portray("asking");

  await user.setFocus(true);
  await user.press("ctrl+shift+b");
  await user.sees(["article:focus [data-project]", "make test *"]);
  await user.sees(["[data-command]", "touch '<b>aU+202EU+000Db'"]);
  await scene.portray("inbox");
  await user.press("Tab", "Tab", "Tab", "Tab");
  await user.sees(["[data-project] button:focus", "Allow these"]);
  await user.press("Return");
  expect(await wait(tests)).toMatchObject({ exit_code: 0, output: "passed\n" });

  // The keyboard does not move on to the next question by itself.
  await eventually(() => user.count("article")).toBe(1);
  await user.press("ctrl+Return", "Down");
  await user.sees("article:focus");
  await user.type("why that name?\n");
  expect((await agent.refused("terminal_wait", { run: hidden.run })).message).toContain("why that name?");
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("a rule is tried before it is saved, and then holds", async () => {
  await user.command("Rules for agents");
  await user.click(button("Add a rule"));
  await user.sees("[data-rule] [aria-label=Pattern]:focus");
  await user.type("git push *");
  await user.sees('[data-rule] [value="git push *"]');
  await user.click(button("Deny", "[data-rule]"));
  await user.click(`${DIALOG} input[aria-label="Try a command"]`);
  await user.type("make test && cat .env && git -C . push");
  await user.sees([`${DIALOG} output`, "Deny"]);
  await user.sees([`${DIALOG} li`, "It may hold secrets."]);
  await scene.portray("rules");
  await user.click('[aria-label="Ask again about make test *"]');
  await user.seesNo('[aria-label="Ask again about make test *"]');
  await user.click(button("Save"));
  await user.seesNo(DIALOG);
  expect((await agent.refused("terminal_run", { node: "t", command: "git push" })).code).toBe("denied");
});

test("one key stops everything", async () => {
  const [running, asking] = [await run("sleep 600", { wait_ms: 1000 }), await run("make test")];
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.press("ctrl+shift+h");
  expect((await wait(running)).status).toBe("cancelled");
  expect((await agent.refused("terminal_wait", { run: asking.run })).message).toContain("stopped everything");
  await user.sees(["[data-inbox]", "Inbox"]);
  await agent.client.close();
});
