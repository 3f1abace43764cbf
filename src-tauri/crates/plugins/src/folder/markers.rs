//! Switches a plugin off in the way that its own host would, and on again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use patchbay_model::api::PluginHost;
use patchbay_model::{Code, Error, Result};

use super::script::{COMPANIONS, Script, with_suffix};
use crate::language::Language;
use crate::name::FileName;

const MAX_NEIGHBOURS: usize = 10_000;

/// The file of the plugin at `path`, with whatever marker it has now. Blocks.
pub fn locate(path: &Path) -> Option<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return Some(path.to_owned());
    }
    let names = path.parent()?.read_dir().ok()?.flatten().take(MAX_NEIGHBOURS).map(|entry| entry.file_name());
    let is_it = |name: &str| path.file_name().is_some_and(|it| *it == *FileName::parse(name, None).enabled_name);
    names.filter(|name| name.to_str().is_some_and(is_it)).min().map(|name| path.with_file_name(name))
}

/// Gives the file as it is named afterwards. Blocks.
pub fn set_enabled(script: &Script, is_enabled: bool) -> Result<PathBuf> {
    if script.is_disabled() != is_enabled {
        return Ok(script.file.clone());
    }
    let renamed = if is_enabled { script.path.clone() } else { script.path.with_file_name(disabled_name(script)) };
    let doing = format!("{} {}", if is_enabled { "enable" } else { "disable" }, script.file.display());
    if renamed != script.file && renamed.symlink_metadata().is_ok() {
        return Err(Error::new(Code::Conflict, format!("Could not {doing}: {} is in the way.", renamed.display())));
    }
    let change = || {
        if is_enabled && script.lacks_execute_bit() {
            make_executable(&script.file)?;
        }
        // Under the plugin's own name they are found with any marker or none.
        for suffix in COMPANIONS {
            let (from, to) = (with_suffix(&script.file, suffix), with_suffix(&script.path, suffix));
            if from.exists() && !to.exists() {
                fs::rename(from, to)?;
            }
        }
        fs::rename(&script.file, &renamed)
    };
    change().map_err(|error| Error::internal(doing, error))?;
    Ok(renamed)
}

fn disabled_name(script: &Script) -> String {
    let name = &script.name.enabled_name;
    let is_crossbars =
        script.host == Some(PluginHost::Crossbar) || matches!(script.language, Language::Lua | Language::Yaml);
    match name.strip_suffix(&format!(".{}", script.name.extension)) {
        _ if script.host == Some(PluginHost::Argos) => format!(".{name}"),
        Some(stem) if is_crossbars => format!("{stem}.off.{}", script.name.extension),
        _ => format!("{name}.off"),
    }
}

#[cfg(unix)]
fn make_executable(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    // Whoever may read it.
    fs::set_permissions(file, fs::Permissions::from_mode(mode | ((mode & 0o444) >> 2)))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
