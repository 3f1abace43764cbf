// Collects the rows of one run, and prints them as the table in docs/performance.md.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus, release, totalmem } from "node:os";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../../support/programs";

export const ROWS = join(REPOSITORY, "target/bench.md");

const printed = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

export function setup() {
  const machine = [
    `${cpus().length} cores of ${cpus()[0].model}`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
    `Linux ${release().split("-")[0]}`,
    `WebKitGTK ${printed("pkg-config", "--modversion", "webkit2gtk-4.1")}`,
    printed("tmux", "-V"),
    printed("xterm", "-version"),
  ];
  const head = "| Work | Patchbay | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |\n";
  mkdirSync(dirname(ROWS), { recursive: true });
  writeFileSync(ROWS, `${machine.join(", ")}.\n\n${head}`);
}

export function teardown() {
  process.stdout.write(`\n${readFileSync(ROWS, "utf8")}\n`);
}
