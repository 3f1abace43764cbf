// An sshd of the test's own on loopback, for the user who runs the tests, with keys made for it.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "./ports";

/** Logins get `shell` in a home of their own under `folder`. `command` is what a human would type to connect. */
export async function startSshd(folder: string, shell = "/bin/bash") {
  const [home, file] = [join(folder, "remote"), (name) => join(folder, "ssh", name)];
  [home, file("")].forEach((it) => mkdirSync(it, { recursive: true }));
  for (const rc of [".bashrc", ".zshrc"]) writeFileSync(join(home, rc), "PS1='remote$ '\n");
  for (const key of ["host", "user"]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", file(key)]);
  // Started as root, sshd insists on this folder.
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });

  const port = await freePort();
  const server = `ListenAddress 127.0.0.1:${port}
    HostKey ${file("host")}
    AuthorizedKeysFile ${file("user.pub")}
    PidFile none
    StrictModes no
    UsePAM ${process.getuid() === 0 ? "yes" : "no"}
    PasswordAuthentication no
    KbdInteractiveAuthentication no
    PermitUserRC no
    SetEnv HOME=${home} LANG=C.UTF-8
    ForceCommand cd ${home} && exec ${shell}`;
  const client = `Host staging
    HostName 127.0.0.1
    Port ${port}
    IdentityFile ${file("user")}
    IdentitiesOnly yes
    UserKnownHostsFile ${file("known_hosts")}
    StrictHostKeyChecking accept-new
    LogLevel ERROR`;
  writeFileSync(file("sshd_config"), server);
  writeFileSync(file("config"), client);

  const sshd = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", file("sshd_config")], { env: {} });
  let log = "";
  await new Promise((listening, failed) => {
    sshd.stderr.on("data", (chunk) => (log += chunk).includes("Server listening") && listening());
    sshd.on("error", failed).on("close", () => failed(new Error(log)));
  });
  return {
    home,
    host: "staging",
    config: file("config"),
    command: `ssh -F ${file("config")} staging`,
    stop: () => void sshd.kill(),
  };
}
