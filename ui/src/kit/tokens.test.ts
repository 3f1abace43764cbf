// Text in the tokens' colours is readable on each surface. axe-core cannot judge what lies on the canvas's dots.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const CSS = readFileSync(new URL("tokens.css", import.meta.url), "utf8");
const TEXT = "ink muted faint accent attention danger terminal agent file specification note schedule monitor".split(
  " ",
);

function colorsIn(selector: string) {
  const block = CSS.slice(CSS.indexOf(selector)).split("}")[0]!;
  return [...block.matchAll(/--color-([\w-]+): #(\w+);/g)].map(
    ([, name, hex]) => [name!, hex!.match(/../g)!.map((it) => parseInt(it, 16) / 255)] as const,
  );
}

function luminance(color: number[]): number {
  const [r, g, b] = color.map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r! + 0.7152 * g! + 0.0722 * b! + 0.05;
}

const contrast = (a: number[], b: number[]) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));
const over = (top: number[], below: number[]) => below.map((it, index) => it + (top[index]! - it) * top[3]!);

test.each(["@theme", '"black"', '"light"'])(
  "text has a contrast of 4.5 on each surface, plain or pointed at: %s",
  (theme) => {
    const colors = new Map([...colorsIn("@theme"), ...colorsIn(theme)]);
    const color = (name: string) => colors.get(name)!;
    const faint = TEXT.flatMap((text) =>
      ["canvas", "surface", "header", "raised"]
        .filter((surface) =>
          [color(surface), over(color("hover"), color(surface))].some((it) => contrast(color(text), it) < 4.5),
        )
        .map((surface) => `${text} on ${surface}`),
    );
    expect(faint).toEqual([]);
    expect(contrast(color("on-fill"), color("accent-fill"))).toBeGreaterThan(4.5);
    expect(contrast(color("on-fill"), color("danger-fill"))).toBeGreaterThan(4.5);
  },
);
