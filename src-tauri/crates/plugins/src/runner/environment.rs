//! The variables that a plugin gets, and the programs on its `PATH`.

use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Job, Variables};

/// The versions of those programs whose formats are followed.
const CROSSBAR_VERSION: &str = "1.7.2";
const ARGOS_VERSION: &str = "2";

/// What decides which code runs, or whose files it uses. A setting of such a name is passed only with its prefix.
/// A `*` ends a prefix.
const RESERVED: &str = "
    PATH HOME SHELL USER LOGNAME PWD TMPDIR IFS ENV CDPATH SHELLOPTS BASHOPTS PS4 ZDOTDIR BASH_* LD_* DYLD_* XDG_*
    GCONV_PATH DISPLAY WAYLAND_DISPLAY DBUS_* SSH_AUTH_SOCK SSH_ASKPASS GIT_SSH* GIT_CONFIG* GIT_EXEC_PATH
    PYTHONPATH PYTHONHOME PYTHONSTARTUP NODE_OPTIONS NODE_PATH RUBYOPT RUBYLIB PERL5OPT PERL5LIB PERLLIB
    LUA_INIT* LUA_PATH* LUA_CPATH* PATCHBAY_* CROSSBAR_* ARGOS_*";
const RESERVED_ON_WINDOWS: &str =
    "PATHEXT COMSPEC SYSTEMROOT WINDIR USERPROFILE APPDATA LOCALAPPDATA TEMP TMP PSMODULEPATH";

/// `commands` is the folder that goes first on `PATH`.
pub(super) fn of(job: &Job, plugins: &Path, config: &Path, commands: Option<PathBuf>) -> Variables {
    let mut variables = job.environment.clone();
    // Otherwise Python cannot print an emoji under a locale that is not UTF-8, as on Windows.
    variables.entry("PYTHONIOENCODING".into()).or_insert("utf-8".into());
    let flag = |is_set| OsStr::new(if is_set { "true" } else { "false" });
    let ours = [
        ("CROSSBAR_OS", OsStr::new(std::env::consts::OS)),
        ("CROSSBAR_VERSION", OsStr::new(CROSSBAR_VERSION)),
        ("CROSSBAR_PLUGIN_ID", job.path.file_name().unwrap_or_default()),
        ("CROSSBAR_PLUGIN_PATH", job.path.as_os_str()),
        ("CROSSBAR_PLUGINS_DIR", plugins.as_os_str()),
        ("CROSSBAR_CONFIG_DIR", config.as_os_str()),
        ("BitBar", flag(true)),
        ("BitBarDarkMode", flag(job.is_dark)),
        ("XBARDarkMode", flag(job.is_dark)),
        ("ARGOS_VERSION", OsStr::new(ARGOS_VERSION)),
        ("ARGOS_MENU_OPEN", flag(job.menu_open)),
    ];
    for (name, value) in ours {
        set(&mut variables, name, value);
    }
    for (key, value) in &job.settings {
        set(&mut variables, &prefixed(key), value);
        if !key.is_empty() && !key.contains('=') && !is_reserved(key) {
            set(&mut variables, key, value);
        }
    }
    let inherited =
        path(&variables).unwrap_or(OsStr::new(if cfg!(unix) { "/usr/local/bin:/usr/bin:/bin" } else { "" }));
    if let Ok(path) = join_paths(commands.into_iter().chain(split_paths(inherited))) {
        set(&mut variables, "PATH", path);
    }
    variables
}

/// The variable that holds a setting, whatever its key.
pub(crate) fn prefixed(key: &str) -> String {
    format!("CROSSBAR_PLUGIN_{}", key.to_ascii_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_"))
}

fn is_reserved(key: &str) -> bool {
    let (key, more) = if cfg!(windows) { (key.to_ascii_uppercase(), RESERVED_ON_WINDOWS) } else { (key.into(), "") };
    let mut names = RESERVED.split_whitespace().chain(more.split_whitespace());
    names.any(|name| name.strip_suffix('*').map_or(key == name, |start| key.starts_with(start)))
}

/// Windows spells `PATH` as `Path`.
fn is_same(key: &OsStr, name: &str) -> bool {
    key == name || (cfg!(windows) && key.eq_ignore_ascii_case(name))
}

pub(super) fn set(variables: &mut Variables, name: &str, value: impl Into<OsString>) {
    variables.retain(|key, _| !is_same(key, name));
    variables.insert(name.into(), value.into());
}

pub(super) fn path(variables: &Variables) -> Option<&OsStr> {
    variables.iter().find(|(key, _)| is_same(key, "PATH")).map(|(_, value)| value.as_os_str())
}

/// Finds a program by its name on `PATH`, or by a path that may be relative to `cwd`.
pub(super) fn find(program: impl AsRef<OsStr>, variables: &Variables, cwd: &Path) -> Option<PathBuf> {
    which::which_in(program, path(variables), cwd).ok()
}
