// `cargo install --git`, from this repository's last commit. It builds everything anew, the UI included.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { Scene } from "../window/scene";
import { run, testFirstRun } from "./installed";

const PACKAGES = ["patchbay", "patchbay-desktop"];
const BUILD_MS = 3 * 3600_000;

const scene = new Scene();
const root = join(scene.folders.home, "cargo");

test("it builds and installs both programs", { timeout: BUILD_MS }, async () => {
  const source = ["--locked", "--git", pathToFileURL(REPOSITORY).href, "--profile", process.env.PROFILE ?? "release"];
  // One build folder for both packages, so that what they share is compiled once.
  const places = ["--root", root, "--target-dir", join(REPOSITORY, "target/cargo-install")];
  await run("cargo", ["install", ...source, ...places, ...PACKAGES], { PATCHBAY_UI_DIST: undefined });
  expect(readdirSync(join(root, "bin")).toSorted()).toEqual(PACKAGES);
});

testFirstRun(scene, join(root, "bin"));

test("`cargo uninstall` removes them", async () => {
  await run("cargo", ["uninstall", "--root", root, ...PACKAGES]);
  expect(readdirSync(join(root, "bin"))).toEqual([]);
});
