// Each shell inside a sandbox, where its home is read-only and it is not the process that was started.
import { expect, test } from "vitest";
import { folders, sharedShell } from "../support/serve";
import { home, SHELLS } from "../support/shells";

test.each(SHELLS)("$name starts without a complaint, takes runs and answers, and survives Ctrl-C", async (shell) => {
  const history = shell.name === "zsh" ? ["HISTFILE=~/.zsh_history; SAVEHIST=9; setopt share_history"] : [];
  const { app, agent, run } = await sharedShell(folders(home(shell, ...history)), {
    shell: shell.path,
    confined: true,
  });
  expect(await run("sh -c 'echo out; exit 7'")).toMatchObject({ exit_code: 7, output: "out\n" });
  await app.type("t", "echo mine\r");
  await app.shows("t", /^mine\n\$$/m);
  expect((await app.read("t")).replace(/^PowerShell.*\n/, "")).toBe(
    "$ [Builder] sh -c 'echo out; exit 7'\nout\n$ echo mine\nmine\n$",
  );

  const asking = await run("sh -c 'read answer; echo got $answer'");
  expect(asking).toMatchObject({ status: "needs_input" });
  await agent.ok("terminal_send", { node: "t", data: "yes\r" });
  expect((await agent.ok("terminal_wait", { run: asking.run })).output).toContain("got yes");

  await app.type("t", "sleep 99\r");
  await expect.poll(() => app.status("t")).toMatchObject({ foreground: "sleep 99" });
  await app.type("t", "\x03");
  expect(await run("echo alive")).toMatchObject({ output: "alive\n" });
});
