// The comparison that chooses how terminals are drawn: xterm.js's DOM renderer against its WebGL addon, each with
// WebKit's compositing on and off. The app ships only one renderer, so both are put on its canvas from outside.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { colouredLog } from "../support/log";
import { REPOSITORY } from "../support/programs";
import { add } from "../support/serve";
import { frameRate, framesDuring, settled } from "./support/gestures";
import { interleave, record, ROUNDS } from "./support/measure";
import { memory } from "./support/usage";
import { arrange, displayFor, openWindow } from "./support/window";

/** Either variable overrules the app's own choice, so the arms are the same with and without a GPU. */
const COMPOSITING = { off: { WEBKIT_DISABLE_COMPOSITING_MODE: 1 }, on: { WEBKIT_DISABLE_COMPOSITING_MODE: 0 } };
const LIBRARIES = ["xterm/lib/xterm.js", "addon-webgl/lib/addon-webgl.js"]
  .map((path) => readFileSync(join(REPOSITORY, "node_modules/@xterm", path), "utf8"))
  .join("\n");

const OPEN_TERMINALS = `
  const [renderer, log] = arguments, lines = log.split("\\n");
  const fontFamily = getComputedStyle(document.body).getPropertyValue("--font-mono");
  const [first] = [40, 720].map((left) => {
    const host = document.querySelector(".react-flow__viewport").appendChild(document.createElement("div"));
    host.style = "position: absolute; top: 220px; width: 660px; left: " + left + "px";
    const terminal = new Terminal({ cols: 80, rows: 30, fontFamily, fontSize: 13.65, convertEol: true });
    terminal.open(host);
    if (renderer === "WebGL") terminal.loadAddon(new WebglAddon.WebglAddon());
    terminal.write(log);
    return terminal;
  });
  let line = 0;
  window.redraw = () => {
    first.write(lines.slice(line, (line += 30)).join("\\n") + "\\n");
    line %= lines.length - 30;
    window.redrawing = requestAnimationFrame(redraw);
  };
  return document.querySelectorAll(".xterm-rows").length;`;

test("renderers", async () => {
  const box = await arrange([add("note", "note", { text: "", x: -2000, y: 0 })]);
  const display = await displayFor(box);

  const arm = (renderer, compositing) => async () => {
    const window = await openWindow(box, { display, env: COMPOSITING[compositing] });
    const { driver, pids } = window;
    await driver.executeScript(LIBRARIES);
    const drawnAsText = await driver.executeScript(OPEN_TERMINALS, renderer, colouredLog({ lines: 600 }));
    expect(drawnAsText).toBe(renderer === "DOM" ? 2 : 0);
    await settled(window);
    const used = memory(...Object.values(pids));
    const [pan, zoom] = [await frameRate(window, "pan"), await frameRate(window, "zoom")];
    await driver.executeScript("redraw()");
    const redraw = await framesDuring(display, "sleep", 1);
    await window.close();
    return { pan, zoom, redraw, used };
  };
  const { chosen, ...rivals } = await interleave(
    {
      chosen: arm("DOM", "off"),
      "DOM, compositing": arm("DOM", "on"),
      "WebGL, no compositing": arm("WebGL", "off"),
      "WebGL, compositing": arm("WebGL", "on"),
    },
    Math.ceil(ROUNDS / 3),
  );

  const works = { pan: "Pan", zoom: "Zoom", redraw: "Redrawing a full terminal", used: "The app's memory" };
  for (const [key, work] of Object.entries(works)) {
    const of = (samples) => samples.map((sample) => sample[key]);
    for (const [name, samples] of Object.entries(rivals)) {
      const unit = key === "used" ? "MB" : "frames/s";
      record(`${work}: DOM renderer, no compositing`, { unit, ours: of(chosen), against: [name, of(samples)] });
    }
  }
});
