// `make install` and `make uninstall`, with a prefix that a shell would trip on.

import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Scene } from "../window/scene";
import { checkEntry, filesWith, lines, run, testFirstRun } from "./installed";

const scene = new Scene();
const NAME = `my "apps" $HOME's`;
const prefix = join(scene.folders.home, NAME);
const RECORD = "share/doc/patchbay/installed-files";

// `make test-package` has built the programs already.
const make = (target, env = {}, where = `~/${NAME}`) =>
  run("make", ["--assume-old=programs", target, `PREFIX=${where}`], { HOME: scene.folders.home, ...env });
const files = async () => lines(await run("find", [prefix, "-type", "f", "-printf", "%P\n"])).toSorted();

test("it installs every file, and says that the prefix is not on PATH", async () => {
  expect(await make("install")).toContain(`${prefix}/bin is not on your PATH.`);
  expect(await files()).toEqual(
    filesWith("share/zsh/site-functions/_patchbay", "share/doc/patchbay/copyright", RECORD),
  );
  await checkEntry(prefix);
});

test("a desktop reads the program's full path from the entry", async () => {
  const script = `import sys; from gi.repository import Gio, GLib
print(*GLib.shell_parse_argv(Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).get_commandline())[1], sep="\\n")`;
  const words = await run("/usr/bin/python3", ["-c", script, join(prefix, "share/applications/patchbay.desktop")]);
  expect(lines(words)).toEqual([join(prefix, "bin/patchbay-desktop")]);
});

test("an upgrade drops what only the last version had", async () => {
  scene.write(`../home/${NAME}/share/old`, "");
  appendFileSync(join(prefix, RECORD), "share/old\n");
  expect(await make("install", { PATH: `${process.env.PATH}:${prefix}/bin` })).not.toContain("PATH");
  expect(existsSync(join(prefix, "share/old"))).toBe(false);
});

testFirstRun(scene, join(prefix, "bin"));

test("uninstalling removes its own files and no others", async () => {
  // Where the default prefix has the user's workspaces.
  scene.write(`../home/${NAME}/share/patchbay/data`, "kept");
  await make("uninstall");
  expect(await files()).toEqual(["share/patchbay/data"]);
  expect(readFileSync(join(prefix, "share/patchbay/data"), "utf8")).toBe("kept");
  await expect(make("uninstall")).rejects.toThrow(`has put nothing in ${prefix}`);
});

test("a prefix that cannot be used is refused", async () => {
  await expect(make("install", {}, "")).rejects.toThrow("PREFIX is empty");
  await expect(make("install", {}, join(scene.project, "check.sql"))).rejects.toThrow("Cannot write to");
});
