// What Patchbay is measured against: tmux with its size and history, and a PTY that nothing parses.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

const run = promisify(execFile);

/** Runs a command on a bare PTY. Gives a function that types, and answers how many ms `until` then took to appear. */
export function barePty(box, ...command) {
  const child = spawn("python3", [join(import.meta.dirname, "bare-pty.py"), ...command], {
    cwd: box.workspace,
    env: { ...box.env, PATH: `${box.env.PATH}:${process.env.PATH}`, TERM: "xterm-256color" },
    stdio: ["pipe", "pipe", "ignore"],
  });
  onTestFinished(() => void child.kill());
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (send, until?) => {
    child.stdin.write(`${JSON.stringify({ send, until })}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`${command[0]} has ended.`);
    return Number(value);
  };
}

/** A tmux server of its own, with one window at a bash prompt. */
export async function tmux(box) {
  const socket = join(box.root, `${randomUUID().slice(0, 8)}.sock`);
  writeFileSync(`${socket}.conf`, "set -g history-limit 10000\nset -g status off\nset -g default-command bash\n");
  const options = { cwd: box.workspace, env: box.env, maxBuffer: Infinity };
  const command = async (...args) => (await run("tmux", ["-S", socket, ...args], options)).stdout;
  await command("-f", `${socket}.conf`, "new-session", "-d", "-x", "120", "-y", "40");
  const pid = Number(await command("display-message", "-p", "#{pid}"));
  onTestFinished(() => void process.kill(pid));
  return {
    pid,
    socket,
    command,
    /** A client on a bare PTY, so that no real terminal's drawing counts against tmux. */
    async attach() {
      const type = barePty(box, "tmux", "-S", socket, "attach");
      await type("echo attach''ed\r", "attached");
      return type;
    },
  };
}
