// What processes use, as Linux accounts for it.
import { readdirSync, readFileSync } from "node:fs";

const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const threads = (pid) => readdirSync(`/proc/${pid}/task`);
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Proportional set size in MB: a page that several processes share counts in part for each. */
export const memory = (...pids) =>
  sum(pids.map((pid) => (Number(/^Pss:\s+(\d+)/m.exec(read(pid, "smaps_rollup"))[1]) * 1024) / 1e6));

/**
 * The MB that a process has allocated and used. Unlike `memory`, it leaves out the program's own pages, whose share
 * jumps when another process of the same program exits.
 */
export const ownMemory = (pid) =>
  sum([...read(pid, "status").matchAll(/^(?:RssAnon|VmSwap):\s+(\d+)/gm)].map(([, size]) => (size * 1024) / 1e6));

/** Milliseconds of CPU so far, threads that have ended included. The kernel counts in steps of 10. */
export const cpuTime = (...pids) =>
  sum(pids.flatMap((pid) => read(pid, "stat").split(") ").at(-1).split(" ").slice(11, 13).map(Number))) * 10;

/** The children of `pid` whose name matches. */
export const children = (pid, name) =>
  threads(pid)
    .flatMap((thread) => read(pid, `task/${thread}/children`).split(" ").filter(Boolean))
    .filter((child) => name.test(read(child, "comm")));

/** The most that has been resident at once, in MB. */
export const peakMemory = (pid) => (Number(/^VmHWM:\s+(\d+)/m.exec(read(pid, "status"))[1]) * 1024) / 1e6;

/** The `memory` of a process and its descendants. One that ends meanwhile counts as nothing. */
export function treeMemory(pid) {
  const unlessGone = (look, otherwise) => {
    try {
      return look();
    } catch {
      return otherwise;
    }
  };
  const childrenOf = (thread) => unlessGone(() => read(pid, `task/${thread}/children`).split(" ").filter(Boolean), []);
  const below = unlessGone(() => threads(pid), []).flatMap(childrenOf);
  return unlessGone(() => memory(pid), 0) + sum(below.map(treeMemory));
}
