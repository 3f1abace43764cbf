// Runs `patchbay sys` in a test's own folders.
import { execFile } from "node:child_process";
import { expect } from "vitest";
import { program } from "./programs";

/** `launcher` is a program, with its arguments, that runs the rest of the command line. */
export function sysIn(box, env = {}, launcher = []) {
  const run = (args, input = "") =>
    new Promise((resolve) => {
      const [command, ...rest] = [...launcher, program("patchbay"), "sys", ...args];
      const options = { cwd: box.workspace, env: { ...box.env, ...env } };
      const child = execFile(command, rest, options, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, stderr }),
      );
      // Most commands end without reading it.
      child.stdin.on("error", () => {}).end(input);
    });
  /** What a command that must succeed prints, without its last line's end. */
  const text = async (...args) => {
    const { status, stdout, stderr } = await run(args);
    expect([status, stderr], args.join(" ")).toEqual([0, ""]);
    return stdout.replace(/\n$/, "");
  };
  return {
    run,
    text,
    json: async (...args) => JSON.parse(await text(...args, "--json")),
    /** The complaint of a command that must fail and print nothing. */
    async refused(...args) {
      const { status, stdout, stderr } = await run(args);
      expect([1, 2], `${args.join(" ")}: ${stderr}`).toContain(status);
      expect(stdout).toBe("");
      return stderr;
    },
  };
}
