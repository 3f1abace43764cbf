//! The environment that shells and agents start from, and the programs on its `PATH`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Variables that describe the terminal or the agent session that Patchbay itself was started in.
const NOT_INHERITED: [&str; 9] = [
    patchbay_agent::URL_VARIABLE,
    patchbay_agent::TOKEN_VARIABLE,
    "COLUMNS",
    "LINES",
    "OLDPWD",
    "STY",
    "TERM_PROGRAM_VERSION",
    "TMUX",
    "TMUX_PANE",
];

pub(crate) struct Environment {
    variables: BTreeMap<OsString, OsString>,
}

impl Environment {
    pub fn inherit() -> Self {
        Self { variables: std::env::vars_os().filter(|(name, _)| !NOT_INHERITED.iter().any(|it| name == it)).collect() }
    }

    pub fn variables(&self) -> BTreeMap<OsString, OsString> {
        self.variables.clone()
    }

    fn get(&self, name: &str) -> Option<&OsStr> {
        // Windows spells it `Path`.
        let is_it = |key: &OsString| key == name || (cfg!(windows) && key.eq_ignore_ascii_case(name));
        self.variables.iter().find(|(key, _)| is_it(key)).map(|(_, value)| value.as_os_str())
    }

    /// Finds a program by its name on `PATH`, or by a path that may be relative to `root`.
    pub fn find(&self, program: impl AsRef<OsStr>, root: &Path) -> Option<PathBuf> {
        which::which_in(program, self.get("PATH"), root).ok()
    }

    pub fn default_shell(&self, root: &Path) -> Option<PathBuf> {
        let fallbacks = if cfg!(windows) { ["pwsh", "powershell", "cmd"] } else { ["bash", "zsh", "/bin/sh"] };
        self.get("SHELL").into_iter().chain(fallbacks.map(OsStr::new)).find_map(|shell| self.find(shell, root))
    }
}
