// A PulseAudio server of the test's own, whose microphone hears what the test plays.

import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { start, stop } from "./display";

/** It begins with no microphone. `env` is how a program finds it. */
export async function startSound(root: string) {
  const home = join(root, "sound");
  mkdirSync(home, { mode: 0o700 });
  const socket = join(home, "socket");
  const found = { PULSE_SERVER: `unix:${socket}` };
  const env = {
    ...found,
    PATH: "/usr/bin:/bin",
    HOME: home,
    XDG_RUNTIME_DIR: home,
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
  };
  const run = async (program: string, ...args: string[]) => (await promisify(execFile)(program, args, { env })).stdout;
  const modules = [
    `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
    // Without `norewinds`, a null sink starts two seconds late.
    "module-null-sink sink_name=speakers norewinds=1",
    "module-null-sink sink_name=room norewinds=1",
  ];
  const options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"];
  const args = [...options, ...modules.flatMap((module) => ["--load", module])];
  const server = await start("pulseaudio", args, { env, stdio: "ignore" });
  await vi.waitFor(() => run("pactl", "set-default-sink", "speakers"), { timeout: 20_000 });
  return {
    env: found,
    async plugIn() {
      await run("pactl", "load-module", "module-remap-source", "master=room.monitor", "source_name=microphone");
      await run("pactl", "set-default-source", "microphone");
    },
    /** Resolves when the file has been played to its end. */
    say: (file: string) => run("paplay", "--device=room", file),
    isRecording: async () => (await run("pactl", "list", "short", "source-outputs")).includes("protocol-native"),
    stop: () => stop(server),
  };
}
