// Puts text from elsewhere into a message, in a code fence that nothing in it can close.

import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";

export const MESSAGE_BYTES = 50 * 1024;

export const bytesIn = (text: string) => new TextEncoder().encode(text).length;

/** The core drops these on delivery, which could join two short runs of backticks into one that closes the fence. */
const plain = (text: string) => text.replace(/\r\n?/g, "\n").replace(/(?![\t\n])\p{Cc}/gu, "");

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** Keeps at most `keep` bytes at each end: whole characters, and whole lines if one ends nearby. */
function withoutMiddle(bytes: Uint8Array, keep: number): string {
  const isInside = (at: number) => (bytes[at]! & 0xc0) === 0x80;
  let [from, to] = [keep, bytes.length - keep];
  while (isInside(from)) from--;
  while (isInside(to)) to++;
  const decode = (start: number, end?: number) => new TextDecoder().decode(bytes.subarray(start, end));
  const head = decode(0, from).replace(/\n[^\n]{0,200}$/, "");
  const tail = decode(to).replace(/^[^\n]{0,200}\n/, "");
  return [head, unmarked(t("messages.quote.cut", { count: bytes.length - bytesIn(head + tail) })), tail].join("\n");
}

/** The result takes at most `room` bytes, if its source and the remark on a cut fit in that. */
export function quote(source: string, text: string, room: number): { quoted: string; wasCut: boolean } {
  const whole = plain(text).replace(/\n$/, "");
  const bytes = new TextEncoder().encode(whole);
  const around = (body: string) => `${plain(source).replaceAll("\n", " ")}\n${fenced(body)}\n`;
  if (bytes.length <= room && bytesIn(around(whole)) <= room) return { quoted: around(whole), wasCut: false };

  // The fence grows with the backticks that are kept, so what fits is found by trying.
  for (let keep = Math.min(bytes.length, room) / 2; ; keep *= 0.97) {
    const quoted = around(withoutMiddle(bytes, Math.floor(keep)));
    if (bytesIn(quoted) <= room || keep < 1) return { quoted, wasCut: true };
  }
}
