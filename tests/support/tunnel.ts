// Forwarded ports: through a real sshd, and over a line that a test can cut or silence.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished, vi } from "vitest";
import { freePort } from "./ports";
import { startSshd } from "./sshd";

/** `address`, as it is reached through `ssh -L` from a port with another number. */
export async function sshTunnel(folder: string, address: string) {
  const sshd = await startSshd(folder);
  const url = new URL(address);
  const near = await freePort();
  const forward = ["-N", "-L", `${near}:127.0.0.1:${url.port}`];
  const ssh = spawn("/usr/bin/ssh", ["-F", sshd.config, ...forward, sshd.host], { env: {}, stdio: "ignore" });
  onTestFinished(() => {
    ssh.kill();
    sshd.stop();
  });
  url.port = String(near);
  await vi.waitFor(() => fetch(url.origin), { timeout: 20_000 });
  return url.href;
}

/** Forwards a port, as `ssh -L` does. */
export async function tunnel(address: string) {
  const url = new URL(address);
  const port = Number(url.port);
  const sockets: Socket[] = [];
  const streams: Socket[] = [];
  let isUp = true;
  const server = createServer((near) => {
    if (!isUp) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    sockets.push(
      near.on("error", () => far.destroy()),
      far.on("error", () => near.destroy()),
    );
    near.pipe(far).pipe(near);
    near.on("data", (chunk) => String(chunk).startsWith("GET /global/") && streams.push(far));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  url.port = String((server.address() as AddressInfo).port);
  return {
    address: url.href,
    cut() {
      isUp = false;
      for (const socket of sockets) socket.destroy();
    },
    /** The streams that are open stay so, and carry nothing more. */
    silence: () => streams.splice(0).forEach((far) => far.unpipe()),
    mend: () => (isUp = true),
  };
}
