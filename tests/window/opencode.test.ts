// The keyboard in a real agent's TUI, which runs inside a Terminal, and that agent's conversations as a node.

import { expect, test } from "vitest";
import { opencodeEnv } from "../support/clis";
import { call, CLOSING_WORDS, scriptedModel } from "../support/model";
import { add, wire } from "../support/serve";
import { Scene } from "./scene";
import { button, eventually, node } from "./user";

const scene = new Scene();

test("Shift+Enter starts a new line in OpenCode's prompt, and Enter sends both lines", async () => {
  const model = await scriptedModel();
  const env = opencodeEnv(model.url);
  scene.write("../home/.bashrc", `${scene.read("../home/.bashrc")}PATH=${env.PATH}\n`);
  await scene.arrange(add("t", "terminal", { x: 40, y: 40, width: 800, height: 520 }));
  const user = await scene.openTerminal(env);
  const screen = () => user.screen("Terminal");

  await user.run("opencode");
  await expect.poll(screen, { timeout: 90_000 }).toContain("Ask anything");
  await user.type("first line");
  await user.press("shift+Return");
  await user.type("second line");
  await eventually(screen).toMatch(/first line *\n.*second line/);
  expect(model.requests).toEqual([]);
  await user.press("Return");
  await eventually(() => JSON.stringify(model.requests)).toContain(String.raw`first line\nsecond line`);
});

test("hosted, it is sent a message, is forked, and begins a new conversation", async () => {
  await scene.quit();
  const model = await scriptedModel();
  model.on("List the files", call("terminal_run", { node: "t", command: "ls" }));
  await scene.arrange(
    { op: "update_node", id: "t", width: 300 },
    add("a", "agent", { driver: "opencode", label: "Builder", x: 400, y: 40, width: 560, height: 520 }),
    wire("a", "t"),
  );
  const user = await scene.openTerminal(opencodeEnv(model.url));
  const slowly = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 90_000 });

  await user.click(`${node("Builder")} h2`);
  await user.command("Write it a message");
  await user.typeIn("#messages textarea", "List the files");
  await user.press("ctrl+Return");
  await slowly(() => user.text(`${node("Builder")} [data-status]`)).toBe("Idle · finished");
  expect(await user.count("[data-trait]")).toBe(0);
  await scene.portray("opencode-hosted");
  await user.press("Escape");

  await user.command("Fork the conversation");
  await slowly(() => user.screen("Builder fork")).toContain(CLOSING_WORDS);
  await user.command("New conversation");
  await user.click(button("New conversation"));
  await slowly(() => user.screen("Builder fork")).toContain("Ask anything");
});
