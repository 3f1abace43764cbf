// `patchbay agent run`, against a scripted model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { chatModel, configure, DONE, refuse, use } from "../support/builtin";
import { text } from "../support/confined";
import { script, users } from "../support/monitors";
import { isAlive, program } from "../support/programs";
import { careful, folders, serve } from "../support/serve";

const shell = (command) => use("shell", { command });

async function withModel(box = folders(), ...steps) {
  const [model, temporary] = [await chatModel(), join(box.root, "tmp")];
  configure(box, model);
  model.steps.push(...steps);
  mkdirSync(temporary);
  function start(words, input = "") {
    const child = spawn(words[0], words.slice(1), { cwd: box.root, env: { ...box.env, TMPDIR: temporary } });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    const ended = Promise.all([textOf(child.stdout), textOf(child.stderr), once(child, "exit")]);
    return { child, ended: ended.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
  }
  const words = [program("patchbay"), "agent", "run", "--workspace", box.workspace, "--model", "local/small"];
  return { ...box, model, temporary, words, start, run: (...more) => start([...words, ...more]).ended };
}

test("it does the task, prints only the last answer, and leaves nothing behind", async () => {
  const box = folders({ "~/.profile": "touch ~/probed", "~/.bashrc": "touch ~/probed" });
  script(users(box, "idle.1s.sh"), "touch ~/probed");
  const looking = { words: "Let me see.", calls: [shell("echo made > file; echo printed")] };
  const { run, model, temporary } = await withModel(box, looking, "It is made.");
  expect(await run("Make a file.")).toEqual({ code: 0, stdout: "It is made.\n", stderr: "" });
  expect(text(box.workspace, "file")).toBe("made\n");
  expect(model.requests[1].results).toEqual(["printed\n[Exit code 0.]"]);
  expect(model.requests[0].tools).not.toContain("question");
  expect([readdirSync(box.data), readdirSync(temporary)]).toEqual([["config.toml", "plugins"], []]);
  expect(existsSync(join(box.home, "probed"))).toBe(false);
});

test("it works beside the app and beside itself in one workspace", async () => {
  const { run, model, ...box } = await withModel();
  const app = await serve(box);
  const bothAsk = () => vi.waitUntil(() => model.requests.length === 2 && DONE, { timeout: 30_000 });
  model.steps.push(bothAsk, bothAsk);
  expect((await Promise.all([run("One."), run("Two.")])).map((it) => it.stdout)).toEqual([`${DONE}\n`, `${DONE}\n`]);
  expect(await app.ok("sessions/list")).toEqual([]);
});

test("what would ask is refused at once, the turn goes on, and the file's rules are the agent's", async () => {
  const steps = [shell("touch asks"), use("write", { path: "asks", content: "" }), shell("mkdir allowed"), shell("ls")];
  const { run, model, root, workspace } = await withModel(careful(), ...steps);
  const rule = (permission, pattern, action) =>
    `[[rules]]\npermission = "${permission}"\npattern = "${pattern}"\naction = "${action}"\n`;
  const rules = rule("shell", "mkdir *", "allow") + rule("edit", "allowed", "allow") + rule("shell", "ls*", "deny");
  writeFileSync(join(root, "rules.toml"), rules);
  expect(await run("--rules", "rules.toml", "Try.")).toMatchObject({ code: 0, stdout: `${DONE}\n` });
  expect(model.requests.at(-1).results).toEqual([
    expect.stringMatching(/nobody is there.*`touch asks`/),
    expect.stringContaining("nobody is there"),
    "[Exit code 0.]",
    expect.stringContaining("The rule `ls*` denies it."),
  ]);
  expect(readdirSync(workspace)).toEqual(["allowed"]);
});

test("a failure exits with 1 and names its cause on stderr", async () => {
  const { run, start, root, temporary } = await withModel(folders(), refuse(401, "That key is revoked."));
  writeFileSync(join(root, "bad.toml"), "[[rules]]\npermission = 1");
  const bare = (...more) => start([program("patchbay"), "agent", "run", ...more]).ended;
  for (const [result, cause] of [
    [await run("Try."), "That key is revoked."],
    [await run("--rules", "bad.toml", "Try."), "bad.toml"],
    [await run(" "), "empty"],
    [await bare("--workspace", "nowhere", "Try."), "nowhere"],
    [await bare("--workspace", "shop", "--model", "absent/small", "Try."), "absent"],
  ]) {
    expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
  expect(readdirSync(temporary)).toEqual([]);
});

test("at --max-steps it prints what it has and fails, and --json tells the ending and the usage", async () => {
  const summary = { words: "Half done.", usage: { prompt_tokens: 5, completion_tokens: 2 } };
  const call = { calls: [shell("true")], usage: { prompt_tokens: 3, completion_tokens: 1 } };
  const { run } = await withModel(folders(), call, summary);
  const { code, stdout, stderr } = await run("--max-steps", "1", "--json", "Try.");
  expect([code, stderr]).toEqual([1, expect.stringContaining("--max-steps")]);
  expect(JSON.parse(stdout)).toMatchObject({
    answer: "Half done.",
    ending: "step_limit",
    usage: { input: 8, output: 3 },
  });
});

test("the prompt can come on stdin, the model and folder default, and an answer in two pieces is whole", async () => {
  const box = folders();
  appendFileSync(join(box.data, "config.toml"), 'model = "local/small"\n');
  const { start, model } = await withModel(box, { words: "One, ", finish: "length" }, "two.");
  const words = ["env", "-C", box.workspace, program("patchbay"), "agent", "run", "-"];
  expect(await start(words, "Count\nto two.").ended).toEqual({ code: 0, stdout: "One, two.\n", stderr: "" });
  expect(model.requests[0].text).toContain("Count\nto two.");
  expect(model.requests[0].system).toContain(box.workspace);
});

test("--plan only reads, and --confined keeps commands in the workspace", async () => {
  const { run, model, home, workspace } = await withModel(folders(), shell("touch planned"), "A plan.");
  expect(await run("--plan", "Plan.")).toMatchObject({ code: 0, stdout: "A plan.\n" });
  model.steps.push(shell("touch inside ~/outside"));
  expect(await run("--confined", "Try.")).toMatchObject({ code: 0 });
  expect([readdirSync(workspace), existsSync(join(home, "outside"))]).toEqual([["inside"], false]);
});

test.each(["SIGINT", "SIGTERM", "SIGKILL"])("%s leaves no process", async (signal) => {
  const command = "sleep 300 & a=$!; setsid sleep 300 & echo $a $! $$ > ids.part; mv ids.part ids; sleep 300";
  const { start, words, workspace, temporary } = await withModel(folders(), shell(command));
  const { child, ended } = start([...words, "Wait."]);
  await expect.poll(() => existsSync(join(workspace, "ids"))).toBe(true);
  const ids = readFileSync(join(workspace, "ids"), "utf8").trim().split(" ");
  child.kill(signal);
  if (signal === "SIGKILL") return expect.poll(() => ids.filter(isAlive)).toEqual([]);
  expect(await ended).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("aborted") });
  expect([ids.filter(isAlive), readdirSync(temporary)]).toEqual([[], []]);
});

test("a terminal is shown each call, and none of the model's escape sequences", async () => {
  const { start, words } = await withModel(
    folders(),
    shell("echo \x1b[2J"),
    use("read", { path: "no" }),
    "\x1b[31mRed",
  );
  const { stdout } = await start(["script", "-qec", `${words.join(" ")} Try.`, "/dev/null"]).ended;
  expect(stdout).toMatch(/^> shell echo {2}\[2J\r\n> read no\r\n! Error: .*\r\n\[31mRed\r\n$/);
});
