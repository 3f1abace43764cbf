//! Finds Crossbar's, xbar's and Argos's own folders, and copies one with its settings.

use std::fs;
use std::path::{Path, PathBuf};

use patchbay_model::api::{HostFolder, PluginHost};
use patchbay_model::{Error, Result};

use super::files::{self, NewFile};
use super::settings::Carried;
use super::{Arrival, Plan, name_of};
use crate::folder::{Script, discover, is_plugin, locate, with_suffix};
use crate::host::folder_name;
use crate::name::FileName;

/// With the host's own folder above them, these are as deep as discovery looks.
const MAX_DEPTH: usize = 3;

/// Those that have plugins which are not in `plugins` yet.
pub(super) fn find(plugins: &Path) -> Vec<HostFolder> {
    let in_home = |path| dirs::home_dir().map(|home| home.join(path));
    let in_config = |path| dirs::config_dir().map(|config| config.join(path));
    let mut places = vec![
        (PluginHost::Crossbar, in_home(".crossbar/plugins")),
        (PluginHost::Xbar, in_home("Library/Application Support/xbar/plugins")),
        (PluginHost::Xbar, in_config("xbar/plugins")),
        (PluginHost::Argos, in_home(".config/argos")),
        (PluginHost::Argos, in_config("argos")),
    ];
    places.dedup();
    let describe = |(host, folder): (PluginHost, Option<PathBuf>)| {
        let folder = folder.filter(|folder| !is_within(folder, plugins))?;
        let is_new = |within: &&Path| {
            within.iter().count() <= if looks_in_subfolders(host) { MAX_DEPTH + 1 } else { 1 }
                && locate(&plugins.join(folder_name(host)).join(within)).is_none()
        };
        let found = discover(&folder).files;
        let new = found.keys().filter_map(|path| path.strip_prefix(&folder).ok()).filter(is_new);
        let plugins: Vec<_> = new.map(|within| within.to_string_lossy().into_owned()).collect();
        (!plugins.is_empty()).then(|| HostFolder { host, folder: folder.to_string_lossy().into_owned(), plugins })
    };
    places.into_iter().filter_map(describe).collect()
}

fn looks_in_subfolders(host: PluginHost) -> bool {
    host == PluginHost::Crossbar
}

fn is_within(folder: &Path, plugins: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    real(folder).zip(real(plugins)).is_some_and(|(folder, plugins)| folder.starts_with(plugins))
}

/// The folder is the user's own, so the files beside its plugins come too, and links to files are followed.
pub(super) fn plan(host: PluginHost, root: &Path, plugins: &Path) -> Result<Plan> {
    if is_within(root, plugins) {
        return Err(Error::invalid(format!("{} is in the plugin folder already.", root.display())));
    }
    let tree = files::walk(root, MAX_DEPTH)?;
    files::check_size(&tree.files)?;
    let mut plan = Plan::default();
    plan.notes.extend(files::note("Not copied", root, &tree.skipped));
    let mut switched_off = Vec::new();
    for file in &tree.files {
        let (name, within) = (name_of(file), file.strip_prefix(root).unwrap_or(file));
        let (copy, enabled_name) =
            (plugins.join(folder_name(host)).join(within), FileName::parse(&name, None).enabled_name);
        if is_plugin(&name, &file.with_file_name(&enabled_name), file) {
            let Ok(script) = Script::read(file).map_err(|error| plan.notes.push(error.message)) else { continue };
            // What its host never ran, such as a script that an item calls, must not start to run on a timer.
            let was_run =
                looks_in_subfolders(host) || within.iter().count() == 1 && (script.is_executable || cfg!(windows));
            let needs_marker = !was_run && !script.is_disabled();
            switched_off.extend(needs_marker.then(|| file.clone()));
            let (path, copy) =
                (copy.with_file_name(enabled_name), with_suffix(&copy, if needs_marker { ".off" } else { "" }));
            let file = NewFile::like(file, copy, script.source.clone());
            let config = (host == PluginHost::Crossbar).then(|| crossbar_config(root, within, &script));
            let settings = Some(Carried::new(script, path.clone(), config));
            plan.plugins.push(Arrival { path, file, companions: Vec::new(), settings });
        } else if !name.ends_with(".vars.json") {
            match fs::read(file) {
                Ok(content) => plan.support.push(NewFile::like(file, copy, content)),
                Err(error) => plan.notes.push(format!("{} cannot be read: {error}.", file.display())),
            }
        }
    }
    if plan.plugins.is_empty() {
        plan.notes.insert(0, format!("There is no plugin in {}.", root.display()));
        return Err(Error::not_found(plan.notes.join("\n")));
    }
    let saying =
        "Not run as plugins before, so .off was added to their names, which a plugin that uses them must follow";
    plan.notes.extend(files::note(saying, root, &switched_off));
    Ok(plan)
}

/// The files that may hold a plugin's values, the weakest first. The app writes `configs`, and its CLI `config`.
fn crossbar_config(root: &Path, within: &Path, script: &Script) -> Vec<PathBuf> {
    let nested = within.to_string_lossy().replace(['/', '\\'], "_");
    let mut ids = vec![script.name.enabled_name.clone(), name_of(within), nested];
    ids.dedup();
    let folders = ["config", "configs"].map(|name| root.with_file_name(name));
    folders.iter().flat_map(|folder| ids.iter().map(|id| folder.join(format!("{id}.json")))).collect()
}
