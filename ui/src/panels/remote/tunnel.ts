// The command that brings the server's port to another machine.

import { quote } from "shlex";
import type { Remote } from "../../ipc";

/** The port has the same number at both ends, so that the address works there as it is. */
export function tunnelCommand({ url, user, host }: Pick<Remote, "url" | "user" | "host">): string {
  const { hostname, port } = new URL(url);
  const login = `${user ?? "USER"}@${host ?? "HOST"}`;
  return `ssh -N -L ${port}:${hostname}:${port} ${login.startsWith("-") ? "-- " : ""}${quote(login)}`;
}
