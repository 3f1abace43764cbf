// The tray as a desktop sees it over D-Bus, and closing the window with and without one.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { program, REPOSITORY } from "../support/programs";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { startBus } from "./bus";
import { Scene } from "./scene";
import { find, labels, startTrayHost, type TrayHost } from "./tray-host";
import { button, DIALOG, eventually, node, type User } from "./user";

const scene = new Scene();
let bus: Awaited<ReturnType<typeof startBus>>;
let tray: TrayHost;
let user: User;
let agent: Agent;

afterAll(() => Promise.all([agent?.client.close(), tray?.stop(), bus?.stop()]));

const SHOP = "shop — Patchbay";
const inRoot = (name: string) => join(scene.folders.root, name);
const redSquare = (size: number) =>
  execFileSync("convert", ["-size", `${size}x${size}`, "xc:red", "-strip", "png:-"]).toString("base64");
const colourOf = (png: string) =>
  String(
    execFileSync("convert", ["png:-", "-format", "%[hex:p{0,0}]", "info:"], { input: Buffer.from(png, "base64") }),
  );

const queue = () => `#!/bin/sh
[ ! -e ${inRoot("broken")} ] || exit 3
echo "$(cat ${inRoot("depth")}) waiting | iconName=mail-unread"
cat <<'END'
---
my_queue & <b>co</b> | useMarkup=false
Workers
--Restart | shell=/usr/bin/touch param1="${inRoot("re started")}" terminal=false
--Logs | shell=/bin/echo param1=from-the-tray terminal=true
---
Dashboard | href=http://127.0.0.1:1/queue image=${redSquare(8)}
Staging | href=http://127.0.0.1:1/staging alternate=true
Drain | shell=/bin/true disabled=true templateImage=${redSquare(8)}
Poster | image=${redSquare(600)} iconName=/nowhere/poster.png
END
`;

/** It counts its runs, and prints more than a tray can hold. */
const flood = () => `#!/bin/bash
echo >> ${inRoot("runs")}
printf 'run %s\\n---\\nnul\\0tab\\there\\n' $(wc -l < ${inRoot("runs")})
for depth in {0..16}; do echo "\${dashes}level $depth"; dashes+=--; done
seq 600
`;

const isVisible = () =>
  scene.display.run("xdotool", "search", "--onlyvisible", "--name", "^shop ").then(Boolean, () => false);

const call = (name: string, body: object) =>
  user.driver.executeScript("return __TAURI_INTERNALS__.invoke(...arguments)", name, body);

async function closeToTray() {
  await user.closeWindow();
  await eventually(isVisible).toBe(false);
}

function launch(folder: string) {
  const env = Object.entries({ ...scene.env, DBUS_SESSION_BUS_ADDRESS: bus.address });
  return scene.display.start("/usr/bin/env", ...env.map((it) => it.join("=")), program("patchbay-desktop"), folder);
}

/** The colours of an icon's pixels, at every size. */
async function inks(title: string, portrait: string) {
  const colours = new Set<string>();
  for (const { size, argb } of await tray.pixmaps(title)) {
    for (let at = 0; at < argb.length; at += 4) if (argb[at]) colours.add(argb.toString("hex", at + 1, at + 4));
    if (!process.env.PATCHBAY_SCREENSHOTS) continue;
    const file = join(REPOSITORY, "tests/artifacts", `tray-${portrait}-${size}.png`);
    const input = argb.map((_, at) => argb[at - (at % 4) + ((at + 1) % 4)]!);
    mkdirSync(join(file, ".."), { recursive: true });
    execFileSync("convert", ["-size", `${size}x${size}`, "-depth", "8", "rgba:-", file], { input });
  }
  return [...colours];
}

test("a tray that starts after the window gets the agents, the inbox and the plugins", async () => {
  scene.write("../data/config.toml", "");
  scene.write("../depth", "3");
  scene.write("../bin/xdg-open", `#!/bin/sh\necho "$1" >> ${inRoot("opened")}\n`, 0o755);
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 40, y: 60 }),
    { ...external("a", "night_owl"), x: 4000, y: 60 },
    add("m", "monitor", { label: "Queue", path: inRoot("data/plugins/queue.1h.sh"), x: 800, y: 60 }),
    add("s", "schedule", { label: "Yearly", payload: "true", cron: "0 0 29 2 *", paused: true, x: 800, y: 500 }),
    wire("a", "t"),
    wire("s", "t"),
    { op: "update_node", id: "s", paused: false },
  );
  scene.write("../data/plugins/queue.1h.sh", queue(), 0o755);
  scene.write("../data/plugins/flood.1h+.sh", flood(), 0o755);
  bus = await startBus(scene.folders.root);
  user = await scene.openTerminal({ DBUS_SESSION_BUS_ADDRESS: bus.address });
  tray = await startTrayHost(bus.address);

  await eventually(() => tray.menu(SHOP)).toEqual([
    "(shop)",
    "Show window",
    "---",
    "night_owl: Not connected",
    "Inbox",
    "---",
    "flood · run 1",
    "queue · 3 waiting",
    "---",
    "Quit",
  ]);
  const { children, ...heading } = find((await tray.icon(SHOP)).menu, "queue");
  expect(heading["icon-name"]).toBe("mail-unread");
  expect(labels(children)).toEqual([
    "(my_queue & <b>co</b>)",
    "Workers",
    "---",
    "Dashboard",
    "⌥ Staging",
    "(Drain)",
    "(Poster)",
    "---",
    "Refresh",
  ]);
  expect(["Dashboard", "Drain"].map((it) => colourOf(find(children, it)["icon-data"]))).toEqual([
    "FF0000FF",
    "1C1C1CFF",
  ]);
  expect([find(children, "Poster")["icon-data"], find(children, "Poster")["icon-name"]]).toEqual(["", undefined]);
});

test("a menu that would break the bus is cut short, and says so", async () => {
  const menu = await tray.menu(SHOP, "flood");
  expect(menu[0]).toMatch(/^\(nul.?tab +here\)$/);
  expect(menu.length).toBeLessThan(510);
  const levels = [...Array(10).keys()].map((depth) => `level ${depth}`);
  expect(await tray.menu(SHOP, "flood", ...levels)).toEqual(["(level 10)"]);
  expect(menu.slice(-2)).toEqual(["(The rest does not fit in the tray)", "Refresh"]);
});

test("clicks run commands, open links and refresh, and a failure shows beside the last result", async () => {
  await tray.click(SHOP, "queue", "Workers", "Restart");
  await eventually(() => scene.read("../re started")).toBe("");
  await tray.click(SHOP, "queue", "⌥ Staging");
  await eventually(() => scene.read("../opened")).toBe("http://127.0.0.1:1/staging\n");

  scene.write("../depth", "4");
  await tray.open(SHOP);
  await eventually(() => tray.menu(SHOP)).toContain("flood · run 2");
  expect(await tray.menu(SHOP)).toContain("queue · 3 waiting");

  scene.write("../broken", "");
  await tray.click(SHOP, "queue", "Refresh");
  await eventually(() => tray.menu(SHOP)).toContain("⚠ queue · 3 waiting");
  expect((await tray.menu(SHOP, "⚠ queue")).slice(0, 3)).toEqual([
    expect.stringMatching(/^\(.*\b3\b.*\)$/),
    "---",
    "(my_queue & <b>co</b>)",
  ]);
  rmSync(inRoot("broken"));
  await tray.click(SHOP, "⚠ queue", "Refresh");
  await eventually(() => tray.menu(SHOP)).toContain("queue · 4 waiting");
});

test("a workspace's plugin is there while its Monitor runs, and any can be left out", async () => {
  scene.write("tests.1h.sh", "#!/bin/sh\necho Tests pass\necho 'All 12 | alternate=true'\necho 80% covered\n", 0o755);
  await call("canvas_apply", { changes: [add("w", "monitor", { path: "tests.1h.sh", x: 40, y: 600 })] });
  await eventually(() => tray.menu(SHOP)).toContain("Tests pass");
  expect(await tray.menu(SHOP, "Tests")).toEqual(["(Tests pass)", "(⌥ All 12)", "(80% covered)", "---", "Refresh"]);
  await call("canvas_apply", { changes: [{ op: "update_node", id: "w", paused: true }] });
  await eventually(() => tray.menu(SHOP)).not.toContain("Tests pass");

  for (const in_tray of [false, true]) {
    await call("plugins_set", { path: inRoot("data/plugins/queue.1h.sh"), in_tray });
    await eventually(async () => (await tray.menu(SHOP)).includes("queue · 4 waiting")).toBe(in_tray);
  }
});

test("each plugin can have an icon of its own, or the tray none", async () => {
  await user.command("Tray: an icon for each plugin");
  await eventually(tray.titles).toEqual(["flood", "queue", SHOP]);
  expect(await tray.icon("queue")).toMatchObject({ IconName: "mail-unread", XAyatanaLabel: "4 waiting" });
  expect((await tray.menu("queue")).slice(0, 4)).toEqual([
    "(queue · 4 waiting)",
    "---",
    "(my_queue & <b>co</b>)",
    "Workers",
  ]);
  expect((await tray.menu(SHOP)).slice(-3)).toEqual(["Inbox", "---", "Quit"]);
  expect(await inks("flood", "plugin")).toEqual(["1c1c1c"]);

  await call("settings_set", { tray: "off" });
  await eventually(tray.titles).toEqual([]);
  expect(scene.read("../data/config.toml")).toContain('tray = "off"');
  await call("settings_set", { tray: "one" });
  await eventually(tray.titles).toEqual([SHOP]);
});

test("a closed window keeps running, and its icon follows the theme, the agents and the inbox", async () => {
  agent = await connectAs(scene, "a");
  await closeToTray();
  await eventually(() => bus.notifications().map((it) => it.title)).toEqual(["Patchbay is still running"]);

  expect(await inks(SHOP, "light")).toEqual(["1c1c1c"]);
  await tray.setDark(true);
  await eventually(() => inks(SHOP, "dark")).toEqual(["ffffff"]);
  const calm = await tray.pixmaps(SHOP);
  expect(calm.map((it) => it.size)).toEqual(expect.arrayContaining([16, 22, 32]));

  await agent.ok("terminal_run", { node: "t", command: "touch approved", wait_ms: 0 });
  await eventually(() => tray.menu(SHOP)).toContain("Inbox: 1 needs you");
  expect(await tray.menu(SHOP)).toContain("night_owl: Needs your approval");
  expect((await tray.icon(SHOP)).Status).toBe("NeedsAttention");
  expect(await tray.pixmaps(SHOP)).not.toEqual(calm);
  expect(await inks(SHOP, "attention")).toEqual(["ffffff"]);

  await tray.click(SHOP, "Inbox");
  await eventually(isVisible).toBe(true);
  await user.sees([DIALOG, "touch approved"]);
  await user.setFocus(true);
  await user.press("Escape");
  await user.seesNo(DIALOG);
  await user.press("ctrl+shift+h");
  await eventually(async () => (await tray.icon(SHOP)).Status).toBe("Active");
});

test("an agent's line and a command for a Terminal each bring the window back at their node", async () => {
  await closeToTray();
  await tray.click(SHOP, "night_owl");
  await eventually(isVisible).toBe(true);
  await eventually(async () => (await user.box(node("night_owl"))).x).toBeLessThan(1440);

  await closeToTray();
  await tray.click(SHOP, "queue", "Workers", "Logs");
  await eventually(isVisible).toBe(true);
  await user.sees([".xterm-rows", "from-the-tray"]);
  expect(bus.notifications().filter((it) => it.title === "Patchbay is still running")).toHaveLength(1);
});

test("a second launch brings it back, and so does the end of the panel or of the whole tray", async () => {
  await closeToTray();
  await launch(scene.project);
  await eventually(isVisible).toBe(true);

  await closeToTray();
  await tray.setPanel(false);
  await eventually(isVisible).toBe(true);
  await tray.setPanel(true);
  await tray.menu(SHOP);

  await closeToTray();
  await tray.stop();
  await eventually(isVisible).toBe(true);
});

test("with no tray, closing names the Monitors and Schedules that would stop", async () => {
  await user.closeWindow();
  await user.sees([DIALOG, "Queue will stop watching."]);
  await user.sees([DIALOG, "Yearly will not run"]);
  await user.click(button("Cancel", DIALOG));
  await user.seesNo(DIALOG);
});

test("Quit asks the same, and the user's plugins then pass to another window's icon", async () => {
  tray = await startTrayHost(bus.address);
  await eventually(() => tray.menu(SHOP)).toContain("queue · 4 waiting");
  mkdirSync(inRoot("blog"));
  const blog = await launch(inRoot("blog"));
  expect(await tray.menu("blog")).toEqual(["(blog)", "Show window", "---", "Inbox", "---", "Quit"]);

  await closeToTray();
  await tray.click(SHOP, "Quit");
  await eventually(isVisible).toBe(true);
  await user.sees([DIALOG, "Quit shop?"]);
  await scene.portray("tray-quit");
  await user.click(button("Quit", DIALOG));
  await eventually(() => scene.isOpen).toBe(false);
  await eventually(() => tray.menu("blog")).toContain("queue · 4 waiting");

  await tray.click("blog", "Quit");
  await eventually(() => blog.exitCode).toBe(0);
});
