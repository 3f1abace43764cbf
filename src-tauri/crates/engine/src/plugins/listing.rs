//! Finds the plugins, judges which may run, and keeps that up to date with the disk and the canvas.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use patchbay_guard::{canonical, links_on};
use patchbay_model::api::{Plugin, PluginState};
use patchbay_model::{Code, Error, EventBody, NodeId, Result};
use patchbay_plugins::folder::{self, Script};
use patchbay_plugins::name::FileName;
use patchbay_plugins::service::{News, Target, Watch};
use tokio::sync::broadcast::error::RecvError;

use super::standing::{Standing, is_users};
use crate::{Engine, blocking};

const IN_WORKSPACE: &str = ".patchbay/plugins";
/// One save is several events, and half a script should not be run.
const SETTLE: Duration = Duration::from_millis(100);

#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub plugin: Plugin,
    pub path: PathBuf,
    pub file: PathBuf,
    pub runs_on_opening: bool,
    /// Whether it lies in the user's folder or the workspace's, where a marker disables it.
    pub heeds_markers: bool,
    /// Whether a Monitor that is not paused shows it.
    is_shown: bool,
    digest: String,
    /// Empty unless it can be read.
    pub version: String,
}

/// What is known of a plugin before it is read.
#[derive(Default)]
struct Candidate {
    file: Option<PathBuf>,
    nodes: Vec<NodeId>,
    is_shown: bool,
}

impl Listed {
    /// Or why it may not run, in words for the human and for agents.
    pub fn target(&self) -> Result<Target> {
        let Plugin { name, state, problem, is_users, .. } = &self.plugin;
        let (code, why) = match state {
            PluginState::Enabled if *is_users || self.is_shown => {
                let trusted = (!is_users).then(|| self.digest.clone());
                return Ok(Target { path: self.path.clone(), file: self.file.clone(), trusted });
            }
            PluginState::Enabled => (Code::Denied, "runs only while a Monitor that is not paused shows it"),
            PluginState::Disabled => (Code::Denied, "is disabled"),
            PluginState::Untrusted => (Code::Denied, "is not trusted yet, so it does not run"),
            PluginState::Changed => (Code::Denied, "has changed since it was trusted, so it does not run"),
            PluginState::NeedsSettings | PluginState::Shadowed | PluginState::Broken => (Code::Invalid, "cannot run"),
        };
        Err(Error::new(code, format!("The plugin {name:?} {why}. {}", problem.as_deref().unwrap_or("")).trim_end()))
    }
}

impl Engine {
    /// Looks again whenever a plugin's files change, and passes on the news of runs.
    pub(crate) async fn follow_plugins(self: Arc<Self>) {
        let mut news = self.plugins.service.subscribe();
        let look = async {
            loop {
                self.look_at_plugins().await;
                self.plugins.look_again.notified().await;
                tokio::time::sleep(SETTLE).await;
            }
        };
        let pass_on = async {
            loop {
                let paths = match news.recv().await {
                    Ok(News::Reading(path)) => vec![path],
                    Ok(News::Refused) => {
                        self.plugins.look_again.notify_one();
                        continue;
                    }
                    Err(RecvError::Lagged(_)) => self.plugins.listed.lock().iter().map(|it| it.path.clone()).collect(),
                    Err(RecvError::Closed) => return,
                };
                for path in paths {
                    self.events.publish(EventBody::Plugin { path: path.to_string_lossy().into_owned() });
                }
            }
        };
        tokio::join!(look, pass_on);
    }

    /// Lists the plugins afresh, and starts and stops them to match.
    pub(crate) async fn look_at_plugins(self: &Arc<Self>) -> Arc<Vec<Listed>> {
        let (_looking, engine) = (self.plugins.looking.lock().await, self.clone());
        if self.is_unattended() || self.closing.is_cancelled() {
            return Arc::default();
        }
        let Ok(listed) = blocking(move || Ok(Arc::new(engine.list_plugins()))).await else { return Arc::default() };
        let before = std::mem::replace(&mut *self.plugins.listed.lock(), listed.clone());
        self.follow_titles(&listed);
        let runnable = listed.iter().filter_map(|it| Some((it.target().ok()?, it.version.clone())));
        self.plugins.service.keep_fresh(runnable.collect());
        if before != listed {
            self.events.publish(EventBody::Plugins);
        }
        listed
    }

    /// The plugin as it is now, whether or not it is listed.
    pub(crate) async fn plugin_at(self: &Arc<Self>, path: &str) -> Result<Listed> {
        if path.trim().is_empty() || path.contains('\0') {
            return Err(Error::invalid("`path` is empty, or contains a NUL character."));
        }
        let (engine, path, listed) = (self.clone(), path.to_owned(), self.look_at_plugins().await);
        blocking(move || {
            let path = engine.plugin_path(&path);
            if let Some(listed) = listed.iter().find(|it| it.path == path) {
                return Ok(listed.clone());
            }
            let file = engine.plugin_file(&path);
            let (script, is_users) = (Script::read(&file), engine.is_users_plugin(&file, &engine.known_trees()));
            match &script {
                Err(error) if error.code == Code::NotFound => Err(error.clone()),
                _ => Ok(engine.judge_plugin(path, file, &script, &Candidate::default(), is_users.then_some(&[]))),
            }
        })
        .await
    }

    fn heeds_markers(&self, path: &Path) -> bool {
        path.starts_with(&self.plugins.folder) || path.starts_with(self.root.join(IN_WORKSPACE))
    }

    /// The one name of the plugin that a Monitor or a command means.
    pub(super) fn plugin_path(&self, path: &str) -> PathBuf {
        let mut path: PathBuf = self.absolute(path).components().collect();
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return path };
        let real = canonical(folder).join(name);
        if path.components().any(|part| part == Component::ParentDir) {
            path.clone_from(&real);
        }
        if !path.starts_with(&self.plugins.folder) {
            if let Ok(rest) = real.strip_prefix(canonical(&self.plugins.folder)) {
                path = self.plugins.folder.join(rest);
            } else if !path.starts_with(&self.root) && real.starts_with(&self.root) {
                path = real;
            }
        }
        match path.file_name().and_then(|name| name.to_str()).filter(|_| self.heeds_markers(&path)) {
            Some(name) => path.with_file_name(FileName::parse(name, None).enabled_name),
            None => path,
        }
    }

    pub(super) fn plugin_file(&self, path: &Path) -> PathBuf {
        self.heeds_markers(path).then(|| folder::locate(path)).flatten().unwrap_or_else(|| path.to_owned())
    }

    /// Where agents work: in this workspace, or in one that another window may have open.
    pub(super) fn known_trees(&self) -> Vec<PathBuf> {
        self.home.recent_trees().into_iter().chain(self.all_trees()).collect()
    }

    fn list_plugins(&self) -> Vec<Listed> {
        let (mut candidates, mut watched) = (BTreeMap::<PathBuf, Candidate>::new(), Vec::new());
        for folder in [self.plugins.folder.clone(), self.root.join(IN_WORKSPACE)] {
            let found = folder::discover(&folder);
            for (path, file) in found.files {
                candidates.entry(path).or_default().file = Some(file);
            }
            watched.extend(found.folders.into_iter().chain([folder]));
        }
        for (node, monitor) in self.canvas().nodes.iter().filter_map(|node| Some((node, node.monitor()?))) {
            let candidate = candidates.entry(self.plugin_path(&monitor.path)).or_default();
            candidate.nodes.push(node.id.clone());
            candidate.is_shown |= !monitor.paused;
        }
        let file_of = |(path, it): (&PathBuf, &Candidate)| it.file.clone().unwrap_or_else(|| self.plugin_file(path));
        let files: Vec<_> = candidates.iter().map(file_of).collect();
        for file in files.iter().flat_map(|file| folder::with_companions(file)) {
            watched.extend(links_on(&file).into_iter().chain([canonical(&file)]));
        }
        watched.extend((!files.is_empty()).then(|| self.plugins.service.values().folder()));
        self.watch_plugins(watched);

        let trees = if files.is_empty() { Vec::new() } else { self.known_trees() };
        // Only the user's are held together: a repository's may be any number of any size.
        let users = files.iter().filter(|file| self.is_users_plugin(file, &trees));
        let users: HashMap<_, _> = users.map(|file| (file, Script::read(file))).collect();
        let rivals: Vec<_> = files.iter().filter_map(|file| users.get(file)?.as_ref().ok()).collect();
        let judge = |((path, candidate), file): ((PathBuf, Candidate), &PathBuf)| match users.get(file) {
            Some(script) => self.judge_plugin(path, file.clone(), script, &candidate, Some(&rivals)),
            None => self.judge_plugin(path, file.clone(), &Script::read(file), &candidate, None),
        };
        candidates.into_iter().zip(&files).map(judge).collect()
    }

    fn watch_plugins(&self, paths: Vec<PathBuf>) {
        let look_again = self.plugins.look_again.clone();
        let mut watch = self.plugins.watch.lock();
        if watch.get_or_insert_with(|| Watch::new(move |_| look_again.notify_one())).follow(paths) {
            self.plugins.look_again.notify_one();
        }
    }

    fn is_users_plugin(&self, file: &Path, trees: &[PathBuf]) -> bool {
        is_users(&self.plugins.folder, file, trees)
    }

    /// One of the user's comes with `rivals`, which are all of the user's.
    fn judge_plugin(
        &self,
        path: PathBuf,
        file: PathBuf,
        script: &Result<Script>,
        Candidate { nodes, is_shown, .. }: &Candidate,
        rivals: Option<&[&Script]>,
    ) -> Listed {
        let (heeds_markers, read) = (self.heeds_markers(&path), script.as_ref().ok());
        let standing = Standing { rivals, heeds_markers, trusted: self.trusted_digest(&path) };
        let (plugin, version) = standing.judge(&path, script, self.plugins.service.values());
        Listed {
            plugin: Plugin { nodes: nodes.clone(), ..plugin },
            runs_on_opening: read.is_some_and(|it| it.name.runs_on_opening),
            digest: read.map(|it| it.digest.clone()).unwrap_or_default(),
            is_shown: *is_shown,
            version,
            path,
            file,
            heeds_markers,
        }
    }
}
