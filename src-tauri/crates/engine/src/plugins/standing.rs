//! Judges whose a plugin is and what state it is in, for a workspace and for `patchbay plugin list` alike.

use std::path::{Path, PathBuf};

use patchbay_guard::{canonical, links_on};
use patchbay_model::Result;
use patchbay_model::api::{Plugin, PluginState};
use patchbay_plugins::folder::{self, Script};
use patchbay_plugins::name::FileName;
use patchbay_plugins::values::Values;

use crate::Home;
use crate::workspace::holds_home;

/// What a plugin's state depends on, besides its files and settings.
pub(super) struct Standing<'a> {
    /// For one of the user's, all of the user's.
    pub rivals: Option<&'a [&'a Script]>,
    pub heeds_markers: bool,
    /// The digest that the human has trusted.
    pub trusted: Option<String>,
}

impl Standing<'_> {
    /// The plugin without its nodes, and its version, which is empty unless it can be read.
    pub fn judge(self, path: &Path, script: &Result<Script>, values: &Values) -> (Plugin, String) {
        let Self { rivals, heeds_markers, trusted } = self;
        let is_users = rivals.is_some();
        let script = script.as_ref().map_err(Clone::clone);
        let summary = script.clone().and_then(|script| values.summary(script));
        let read = script.as_ref().ok().copied();
        let shadowing = read.zip(rivals).and_then(|(it, rivals)| folder::shadowing(it, rivals.iter().copied()));
        let (state, problem) = match (read, &summary, shadowing) {
            (Some(it), ..) if is_users && it.is_disabled() => (PluginState::Disabled, None),
            (Some(_), ..) if !is_users && trusted.is_none() => (PluginState::Untrusted, None),
            (Some(it), ..) if !is_users && trusted.as_ref() != Some(&it.digest) => (PluginState::Changed, None),
            (Some(it), ..) if heeds_markers && it.name.is_disabled => (PluginState::Disabled, None),
            (.., Some(other)) => {
                (PluginState::Shadowed, Some(format!("{} runs in its place.", other.name.enabled_name)))
            }
            (_, Err(error), _) => (PluginState::Broken, Some(error.message.clone())),
            (_, Ok(summary), _) if summary.missing.is_empty() => (PluginState::Enabled, None),
            (_, Ok(summary), _) => {
                (PluginState::NeedsSettings, Some(format!("It needs settings: {}.", summary.missing.join(", "))))
            }
        };
        let manifest = read.and_then(|it| it.manifest.as_ref().ok());
        let about = manifest.map(|it| it.about.clone()).unwrap_or_default();
        let name = || FileName::parse(&path.file_name().unwrap_or_default().to_string_lossy(), None).name;
        let plugin = Plugin {
            path: path.to_string_lossy().into_owned(),
            name: about.title.clone().or(read.map(|it| it.name.name.clone())).unwrap_or_else(name),
            language: read.map_or("", |it| it.language.name()).to_owned(),
            interval_ms: read.and_then(Script::interval).and_then(|it| it.as_millis().try_into().ok()),
            has_settings: manifest.is_some_and(|it| it.inputs().next().is_some()),
            in_tray: summary.as_ref().ok().is_none_or(|it| it.in_tray),
            nodes: Vec::new(),
            is_users,
            state,
            problem,
            about,
        };
        (plugin, summary.map(|it| it.version).unwrap_or_default())
    }
}

impl Home {
    /// The plugins in the user's folder, as a workspace that has trusted none of them lists them. Blocks.
    pub fn plugins(&self, values: &Values) -> Vec<Plugin> {
        let (plugins, trees) = (self.plugin_folders().plugins(), self.recent_trees());
        let read = |(path, file): (PathBuf, PathBuf)| (path, Script::read(&file), is_users(&plugins, &file, &trees));
        let all: Vec<_> = folder::discover(&plugins).files.into_iter().map(read).collect();
        let users = all.iter().filter(|(.., is_users)| *is_users);
        let rivals: Vec<_> = users.filter_map(|(_, script, _)| script.as_ref().ok()).collect();
        let judge = |(path, script, is_users): &(PathBuf, Result<Script>, bool)| {
            let standing = Standing { rivals: is_users.then_some(&rivals[..]), heeds_markers: true, trusted: None };
            standing.judge(path, script, values).0
        };
        all.iter().map(judge).collect()
    }

    /// The workspaces that a window may have open.
    pub(super) fn recent_trees(&self) -> Vec<PathBuf> {
        self.recent_folders().into_iter().filter(|tree| !holds_home(tree)).collect()
    }
}

/// Whether no agent can have written it: no link from the user's folder takes it or a companion through a tree.
pub(super) fn is_users(plugins: &Path, file: &Path, trees: &[PathBuf]) -> bool {
    if !file.starts_with(plugins) {
        return false;
    }
    // Sandboxes hide the folder itself, wherever it is.
    let own = canonical(plugins);
    let is_exposed = |path: PathBuf| !path.starts_with(&own) && trees.iter().any(|tree| path.starts_with(tree));
    let file = own.join(file.strip_prefix(plugins).unwrap_or(file));
    !folder::with_companions(&file).any(|it| links_on(&it).into_iter().chain([canonical(&it)]).any(is_exposed))
}
