// Moves a plugin's colours only as far as they must go to be readable.

/** Red, green and blue to 255, and perhaps an opacity to 1. */
export type Color = number[];

/** In each theme, the surface on which text is hardest to read: a row that is pointed at. */
export const GROUNDS = { dark: [45, 46, 52], light: [232, 233, 236] };

const READABLE = 4.6;
const [BLACK, WHITE] = [0, 255].map((it) => [it, it, it]) as [Color, Color];

export function parseHex(text: string): Color | undefined {
  const [, digits] = /^#((?:[\da-f]{2}){3,4}|[\da-f]{3,4})$/i.exec(text) ?? [];
  const pairs = digits && (digits.length > 4 ? digits : digits.replace(/./g, "$&$&")).match(/../g);
  return pairs ? pairs.map((pair, index) => parseInt(pair, 16) / (index === 3 ? 255 : 1)) : undefined;
}

function luminance(color: Color): number {
  const [r, g, b] = color
    .map((it) => it / 255)
    .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r! + 0.7152 * g! + 0.0722 * b! + 0.05;
}

export const contrast = (a: Color, b: Color) => Math.max(luminance(a) / luminance(b), luminance(b) / luminance(a));

const mix = (from: Color, to: Color, share: number) =>
  from.slice(0, 3).map((it, index) => Math.round(it + (to[index]! - it) * share));

export const over = (color: Color, ground: Color) => mix(ground, color, color[3] ?? 1);

export function readableOn(ground: Color, wanted?: Color): Color {
  const ink = contrast(WHITE, ground) > contrast(BLACK, ground) ? WHITE : BLACK;
  if (!wanted) return ink;
  const color = over(wanted, ground);
  // Black on dark or white on light was meant as plain text, for the other theme.
  const isGrey = Math.max(...color) - Math.min(...color) < 16;
  if (isGrey && contrast(color, ground) < 1.6) return mix(ink, ground, contrast(ink, ground) > 8 ? 0.12 : 0);
  for (let share = 0; share < 1; share += 0.04) {
    const mixed = mix(color, ink, share);
    if (contrast(mixed, ground) >= READABLE) return mixed;
  }
  return ink;
}
