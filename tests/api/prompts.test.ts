// A run that stops at a prompt: who may answer, and what becomes of a password.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { external, folders, sharedShell, wire } from "../support/serve";

const SECRET = "hunter2-secret";

test.each([
  ["a builtin", "read -p 'Go on? ' answer; echo got $answer"],
  ["a reader with no prompt", "head -1 | sed 's/^/got /'"],
  ["a program with a line editor", `python3 -c 'import readline; print("got", input("> "))'`],
])("%s needs input, which its own agent can give", async (_, command) => {
  const { app, agent, run } = await sharedShell();
  await app.apply(external("b"), wire("b", "t"));
  const asked = await run(command);
  expect(asked).toMatchObject({ status: "needs_input", needs: "answer" });
  expect((await app.ok("runs/list"))[0].status).toBe("needs_input");
  expect((await (await app.agent("b")).refused("terminal_send", { node: "t", data: "no\r" })).code).toBe("denied");
  await agent.ok("terminal_send", { node: "t", data: "yes\r" });
  expect((await agent.ok("terminal_wait", { run: asked.run })).output).toMatch(/got yes\n$/);
});

test("a quiet run is not a prompt, and keys are refused for it and at the shell's own prompt", async () => {
  const { agent, run } = await sharedShell();
  const send = () => agent.refused("terminal_send", { node: "t", data: "touch smuggled\r" });
  expect((await send()).code).toBe("denied");
  expect((await run("printf 'Password: '; sleep 600 | cat", { wait_ms: 1000 })).status).toBe("running");
  expect((await send()).code).toBe("denied");
});

test("an agent does not answer over the human, and the human's unread keys outlive the discard", async () => {
  const { app, agent, run } = await sharedShell();
  await run("mkfifo go");
  const asked = await run("read first; read second; echo waiting; read < go");
  await app.type("t", "half");
  expect((await agent.refused("terminal_send", { node: "t", data: "x\r" })).code).toBe("busy");
  await app.type("t", "\r");
  expect((await agent.ok("terminal_wait", { run: asked.run })).status).toBe("needs_input");
  await agent.ok("terminal_send", { node: "t", data: "second\rtouch smuggled\r" });
  await app.shows("t", /^waiting/m);
  await app.type("t", "echo mine-$((6 * 7))\r");
  await app.apply({ op: "add_node", id: "u", kind: "terminal" });
  await app.type("u", "echo > go\r");
  await app.shows("t", /^mine-42$/m);
  expect((await run("ls")).output).toBe("go\n");
});

test.each([
  ["hides its echo", "read -s word"],
  ["uses getpass", `word=$(python3 -c 'import getpass; print(getpass.getpass("Key: "))')`],
  ["reads raw keys", "printf 'Passphrase: '; stty raw -echo; word=$(head -c 15 | head -c 14); stty sane"],
  ["forgets to hide it", "read -p 'Password: ' word"],
  ["asks on the line above", "echo 'Enter your password:'; read word"],
])("a password for a program that %s reaches only that program", async (_, command) => {
  const { app, agent, run } = await sharedShell(folders({ "~/.bashrc": "PS1='$ '" }));
  const events = await app.events();
  const asked = await run(`${command}; echo; echo length \${#word}`);
  expect(asked).toMatchObject({ status: "needs_input", needs: "password" });
  await expect.poll(() => events.some((event) => event.status?.run?.needs === "password")).toBe(true);
  expect((await agent.refused("terminal_send", { node: "t", data: "guess\r" })).code).toBe("denied");

  const done = agent.ok("terminal_wait", { run: asked.run }).then(async (result) => {
    // The prompt counts as new once the human starts to type at it.
    while (result.status === "needs_input") result = await agent.ok("terminal_wait", { run: asked.run });
    return result;
  });
  for (const keys of [SECRET.slice(0, 3), SECRET.slice(3), "\r"]) await app.type("t", keys);
  expect((await done).output).toContain(`length ${SECRET.length}`);
  const seen = [await done, await agent.ok("terminal_read", { node: "t", view: "full" }), events];
  await app.stop();
  const files = readdirSync(app.data, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const stored = files.map((it) => readFileSync(join(it.parentPath, it.name), "latin1"));
  expect(JSON.stringify([seen, stored]).includes(SECRET.slice(3))).toBe(false);
});

test("a password after a one-key answer is masked, and the program's next words are not", async () => {
  const { app, agent, run } = await sharedShell();
  const { run: id } = await run("read -n1 -p 'Go? '; echo; read -p 'Password: '; read -sp 'PIN: '; echo Login failed");
  for (const [keys, next] of [
    ["y", /Password:$/],
    ["topsecret\r", /PIN:$/],
    ["Log\r", /failed\n\$$/],
  ]) {
    await app.type("t", keys);
    await app.shows("t", next);
  }
  expect((await agent.ok("terminal_wait", { run: id })).output).toBe("Go? y\nPassword: *********\nPIN: Login failed\n");
});

test("a password that is cut short by a cancel reaches neither the prompt nor the agent", async () => {
  const { app, agent, run } = await sharedShell();
  const asked = await run(`bash -c 'read -sp "Password: "'`);
  await app.type("t", "hunter2-");
  await agent.ok("terminal_cancel", { run: asked.run });
  await app.shows("t", /\$$/);
  await app.type("t", "secret\r");
  await run("true");
  expect(await app.read("t")).not.toMatch(/hunter2|secret/);
});

test("keys are refused for a shell that the agent's own run opened", async () => {
  const { agent, run } = await sharedShell();
  expect((await run("sh -i")).status).toBe("needs_input");
  expect((await agent.refused("terminal_send", { node: "t", data: "ls\r" })).message).toContain("another shell");
});
