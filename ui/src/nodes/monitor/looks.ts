// Keeps the fonts, sizes and images that a plugin asks for within bounds.

import type { PluginImage, PluginItem } from "../../ipc/generated";

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** A point of a menu bar is a pixel here. */
export const fontSizeOf = ({ size }: PluginItem) => (size ? clamp(size, 10, 20) : undefined);

/** Most plugins name a font of macOS only to line their columns up, so a missing one falls back to its own sort. */
export function fontFamilyOf({ font }: PluginItem): string | undefined {
  const name = font?.replace(/[^\p{L}\p{N} _-]/gu, "").trim();
  if (!name) return undefined;
  const sort = /mono|menlo|monaco|courier|consol|code|hack/i.test(name) ? "mono" : "sans";
  return `"${name}", var(--font-${sort})`;
}

const ICON = 16;
const PICTURE = 48;
const MAX_PICTURE = 160;

function pngHeight({ mime, data }: PluginImage): number | undefined {
  if (mime !== "image/png" || data.length < 32) return undefined;
  return [...atob(data.slice(0, 32)).slice(20, 24)].reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
}

/** Beside text an image is an icon, unless it has a size of its own. Alone it is a picture, such as a graph. */
export function imageHeightOf({ image, text }: PluginItem): number {
  if (!image) return 0;
  return clamp(image.height ?? (text.trim() === "" ? (pngHeight(image) ?? PICTURE) : ICON), 1, MAX_PICTURE);
}

/** What its row needs, which is known before it is drawn. */
export const heightOf = (item: PluginItem) =>
  Math.ceil(Math.max(imageHeightOf(item) + 6, (fontSizeOf(item) ?? 0) * 1.5));
