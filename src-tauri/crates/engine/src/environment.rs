//! The environment that shells and agents start from, and the programs on its `PATH`.

use std::collections::BTreeMap;
use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use patchbay_guard::canonical;
use patchbay_model::{Error, Result};
use patchbay_terminal::{Launch, Terminal};
use regex::Regex;
use tokio::sync::OnceCell;

type Variables = BTreeMap<OsString, OsString>;

/// What describes the terminal, the agent or the bundle that Patchbay itself was started from. A `*` ends a prefix.
const NOT_INHERITED: &str = "
    COLUMNS LINES OLDPWD STY TMUX TMUX_PANE TERM_PROGRAM_VERSION TERM_SESSION_ID VTE_VERSION WINDOWID WT_SESSION
    ALACRITTY_* GHOSTTY_* ITERM_* KITTY_* KONSOLE_* VSCODE_* WEZTERM_* ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME
    PATCHBAY_MCP_* PATCHBAY_OWNER PATCHBAY_RUN PATCHBAY_PORT_* PATCHBAY_WORKTREE PATCHBAY_WORKSPACE
    PATCHBAY_NOTE OSC7577_TOKEN GEMINI_CLI_PATCHBAY_NOTE
    AGENT AI_AGENT CLAUDECODE CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ID
    CLAUDE_CODE_SSE_PORT CODEX_CI CODEX_SANDBOX* CODEX_THREAD_ID CURSOR_AGENT GEMINI_CLI OPENCODE OPENCODE_PID
    PI_CODING_AGENT APPDIR APPIMAGE ARGV0 OWD DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN TAURI_WEBVIEW_AUTOMATION";

/// What a launcher puts on `PATH` without the user having asked.
const SYSTEM_PATH: [&str; 6] = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"];
/// What describes the login shell's one run, and its terminal.
const SHELLS_OWN: [&str; 7] = ["_", "PWD", "SHLVL", "TERM", "COLORTERM", "TERM_PROGRAM", "GPG_TTY"];
const LOGIN_TIMEOUT: Duration = Duration::from_secs(4);

pub(crate) struct Environment {
    variables: Variables,
    /// What the login shell adds, once it has been asked. `PATH` is among them, joined with the inherited one.
    login: OnceCell<Variables>,
}

impl Environment {
    pub fn inherit() -> Self {
        Self { variables: cleaned(fitted(std::env::consts::OS, std::env::vars_os().collect())), login: OnceCell::new() }
    }

    /// For a shell, whose own start-up files see to `PATH`.
    pub fn variables(&self) -> Variables {
        self.variables.clone()
    }

    /// For an agent, which also needs the interpreter, the keys and the settings that the user's start-up files give.
    pub fn login_variables(&self) -> Variables {
        let mut variables = self.variables();
        variables.extend(self.added_by_login().map(|(name, value)| (name.clone(), value.clone())));
        variables
    }

    pub fn login_variable(&self, name: &str) -> Option<&OsStr> {
        self.get(name).or_else(|| Some(self.login.get()?.get(OsStr::new(name))?))
    }

    pub fn added_by_login(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.login.get().into_iter().flatten()
    }

    fn get(&self, name: &str) -> Option<&OsStr> {
        let is_it = |key: &OsString| key == name || (cfg!(windows) && key.eq_ignore_ascii_case(name));
        self.variables.iter().find(|(key, _)| is_it(key)).map(|(_, value)| value.as_os_str())
    }

    /// With the login shell's folders, once it has been asked.
    pub fn path(&self) -> Option<&OsStr> {
        let path = self.login.get().and_then(|login| login.get(OsStr::new("PATH")));
        path.map(OsString::as_os_str).or(self.get("PATH"))
    }

    /// Finds a program by its name on `PATH`, or by a path that may be relative to `root` or start with `~`.
    pub fn find(&self, program: impl AsRef<OsStr>, root: &Path) -> Option<PathBuf> {
        let in_home =
            Path::new(&program).strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        which::which_in(in_home.as_deref().map_or(program.as_ref(), Path::as_os_str), self.path(), root).ok()
    }

    /// The same for a program that Patchbay must be able to trust: nothing in `root` counts.
    pub fn find_outside(&self, program: &str, root: &Path) -> Option<PathBuf> {
        let mut all = which::which_in_all(program, self.get("PATH"), root).ok()?;
        all.find(|found| found.is_absolute() && !found.starts_with(root) && !canonical(found).starts_with(root))
    }

    pub fn default_shell(&self, root: &Path) -> Option<PathBuf> {
        let fallbacks = if cfg!(windows) { ["pwsh", "powershell", "cmd"] } else { ["bash", "zsh", "/bin/sh"] };
        self.get("SHELL").into_iter().chain(fallbacks.map(OsStr::new)).find_map(|shell| self.find(shell, root))
    }

    /// Asks the login shell for its variables, once. An app started from a launcher has none of what the user set there.
    pub async fn load_login(&self) {
        let load = async || {
            let (login, mut added) = self.ask_login_shell().await?;
            let is_the_shells_own = |name: &OsString| SHELLS_OWN.iter().any(|own| name == own);
            added.retain(|name, _| !self.variables.contains_key(name) && !is_the_shells_own(name));
            // What the user put first for this start of the app stays first.
            let inherited = || split_paths(self.get("PATH").unwrap_or_default());
            let chosen = inherited().filter(|folder| !SYSTEM_PATH.iter().any(|system| folder == Path::new(system)));
            let mut folders = Vec::new();
            for folder in chosen.chain(split_paths(&login)).chain(inherited()) {
                // A relative entry would find programs in whatever repository is open.
                if folder.is_absolute() && !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
            added.insert("PATH".into(), join_paths(folders).ok()?);
            Some(added)
        };
        self.login.get_or_init(async || load().await.unwrap_or_default()).await;
    }

    pub fn do_without_login(&self) {
        // It can only have been asked already.
        let _ = self.login.set(Variables::new());
    }

    /// It gets a terminal of its own, as start-up files expect, and is ended with all that they started.
    async fn ask_login_shell(&self) -> Option<(String, Variables)> {
        let cwd = dirs::home_dir().filter(|home| cfg!(unix) && home.is_dir())?;
        let script =
            "echo path-begins; /usr/bin/printenv PATH; echo path-ends; /usr/bin/env -0 | base64; echo all-told";
        let args = ["-l", "-i", "-c", script].map(Into::into).into();
        let answer = Regex::new("path-begins\n(.*)\npath-ends\n((?s).*)all-told").ok()?;
        let terminal = Terminal::new(0, Default::default());
        terminal.start(Launch::new(self.default_shell(&cwd)?, args, cwd, self.variables())).ok()?;
        let output = terminal.follow(0, Some(&answer), LOGIN_TIMEOUT).await;
        tokio::task::spawn_blocking(move || terminal.close());
        let path = answer.captures(&output.ok()?.text).map(|found| (found[1].to_owned(), decoded(&found[2])));
        if path.is_none() {
            tracing::warn!("the login shell did not give its PATH in time, so programs are looked for without it");
        }
        path
    }
}

/// Mends what a system's own launcher gives an app.
fn fitted(os: &str, mut variables: Variables) -> Variables {
    match os {
        // Names have no case there. Beside an inherited `Path`, a `PATH` would be neither found nor used.
        "windows" => return variables.into_iter().map(|(name, value)| (name.to_ascii_uppercase(), value)).collect(),
        // Finder sets no locale, and shells would take each byte for a character.
        "macos" if !["LC_ALL", "LC_CTYPE", "LANG"].iter().any(|name| variables.contains_key(OsStr::new(name))) => {
            variables.insert("LANG".into(), "en_US.UTF-8".into());
        }
        _ => {}
    }
    variables
}

/// From `env -0 | base64`. A value that is not UTF-8 is left out.
fn decoded(text: &str) -> Variables {
    let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).unwrap_or_default();
    let pairs = bytes.split(|byte| *byte == 0).filter_map(|pair| str::from_utf8(pair).ok()?.split_once('='));
    cleaned(pairs.map(|(name, value)| (name.into(), value.into())).collect())
}

/// Refuses a script whose interpreter is gone. Started anyway, it would die without saying why.
pub(crate) fn check_interpreter(program: &Path) -> Result<()> {
    let mut start = Vec::new();
    // A program may be executable without being readable.
    let _ = std::fs::File::open(program).and_then(|file| file.take(256).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let interpreter = start.strip_prefix("#!").and_then(|line| line.trim_start().split([' ', '\t', '\n']).next());
    match interpreter.filter(|interpreter| cfg!(unix) && !Path::new(interpreter).exists()) {
        Some(missing) => Err(Error::invalid(format!(
            "{} needs the interpreter {missing:?}, which does not exist.",
            program.display()
        ))),
        None => Ok(()),
    }
}

fn cleaned(variables: Variables) -> Variables {
    let is_dropped = |name: &str| {
        NOT_INHERITED
            .split_whitespace()
            .any(|it| it.strip_suffix('*').map_or(name == it, |start| name.starts_with(start)))
    };
    // An AppImage points search paths, and variables such as PYTHONHOME, into its own mount.
    let bundle = variables.get(OsStr::new("APPDIR")).map(PathBuf::from).filter(|bundle| bundle.parent().is_some());
    let is_bundled = |path: &PathBuf| {
        let is_mount = |part: &OsStr| part.as_encoded_bytes().starts_with(b".mount_");
        bundle.as_ref().is_some_and(|bundle| path.starts_with(bundle))
            || (path.is_absolute() && path.iter().any(is_mount))
    };
    let unbundle = |(name, value): (OsString, OsString)| {
        if !split_paths(&value).any(|path| is_bundled(&path)) {
            return Some((name, value));
        }
        let rest = split_paths(&value).filter(|path| !is_bundled(path) && path != Path::new(""));
        Some((name, join_paths(rest).ok().filter(|rest| !rest.is_empty())?))
    };
    variables.into_iter().filter(|(name, _)| !name.to_str().is_some_and(is_dropped)).filter_map(unbundle).collect()
}
