// Times `cat` from inside the shell, the same way in every terminal.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** A terminal answers where its cursor is only once it has parsed all that came before the question. */
const SCRIPT = String.raw`start=$EPOCHREALTIME
cat "$@"
read -sd R -p $'\e[0m\e[6n'
echo "$start $EPOCHREALTIME" > times
`;

export function stopwatch({ workspace }) {
  writeFileSync(join(workspace, "timed-cat"), SCRIPT);
  execFileSync("mkfifo", ["times"], { cwd: workspace });
  /** Has `type` enter the command. Answers when it started, and the ms until its last line was parsed. */
  return async (type, files) => {
    const times = readFile(join(workspace, "times"), "utf8");
    await type(`bash timed-cat ${files}\r`);
    const [start, end] = (await times).split(" ").map((seconds) => Number(seconds) * 1000);
    return { start, parsed: end - start };
  };
}
