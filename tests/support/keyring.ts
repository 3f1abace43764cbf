// GNOME's keyring on a session bus of the test's own, with its files in the test's folder.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startEmptyBus } from "../window/bus";
import { start, stop } from "../window/display";

/** Gives the variables with which a program finds it. */
export async function startKeyring(box) {
  const home = join(box.root, "keyring");
  mkdirSync(home, { mode: 0o700 });
  const bus = await startEmptyBus(home);
  const found = { DBUS_SESSION_BUS_ADDRESS: bus.address };
  const env = { ...found, PATH: "/usr/bin:/bin", HOME: home, XDG_RUNTIME_DIR: home };
  const args = ["--foreground", "--unlock", "--components=secrets"];
  const daemon = await start("gnome-keyring-daemon", args, { env, stdio: ["pipe", "ignore", "ignore"] });
  onTestFinished(() => stop(daemon).then(bus.stop));
  daemon.stdin.end("a made-up password");
  const ask = ["--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
  const readAlias = [...ask, "org.freedesktop.Secret.Service.ReadAlias", "string:default"];
  await expect.poll(() => String(execFileSync("dbus-send", readAlias, { env, stdio: "pipe" }))).toContain("collection");
  return found;
}
