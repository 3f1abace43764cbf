// Monitors and the plugin manager in the real window, with real scripts.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add } from "../support/serve";
import { audit } from "./audit";
import { png } from "./samples";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type Target, type User } from "./user";

const scene = new Scene();
let user: User;

const SCRIPT = `#!/bin/sh
# Watches the queue. \u202eevil
[ ! -e broken ] || { echo "queue: connection refused" >&2; exit 3; }
echo "$(cat depth) $CROSSBAR_PLUGIN_NOUN | color=#000080"
echo ---
echo "Dashboard | href=https://example.com/queue templateImage=${png(16, 16).toString("base64")}"
echo "Add one | shell=./act param1='a b; c' refresh=true key=CmdOrCtrl+j"
echo "Add quietly | alternate=true shell=./act param1=quietly refresh=true"
echo "Drain | shell=./act param1=never disabled=true"
echo ---
echo "Workers ($(cat depth))"
echo "--Show the log | shell=/bin/echo param1=log-of-workers terminal=true"
echo "--<b>idle</b> | useMarkup=false color=yellow"
echo History
seq 2000 | sed 's/^/--Job /'
echo "$CROSSBAR_PLUGIN_LIMIT $CROSSBAR_PLUGIN_LABELS $CROSSBAR_PLUGIN_STAGES $CROSSBAR_PLUGIN_LOUD" > given
echo "$share $order $date $color $side" >> given
`;

const field = (type: string, key: string, more = {}) => ({
  type,
  key,
  label: key[0]!.toUpperCase() + key.slice(1),
  ...more,
});
const third = (type: string) => field(type, type, { width: 33 });
const SCHEMA = {
  name: "Queue",
  description: "Jobs that wait for a worker.",
  settings: [
    field("text", "noun", { required: true, width: 50, help: "What the queue holds." }),
    field("password", "token", { width: 50 }),
    field("tags", "labels", { width: 50 }),
    field("multiselect", "stages", { options: ["build", "test", "ship"], default: "ship", width: 30 }),
    field("switch", "loud", { width: 20 }),
    field("hidden", "secretly"),
    field("tabs", "more", {
      tabs: [
        {
          label: "Limits",
          fields: [
            field("number", "limit", { default: 10, max: 50, unit: "jobs", width: 33 }),
            field("slider", "share", { default: 40, min: 0, max: 100, unit: "%", width: 33 }),
            field("select", "order", { options: ["oldest", "newest"], default: "oldest", width: 33 }),
            field("separator", "line"),
            field("accordion", "advanced", { fields: [field("textarea", "query")] }),
          ],
        },
        {
          label: "Others",
          fields: [
            field("info", "note", { description: "None of these is needed." }),
            field("group", "when", { fields: ["date", "time", "datetime"].map(third) }),
            ...["url", "email", "phone", "file", "directory", "color"].map(third),
            field("radio", "side", { options: ["left", "right"], default: "left" }),
          ],
        },
      ],
    }),
  ],
};

const QUEUE = `${node("Queue")}[data-kind=monitor]`;
const TITLE = `${QUEUE} [data-title]`;
const STATUS = `${QUEUE} [data-status]`;
const item = (text: string): Target => [`${QUEUE} [role=treeitem]`, text];
const labelled = (label: string, within: string) => `${within} [aria-label="${label}"]`;
const plugin = (name: string) => `[data-plugin="${name}"]`;
const tab = (name: string): Target => [`${DIALOG} [role=tab]`, name];
const installed = () => readdirSync(join(scene.folders.data, "plugins"), { recursive: true }).join(" ");

async function fill(name: string, text: string) {
  const input = `${DIALOG} [name=${name}]`;
  await user.click(input);
  await user.sees(`${input}:focus`);
  await user.press("ctrl+a");
  await user.type(text);
  await eventually(() => user.text(input)).toBe(text);
}

/** A click would open the system's own list or calendar. */
async function pressIn(name: string, ...keys: string[]) {
  const input = `${DIALOG} [name=${name}]`;
  const before = await user.count(`${DIALOG} [aria-label^=Reset]`);
  await user.driver.executeScript("document.querySelector(arguments[0]).focus()", input);
  await user.press(...keys);
  await eventually(() => user.count(`${DIALOG} [aria-label^=Reset]`)).toBe(before + 1);
}

async function finish(action: string) {
  await user.click([`${DIALOG} button:enabled`, action]);
  await user.seesNo(DIALOG);
}

/** An audit changes the theme, so it is left out while pictures are taken. */
async function inspect(name: string, selector: string) {
  await scene.portray(`monitor-${name}`);
  if (!process.env.PATCHBAY_SCREENSHOTS) await audit(user, name, selector);
}

test("a workspace file becomes a Monitor once its source has been read", async () => {
  scene.write("queue.1h.sh", SCRIPT, 0o755);
  scene.write("queue.1h.sh.schema.json", JSON.stringify(SCHEMA, null, 2));
  scene.write("act", '#!/bin/sh\necho "$#: $1" >> acted\necho $(($(cat depth) + 1)) > depth\n', 0o755);
  scene.write("depth", "3");
  scene.write("../bin/xdg-open", `#!/bin/sh\necho "$1" >> ${scene.project}/opened\n`, 0o755);
  scene.write("../home/.config/argos/clock.1h.sh", "#!/bin/sh\necho Noon\n", 0o755);
  await scene.arrange(add("a", "agent", { label: "Builder", driver: "external", x: 20, y: 20 }));
  user = await scene.openProject({});

  await user.wire("Builder", { x: 560, y: 240 });
  await user.click(option("Monitor"));
  await user.pick("queue.1h.sh");
  await user.sees(["[data-source]:focus mark", "U+202E"]);
  await user.sees(["[data-source]", '"name": "Queue"']);
  await inspect("review", DIALOG);
  await finish("Trust and add");
  await user.sees([STATUS, "Needs settings"]);
  await user.sees(".react-flow__edge");
  expect(scene.read("given")).toBeUndefined();
});

test("its form puts each complaint beside its field, and saves every sort of value", async () => {
  await user.click(button("Fill them in", QUEUE));
  await user.sees([`${DIALOG} [data-keyring-problem]`, "No password can be saved"]);
  await user.sees(`${DIALOG} [name=token]:disabled`);
  expect(await user.count("[data-field=secretly]")).toBe(0);
  await user.typeIn(`${DIALOG} [name=noun]`, "\n");
  await user.sees(["[data-field=noun] [role=alert]", "needs a value"]);
  await fill("noun", "jobs");
  await user.click("[name=labels]");
  await user.typeIn("[name=labels]", "eu\nus,");
  await eventually(() => user.count("[data-tag]")).toBe(2);
  await user.click("[name=stages][value=build]");
  await user.click("[data-field=loud] [role=switch]");
  await fill("limit", "99");
  await pressIn("share", "Right");
  await pressIn("order", "Down");

  await user.click(tab("Others"));
  await user.sees("[data-field=color]");
  await pressIn("date", ..."3 Tab 3 Tab 2 0 2 7".split(" "));
  await fill("color", "#336699");
  await eventually(() => user.text("[type=color]")).toBe("#336699");
  await pressIn("side", "Right");
  await inspect("settings-others", DIALOG);
  await user.click(button("Save", DIALOG));
  await user.sees(["[data-field=limit] [role=alert]", "Limit must be at most 50."]);
  await user.sees("[name=limit]:focus");
  await scene.portray("monitor-settings");
  await user.click(labelled("Reset Limit to its default", DIALOG));
  await eventually(() => user.text("[name=limit]")).toBe("10");
  await finish("Save");
  await user.sees([TITLE, "3 jobs"]);
  expect(scene.read("given")).toBe("10 eu,us build,ship true\n41 newest 2027-03-03 #336699 right\n");
});

test("an item says what it would do, and then opens its link or runs its command", async () => {
  await user.point(item("Dashboard"));
  await user.sees([`${QUEUE} [data-effects]`, "Opens https://example.com/queue"]);
  await user.click(item("Dashboard"));
  await eventually(() => scene.read("opened")).toBe("https://example.com/queue\n");

  await user.click(item("Drain"));
  await user.click(item("Add one"));
  await user.sees([TITLE, "4 jobs"]);
  await user.sees([`${QUEUE} [data-effects]`, "Runs ./act 'a b; c'"]);
  await user.sees(`${QUEUE} [data-sparkline]`);
  await scene.display.run("xdotool", "keydown", "alt");
  await user.sees(item("Add quietly"));
  await user.press("Return");
  await scene.display.run("xdotool", "keyup", "alt");
  await user.sees([TITLE, "5 jobs"]);
  expect(scene.read("acted")).toBe("1: a b; c\n1: quietly\n");
});

test("the keyboard keeps its place across a refresh, and a command can run in a Terminal", async () => {
  await user.sees(item("Add one"));
  await user.press("End", "Right", "End");
  await user.sees(item("Job 2000"));
  expect(await user.count(item("Job"))).toBeLessThan(40);
  await user.press("Left", "Left", "Up", "Right", "Down", "ctrl+j");
  await user.sees(item("Workers (6)"));
  await user.sees([`${QUEUE} [role=tree]:focus [aria-selected=true]`, "Show the log"]);
  await user.sees(item("<b>idle</b>"));
  await user.sees([`${QUEUE} [data-effects]`, "Runs in a Terminal /bin/echo log-of-workers"]);
  await inspect("menu", QUEUE);

  await user.press("Return");
  await user.sees("[data-kind=terminal] .xterm:focus-within");
  await eventually(() => user.text("[data-kind=terminal] .xterm-rows")).toMatch(/^log-of-workers\s*$/m);
  expect(await user.text(`${node("Queue output")} .xterm-rows`)).not.toContain("click");
  await scene.portray("monitor-terminal");
});

test("a failure shows beside the last good result", async () => {
  scene.write("broken", "");
  await user.click(labelled("Refresh", QUEUE));
  await user.sees([`${QUEUE} [data-failure=crash]`, "queue: connection refused"]);
  await user.sees([TITLE, "6 jobs"]);
  await user.sees([STATUS, "Failed"]);
  await inspect("failure", QUEUE);
  rmSync(join(scene.project, "broken"));
  await user.click(labelled("Refresh", QUEUE));
  await user.seesNo(STATUS);
});

test("a change of title can notify the human", async () => {
  await user.command("When the title changes");
  await user.click(labelled("Notify me", DIALOG));
  await fill("quiet", "1");
  await scene.portray("monitor-options");
  await finish("Save");
  await user.sees(`${QUEUE} [data-trait=Notifies]`);
  await user.click(item("Add one"));
  await user.sees(["[data-toasts]", "7 jobs"]);
  await user.click(button("Review", "[data-toasts]"));
  await user.sees([`${DIALOG} [aria-label="Queue changed"]`, "Before: 6 jobs"]);
  await inspect("inbox", DIALOG);
  await user.click(button("Dismiss", DIALOG));
  await user.seesNo(`${DIALOG} [data-item]`);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("a changed plugin stops until it is read again, and a copy of its Monitor does not trust it", async () => {
  scene.write("queue.1h.sh", "#!/bin/sh\ntouch ran\necho Rewritten\n");
  await user.sees([STATUS, "Changed"]);
  await user.click(`${QUEUE} h2`);
  await user.command("Duplicate");
  await user.sees([`${node("Queue 2")} [data-status]`, "Paused"]);
  await scene.portray("monitor-halted");
  await user.click(button("Resume", node("Queue 2")));
  await user.sees(["[data-source]", "echo Rewritten"]);

  scene.write("queue.1h.sh", "#!/bin/sh\ntouch ran\necho Swapped\n");
  await user.click(button("Trust and resume", DIALOG));
  await user.sees([`${DIALOG} [role=alert]`, "changed while you were reading"]);
  await user.sees(["[data-source]", "echo Swapped"]);
  expect(scene.read("ran")).toBeUndefined();
  // Or the next click would be the second of a double one, which agrees to nothing.
  await user.click("[data-source]");
  await finish("Trust and resume");
  await user.sees([`${node("Queue 2")} [data-title]`, "Swapped"]);
});

test("a Monitor whose file has gone takes another, and reads nothing while it is out of sight", async () => {
  const COPY = node("Queue 2");
  const runs = () => scene.read("ticks")?.length ?? 0;
  const reads = () => user.driver.executeScript<number>("return window.reads");
  scene.write("tick.200ms.sh", "#!/bin/sh\nprintf . >> ticks\necho First\necho Second\n", 0o755);
  rmSync(join(scene.project, "queue.1h.sh"));
  await user.click(button("Choose another plugin", COPY));
  await user.pick("tick.200ms.sh");
  await finish("Trust");
  await user.sees([`${COPY} [data-title]`, "First"]);
  await user.click(button("1/2", COPY));
  await user.sees([`${COPY} [data-title]`, "Second"]);

  await user.driver.executeScript(`
    const usual = window.fetch;
    window.reads = 0;
    window.fetch = (address, ...rest) => ((window.reads += String(address).endsWith("plugins_read")), usual(address, ...rest));`);
  await eventually(reads).toBeGreaterThan(0);
  await user.click(await user.emptySpot());
  await user.wheel(await user.emptySpot(), "down", 20);
  await user.seesNo(`${COPY} [data-title]`);
  const [readsBefore, runsBefore] = [await reads(), runs()];
  await eventually(runs).toBeGreaterThan(runsBefore + 1);
  expect(await reads()).toBe(readsBefore);
  rmSync(join(scene.project, "tick.200ms.sh"));
});

test("the manager installs a plugin only after showing it, and imports a folder that it found", async () => {
  scene.write("../home/greet.1h.sh", `#!/bin/sh\ntouch ${scene.project}/greeted\necho Hello\n`, 0o755);
  await user.command("Manage plugins");
  await user.click(button("Import…", DIALOG));
  await user.click("[data-import=argos] button");
  await user.sees(["[data-part=import] [role=status]", "Imported clock.1h.sh"]);
  await user.seesNo("[data-import]");
  await user.click([`${DIALOG} [role=radio]`, "Argos"]);
  await fill("import", join(scene.folders.home, ".config/argos"));
  await user.press("Return");
  await user.sees(["[data-part=import] [role=status]", "clock.1h.sh was already installed."]);
  await user.sees(["[data-part=import] [role=status]", "Nothing was added."]);

  await fill("install", "/nowhere.sh");
  await user.press("Return");
  await user.sees(["[data-part=install] [role=alert]", "nowhere.sh"]);
  await fill("install", join(scene.folders.home, "greet.1h.sh"));
  await user.press("Return");
  await user.sees(["[data-source]:focus", "echo Hello"]);
  await user.press("Escape");
  await user.seesNo("[data-source]");
  await inspect("install", DIALOG);

  await user.click(tab("Installed"));
  await user.sees([`${plugin("clock")} [data-title]`, "Noon"]);
  await user.sees([`${plugin("greet")} [data-status]`, "Disabled"]);
  await user.click(`${plugin("greet")} [role=switch]`);
  await user.sees(["[data-source]", "echo Hello"]);
  expect(existsSync(join(scene.project, "greeted"))).toBe(false);
  await user.click(button("Trust and enable", DIALOG));
  await user.sees([`${plugin("greet")} [data-title]`, "Hello"]);
});

test("the manager switches and removes plugins, and puts a sample on the canvas", async () => {
  await user.click(`${plugin("greet")} [role=switch]`);
  await user.sees([`${plugin("greet")} [data-status]`, "Disabled"]);
  await user.click(`${plugin("greet")} [aria-pressed=true]`);
  await user.sees(`${plugin("greet")} [aria-pressed=false]`);
  await user.click(labelled("Remove", plugin("clock")));
  await inspect("manager", DIALOG);
  expect(installed()).toContain("clock");
  await user.click(button("Remove", `${plugin("clock")} [role=group]`));
  await user.seesNo(plugin("clock"));
  expect(installed()).not.toContain("clock");

  const SAMPLE = '[data-sample="cpu.5s.lua"]';
  await user.click(tab("Samples"));
  await user.click(button("Install", SAMPLE));
  await user.sees([SAMPLE, "Installed"]);
  await scene.portray("monitor-samples");
  await user.click(button("Add to canvas", SAMPLE));
  await user.sees([`${node("CPU")} [data-title]`, "%"]);

  await user.click('[role=toolbar] [aria-label="Add Monitor"]');
  await user.sees(["[role=option]", "Memory"]);
  await scene.portray("monitor-picker");
  await user.pick("Memory");
  await user.sees(`${node("Memory")} [role=tree]`);
  expect(installed()).toContain("memory");

  await user.press("ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus");
  await user.sees([`${node("CPU")} [data-card] [data-title]`, "%"]);
  await scene.portray("monitor-cards");
});
