// Where the programs under test are, and the throwaway folders that they run in.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const REPOSITORY = resolve(import.meta.dirname, "../..");

export function program(name: "patchbay" | "patchbay-desktop") {
  const path = resolve(REPOSITORY, process.env.PATCHBAY_BIN_DIR ?? "target/debug", name);
  if (!existsSync(path)) throw new Error(`${path} is not built. Run \`make test\`.`);
  return path;
}

export function isAlive(pid: string | number) {
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The user's rules in most tests, which are not about asking. */
export const ALLOW_ALL = 'rules = [{ permission = "*", pattern = "*", action = "allow" }]\n';
/** Those do not apply over ssh. */
export const ALLOW_ON_STAGING = { allowances: [{ permission: "*", pattern: "*", host: "staging" }] };

/** A home, a data folder and a workspace, with an environment that shows nothing of the real user. */
export function sandbox(files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "patchbay-")));
  const [home, data, workspace] = [join(root, "home"), join(root, "data"), join(root, "shop")];
  [home, data, workspace].forEach((folder) => mkdirSync(folder));
  writeFileSync(join(data, "config.toml"), ALLOW_ALL);
  writeFileSync(join(home, ".bashrc"), "PS1='$ '\n");
  // The system's profile would put the developer's own agent CLIs on the login shell's PATH.
  writeFileSync(join(home, ".profile"), "PATH=/usr/bin:/bin\n");
  for (const [name, content] of Object.entries(files)) {
    const path = name.startsWith("~/") ? join(home, name.slice(2)) : join(workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const env = { HOME: home, PATCHBAY_HOME: data, PATH: "/usr/bin:/bin", SHELL: "/bin/bash", LANG: "C.UTF-8" };
  Object.assign(env, { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" });
  return { root, home, data, workspace, env };
}
