//! Where credentials, caches and hooks are kept, each written like a place in a [`patchbay_model::State`].

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Variables;

pub const CREDENTIALS: &str = "
    .ssh/ {GNUPGHOME:.gnupg}/ .aws/ .azure/ .kube/ .docker/ .oci/ .password-store/ .terraform.d/ .vault-token .pki/
    .netrc .git-credentials .pypirc .pgpass .my.cnf .gem/credentials .m2/settings.xml .Xauthority .1password/
    {CARGO_HOME:.cargo}/credentials {CARGO_HOME:.cargo}/credentials.toml
    {XDG_CONFIG_HOME:.config}/gh/ {XDG_CONFIG_HOME:.config}/glab-cli/ {XDG_CONFIG_HOME:.config}/gcloud/
    {XDG_CONFIG_HOME:.config}/git/credentials {XDG_CONFIG_HOME:.config}/op/ {XDG_CONFIG_HOME:.config}/sops/
    {XDG_CONFIG_HOME:.config}/rclone/ {XDG_CONFIG_HOME:.config}/containers/auth.json
    {XDG_CONFIG_HOME:.config}/github-copilot/ {XDG_DATA_HOME:.local/share}/keyrings/ {XDG_DATA_HOME:.local/share}/kwalletd/
    .mozilla/ .thunderbird/ {XDG_CONFIG_HOME:.config}/google-chrome/ {XDG_CONFIG_HOME:.config}/chromium/
    {XDG_CONFIG_HOME:.config}/BraveSoftware/ {XDG_CONFIG_HOME:.config}/microsoft-edge/ .var/app/ snap/
    .bash_history .zsh_history {XDG_DATA_HOME:.local/share}/fish/fish_history {XDG_DATA_HOME:.local/share}/atuin/
    .colima/ .lima/ .orbstack/ .rd/
    {CLAUDE_CONFIG_DIR:.claude}/ {CLAUDE_CONFIG_DIR:}/.claude.json {CODEX_HOME:.codex}/
    {GEMINI_CLI_HOME:}/.gemini/ .pi/ {PI_CODING_AGENT_DIR:.pi/agent}/
    {XDG_DATA_HOME:.local/share}/opencode/";

/// It also says which registry to use, so it is hidden only if it holds a login.
pub const NPM_SETTINGS: &str = ".npmrc";

/// With the program whose presence makes it worth creating.
pub const CACHES: [(&str, &str); 13] = [
    ("sh", "{XDG_CACHE_HOME:.cache}/"),
    ("npm", "{npm_config_cache:.npm}/"),
    ("cargo", "{CARGO_HOME:.cargo}/registry/"),
    ("cargo", "{CARGO_HOME:.cargo}/git/"),
    ("cargo", "{CARGO_HOME:.cargo}/.package-cache"),
    ("cargo", "{CARGO_HOME:.cargo}/.package-cache-mutate"),
    ("pnpm", "{XDG_DATA_HOME:.local/share}/pnpm/store/"),
    ("yarn", ".yarn/berry/"),
    ("bun", "{BUN_INSTALL:.bun}/install/cache/"),
    ("go", "{GOPATH:go}/pkg/"),
    ("mvn", ".m2/repository/"),
    ("gradle", "{GRADLE_USER_HOME:.gradle}/"),
    ("dotnet", ".nuget/packages/"),
];

/// In a working tree, besides git's own: what a hook manager, an editor or an agent CLI runs without being asked.
pub const RUN_LATER: &str = "
    .husky .pre-commit-config.yaml lefthook.yml .vscode/tasks.json .vscode/settings.json .mcp.json
    .claude/settings.json .claude/settings.local.json .claude/hooks opencode.json opencode.jsonc .opencode/plugin
    .opencode/plugins .opencode/tool .opencode/tools .codex .gemini/settings.json .pi";

/// They name sockets that are hidden, and a program does better without them than with dead ones.
pub const SOCKET_VARIABLES: [&str; 7] = [
    "SSH_AUTH_SOCK",
    "GPG_AGENT_INFO",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "PULSE_SERVER",
];

/// The absolute path in a variable.
pub fn variable(env: &Variables, name: &str) -> Option<PathBuf> {
    env.get(OsStr::new(name)).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// The real path of a place, unless there is no home folder.
pub fn locate(place: &str, env: &Variables) -> Option<PathBuf> {
    let moved = place.strip_prefix('{').and_then(|place| {
        let (name, rest) = place.split_once(':')?;
        Some((name, rest.split_once("}/")?))
    });
    let home = || variable(env, "HOME").filter(|home| home.is_dir());
    Some(crate::canonical(&match moved {
        Some((name, (default, rest))) => variable(env, name).or_else(|| Some(home()?.join(default)))?.join(rest),
        None => home()?.join(place),
    }))
}

/// Makes `path` as an empty one of the place's kind, if nothing is there. Only what exists can be mounted over.
pub fn create(place: &str, path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    if place.ends_with('/') {
        return fs::create_dir_all(path);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::File::options();
    // A program may go on to keep a login in it.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Ok(mut file) => file.write_all(if place.ends_with(".json") { b"{}\n" } else { b"" }),
        // Another sandbox is starting at the same time.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}
