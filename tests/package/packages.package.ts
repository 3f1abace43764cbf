// The .deb and the .rpm that `make package` made. The .deb is really installed, and removed again.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { Scene } from "../window/scene";
import { checkEntry, filesWith, IS_ROOT, lines, run, testFirstRun } from "./installed";

const FOLDER = join(REPOSITORY, "target/packages");
const [DEB, RPM] = [".deb", ".rpm"].map((kind) =>
  join(
    FOLDER,
    readdirSync(FOLDER).find((it) => it.endsWith(kind))!,
  ),
);
const RECOMMENDED = expect.arrayContaining(["bubblewrap", "git", "tmux"]);

const scene = new Scene();
const dpkg = (...args) => (IS_ROOT ? run("dpkg", args) : run("sudo", ["dpkg", ...args]));
const field = async (name) => (await run("dpkg-deb", ["--field", DEB, name])).trim().split(", ");
const query = async (...args) => lines(await run("rpm", ["--query", "--package", ...args, RPM]));

let isInstalled = false;
afterAll(() => isInstalled && dpkg("--purge", "patchbay"));

/** Takes lines of mode, owner, group and path. Only the programs can be run, and only root can write. */
function checkFiles(listing: string[][], expected: string[]) {
  // Tauri's bundler adds a GStreamer plugin of its own to every package.
  const files = listing.filter(([mode, , , path]) => !mode.startsWith("d") && !path.endsWith("/libgsttauriasset.so"));
  const found = files.map(([mode, , , path]) => [path.replace(/^\.?\/?usr\//, ""), mode]);
  const modes = expected.map((path) => [path, path.startsWith("bin/") ? "-rwxr-xr-x" : "-rw-r--r--"]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(modes));
  expect(listing.filter(([, user, group]) => ![user, group].every((it) => ["root", "0"].includes(it)))).toEqual([]);
}

test("the .rpm has its files, and names what it needs", async () => {
  const listing = await query("--queryformat", "[%{FILEMODES:perms} %{FILEUSERNAME} %{FILEGROUPNAME} %{FILENAMES}\n]");
  checkFiles(
    listing.map((line) => line.split(" ")),
    filesWith("share/zsh/site-functions/_patchbay", "share/licenses/patchbay/LICENSE"),
  );
  expect(await query("--queryformat", "%{NAME} %{LICENSE}")).toEqual(["patchbay MIT"]);
  expect(await query("--recommends")).toEqual(RECOMMENDED);
  const libraries = (await query("--requires")).filter((it) => !it.startsWith("rpmlib")).map((it) => it.split("(")[0]);
  expect(libraries.toSorted()).toEqual(["libc.so.6", "libdbus-1.so.3", "libgtk-3.so.0", "libwebkit2gtk-4.1.so.0"]);
});

test("the .deb has its files, and names what it needs", async () => {
  const listing = lines(await run("dpkg-deb", ["--contents", DEB])).map((line) => line.split(/ +/));
  checkFiles(
    listing.map(([mode, owners, ...rest]) => [mode, ...owners.split("/"), rest.at(-1)!]),
    filesWith("share/zsh/vendor-completions/_patchbay", "share/doc/patchbay/copyright"),
  );
  expect(await field("Package")).toEqual(["patchbay"]);
  expect(await field("Recommends")).toEqual(RECOMMENDED);
  expect((await field("Depends")).toSorted()).toEqual([
    expect.stringMatching(/^libc6 \(>= 2\.\d+\)$/),
    "libdbus-1-3",
    "libgtk-3-0",
    "libwebkit2gtk-4.1-0",
  ]);
});

test("the .deb installs, and the shells find its completions", async () => {
  expect(existsSync("/usr/bin/patchbay"), "This test would replace the Patchbay that is installed.").toBe(false);
  isInstalled = true;
  await dpkg("--install", DEB);
  await checkEntry("/usr");
  const inShell = (shell, script) => run(shell, ["-c", script], scene.env);
  expect(await inShell("fish", 'complete -C "patchbay pol"')).toMatch(/^policy\t/m);
  expect(await inShell("zsh", "autoload compinit; compinit -uD; echo $_comps[patchbay]")).toBe("_patchbay\n");
});

testFirstRun(scene, "/usr/bin");

test("removing it leaves no file of its own, and keeps the user's", async () => {
  await dpkg("--purge", "patchbay");
  isInstalled = false;
  expect(filesWith().filter((path) => existsSync(join("/usr", path)))).toEqual([]);
  expect(scene.isStored("CHECK_SQL")).toBe(true);
});
