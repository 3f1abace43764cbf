// A person with a phone: Chromium at a phone's size, where every tap and swipe is a touch event.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import chrome from "selenium-webdriver/chrome";
import { expect } from "vitest";
import { REPOSITORY } from "../support/programs";
import { audit } from "./audit";
import { eventually, type Point, Reader, type Target } from "./user";

export const PHONE = { width: 390, height: 844 };

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // As root, Chromium does not start with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** What is too small for a finger, would make Safari zoom, or sticks out at a side without a scroller of its own. */
const MISFITS = `
  const top = document.querySelector("[role=menu]") ?? document.querySelector("[role=dialog]") ?? document.body;
  const shown = (selector) => [...top.querySelectorAll(selector)].filter((it) =>
    it.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && !it.closest(".xterm, .sr-only"));
  const name = (it) => it.outerHTML.slice(0, 140);
  const isSmall = (it) => (({ width, height }) => Math.min(width, height) < 43.5)((it.closest("label") ?? it).getBoundingClientRect());
  const scrolls = (it) => it !== null && (it.matches("pre, table, .truncate, .overflow-x-auto") || scrolls(it.parentElement));
  const sticksOut = (it) => (({ left, right }) => left < -0.5 || right > innerWidth + 0.5)(it.getBoundingClientRect());
  const fields = [...top.querySelectorAll("input, textarea, select, [contenteditable=true]")];
  return [
    ...shown("button, summary, input, select, [role=option], [role=menuitem]").filter(isSmall).map((it) => "small: " + name(it)),
    ...fields.filter((it) => parseFloat(getComputedStyle(it).fontSize) < 16).map((it) => "zooms: " + name(it)),
    ...[top, ...shown("*")].filter((it) => sticksOut(it) && !scrolls(it.parentElement)).map((it) => "wide: " + name(it)),
  ];`;

export class Thumb extends Reader {
  private constructor(
    override readonly driver: chrome.Driver,
    private readonly home: string,
  ) {
    super(driver);
  }

  static async start(): Promise<Thumb> {
    const home = mkdtempSync(join(tmpdir(), "patchbay-phone-"));
    const options = new chrome.Options().addArguments(...FLAGS, `--user-data-dir=${join(home, "profile")}`);
    const service = new chrome.ServiceBuilder("chromedriver").setEnvironment({ PATH: process.env.PATH!, HOME: home });
    const thumb = new Thumb(chrome.Driver.createSession(options, service.build()), home);
    await thumb.devTools("Emulation.setTouchEmulationEnabled", { enabled: true }).catch((cause) => {
      throw new Error("Chromium did not start. `make test` installs it.", { cause });
    });
    await thumb.devTools("Emulation.setFocusEmulationEnabled", { enabled: true });
    await thumb.resize(PHONE);
    await thumb.prefer(process.env.PATCHBAY_SCREENSHOTS ?? "dark");
    return thumb;
  }

  async stop() {
    await this.driver.quit();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  devTools(command: string, parameters = {}) {
    return this.driver.sendAndGetDevToolsCommand(command, parameters);
  }

  resize(size: { width: number; height: number }) {
    return this.devTools("Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 2, mobile: true });
  }

  prefer(value: string) {
    return this.devTools("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
  }

  #touch(type: string, ...touchPoints: Point[]) {
    return this.devTools("Input.dispatchTouchEvent", { type, touchPoints });
  }

  async tap(target: Target) {
    await this.sees(target);
    await eventually(() => this.look(target, "return found?.disabled")).toBeFalsy();
    await this.look(target, `found.scrollIntoView({ block: "nearest" })`);
    await this.#touch("touchStart", await this.middle(target));
    await this.#touch("touchEnd");
  }

  async swipe(target: Target, by: Point) {
    const { x, y } = await this.middle(target);
    await this.#touch("touchStart", { x, y });
    for (const part of [0.25, 0.5, 0.75, 1]) await this.#touch("touchMove", { x: x + by.x * part, y: y + by.y * part });
    await this.#touch("touchEnd");
  }

  /** As an on-screen keyboard does: text comes with no keys, and only Enter is one. */
  async typeIn(selector: string, text: string) {
    await this.sees(`${selector}:focus-within`);
    for (const piece of text.split(/(\n)/).filter(Boolean)) {
      if (piece !== "\n") await this.devTools("Input.insertText", { text: piece });
      else await this.driver.actions().sendKeys("\n").perform();
    }
  }

  async photograph(name: string) {
    const folder = join(REPOSITORY, "tests/artifacts");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `phone-${name}.png`), await this.driver.takeScreenshot(), "base64");
  }

  /** Holds what is on the screen to a phone's measures and to the audit, and saves a picture if asked to. */
  async inspect(name: string) {
    await this.box("body");
    const theme = process.env.PATCHBAY_SCREENSHOTS;
    if (theme) await this.photograph(`${name}-${theme}`);
    expect.soft(await this.driver.executeScript(MISFITS), name).toEqual([]);
    await audit(this, name, "html", { choose: (it) => this.prefer(it) });
    await this.prefer(theme ?? "dark");
  }
}
