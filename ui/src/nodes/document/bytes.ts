// Bytes as the core carries them, and as the user reads their number.

import { formatNumber } from "../../locales/format";

export function toBase64(data: string | Uint8Array): string {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  let binary = "";
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 0x8000) binary += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  return btoa(binary);
}

export function fromBase64(base64: string): Uint8Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export const decodedLength = (base64: string) => (base64.length / 4) * 3 - (base64.slice(-2).split("=").length - 1);

/** For an `img`, where an SVG can run no script and load nothing. */
export const svgAddress = (svg: string) => `data:image/svg+xml;base64,${toBase64(svg)}`;

export function describeSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(bytes || 1) / 10));
  const value = formatNumber(bytes / 1024 ** power, { maximumFractionDigits: 1 });
  return `${value} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
