// A seeded build log: numbered lines of 60 to 118 columns, each in a few colours.
import { seeded } from "./seeded";

const LEVELS = ["32mINFO ", "36mDEBUG", "1;33mWARN ", "1;31mERROR"];
const WORDS = "request worker cache compiled finished queue retry module linking session héllo → index".split(" ");

/** Lines until there are `bytes` of them, or `lines`. */
export function colouredLog({ bytes = Infinity, lines = Infinity }) {
  const { below, pick } = seeded(4);
  const log = [];
  for (let size = 0; size < bytes && log.length < lines; size += Buffer.byteLength(log.at(-1))) {
    const length = 38 + below(51);
    let message = pick(WORDS);
    while (message.length < length) message += ` ${pick(WORDS)}`;
    const [number, unit] = [String(log.length).padStart(8, "0"), String(below(100)).padStart(2, "0")];
    log.push(`\x1b[2m${number}\x1b[0m \x1b[${pick(LEVELS)}\x1b[0m \x1b[38;5;111munit-${unit}\x1b[0m ${message}\n`);
  }
  return log.join("");
}

// oxlint-disable-next-line no-control-regex
export const uncoloured = (text) => text.replaceAll(/\x1b\[[\d;]*m/g, "");
