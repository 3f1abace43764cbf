// Output that could make a terminal's memory grow, each as a shell command that prints so many MB of it.
import { seeded } from "./seeded";
import { colouredLog } from "./log";

const { below } = seeded(7);

/** A MB of each, for the workspace. */
export const FLOOD_FILES = {
  log: colouredLog({ bytes: 1e6 }),
  line: "0123456789".repeat(1e5),
  binary: Buffer.from(Array.from({ length: 1e6 }, () => below(256))),
  accents: "\u0301".repeat(5e5),
};

/** Random bytes ask questions, so the answers are kept from the screen and then from the shell. It ends with `over`. */
export const flood = (file, megabytes) =>
  `stty -echo; yes ${file} | head -${megabytes} | xargs cat; printf '\\a\\x18\\e[!p\\e[?1049l\\e[5n'; ` +
  `while IFS= read -rd n it && [[ $it != *'[0' ]]; do :; done; stty echo; printf '\\nov''er\\n'\r`;
