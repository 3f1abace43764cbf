// The real shells, and how each spells the few things that the conformance suite asks of it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./programs";

/** Finds a program among those that `make test` installed, or the system's. */
export function installed(name: string) {
  const folders = [join(REPOSITORY, "target/shells/bin"), ...process.env.PATH.split(":"), "/usr/sbin"];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not installed. Run \`make test\`.`);
  return path;
}

const POSIX = {
  alias: "alias hello='echo hi'",
  export: (name, value) => `export ${name}=${value}`,
  variable: (name) => `$${name}`,
  pid: "echo $$",
  heredoc: "cat <<EOF\nfirst\nEOF\necho second",
  strict: "set -e; false; echo no",
  secret: "read -s secret",
  unfinished: ["echo 'one\r", "two'\r"],
  eraseLine: "\x15",
};

const FISH = {
  ...POSIX,
  rc: "~/.config/fish/config.fish",
  plain: "set fish_greeting; function fish_prompt; printf '$ '; end",
  vi: "fish_vi_key_bindings",
  starship: (path) => `${path} init fish | source`,
  hook: "function mine --on-event fish_prompt; echo x >> ~/hook; end",
  retheme: "function fish_prompt; printf 'new> '; end",
  pid: "echo $fish_pid",
  heredoc: "begin\necho first\nend\necho second",
  strict: "false; or exit; echo no",
};

export const SHELLS = [
  {
    ...POSIX,
    name: "bash",
    path: "/bin/bash",
    rc: "~/.bashrc",
    plain: "PS1='$ '",
    vi: "set -o vi",
    starship: (path) => `eval "$(${path} init bash)"`,
    hook: "PROMPT_COMMAND='echo x >> ~/hook'",
    retheme: `PROMPT_COMMAND='PS1="new> "'`,
  },
  {
    ...POSIX,
    name: "zsh",
    path: "/usr/bin/zsh",
    rc: "~/.zshrc",
    plain: "PS1='$ '; bindkey -e",
    vi: "bindkey -v",
    starship: (path) => `eval "$(${path} init zsh)"`,
    hook: "mine() { echo x >> ~/hook }; precmd_functions=(mine)",
    retheme: "theme() { PS1='new> ' }; precmd_functions=(theme); preexec_functions=()",
  },
  { ...FISH, name: "the system's fish", path: "/usr/bin/fish" },
  { ...FISH, name: "the newest fish", path: installed("fish") },
  {
    name: "pwsh",
    path: installed("pwsh"),
    rc: "~/.config/powershell/Microsoft.PowerShell_profile.ps1",
    plain: "function prompt { '$ ' }; Set-PSReadLineOption -PredictionSource None",
    vi: "Set-PSReadLineOption -EditMode Vi",
    starship: (path) => `Invoke-Expression (& ${path} init powershell)`,
    hook: "function prompt { Add-Content ~/hook x; '$ ' }",
    retheme: "function prompt { 'new> ' }",
    alias: "function hello { echo hi }",
    export: (name, value) => `$env:${name} = '${value}'`,
    variable: (name) => `$env:${name}`,
    pid: "echo $PID",
    heredoc: "@'\nfirst\n'@\necho second",
    strict: "throw 'stop'; echo no",
    secret: "$secret = Read-Host -AsSecureString Password",
    unfinished: ["echo 'one\r", "two'\r"],
    eraseLine: "\x15",
  },
];

/** The files of a home whose start-up file has a plain prompt and then `lines`. */
export const home = (shell, ...lines) => ({ [shell.rc]: [shell.plain, ...lines, ""].join("\n") });
