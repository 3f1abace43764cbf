// A session bus of the test's own, with nothing on it but a stand-in for the desktop's notification service.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { start, stop } from "./display";
import { eventually } from "./user";

/** It names no service folder, so the bus starts none of the system's programs. */
const config = (address: string) => `<busconfig>
  <listen>${address}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`;

/** Each of these programs prints a line when it is ready. */
async function launch(program: string, ...args: string[]) {
  const child = await start(program, args, { env: { PATH: process.env.PATH }, stdio: ["pipe", "pipe", "ignore"] });
  const lines: string[] = [];
  createInterface(child.stdout!).on("line", (line) => lines.push(line));
  await eventually(() => lines.length).toBeGreaterThan(0);
  return { child, lines };
}

export async function startEmptyBus(folder: string) {
  const [address, file] = [`unix:path=${join(folder, "bus")}`, join(folder, "bus.conf")];
  writeFileSync(file, config(address));
  const daemon = await launch("dbus-daemon", "--nofork", "--print-address", `--config-file=${file}`);
  return { address, stop: () => stop(daemon.child) };
}

export async function startBus(folder: string) {
  const { address, stop: stopBus } = await startEmptyBus(folder);
  const server = await launch("/usr/bin/python3", join(import.meta.dirname, "notification-server.py"), address);
  const inFull = () => server.lines.slice(1).map((line) => JSON.parse(line));

  return {
    address,
    notifications: () => inFull().map(({ title, body }) => ({ title, body })),
    /** The same, with each one's icon and urgency. */
    inFull,
    stop: () => stop(server.child).then(stopBus),
  };
}

const SCHEMES = { none: 0, dark: 1, light: 2 };

/** Adds the desktop's preference for dark or light to a bus. */
export async function startPortal(address: string, first: keyof typeof SCHEMES) {
  const script = join(import.meta.dirname, "portal.py");
  const { child } = await launch("/usr/bin/python3", script, address, String(SCHEMES[first]));
  return {
    prefer: (scheme: keyof typeof SCHEMES) => void child.stdin!.write(`${SCHEMES[scheme]}\n`),
    stop: () => stop(child),
  };
}
