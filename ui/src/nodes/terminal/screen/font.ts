// Turns the font settings into what xterm.js draws with.

import type { Settings } from "../../../ipc";
import { token } from "../../../kit/theme";

/** Less than the step between two settings, so that each of them still looks different. */
const MAX_ENLARGEMENT = 0.7;
const SAMPLE_SIZE = 1000;

export function terminalFont({ font_family, font_size }: Pick<Settings, "font_family" | "font_size">) {
  const names = font_family.split(",").map((name) => name.replace(/["'\\{}<>;\p{Cc}]/gu, "").trim());
  const chosen = names.filter(Boolean).map((name) => (name === "monospace" ? name : `"${name}"`));
  const fontFamily = [...chosen, token("--font-mono")].join(", ");
  return { fontFamily, fontSize: seamless(font_size, fontFamily) };
}

/** Box drawing and blocks have no seams when a cell is a whole number of pixels wide. */
function seamless(size: number, family: string): number {
  const pen = document.createElement("canvas").getContext("2d");
  if (!pen) return size;
  pen.font = `${SAMPLE_SIZE}px ${family}`;
  const pixelsPerSize = (pen.measureText("W").width / SAMPLE_SIZE) * devicePixelRatio;
  const whole = Math.ceil(size * pixelsPerSize) / pixelsPerSize;
  return whole - size < MAX_ENLARGEMENT ? Math.round(whole * 100) / 100 : size;
}
