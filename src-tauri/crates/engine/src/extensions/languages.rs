//! Which language server takes a file, whether it may start, and those that are running.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_extensions::definitions::LspDefinition;
use patchbay_extensions::lsp::{Files, Project, Server, Stamp, extension_of};
use patchbay_model::api::{Empty, ExtensionKind, ExtensionRef, ExtensionStatus, Judgement, LanguageServer, RuleAction};
use patchbay_model::{Code, Error, EventBody, NodeId, Result};
use tokio::time::{Instant, sleep_until};

use super::Current;
use super::definitions::Defined;
use super::launching::Role;
use crate::documents::{changed_at, read_text};
use crate::{Engine, blocking, files, trees};

/// A server can take gigabytes, so one that nobody has asked for this long is ended.
const IDLE: Duration = Duration::from_secs(30 * 60);
/// How many of a tree's entries are looked at to tell its languages, and how long that answer is kept.
const SURVEY: (usize, Duration) = (2000, Duration::from_secs(60));
/// Beyond these, only changes to the files that were asked about are seen.
const MAX_FOLLOWED_FILES: usize = 50_000;

#[derive(Default)]
pub(super) struct Languages {
    running: Mutex<Vec<Running>>,
    /// The servers that the human has let start, by tree and name.
    approved: Mutex<HashSet<(PathBuf, String)>>,
    surveyed: Mutex<HashMap<PathBuf, Survey>>,
}

/// When a tree was looked at, and the extensions of its files.
type Survey = (Instant, Arc<HashSet<String>>);

/// An installed server, for one tree.
#[derive(Clone, PartialEq)]
pub(crate) struct Language {
    pub name: String,
    tree: PathBuf,
    definition: Arc<LspDefinition>,
}

#[derive(Clone)]
struct Running {
    language: Language,
    server: Arc<Server>,
    used: Instant,
    /// Whether it is the workspace's trust that lets it run, and not a rule or an answer.
    is_on_trust: bool,
}

pub(crate) enum Start {
    Given(Arc<Server>),
    /// It denies, or asks.
    Withheld(Judgement),
}

struct Disk(PathBuf);

impl Files for Disk {
    fn stamps(&self) -> HashMap<PathBuf, Stamp> {
        let paths = trees::walk(&self.0, MAX_FOLLOWED_FILES).into_iter().map(|name| self.0.join(name));
        paths.filter_map(|path| path.symlink_metadata().ok().map(|it| (path, (it.len(), changed_at(&it))))).collect()
    }

    fn read(&self, path: &Path) -> Option<String> {
        read_text(path).ok()
    }
}

/// The top levels are read first, since one large folder would use up the whole look.
fn extensions_in(tree: &Path) -> HashSet<String> {
    let walk = |depth| files::walk_alone(tree).max_depth(depth).build().flatten().take(SURVEY.0);
    walk(Some(2)).chain(walk(None)).filter_map(|entry| extension_of(entry.path())).collect()
}

impl Engine {
    /// The first installed server that takes one of these extensions.
    async fn installed_language(&self, tree: &Path, takes: impl Fn(&String) -> bool) -> Option<Language> {
        for defined in &self.current_extensions().definitions.lsp {
            if let Some(definition) = defined.usable(false).filter(|it| it.extensions.iter().any(&takes))
                && self.resolve_program(&definition.program, Role::LanguageServer, tree).await.is_ok()
            {
                return Some(Language {
                    name: defined.name.clone(),
                    tree: tree.to_owned(),
                    definition: definition.clone(),
                });
            }
        }
        None
    }

    pub(crate) async fn language_for(&self, agent: &NodeId, tree: &Path, file: &Path) -> Option<Language> {
        let extension = extension_of(file).filter(|_| self.gets_servers(agent))?;
        self.installed_language(tree, |it| *it == extension).await
    }

    /// Whether a server is installed for some file of the tree.
    pub(crate) async fn has_language_server(&self, agent: &NodeId) -> bool {
        let Languages { running, surveyed, .. } = &self.extensions.languages;
        let Some(tree) = &self.tree_of_agent(agent).filter(|_| self.gets_servers(agent)) else { return false };
        if running.lock().iter().any(|it| it.language.tree == *tree) {
            return true;
        }
        let known = surveyed.lock().get(tree).filter(|(at, _)| at.elapsed() < SURVEY.1).map(|(_, it)| it.clone());
        let extensions = match known {
            Some(known) => known,
            None => {
                let folder = tree.to_owned();
                let found = Arc::new(blocking(move || Ok(extensions_in(&folder))).await.unwrap_or_default());
                surveyed.lock().insert(tree.to_owned(), (Instant::now(), found.clone()));
                found
            }
        };
        self.installed_language(tree, |it| extensions.contains(it)).await.is_some()
    }

    /// Gives the server, started if need be, if a rule, the human's answer or their trust in the workspace allows it.
    pub(crate) async fn language_server(self: &Arc<Self>, agent: &NodeId, language: &Language) -> Result<Start> {
        let Language { name, tree, definition } = language;
        let judgement = self.policy_for(agent, None).await?.judge_language_server(name);
        if !self.gets_servers(agent) {
            return Err(Error::new(Code::Denied, "A language server has no sandbox, so a confined agent gets none."));
        }
        let Languages { running, approved, .. } = &self.extensions.languages;
        let has_rule = judgement.parts.iter().any(|part| part.rule.is_some());
        let is_on_trust = match judgement.verdict {
            RuleAction::Allow => false,
            RuleAction::Ask if approved.lock().contains(&(tree.clone(), name.clone())) => false,
            RuleAction::Ask if !has_rule && self.current_extensions().is_trusted => true,
            RuleAction::Ask | RuleAction::Deny => return Ok(Start::Withheld(judgement)),
        };
        let (mut running, used) = (running.lock(), Instant::now());
        if let Some(found) = running.iter_mut().find(|it| it.language == *language) {
            found.used = used;
            return Ok(Start::Given(found.server.clone()));
        }
        let project =
            Project { tree: tree.clone(), definition: (**definition).clone(), files: Arc::new(Disk(tree.clone())) };
        let spawner = self.spawner(&definition.program, Role::LanguageServer, tree);
        let server = Arc::new(Server::start(spawner, project, self.host(ExtensionKind::Lsp, name)));
        running.push(Running { language: language.clone(), server: server.clone(), used, is_on_trust });
        self.spawn_until_closed(self.clone().end_when_idle(language.clone()));
        Ok(Start::Given(server))
    }

    /// The human's answer holds until Patchbay is closed.
    pub(crate) fn approve_language(&self, Language { name, tree, .. }: &Language) {
        self.extensions.languages.approved.lock().insert((tree.clone(), name.clone()));
    }

    async fn end_when_idle(self: Arc<Self>, language: Language) {
        let last_used =
            || self.extensions.languages.running.lock().iter().find(|it| it.language == language).map(|it| it.used);
        while let Some(used) = last_used() {
            sleep_until(used + IDLE).await;
            self.end_language_servers(|it| it.language == language && it.used == used);
        }
    }

    fn end_language_servers(&self, is_unwanted: impl Fn(&Running) -> bool) {
        for Running { language, server, .. } in
            self.extensions.languages.running.lock().extract_if(.., |it| is_unwanted(it))
        {
            server.stop();
            let (kind, status) = (ExtensionKind::Lsp, ExtensionStatus::Idle);
            self.events.publish(EventBody::Extension { kind, name: language.name, status });
        }
    }

    pub(super) fn end_unwanted_language_servers(&self, current: &Current) {
        self.end_language_servers(|it| {
            let is_defined = current.definitions.lsp.iter().any(|defined| it.language.is_of(defined));
            !is_defined || (it.is_on_trust && !current.is_trusted) || !self.has_tree(&it.language.tree)
        });
    }

    pub(super) fn end_all_language_servers(&self) {
        self.extensions.languages.approved.lock().clear();
        self.end_language_servers(|_| true);
    }

    /// It starts none. A well-known server that is not installed is left out.
    pub(crate) async fn lsp_list(&self, _: Empty) -> Result<Vec<LanguageServer>> {
        let (current, mut all) = (self.current_extensions(), Vec::new());
        let running = self.extensions.languages.running.lock().clone();
        for defined in &current.definitions.lsp {
            let (mut state, definition) = (defined.state(current.is_trusted), defined.usable(false));
            if let Some(definition) = definition
                && let Err(error) = self.resolve_program(&definition.program, Role::LanguageServer, &self.root).await
            {
                if defined.file.is_none() {
                    continue;
                }
                let is_missing = error.code == Code::NotFound;
                state.status = if is_missing { ExtensionStatus::Missing } else { ExtensionStatus::Failed };
                state.problem = Some(error.message);
            }
            let copies = running.iter().filter(|it| it.language.is_of(defined));
            let copies: Vec<_> =
                copies.map(|it| self.with_health(state.clone(), &it.language.tree, it.server.health())).collect();
            let states = if copies.is_empty() { vec![state] } else { copies };
            all.extend(states.into_iter().map(|state| LanguageServer {
                state,
                command: definition.map(|it| it.program.words.clone()).unwrap_or_default(),
                extensions: definition.map(|it| it.extensions.clone()).unwrap_or_default(),
                withheld_from: self.agents_without_servers(),
            }));
        }
        Ok(all)
    }

    /// It starts again when it is next needed.
    pub(crate) async fn lsp_stop(&self, ExtensionRef { name }: ExtensionRef) -> Result<Empty> {
        if self.definitions().lsp.iter().all(|it| it.name != name) {
            return Err(Error::not_found(format!("There is no language server \"{name}\".")));
        }
        self.end_language_servers(|it| it.language.name == name);
        Ok(Empty {})
    }
}

impl Language {
    fn is_of(&self, defined: &Defined<LspDefinition>) -> bool {
        self.name == defined.name && defined.usable(false) == Some(&self.definition)
    }
}
