// Confined nodes, as root and as an ordinary user.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { program } from "./programs";
import { add } from "./serve";

const NOBODY = 65534;
const isRoot = process.getuid() === 0;

/** Each has Patchbay run as that user. Call it once the box has its files. */
export const USERS = [
  {
    name: "root",
    // Without the real root, the one of a user namespace has the same powers over its mounts.
    become: (box) => (isRoot ? box : { ...box, launcher: ["unshare", "--map-root-user", program("patchbay")] }),
  },
  {
    name: "an ordinary user",
    become(box) {
      if (!isRoot) return box;
      // The build may be in a folder that only root can enter.
      const copy = join(box.root, "patchbay");
      copyFileSync(program("patchbay"), copy);
      execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, box.root]);
      return { ...box, launcher: ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups", copy] };
    },
  },
];

/** An agent whose own shell the test types into, as a CLI's shell tool would be used. */
export const shellAgent = (id, settings = {}) =>
  add(id, "agent", { driver: "command", command: ["bash", "--norc"], confined: true, ...settings });

let serial = 0;

/** Runs a line in such an agent, and returns its exit code. */
export async function ownTool(app, node, line) {
  const done = new RegExp(`done-${++serial}-(\\d+)`);
  await app.type(node, `( ${line} ); echo done-${serial}-$?\r`);
  await app.shows(node, done);
  return Number((await app.read(node)).match(done)[1]);
}

export const text = (...path) => readFileSync(join(...path), "utf8");

export function git(box, cwd, ...args) {
  const identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.test", "-c", "safe.directory=*"];
  return execFileSync("git", [...identity, ...args], { cwd, env: box.env, encoding: "utf8", stdio: "pipe" });
}

export const GIT_IDENTITY = { "~/.gitconfig": "[user]\nname = Tester\nemail = tester@example.test\n" };

/** Waits until a wire is enforced or, if any are given, mediated for exactly these reasons. */
export function expectGaps(app, id, ...gaps) {
  const state = async () => {
    const wire = (await app.ok("canvas/get")).connections.find((it) => it.id === id);
    return [wire.enforcement, ...(wire.gaps ?? []).map((gap) => [gap.reason, gap.node].join(" ").trim())];
  };
  return expect.poll(state).toEqual([gaps.length ? "mediated" : "enforced", ...gaps]);
}
