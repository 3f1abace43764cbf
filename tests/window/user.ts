// A person at the window. WebDriver only looks; every click, drag and key is a real X event.

import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { WebDriver } from "selenium-webdriver";
import { expect, vi } from "vitest";
import { type Display, SCREEN } from "./display";

const PATIENCE = { timeout: 20_000, interval: 50 };

export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };

/** A CSS selector, and optionally text that the element must contain. */
export type Target = string | [selector: string, text: string];

export const DIALOG = "[role=dialog]";
export const node = (label: string) => `section[data-kind][aria-label="${label}"]`;
export const button = (text: string, within = ""): Target => [`${within} button`, text];
export const option = (text: string): Target => ["[role=option], [role=menuitem]", text];

export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, PATIENCE);

const FIND = `
  const [selector, text = ""] = [arguments[0]].flat();
  const all = [...document.querySelectorAll(selector)].filter((it) => it.textContent.includes(text));
  const [found] = all;`;

/** What can be seen of a page, in any browser. */
export class Reader {
  constructor(readonly driver: WebDriver) {}

  protected look<T>(target: Target, script: string): Promise<T> {
    return this.driver.executeScript(`${FIND} ${script}`, target);
  }

  count(target: Target): Promise<number> {
    return this.look(target, "return all.length");
  }

  async text(target: Target): Promise<string> {
    return (await this.look<string>(target, "return found?.value || found?.innerText || ''")).replaceAll("\u00a0", " ");
  }

  labels(target: Target): Promise<string[]> {
    return this.look(target, "return all.map((it) => it.ariaLabel)");
  }

  style(target: Target, property: string): Promise<string> {
    return this.look(target, `return getComputedStyle(found).getPropertyValue("${property}")`);
  }

  /** The rows that a node's terminal is drawing. */
  async screen(label: string): Promise<string> {
    const rows = await this.look<string[]>(
      `${node(label)} .xterm-rows > div`,
      "return all.map((it) => it.textContent)",
    );
    return rows
      .map((row) => row.replaceAll("\u00a0", " ").trimEnd())
      .join("\n")
      .trimEnd();
  }

  /** The lines that a node's editor is drawing. */
  lines(label: string): Promise<string[]> {
    return this.look(`${node(label)} .cm-line`, "return all.map((it) => it.textContent)");
  }

  async sees(target: Target) {
    await expect.poll(() => this.count(target), { ...PATIENCE, message: `Waiting for ${target}` }).toBeGreaterThan(0);
  }

  async seesNo(target: Target) {
    await expect.poll(() => this.count(target), { ...PATIENCE, message: `Waiting for ${target} to go` }).toBe(0);
  }

  /** Where an element is, once it has stopped moving. */
  box(target: Target): Promise<Box> {
    const script = `${FIND}
      const done = arguments[1], measure = () => JSON.stringify(found?.getBoundingClientRect() ?? null);
      const frames = (count, then) => (count ? requestAnimationFrame(() => frames(count - 1, then)) : then());
      const before = measure();
      frames(3, () => done(measure() === before ? JSON.parse(before) : null));`;
    return vi.waitFor(async () => {
      const box = await this.driver.executeAsyncScript<Box | null>(script, target);
      if (!box?.width) throw new Error(`${target} is not there, or is still moving.`);
      return { x: box.x, y: box.y, width: box.width, height: box.height };
    }, PATIENCE);
  }

  async middle(target: Target | Point): Promise<Point> {
    if (typeof target === "object" && "x" in target) return target;
    const { x, y, width, height } = await this.box(target);
    return { x: x + width / 2, y: y + height / 2 };
  }
}

export class User extends Reader {
  /** Where the page's corner is on the screen. */
  #origin: Point = { x: 0, y: 0 };
  #window = "";
  /** The process that owns the window. */
  pid = "";

  private constructor(
    driver: WebDriver,
    private readonly display: Display,
  ) {
    super(driver);
  }

  /** Sits down at the window that `driver` controls. There is no window manager to size it or to give it the keys. */
  static async at(driver: WebDriver, display: Display, width = 1440, height = 900): Promise<User> {
    const user = new User(driver, display);
    await user.sees("#root main");
    const window = await vi.waitFor(
      () => user.#xdo("search", "--onlyvisible", "--limit", 1, "--name", "Patchbay"),
      PATIENCE,
    );
    await user.#xdo("windowmove", window, 0, 0, "windowsize", window, width, height, "windowfocus", window);
    user.#window = window;
    user.pid = await user.#xdo("getwindowpid", window);
    await eventually(() => driver.executeScript("return innerWidth")).toBe(width);
    user.#origin = { x: 0, y: height - (await driver.executeScript<number>("return innerHeight")) };
    return user;
  }

  #xdo(...args: (string | number)[]) {
    return this.display.run("xdotool", ...args);
  }

  async resize(width: number, height: number) {
    await this.#xdo("windowsize", this.#window, width, height);
    await eventually(() => this.driver.executeScript("return innerWidth")).toBe(width);
  }

  async point(target: Target | Point) {
    const { x, y } = await this.middle(target);
    await this.#xdo("mousemove", Math.round(x + this.#origin.x), Math.round(y + this.#origin.y));
    await this.box("body");
  }

  async click(target: Target | Point, times = 1) {
    await this.point(target);
    await this.#xdo("click", "--repeat", times, "--delay", 30, 1);
  }

  async ctrlClick(target: Target | Point) {
    await this.point(target);
    await this.#xdo("keydown", "ctrl", "click", 1, "keyup", "ctrl");
  }

  /** The middle of a terminal's cell, counted from 0, or from the far edge if negative. */
  async cell(label: string, column: number, row: number): Promise<Point> {
    const rows = `${node(label)} .xterm-rows`;
    const { x, y, width, height } = await this.box(`${node(label)} .xterm-screen`);
    const [columnCount, rowCount] = await this.look<number[]>(
      rows,
      `const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(found);
       pen.font = style.fontSize + " " + style.fontFamily;
       return [Math.round(found.firstChild.offsetWidth / pen.measureText("W").width), found.children.length];`,
    );
    const along = (index: number, count: number) => (((index + count) % count) + 0.5) / count;
    return { x: x + width * along(column, columnCount), y: y + height * along(row, rowCount) };
  }

  async zoomTo(level: "50%" | "100%" | "160%") {
    const steps = { "50%": ["minus", "minus", "minus"], "100%": [], "160%": ["equal", "equal"] }[level];
    for (const key of ["0", ...steps]) await this.press(`ctrl+shift+${key}`);
    await eventually(() => this.text(["[role=toolbar] button", "%"])).toBe(level);
  }

  /** Types a command into a Terminal, to run on a clear screen. */
  async run(command: string, label = "Terminal") {
    await this.click(node(label));
    await this.typeIn(`${node(label)} .xterm`, `clear; ${command}\n`);
  }

  /** Sends what a window manager sends for the close button. */
  async closeWindow() {
    await this.display.run("/usr/bin/python3", join(import.meta.dirname, "close-window.py"), this.#window);
  }

  /** Moves the keyboard to the bare screen, or back to the window. */
  async setFocus(hasFocus: boolean) {
    const root = await this.#xdo("search", "--maxdepth", 0, "--name", "");
    // While the screen has the focus, keys go to whichever window is under the pointer.
    await this.#xdo("mousemove", SCREEN.width - 1, SCREEN.height - 1, "windowfocus", hasFocus ? this.#window : root);
    await eventually(() => this.driver.executeScript("return document.hasFocus()")).toBe(hasFocus);
  }

  async isWindowUrgent(): Promise<boolean> {
    return (await this.display.run("xprop", "-id", this.#window, "WM_HINTS")).includes("urgency");
  }

  async wheel(target: Target | Point, direction: "up" | "down", notches: number, { ctrl = false } = {}) {
    await this.point(target);
    const turn = ["click", "--repeat", notches, "--delay", 30, direction === "up" ? 4 : 5];
    await this.#xdo(...(ctrl ? ["keydown", "ctrl", ...turn, "keyup", "ctrl"] : turn));
  }

  /** `beforeRelease` runs with the button still held over the end. */
  async drag(from: Target | Point, to: Target | Point, beforeRelease?: () => Promise<unknown>) {
    const [start, end] = [await this.middle(from), await this.middle(to)];
    await this.point(start);
    await this.#xdo("mousedown", 1);
    try {
      // The first few pixels only tell a drag from a click.
      for (const part of [4 / Math.hypot(end.x - start.x, end.y - start.y), 0.5, 1]) {
        await this.point({ x: start.x + (end.x - start.x) * part, y: start.y + (end.y - start.y) * part });
      }
      await beforeRelease?.();
    } finally {
      await this.#xdo("mouseup", 1);
    }
  }

  /** Drags a wire from a node's handle to the middle of another node, or to a point. */
  wire(from: string, to: string | Point, beforeRelease?: () => Promise<unknown>) {
    return this.drag(`${node(from)} ~ [data-handlepos=right]`, typeof to === "string" ? node(to) : to, beforeRelease);
  }

  /** WebKit queues keys apart from the mouse, so wait for their effect before the next click or turn of the wheel. */
  async type(text: string) {
    await this.#xdo("type", "--delay", 8, "--", text.replaceAll("\n", "\r"));
  }

  /** Takes X key names, such as `ctrl+shift+k`. */
  async press(...keys: string[]) {
    await this.#xdo("key", ...keys);
  }

  /** Waits until the keyboard is in `selector`, and types. */
  async typeIn(selector: string, text: string) {
    await this.sees(`${selector}:focus-within`);
    await this.type(text);
  }

  /** Types into the open picker, and chooses the row that then comes first. */
  async pick(query: string, row = query) {
    await this.typeIn("[cmdk-root]", query);
    await eventually(() => this.text("[cmdk-input]")).toBe(query);
    await this.sees(["[role=option][aria-selected=true]", row]);
    await this.press("Return");
    await this.seesNo(["[role=option][aria-selected=true]", row]);
  }

  async command(name: string) {
    await this.seesNo("[role=dialog][data-state=open]:not([data-side])");
    await this.press("ctrl+shift+k");
    await this.pick(name);
    await this.box("body");
  }

  /** Answers GTK's folder dialog with its first bookmark. A typed path would race with its completion. */
  async chooseBookmarkedFolder() {
    const findDialog = () => this.#xdo("search", "--onlyvisible", "--limit", 1, "--name", "folder").catch(() => "");
    await eventually(findDialog).not.toBe("");
    await this.#xdo("windowfocus", "--sync", await findDialog());
    // Open stays disabled until the folder has loaded.
    await eventually(() => this.press("alt+1", "alt+o").then(findDialog)).toBe("");
    await this.#xdo("windowfocus", this.#window);
  }

  /** A point of bare canvas, with some room around it. */
  async emptySpot(): Promise<Point> {
    await this.box(".react-flow__viewport");
    return this.driver.executeScript(`
      const isBare = (x, y) => document.elementFromPoint(x, y)?.matches(".react-flow__pane");
      for (let y = innerHeight - 160; y > 0; y -= 20)
        for (let x = innerWidth - 120; x > 0; x -= 20)
          if ([-40, 0, 40].every((dx) => [-40, 0, 40].every((dy) => isBare(x + dx, y + dy)))) return { x, y };`);
  }

  async screenshot(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    // Without a GPU, the screen is several frames behind the page.
    for (let round = 0; round < 6; round++) await this.box("body");
    const size = await this.driver.executeScript("return `${innerWidth}x${innerHeight}`");
    await this.display.run(
      "import",
      "-window",
      "root",
      "-crop",
      `${size}+0+${this.#origin.y}`,
      "+repage",
      "-strip",
      path,
    );
  }
}
