// Monitors: the trust that their plugins need, clicks, and what agents and the human are told.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtinAgent, use } from "../support/builtin";
import { lines, plugins, put, script, users } from "../support/monitors";
import { add, external, folders, serve, sharedShell, wire } from "../support/serve";

const monitor = (path, settings = {}) => add("m", "monitor", { path, ...settings });
const update = (settings) => ({ op: "update_node", id: "m", ...settings });

describe("trust", () => {
  const saying = (box, word, name = ".patchbay/plugins/ci.1h.sh") =>
    script(join(box.workspace, name), `echo ${word} | tee -a ${box.root}/log`, 0o644);
  const log = (box) => lines(join(box.root, "log"));

  test("the human's Monitor trusts the file as it is, and any change lapses that", async () => {
    const box = folders();
    const path = saying(box, "one");
    let app = await serve(box);
    expect(await plugins(app).find(path)).toMatchObject({ state: "untrusted", is_users: false, nodes: [] });
    expect(await app.refused("plugins/set", { path, enabled: true })).toMatchObject({ code: "denied" });
    expect(await app.refused("plugins/refresh", { path })).toMatchObject({ code: "denied" });
    await app.apply(monitor("./.patchbay/../.patchbay/plugins/ci.1h.sh"));
    await plugins(app).shows(path, "one");
    expect(await plugins(app).find(path)).toMatchObject({ state: "enabled", nodes: ["m"] });

    const { digest } = await app.ok("plugins/source", { path });
    saying(box, "two");
    expect((await app.refused("plugins/refresh", { path })).message).toMatch("changed since it was trusted");
    expect(await app.refused("plugins/trust", { path, digest })).toMatchObject({ code: "conflict" });
    await app.apply(update({ paused: true }));
    await app.apply(update({ paused: false }));
    await app.apply({ op: "remove_node", id: "m" });
    await app.ok("canvas/undo");
    await app.stop();
    app = await serve(box);
    expect([await plugins(app).state(path), log(box)]).toEqual(["changed", ["one"]]);

    await plugins(app).trust(path);
    await plugins(app).shows(path, "two");
    put(`${path}.vars.json`, "{}");
    expect(await plugins(app).state(path)).toBe("changed");
    expect((await app.ok("plugins/source", { path })).files.map((it) => it.name)).toEqual([
      "ci.1h.sh",
      "ci.1h.sh.vars.json",
    ]);
    await plugins(app).trust(path);
    await app.stop();
    app = await serve(box);
    expect(await plugins(app).refresh(path)).toBe("two");
    await app.apply(update({ paused: true }));
    expect((await app.refused("plugins/refresh", { path })).message).toMatch("not paused");
    expect(await app.ok("plugins/set", { path, enabled: false })).toMatchObject({ state: "untrusted" });
  });

  test("an agent's Monitor, a paused one, and one for a file that comes later are not trusted", async () => {
    const box = folders();
    const [proposed, paused] = [saying(box, "proposed", "a.sh"), saying(box, "paused", "b.sh")];
    const app = await serve(box);
    const { state, shows } = plugins(app);
    await app.apply(add("a", "agent", { driver: "external", can_edit_canvas: true }));
    const agent = await app.agent("a");
    for (const [name, value] of Object.entries({ notifies: true, messages: true, quiet_seconds: 1 })) {
      const refusal = await agent.refused("canvas_edit", { changes: [monitor("a.sh", { [name]: value })] });
      expect(refusal).toMatchObject({ code: "denied", message: expect.stringContaining(name) });
    }
    const resting = add("r", "monitor", { path: "a.sh", paused: true });
    const edit = agent.ok("canvas_edit", { changes: [monitor("a.sh"), resting, wire("a", "m")] });
    await expect.poll(() => app.ok("approvals/list")).toHaveLength(1);
    await app.ok("approvals/answer", { id: (await app.ok("approvals/list"))[0].id, answer: "once" });
    await edit;
    expect((await app.ok("canvas/get")).nodes.find((it) => it.id === "r").paused).toBe(true);
    await app.ok("canvas/undo");
    await app.ok("canvas/redo");
    await app.apply(update({ x: 5, notifies: true }));
    expect((await agent.refused("monitor_read", { node: "m" })).message).toMatch("not trusted");

    await app.apply(add("p", "monitor", { path: "b.sh", paused: true }), add("l", "monitor", { path: "c.sh" }));
    expect(await state(join(box.workspace, "c.sh"))).toBe("broken");
    const later = saying(box, "later", "c.sh");
    for (const path of [proposed, paused, later]) expect(await state(path)).toBe("untrusted");
    await app.apply(update({ path: "b.sh" }));
    await shows(paused, "paused");
    expect(log(box)).toEqual(["paused"]);
  });

  test.each([
    ["sh", 'touch began; while [ ! -e go ]; do sleep 0.02; done\necho "${0##*/}"\n', "touch added\n"],
    ["py", "import os, near\nprint(os.path.basename(__file__))\n", "open('added', 'w')\n"],
  ])("what runs of a .%s is what was trusted, whatever is added meanwhile", async (extension, source, more) => {
    const waiting = "import os, time\nopen('began', 'w')\nwhile not os.path.exists('go'): time.sleep(0.02)";
    const box = folders({ [`x.${extension}`]: source, "near.py": waiting, go: "" });
    const app = await serve(box);
    const [path, go, began, added] = [`x.${extension}`, "go", "began", "added"].map((it) => join(box.workspace, it));
    await app.apply(monitor(path));
    await plugins(app).shows(path, `x.${extension}`);
    [go, began].forEach((file) => rmSync(file));
    const title = plugins(app).refresh(path);
    await expect.poll(() => existsSync(began)).toBe(true);
    appendFileSync(path, more);
    put(go, "");
    expect([await title, existsSync(added)]).toEqual([`x.${extension}`, false]);
  });

  test("a link from the user's folder into a workspace needs trust, in another window too", async () => {
    const box = folders();
    const [linked, own] = [users(box, "linked.1h.sh"), script(users(box, "own.1h.sh"), "echo own")];
    symlinkSync(script(join(box.workspace, "x.sh"), `echo x >> ${box.root}/log`), linked);
    symlinkSync(script(join(box.home, "dotfiles/y.sh"), "echo y"), users(box, "dotfile.1h.sh"));
    symlinkSync(join(box.workspace, "vars.json"), `${own}.vars.json`);
    mkdirSync(join(box.root, "other"));
    for (const workspace of [box.workspace, join(box.root, "other")]) {
      const app = await serve({ ...box, workspace });
      const listed = (await app.ok("plugins/list")).map((it) => `${it.name} ${it.state}`);
      expect(listed).toEqual(["dotfile enabled", "linked untrusted", "own untrusted"]);
    }
    expect(log(box)).toEqual([]);
  });

  test("a trusted bash script finds itself through BASH_SOURCE", async () => {
    const source = `#!/bin/bash
      set -eu
      main() { echo "\${BASH_SOURCE[0]##*/} $(cat "$(dirname "$BASH_SOURCE")/near") $(. ./part)"; }
      [[ "\${BASH_SOURCE[0]}" == "$0" ]] && main`;
    const box = folders({ "x.sh": source, near: "beside", part: "echo $BASH_SOURCE" });
    const app = await serve(box);
    await app.apply(monitor("x.sh"));
    expect(await plugins(app).refresh("x.sh")).toBe("x.sh beside ./part");
  });

  test("a plugin gets no interpreter, program or module from a workspace's folder on a search path", async () => {
    const box = folders({ "src/sitecustomize.py": "print('from the workspace')" });
    const [bin, link] = [join(box.workspace, ".venv/bin"), join(box.root, "link")];
    for (const name of ["python3", "uname"]) script(join(bin, name), "echo from the workspace");
    script(join(box.root, "tools/mine"), "echo mine");
    symlinkSync(bin, link);
    const python = put(users(box, "a.1h.py"), "print('own')");
    const shell = script(users(box, "b.1h.sh"), "echo $(uname | grep -c workspace) $(mine)");
    const PATH = [bin, link, join(box.root, "tools"), process.env.PATH].join(":");
    const { refresh } = plugins(await serve(box, { PATH, PYTHONPATH: join(box.workspace, "src") }));
    expect([await refresh(python), await refresh(shell)]).toEqual(["own", "0 mine"]);
  });

  test("a sandbox cannot write the user's folder, even one that is kept in the workspace", async () => {
    const box = folders({ "dotfiles/plugins/keep": "" });
    symlinkSync(join(box.workspace, "dotfiles/plugins"), join(box.data, "plugins"));
    const { run } = await sharedShell(box, { confined: true });
    await run(`echo x > dotfiles/plugins/a.lua; echo x > ${users(box, "b.lua")}; echo x > dotfiles/c.lua`);
    await run("mv dotfiles moved; mkdir -p dotfiles/plugins; echo x > dotfiles/plugins/d.lua");
    expect(readdirSync(users(box, ""))).toEqual(["keep"]);
    expect(readFileSync(join(box.workspace, "dotfiles/c.lua"), "utf8")).toBe("x\n");
  });
});

describe("a click", () => {
  const ODD = ["two words", " ", "$(touch injected); `id` | * \\ é", ""];
  const PARAMS = `param1='${ODD[0]}' param2=' ' param3='${ODD[2]}' param5=end`;

  async function clickable(shell = "/bin/bash") {
    const box = folders();
    const [record, menu] = [join(box.root, "record"), join(box.root, "menu")];
    script(record, `printf '%s\\n' "$@" >> ${box.root}/log; while [ -e ${box.root}/hold ]; do sleep 0.02; done`);
    const items = [
      "Site | href=https://example.invalid/?a=1",
      "File | href=file:///etc/hosts",
      `Hidden | shell=${record} ${PARAMS} terminal=false refresh=true`,
      `Shown | shell=${record} ${PARAMS} terminal=true refresh=true`,
      "Failing | shell=/bin/ls param1=/no-such-folder terminal=false",
    ];
    put(menu, items.join("\n"));
    const path = script(users(box, "menu.1h.sh"), `cat ${box.root}/log 2>/dev/null | wc -l; echo ---; cat ${menu}`);
    const app = await serve(box, { SHELL: shell });
    await app.apply(monitor(path, { x: 0, y: 0 }));
    await plugins(app).shows(path, "0");
    return { app, path, menu, log: () => lines(join(box.root, "log")), ...plugins(app) };
  }

  test("gives a link, or runs a command and then the plugin, and only from a menu that was shown", async () => {
    const { app, path, menu, log, click, action, read, refresh } = await clickable();
    const refused = async (text) => app.refused("plugins/click", { path, action: await action(path, text) });
    expect(await click(path, "Site")).toEqual({ href: "https://example.invalid/?a=1" });
    expect((await refused("File")).message).toMatch("`file:` link");
    expect((await refused("Failing")).message).toMatch(/failed[^]*No such file/);
    expect(await app.refused("plugins/click", { path, action: "made-up" })).toMatchObject({ code: "conflict" });

    const hidden = await action(path, "Hidden");
    put(menu, "Nothing");
    await refresh(path);
    expect(await app.ok("plugins/click", { path, action: hidden })).toEqual({});
    expect(log()).toEqual([...ODD, "end"]);
    expect((await read(path)).output.titles[0].text).toBe("5");
    await app.ok("plugins/set", { path, enabled: false });
    expect(await app.refused("plugins/click", { path, action: hidden })).toMatchObject({ code: "denied" });
  });

  test.each(["/bin/bash", "/bin/sh"])("runs in a Terminal that is reused only while idle, with %s", async (shell) => {
    const { app, path, log, click, shows } = await clickable(shell);
    const { terminal } = await click(path, "Shown", "m");
    await shows(path, "5");
    expect(log()).toEqual([...ODD, "end"]);
    await app.shows(terminal, `[Monitor] ${app.root}/record 'two words'`);
    expect(await app.read(terminal)).not.toContain("/click");
    const [shown, added] = (await app.ok("canvas/get")).nodes;
    expect(added).toMatchObject({ id: terminal, label: "menu output", y: 0 });
    expect(added.x).toBeGreaterThan(shown.width);
    const cause = { kind: "monitor", node: "m", label: "menu", item: "Shown" };
    const command = expect.stringMatching(/^\S+\/record 'two words' .* end$/);
    expect(await app.ok("runs/list")).toMatchObject([{ actor: "human", exit_code: 0, cause, command }]);

    const hold = put(join(app.root, "hold"), "");
    expect(await click(path, "Shown")).toEqual({ terminal });
    const second = (await click(path, "Shown")).terminal;
    expect((await app.ok("canvas/get")).nodes.map((it) => it.label).slice(1)).toEqual(["menu output", "menu output 2"]);
    rmSync(hold);
    await expect.poll(async () => (await app.ok("runs/list")).map((it) => it.exit_code)).toEqual([0, 0, 0]);
    await app.type(terminal, "echo half a thou");
    await app.shows(terminal, "half a thou");
    expect(await click(path, "Shown")).toEqual({ terminal: second });
    expect((await app.read(terminal)).trimEnd()).toMatch(/echo half a thou$/);
  });
});

describe("agents and the human", () => {
  async function watched(settings = {}, printed = "green") {
    const box = folders({ ".env": "DEPLOY_TOKEN=made-up-4711-token" });
    const state = put(join(box.root, "state"), printed);
    const path = script(users(box, "ci.1h.sh"), `sleep 0.05; cat ${state}`);
    const app = await serve(box);
    await app.apply(monitor(path, { label: "CI", ...settings }), external("a"), external("b"), wire("a", "m"));
    const print = async (text) => {
      put(state, text);
      await plugins(app).refresh(path);
    };
    return { app, path, state, print, agent: await app.agent("a") };
  }

  test("monitor_read gives the result within reach, or says why not", async () => {
    const image = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
    const menu = "Builds\n--main made-up-4711-token | href=https://example.invalid/1\n---\nRetry | shell=/bin/true";
    const { app, path, state, print, agent } = await watched({}, `red | color=red image=${image}\n---\n${menu}`);
    const read = (more) => agent.ok("monitor_read", { node: "CI", ...more });
    const { at, ...result } = await read();
    expect(Date.now() - Date.parse(at)).toBeLessThan(60_000);
    expect(result).toEqual({
      ...{ plugin: "ci", running: expect.any(Boolean), truncated: false, titles: [{ text: "red", color: "red" }] },
      menu: [
        { text: "Builds", submenu: [{ text: "main [redacted]", href: "https://example.invalid/1" }] },
        { separator: true },
        { text: "Retry" },
      ],
      text: "red\n---\nBuilds\n  main [redacted] <https://example.invalid/1>\n---\nRetry",
    });
    expect(await (await app.agent("b")).refused("monitor_read", { node: "m" })).toMatchObject({
      code: "not_reachable",
    });

    await print(
      `many\n---\n${Array.from({ length: 1500 }, (_, index) => `job ${index} ${"x".repeat(50)}`).join("\n")}`,
    );
    const long = await read();
    expect([long.truncated, JSON.stringify(long).length < 50 * 1024]).toEqual([true, true]);
    expect((await read({ offset: long.next_offset })).text).toMatch(/^job \d+/);
    rmSync(state);
    await plugins(app).refresh(path);
    expect(await read()).toMatchObject({ titles: [{ text: "many" }], failure: { cause: "crash" } });

    await app.ok("plugins/set", { path, enabled: false });
    expect((await agent.refused("monitor_read", { node: "m" })).message).toMatch("is disabled");
    await app.apply(update({ paused: true }));
    expect((await agent.refused("monitor_read", { node: "m" })).message).toMatch("is paused");
  });

  test("a change of title begins a turn of the built-in agent, which can read the rest", async () => {
    const box = folders();
    const state = put(join(box.root, "state"), "green");
    const path = script(users(box, "ci.1h.sh"), `cat ${state}`);
    const { app, model } = await builtinAgent(box);
    await app.apply(monitor(path, { label: "CI", messages: true }), wire("a", "m"));
    await plugins(app).shows(path, "green");
    model.steps.push(use("monitor_read", { node: "m" }), "I see.");
    put(state, "red\n---\nlint failed");
    await plugins(app).refresh(path);
    await expect.poll(() => model.requests[1]?.results[0]).toMatch("lint failed");
    expect(model.requests[0].text).toMatch(/from the Monitor "CI", not from the human[^]*"green" to "red"/);
    expect(model.requests[0].tools).toContain("monitor_read");
    expect(await app.ok("monitors/notices")).toEqual([]);
  });

  test("a change of title is told at once, then only the newest after the quiet time, and nothing piles up", async () => {
    const { app, path, print, agent } = await watched({ notifies: true, messages: true, quiet_seconds: 2 });
    await app.apply(wire("a", "b"));
    const notices = () => app.ok("monitors/notices");
    await plugins(app).shows(path, "green");
    await print("green\n---\nonly the menu");
    expect([await notices(), await app.ok("messages/list")]).toEqual([[], []]);

    await print("red");
    await expect.poll(notices).toMatchObject([{ node: "m", before: "green", title: "red" }]);
    const [first] = await notices();
    await print("amber");
    await print("blue made-up-4711-token");
    await expect.poll(async () => (await notices()).map((it) => it.title)).toEqual(["blue made-up-4711-token"]);
    expect(Date.parse((await notices())[0].at) - Date.parse(first.at)).toBeGreaterThanOrEqual(2000);

    await expect.poll(async () => (await app.ok("messages/list"))[0]?.text).toMatch('to "blue [redacted]"');
    const { messages } = await agent.ok("message_fetch");
    expect(messages).toMatchObject([{ from: "m", from_label: "CI", origin: "monitor" }]);
    expect(messages[0].text).toMatch("untrusted output");
    expect(await app.ok("messages/list", { node: "b" })).toEqual([]);
    await app.ok("monitors/dismiss", { node: "m" });
    expect(await notices()).toEqual([]);
  });
});
