// The language and the theme in the real window: following the system, changing in place, and right to left.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { LANGUAGES, TAGS } from "../../ui/src/locales/languages";
import { builtin, chatModel, configure, use } from "../support/builtin";
import { REPOSITORY } from "../support/programs";
import { add, external, wire } from "../support/serve";
import { startBus, startPortal } from "./bus";
import { Scene } from "./scene";
import { startTrayHost, type TrayHost } from "./tray-host";
import { button, DIALOG, eventually, node, type User } from "./user";

const scene = new Scene();
const [SHELL, FILE, NOTE] = [node("Shell"), node("check.sql"), node("Memo")];
let bus: Awaited<ReturnType<typeof startBus>>;
let portal: Awaited<ReturnType<typeof startPortal>>;
let tray: TrayHost;
let user: User;

afterAll(() => Promise.all([tray?.stop(), portal?.stop()]).then(() => bus?.stop()));

const textOf = (tag: string, key: string): string =>
  JSON.parse(readFileSync(join(REPOSITORY, "ui/src/locales", tag, `${key.split(".")[0]}.json`), "utf8"))[key];
const look = (script: string, ...values) => user.driver.executeScript(`return ${script}`, ...values);
const call = (command: string, body = {}) => look("__TAURI_INTERNALS__.invoke(...arguments)", command, body);

/** The words that the page shows or gives a screen reader, but for those in terminals and editors. */
const words = () =>
  look(`[...document.querySelectorAll("body *:not(script, style, .xterm-screen *, .cm-line, .cm-line *)")]
    .flatMap((it) => [it.ariaLabel, it.title, it.placeholder, ...[...it.childNodes].map((child) => child.data)])
    .filter((it) => it?.trim())`) as Promise<string[]>;

test("the welcome screen speaks the first of the system's languages that it knows", async () => {
  await scene.arrange(
    add("t", "terminal", { label: "Shell", x: 40, y: 70, width: 460, height: 260 }),
    { ...external("a", "Builder"), x: 600, y: 70, width: 360, height: 260 },
    add("f", "file", { label: "check.sql", path: "check.sql", x: 40, y: 400, width: 460, height: 260 }),
    add("n", "note", { label: "Memo", text: "", x: 600, y: 400, width: 300, height: 200 }),
    wire("a", "t", { guardrail: "terminal_read_only" }),
  );
  bus = await startBus(scene.folders.root);
  portal = await startPortal(bus.address, "dark");
  user = await scene.openWith({ DBUS_SESSION_BUS_ADDRESS: bus.address, LANGUAGE: "de:pt_PT:en" });
  await user.sees(button(textOf("pt-BR", "workspace.pick")));
  await user.click(button(scene.project));
  await user.sees([`${SHELL} [data-status]`, textOf("pt-BR", "terminal.status.ready")]);
  expect(await look("document.documentElement.lang")).toBe("pt-BR");
});

test("the page, terminals and editors follow the desktop between dark and light, and to pure black", async () => {
  const colours = () =>
    Promise.all([user.style(`${SHELL} .xterm-rows`, "color"), user.style(`${FILE} .cm-gutters`, "background-color")]);
  await eventually(colours).toEqual(["rgb(228, 229, 234)", "rgb(21, 22, 26)"]);
  portal.prefer("light");
  await eventually(colours).toEqual(["rgb(28, 30, 37)", "rgb(255, 255, 255)"]);
  await call("settings_set", { dark_theme: "black" });
  portal.prefer("dark");
  await eventually(colours).toEqual(["rgb(228, 229, 234)", "rgb(0, 0, 0)"]);
});

test("a change of language leaves no word of the last, and keeps the shell, unsaved text and an open form", async () => {
  tray = await startTrayHost(bus.address);
  await user.run("KEPT=42; echo was-$KEPT", "Shell");
  await eventually(() => user.screen("Shell")).toContain("was-42");
  await user.click(`${FILE} .cm-content`);
  await user.typeIn(`${FILE} .cm-editor`, "-- unsaved");
  await user.sees([FILE, "-- unsaved"]);
  await user.press("ctrl+shift+k");
  await user.pick("New Specification", textOf("pt-BR", "specification.create.action"));
  await user.typeIn(DIALOG, "Half typed");
  await eventually(() => user.text(`${DIALOG} input`)).toBe("Half typed");
  const before = await words();

  await call("settings_set", { language: "ja" });
  await user.sees([DIALOG, textOf("ja", "specification.create.title")]);
  expect(await user.text(`${DIALOG} input:focus`)).toBe("Half typed");
  const stale = async () => (await words()).filter((it) => before.includes(it) && /[a-z] [a-z]|[ãçéíóú]/.test(it));
  await eventually(stale).toEqual([]);
  await eventually(() => tray.menu("shop")).toContain(textOf("ja", "tray.quit"));

  await user.press("Escape");
  await user.seesNo(DIALOG);
  await user.sees([FILE, "-- unsaved"]);
  await user.run("echo is-$KEPT", "Shell");
  await eventually(() => user.screen("Shell")).toContain("is-42");
});

test("in Arabic the page is mirrored, and the terminal and the editor are not", async () => {
  const places = () => Promise.all([SHELL, `${SHELL} .xterm-screen`, `${FILE} .cm-line`].map((it) => user.box(it)));
  const before = await places();
  await user.press("ctrl+shift+k");
  await user.pick("Arabic", "العربية");
  await user.sees("html[lang=ar][dir=rtl]");
  expect(await places()).toEqual(before);
  const directions = [`${SHELL} header`, `${SHELL} .xterm-rows`, `${FILE} .cm-content`].map((it) =>
    user.style(it, "direction"),
  );
  expect(await Promise.all(directions)).toEqual(["rtl", "ltr", "ltr"]);

  await user.click(await user.cell("Shell", 4, 0), 2);
  await user.press("ctrl+shift+c");
  await eventually(() => scene.display.clipboard()).toBe("is-42");
});

test("beside a mirrored panel, drags and the tree's arrow keys go where they should", async () => {
  scene.write("docs/guide.md", "");
  await user.press("ctrl+shift+e");
  await user.sees(["[role=treeitem][aria-expanded=false]", "docs"]);
  expect((await user.box("#explorer")).x).toBeGreaterThan(1000);
  await user.sees("[role=tree]:focus");
  await user.press("Home", "Left");
  await user.sees(["[role=treeitem]", "guide.md"]);

  const { x, y } = await user.box(NOTE);
  await user.drag({ x: x + 100, y: y + 16 }, { x: x + 180, y: y + 116 });
  const moved = await user.box(NOTE);
  expect(Math.hypot(moved.x - x - 80, moved.y - y - 100)).toBeLessThan(16);
  await user.wire("Builder", "Memo");
  await eventually(() => user.count("[data-wire]")).toBe(2);
});

test.each(TAGS.filter((tag) => tag !== "en"))(
  "%s can be chosen, and the settings window has room for it",
  async (tag) => {
    if (!(await user.count(DIALOG))) await user.press("ctrl+shift+comma");
    await user.sees(`${DIALOG} [role=tab]`);
    await call("settings_set", { language: tag });
    await user.sees(`html[lang=${tag}][dir=${LANGUAGES[tag].direction}]`);
    for (const tab of ["general", "terminals", "models", "rules", "extensions"]) {
      await user.click([`${DIALOG} [role=tab]`, textOf(tag, `settings.tabs.${tab}`)]);
      await user.sees([`${DIALOG} h2`, textOf(tag, `settings.tabs.${tab}`)]);
      const overflowing = await look(`[...document.querySelectorAll("${DIALOG} :is(button, div, p):not(.sr-only)")]
      .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent)`);
      expect(overflowing, tab).toEqual([]);
    }
  },
);

test("without LANGUAGE the locale decides, even one that is not installed", async () => {
  await call("settings_set", { language: "system" });
  await scene.quit();
  user = await scene.openWith({ LANG: "ar_EG.UTF-8", LC_ALL: "" });
  await user.sees("html[lang=ar][dir=rtl]");
  await user.sees(button(textOf("ar", "workspace.pick")));
});

test("in English, a name in Arabic lines up with the others", async () => {
  await scene.quit();
  await scene.arrange(add("r", "note", { label: "ملاحظات", text: "", x: 1000, y: 70 }));
  user = await scene.openProject({});
  await user.sees("html[lang=en]");
  const title = `${node("ملاحظات")} header .truncate[dir=auto]`;
  await user.sees(title);
  expect([await user.style(title, "direction"), await user.style(title, "text-align")]).toEqual(["rtl", "left"]);
});

test("a chat in Arabic keeps rules, counts and the core's sentences in their own order", async () => {
  const model = await chatModel();
  scene.write("../data/config.toml", "");
  configure(scene.folders, model);
  await scene.quit();
  await scene.arrange(builtin("c", { label: "Coder", x: 1000, y: 320, width: 420, height: 480 }));
  scene.write("total.txt", "1\n");
  model.steps.push(use("read", { path: "total.txt" }), use("edit", { path: "total.txt", old: "1", new: "2" }));
  user = await scene.openProject({ LANGUAGE: "ar" });
  const chat = node("Coder");
  await user.click(`${chat} [data-composer] textarea`);
  await user.typeIn(`${chat} [data-composer]`, "Count\n");
  await user.sees(`${chat} [data-always]`);
  expect(await user.style([`${chat} [data-always] > span`, "edit"], "direction")).toBe("ltr");
  expect(await user.style([`${chat} article bdi`, "No rule allows it."], "direction")).toBe("ltr");
  await look("document.querySelector(arguments[0]).focus()", `${chat} article button`);
  await user.click(button(textOf("ar", "inbox.once"), chat));
  await user.sees([`${chat} [data-call=edit] [dir=ltr]`, "+1 −1"]);
});
