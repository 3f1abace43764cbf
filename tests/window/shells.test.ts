// Marks in shells whose line editors redraw the prompt in their own ways.

import { expect, test } from "vitest";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node, option } from "./user";

const scene = new Scene();

test.each(["zsh", "fish"])("in %s a mark is on its command's row and copies just its output", async (shell) => {
  scene.write("../home/.zshrc", "PS1=$'above\\n$ '\n");
  scene.write(
    "../home/.config/fish/config.fish",
    "set fish_greeting\nfunction fish_prompt; printf 'above\\n$ '; end\n",
  );
  await scene.quit();
  await scene.arrange(
    ...(shell === "zsh" ? [] : [{ op: "remove_node", id: "zsh" }]),
    add(shell, "terminal", { label: "Terminal", shell, x: 200, y: 100 }),
  );
  const user = await scene.openTerminal();
  await user.run("true");
  await eventually(() => user.screen("Terminal")).toBe("above\n$");
  await user.type(`printf 'one\\nno line end in ${shell}'; false\n`);
  await eventually(() => user.labels("[data-mark]")).toEqual(["You · exit 1"]);
  await eventually(() => user.screen("Terminal")).toMatch(/above\n\$$/);
  await scene.portray(shell);
  const [mark, row] = [await user.middle("[data-mark]"), await user.cell("Terminal", 0, 1)];
  expect(Math.abs(mark.y - row.y)).toBeLessThan(2);

  await user.click(mark);
  await user.click(option("Copy output"));
  await eventually(() => scene.display.clipboard()).toBe(`one\nno line end in ${shell}`);
  await user.sees(`${node("Terminal")} .xterm:focus-within`);
});
